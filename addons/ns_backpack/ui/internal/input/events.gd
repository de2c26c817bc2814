extends RefCounted
## Reads input actions, and names their keys and buttons.

const DIRECTIONS: Dictionary[StringName, Vector2i] = {
	&"ui_left": Vector2i.LEFT,
	&"ui_right": Vector2i.RIGHT,
	&"ui_up": Vector2i.UP,
	&"ui_down": Vector2i.DOWN,
}
const PAD_BUTTONS: Array[String] = [
	"A", "B", "X", "Y", "Back", "Guide", "Start", "LS", "RS", "LB", "RB"
]
const PAD_AXES: Array[String] = ["LS", "LS", "RS", "RS", "LT", "RT"]
const MOUSE_BUTTONS: Dictionary[int, String] = {
	MOUSE_BUTTON_LEFT: "LMB", MOUSE_BUTTON_RIGHT: "RMB", MOUSE_BUTTON_MIDDLE: "MMB"
}


## Whether a modifier is down. An event also knows of keys that went down in another window.
static func is_held(action: StringName, event: InputEvent) -> bool:
	if Input.is_action_pressed(action):
		return true
	var modified := event as InputEventWithModifiers
	if not modified:
		return false
	var held: Dictionary[int, bool] = {
		KEY_SHIFT: modified.shift_pressed,
		KEY_CTRL: modified.ctrl_pressed,
		KEY_ALT: modified.alt_pressed,
		KEY_META: modified.meta_pressed,
	}
	for binding in InputMap.action_get_events(action):
		var key := binding as InputEventKey
		if key and held.get(_get_code(key), false):
			return true
	return false


static func is_from_pad(event: InputEvent) -> bool:
	return event is InputEventJoypadButton or event is InputEventJoypadMotion


static func is_touch(event: InputEvent) -> bool:
	return event is InputEventScreenTouch or event is InputEventScreenDrag


static func is_pointer(event: InputEvent) -> bool:
	return event is InputEventMouse or is_touch(event)


## Whether Godot made this mouse event from a touch, or the reverse.
static func is_emulated(event: InputEvent) -> bool:
	return is_pointer(event) and event.device == InputEvent.DEVICE_ID_EMULATION


## Whether it is a finger or the left button that went down or up.
static func is_primary(event: InputEvent) -> bool:
	var button := event as InputEventMouseButton
	return button.button_index == MOUSE_BUTTON_LEFT if button else event is InputEventScreenTouch


static func get_position(pointer_event: InputEvent) -> Vector2:
	return pointer_event.get(&"position")


## The finger of a touch, or -1 for the mouse.
static func get_finger(pointer_event: InputEvent) -> int:
	return pointer_event.get(&"index") if is_touch(pointer_event) else -1


## A short name for the action's first binding on one kind of device, or "".
static func describe(action: StringName, for_pad: bool, with_mouse := false) -> String:
	for event in InputMap.action_get_events(action):
		if is_from_pad(event) == for_pad and (with_mouse or event is not InputEventMouse):
			return _describe_event(event)
	return ""


static func _describe_event(event: InputEvent) -> String:
	var key := event as InputEventKey
	var button := event as InputEventJoypadButton
	var axis := event as InputEventJoypadMotion
	var mouse := event as InputEventMouseButton
	if key:
		return "Esc" if _get_code(key) == KEY_ESCAPE else OS.get_keycode_string(_get_code(key))
	if button and button.button_index < PAD_BUTTONS.size():
		return PAD_BUTTONS[button.button_index]
	if axis and axis.axis < PAD_AXES.size():
		return PAD_AXES[axis.axis]
	if mouse and mouse.button_index in MOUSE_BUTTONS:
		return MOUSE_BUTTONS[mouse.button_index]
	return event.as_text()


static func _get_code(key: InputEventKey) -> Key:
	return key.keycode if key.keycode != KEY_NONE else key.physical_keycode
