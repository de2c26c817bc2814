extends RefCounted
## Reads the player's input while an item is carried.

const NsDirectionKeys := preload("direction_keys.gd")
const NsDrag := preload("drag.gd")
const NsEvents := preload("events.gd")
const NsKeyboardFocus := preload("keyboard_focus.gd")
const NsOverlay := preload("../overlay.gd")
const NsPlan := preload("../moves/plan.gd")
const NsPress := preload("press.gd")
const NsWheelSteps := preload("wheel_steps.gd")

## Stands for a finger while no button or finger holds the item.
const NOTHING := -2
const MOUSE := -1
## These would act on another item, or on this one behind the player's back.
const MUTED: Array[StringName] = [
	NsInventoryInput.TRANSFER,
	NsInventoryInput.EQUIP,
	NsInventoryInput.DROP,
	NsInventoryInput.SORT,
	NsInventoryInput.TAKE_ALL,
]

var _drag: NsDrag
var _overlay: NsOverlay
var _finger := NOTHING
# Whether the press that holds the item is the one that lifted it, and where that was.
var _is_first_press := false
var _start: Vector2
var _has_mouse := false


func _init(drag: NsDrag, overlay: NsOverlay) -> void:
	_drag = drag
	_overlay = overlay


func hold(finger: int, point: Vector2) -> void:
	_finger = finger
	_is_first_press = true
	_start = point


func let_go() -> void:
	_finger = NOTHING
	_is_first_press = false
	_has_mouse = false


## False where a finger has left the item hanging.
func is_pointing() -> bool:
	return _finger != NOTHING or _has_mouse


func has_mouse() -> bool:
	return _has_mouse


## Whether the item could stay in hand after a drop, as it cannot once its button is let go.
func may_go_on() -> bool:
	return not _is_first_press


## It does no more than it must, since a mouse may report 8,000 times a second.
func follow_mouse(motion: InputEventMouseMotion) -> void:
	if motion.device != InputEvent.DEVICE_ID_EMULATION and _finger in [NOTHING, MOUSE]:
		_has_mouse = true
		_drag.point_at(motion.position)


## Returns whether the event was used. What was not, such as the keys for walking, is the game's.
func handle(event: InputEvent) -> bool:
	if not NsEvents.is_for(event, _overlay.device):
		return false
	if NsEvents.is_emulated(event):
		return event.is_pressed() and not _is_for_other_control(event)
	if event is InputEventKey and NsKeyboardFocus.is_typing(_drag):
		return false
	if NsEvents.presses(event, NsInventoryInput.ROTATE):
		_drag.rotate_item()
	elif NsEvents.presses(event, NsInventoryInput.CANCEL) or event.is_canceled():
		_drag.cancel()
	elif NsWheelSteps.measure(event):
		_drag.scroll(event)
	else:
		return _handle_pointer(event) if NsEvents.is_pointer(event) else _handle_key(event)
	return true


func _handle_key(event: InputEvent) -> bool:
	if _finger == NOTHING and NsDirectionKeys.is_pressed_by(event):
		_drag.bring_cursor()
	if not _drag.is_active():
		return false
	if _finger == NOTHING and _overlay.cursor.run_direction(event, _drag.held.view):
		_drag.follow_cursor()
	elif NsEvents.presses(event, NsInventoryInput.GRAB):
		_put_down_by_key(_drag.held.quantity)
	elif NsEvents.presses(event, NsInventoryInput.MENU):
		_put_down_by_key(1)
	else:
		var is_muted := MUTED.any(event.is_action_pressed)
		return is_muted or NsDirectionKeys.is_pressed_by(event)
	return true


## Space may be the game's jump, and must not throw away what the mouse holds over the world.
func _put_down_by_key(quantity: int) -> void:
	_drag.update()
	if not _drag.site.is_world:
		_drag.put_down(quantity, may_go_on())


# A release is never consumed: the viewport must see it, or it thinks the button is still down.
func _handle_pointer(event: InputEvent) -> bool:
	var finger := NsEvents.get_finger(event)
	if _finger != NOTHING and finger != _finger:
		if event is InputEventScreenTouch and event.is_pressed():
			_drag.rotate_item()
		return event.is_pressed()
	_has_mouse = finger == MOUSE
	_drag.point_at(NsEvents.get_position(event))
	if event.is_pressed():
		return _press(event)
	if NsEvents.is_primary(event) and _finger != NOTHING:
		_release(event)
	return false


func _press(event: InputEvent) -> bool:
	var is_by_click := _is_by_click()
	if _is_for_other_control(event) or not _drag.is_active():
		return false
	if NsEvents.is_primary(event) and is_by_click and _has_mouse:
		_drag.put_down(_drag.held.quantity, true)
	elif NsEvents.is_primary(event):
		_finger = NsEvents.get_finger(event)
	elif NsEvents.presses(event, NsInventoryInput.MENU) and is_by_click:
		_drag.put_down(1, true)
	elif NsEvents.presses(event, NsInventoryInput.MENU):
		_drag.cancel()
	return true


func _release(event: InputEvent) -> void:
	_drag.update()
	if not _drag.is_active():
		return
	var is_still := NsEvents.get_position(event).distance_to(_start) < NsPress.MOUSE_THRESHOLD
	var is_home := _drag.plan != null and _drag.plan.kind == NsPlan.NsKind.STAY
	var was_click := _is_first_press and _finger == MOUSE and (is_still or is_home)
	_finger = NOTHING
	if was_click and _is_by_click():
		_is_first_press = false
	else:
		_drag.put_down(_drag.held.quantity, may_go_on() and _is_by_click())


func _is_by_click() -> bool:
	return _drag.held.view.carry_mode == NsInventoryView.CARRY_CLICK


## With an item in hand, the player can still press a tab, a scroll bar or Close.
func _is_for_other_control(press: InputEvent) -> bool:
	if _finger != NOTHING or not _is_by_click():
		return false
	_drag.follow_pointer(NsEvents.get_position(press))
	return _drag.site.is_other_interface() and not _drag.site.view
