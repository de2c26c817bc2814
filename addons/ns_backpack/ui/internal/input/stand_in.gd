extends RefCounted
## A hidden view that acts for a control which is no view. An item that is carried from that control
## has the stand-in's agent, theme and signals, and is shown for as long as the control is.

const NsEvents := preload("events.gd")
const NsOverlay := preload("../overlay.gd")
const NsViewportSpace := preload("../viewport_space.gd")

const SIGNALS: Array[StringName] = [&"dropping", &"dragging_over", &"refused"]


## [param listener], which may be null, emits its signals.
static func add_to(control: Control, listener: Node) -> NsInventoryView:
	var view := NsInventoryView.new()
	for signal_name in SIGNALS:
		if listener and listener.has_signal(signal_name):
			view.connect(signal_name, _emit.bind(listener.get_instance_id(), signal_name))
	hide_in(control, view)
	return view


## Makes [param view] the stand-in of [param control].
static func hide_in(control: Control, view: NsInventoryView) -> void:
	view.hide()
	view.set_meta(NsViewportSpace.STANDS_IN, true)
	control.add_child(view, false, Node.INTERNAL_MODE_BACK)


## See [method NsDragSource.carry].
static func carry(view: NsInventoryView, id: int, quantity: int, event: InputEvent) -> bool:
	var overlay := NsOverlay.of(view)
	var item := overlay.find_item(view, id)
	if not item or overlay.drag.is_active() or not overlay.check_lift(view, item):
		return false
	var control := view.get_parent_control()
	overlay.drag.begin(view, item, mini(quantity, item.quantity) if quantity > 0 else item.quantity)
	if not event or not NsEvents.is_pointer(event):
		overlay.cursor.rest_on(control)
		overlay.drag.follow_cursor()
		return true
	var point := control.get_global_transform_with_canvas() * NsEvents.get_position(event)
	if event is InputEventMouseMotion or event is InputEventScreenDrag:
		overlay.drag.hold(NsEvents.get_finger(event), point)
	else:
		overlay.drag.follow_pointer(point)
	return true


static func _emit(argument: Variant, listener_id: int, signal_name: StringName) -> void:
	var listener := instance_from_id(listener_id)
	if listener:
		listener.emit_signal(signal_name, argument)
