@tool
extends RefCounted
## Turns a view's input into hovers, clicks and the starts of drags.

const NsEvents := preload("events.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsOverlay := preload("../overlay.gd")

## How far a press must move to become a drag, in the view's pixels.
const MOUSE_THRESHOLD := 4.0
const TOUCH_THRESHOLD := 10.0
## Godot makes up a release from this device when a pressed control is hidden or leaves the tree.
const INTERNAL_DEVICE := -2

var _view: NsInventoryView
var _press: InputEvent
var _pressed_id := 0
var _takes_half := false


func _init(view: NsInventoryView) -> void:
	_view = view


func handle(event: InputEvent) -> void:
	if event.device == INTERNAL_DEVICE:
		_press = null
		return
	var overlay := NsOverlay.of(_view)
	if event is InputEventPanGesture:
		leave()
		return
	if not NsEvents.is_pointer(event):
		if overlay.cursor.handle(event, _view):
			_view.accept_event()
		return
	if overlay.drag.is_active():
		_press = null
		_view.accept_event()
		return
	var location := _view.get_location_at(NsEvents.get_position(event))
	if NsEvents.is_emulated(event):
		# A ScrollContainer pans by these, which it should do only from an empty place.
		if (
			(_press and _pressed_id)
			or (event.is_pressed() and NsItemLayer.of(_view).get_item_at(location))
		):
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
		_open_menu(overlay, event, location)
	else:
		# The wheel moves other cells under a mouse that reports no motion.
		leave()


func leave() -> void:
	var overlay := NsOverlay.find(_view)
	if overlay and overlay.cursor.is_hovering(_view):
		overlay.cursor.hover(_view, null)


func take_focus() -> void:
	if is_instance_valid(_view) and _view.has_focus() and not _press:
		NsOverlay.of(_view).cursor.follow_focus(_view)


func _move(overlay: NsOverlay, event: InputEvent, location: NsLocation) -> void:
	var motion := event as InputEventMouseMotion
	if motion:
		overlay.cursor.hover(_view, location)
	if not _press or NsEvents.get_finger(event) != NsEvents.get_finger(_press):
		return
	var start := NsEvents.get_position(_press)
	if (
		NsEvents.get_position(event).distance_to(start)
		< (MOUSE_THRESHOLD if motion else TOUCH_THRESHOLD)
	):
		return
	_press = null
	var item := overlay.get_idle_item(_view, _view.get_location_at(start))
	if item and item.id == _pressed_id and overlay.can_lift(_view):
		overlay.drag.begin(_view, item, overlay.drag.get_quantity_to_lift(item, _takes_half), start)
		overlay.drag.hold(NsEvents.get_finger(event), _to_viewport(event))


func _push(overlay: NsOverlay, event: InputEvent, location: NsLocation) -> void:
	var item := overlay.get_idle_item(_view, location)
	var button := event as InputEventMouseButton
	var is_second_click := button and button.double_click and item and item.id == _pressed_id
	_press = null
	_pressed_id = item.id if item else 0
	overlay.cursor.hover(_view, location if button else null)
	overlay.popups.hide_tooltip()
	if item and NsEvents.is_held(NsInventoryInput.TRANSFER_MODIFIER, event):
		overlay.get_commands(_view, item).transfer()
	elif item and NsEvents.is_held(NsInventoryInput.EQUIP_MODIFIER, event):
		overlay.get_commands(_view, item).toggle_equipped()
	elif is_second_click:
		overlay.get_commands(_view, item).activate()
	else:
		_press = event
		_takes_half = NsEvents.is_held(NsInventoryInput.SPLIT_MODIFIER, event)


func _release(overlay: NsOverlay, event: InputEvent, location: NsLocation) -> void:
	var was_pressed := _press != null and not event.is_canceled()
	_press = null
	if not was_pressed or not location:
		return
	var items := NsItemLayer.of(_view)
	items.clicked.emit(location)
	# A finger has no second button.
	if NsEvents.is_touch(event) and not items.is_hotbar:
		_open_menu(overlay, event, location)


func _open_menu(overlay: NsOverlay, event: InputEvent, location: NsLocation) -> void:
	var item := overlay.get_idle_item(_view, location)
	if item:
		overlay.get_commands(_view, item).open_menu(_to_viewport(event))


func _to_viewport(event: InputEvent) -> Vector2:
	return _view.get_global_transform_with_canvas() * NsEvents.get_position(event)
