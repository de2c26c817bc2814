@tool
extends RefCounted
## Turns a view's input into hovers, clicks and the starts of drags.

const NsEvents := preload("events.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsOverlay := preload("../overlay.gd")
const NsPress := preload("press.gd")

## Where a tap picks an item up, a finger that rests this long opens its menu.
const LONG_PRESS_SECONDS := 0.5

var _view: NsInventoryView
var _press: NsPress
var _pressed_id := 0
var _takes_half := false


func _init(view: NsInventoryView) -> void:
	_view = view


func handle(event: InputEvent) -> void:
	if event.device == NsPress.INTERNAL_DEVICE:
		_press = null
		return
	var overlay := NsOverlay.of(_view)
	if event is InputEventPanGesture:
		leave()
		return
	if not NsEvents.is_pointer(event):
		var viewport := _view.get_viewport()
		if overlay.cursor.handle(event, _view):
			viewport.set_input_as_handled()
		return
	if overlay.drag.is_active():
		_press = null
		_view.accept_event()
	else:
		_handle_pointer(overlay, event)


func leave() -> void:
	var overlay := NsOverlay.find(_view)
	if overlay and overlay.cursor.is_hovering(_view):
		overlay.cursor.hover(_view, null)


func take_focus() -> void:
	if is_instance_valid(_view) and _view.has_focus() and not _press:
		NsOverlay.of(_view).cursor.follow_focus(_view)


func _handle_pointer(overlay: NsOverlay, event: InputEvent) -> void:
	var location := _view.get_location_at(NsEvents.get_position(event))
	if NsEvents.is_emulated(event):
		# A ScrollContainer pans by these, which it should do only from an empty place.
		if (_press and _pressed_id) or (event.is_pressed() and _get_item(location)):
			_view.accept_event()
	elif event is InputEventMouseMotion or event is InputEventScreenDrag:
		_move(overlay, event, location)
	elif NsEvents.is_primary(event):
		_view.accept_event()
		if event.is_pressed():
			_push(overlay, event, location)
		else:
			_release(overlay, event, location)
	elif NsEvents.presses(event, NsInventoryInput.MENU) and location:
		_view.accept_event()
		_push_second_button(overlay, event, _get_item(location))
	elif event.is_pressed():
		# The wheel moves other cells under a mouse that reports no motion.
		leave()


func _move(overlay: NsOverlay, event: InputEvent, location: NsLocation) -> void:
	if _press and _press.has_become_drag(event):
		var start := _press.position
		var item := _get_pressed_item(overlay)
		_press = null
		if item and _lift(overlay, item, start):
			overlay.drag.hold(NsEvents.get_finger(event), _to_viewport(event))
	elif event is InputEventMouseMotion:
		overlay.cursor.hover(_view, location)


func _push(overlay: NsOverlay, event: InputEvent, location: NsLocation) -> void:
	var item := _get_item(location)
	var button := event as InputEventMouseButton
	var is_second_click := button and button.double_click and item and item.id == _pressed_id
	_press = null
	_pressed_id = item.id if item else 0
	_takes_half = NsEvents.is_held(NsInventoryInput.SPLIT_MODIFIER, event)
	overlay.cursor.hover(_view, location if button else null)
	overlay.popups.hide_tooltip()
	if item and overlay.get_commands(_view, item).run_modified_click(event):
		return
	if item and button and _lifts_by_click(overlay):
		if _lift(overlay, item, button.position):
			overlay.drag.hold(NsEvents.get_finger(event), _to_viewport(event))
		NsItemLayer.of(_view).clicked.emit(location)
	elif is_second_click:
		overlay.get_commands(_view, item).run(&"activate")
	else:
		_press = NsPress.new(event)
		if item and _lifts_by_click(overlay):
			var timer := _view.get_tree().create_timer(LONG_PRESS_SECONDS, true, false, true)
			timer.timeout.connect(_on_long_press.bind(_press.get_instance_id()))


func _release(overlay: NsOverlay, event: InputEvent, location: NsLocation) -> void:
	var was_pressed := _press != null and NsPress.is_click_end(event)
	_press = null
	if not was_pressed or not location:
		return
	var items := NsItemLayer.of(_view)
	var item := _get_item(location) if NsEvents.is_touch(event) else null
	if item and _lifts_by_click(overlay):
		if _lift(overlay, item, NsEvents.get_position(event)):
			overlay.drag.follow_pointer(_to_viewport(event))
	elif item and not items.is_hotbar:
		# A finger has no second button.
		overlay.get_commands(_view, item).open_menu(_to_viewport(event), true)
	if is_instance_valid(items):
		items.clicked.emit(location)


func _push_second_button(overlay: NsOverlay, event: InputEvent, item: NsItem) -> void:
	if not item:
		return
	_takes_half = (
		_lifts_by_click(overlay)
		and item.definition.max_stack > 1
		and not overlay.requests.is_busy(item.id)
		and not NsEvents.is_held(NsInventoryInput.SPLIT_MODIFIER, event)
	)
	if not _takes_half:
		overlay.get_commands(_view, item).open_menu(_to_viewport(event))
	elif _lift(overlay, item, NsEvents.get_position(event)):
		overlay.drag.follow_pointer(_to_viewport(event))


func _on_long_press(press_id: int) -> void:
	if not _press or _press.get_instance_id() != press_id or not _view.is_visible_in_tree():
		return
	var overlay := NsOverlay.of(_view)
	var point := _view.get_global_transform_with_canvas() * _press.position
	var item := _get_pressed_item(overlay)
	_press = null
	if item:
		overlay.get_commands(_view, item).open_menu(point, true)


func _lifts_by_click(overlay: NsOverlay) -> bool:
	return _view.carry_mode == NsInventoryView.CARRY_CLICK and overlay.can_lift(_view)


func _lift(overlay: NsOverlay, item: NsItem, point: Vector2) -> bool:
	if not overlay.check_lift(_view, item):
		return false
	var quantity := NsEvents.count_half(item) if _takes_half else item.quantity
	overlay.drag.begin(_view, item, quantity, point)
	return true


## Null if another has taken its place since.
func _get_pressed_item(overlay: NsOverlay) -> NsItem:
	var item := _get_item(_view.get_location_at(_press.position))
	var pressed := overlay.find_item(_view, _pressed_id) if item else null
	return item if pressed and pressed.id == item.id else null


func _get_item(location: NsLocation) -> NsItem:
	return NsItemLayer.of(_view).get_item_at(location)


func _to_viewport(event: InputEvent) -> Vector2:
	return _view.get_global_transform_with_canvas() * NsEvents.get_position(event)
