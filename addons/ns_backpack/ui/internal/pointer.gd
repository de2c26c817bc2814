extends RefCounted
## Turns a view's input into hovers, clicks and the starts of drags.

## A place was clicked or tapped, and no drag began.
signal clicked(location: NsLocation)

const Desk := preload("desk.gd")
const Keys := preload("keys.gd")

## How far a press must move to become a drag, in the view's pixels.
const MOUSE_SLACK := 4.0
const TOUCH_SLACK := 10.0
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
	var desk := Desk.of(_view)
	if not Keys.is_pointer(event):
		if desk.cursor.handle(event, _view):
			_view.accept_event()
		return
	if desk.drag.is_active():
		_press = null
		_view.accept_event()
		return
	var location := _view.get_location_at(Keys.get_position(event))
	if Keys.is_emulated(event):
		# A ScrollContainer pans by these, which it should do only from an empty place.
		if (_press and _pressed_id) or (event.is_pressed() and _view._board.get_item_at(location)):
			_view.accept_event()
	elif event is InputEventMouseMotion or event is InputEventScreenDrag:
		_move(desk, event, location)
	elif Keys.is_primary(event):
		_view.accept_event()
		if event.is_pressed():
			_push(desk, event, location)
		else:
			_release(desk, event, location)
	elif event.is_action_pressed(NsInventoryInput.MENU) and location:
		_view.accept_event()
		_open_menu(desk, event, location)
	else:
		# The wheel moves other cells under a mouse that reports no motion.
		leave()


func leave() -> void:
	var desk := Desk.find(_view)
	if desk and desk.cursor.is_hovering(_view):
		desk.cursor.hover(_view, null)


func take_focus() -> void:
	if is_instance_valid(_view) and _view.has_focus() and not _press:
		Desk.of(_view).cursor.follow_focus(_view)


func _move(desk: Desk, event: InputEvent, location: NsLocation) -> void:
	var motion := event as InputEventMouseMotion
	if motion:
		desk.cursor.hover(_view, location)
	if not _press or Keys.get_finger(event) != Keys.get_finger(_press):
		return
	var start := Keys.get_position(_press)
	if Keys.get_position(event).distance_to(start) < (MOUSE_SLACK if motion else TOUCH_SLACK):
		return
	_press = null
	var item := desk.get_idle_item(_view, _view.get_location_at(start))
	if item and item.id == _pressed_id:
		desk.drag.begin(_view, item, desk.drag.get_share(item, _takes_half), start)
		desk.drag.hold(Keys.get_finger(event), _to_viewport(event))


func _push(desk: Desk, event: InputEvent, location: NsLocation) -> void:
	var item := desk.get_idle_item(_view, location)
	var button := event as InputEventMouseButton
	var is_second_click := button and button.double_click and item and item.id == _pressed_id
	_press = null
	_pressed_id = item.id if item else 0
	desk.cursor.hover(_view, location if button else null)
	desk.popups.hide_tooltip()
	if item and Keys.is_held(NsInventoryInput.TRANSFER_MODIFIER, event):
		desk.get_commands(_view, item).transfer()
	elif item and Keys.is_held(NsInventoryInput.EQUIP_MODIFIER, event):
		desk.get_commands(_view, item).toggle_equipped()
	elif is_second_click:
		desk.get_commands(_view, item).activate()
	else:
		_press = event
		_takes_half = Keys.is_held(NsInventoryInput.SPLIT_MODIFIER, event)


func _release(desk: Desk, event: InputEvent, location: NsLocation) -> void:
	var was_pressed := _press != null and not event.is_canceled()
	_press = null
	if not was_pressed or not location:
		return
	clicked.emit(location)
	# A finger has no second button.
	if Keys.is_touch(event) and not _view._board.is_hotbar:
		_open_menu(desk, event, location)


func _open_menu(desk: Desk, event: InputEvent, location: NsLocation) -> void:
	var item := desk.get_idle_item(_view, location)
	if item:
		desk.get_commands(_view, item).open_menu(_to_viewport(event))


func _to_viewport(event: InputEvent) -> Vector2:
	return _view.get_global_transform_with_canvas() * Keys.get_position(event)
