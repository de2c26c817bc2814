extends RefCounted
## Short names for the keys and buttons of actions.

const NsEvents := preload("events.gd")

const PAD_BUTTONS: Array[String] = [
	"A", "B", "X", "Y", "Back", "Guide", "Start", "LS", "RS", "LB", "RB"
]
const PAD_AXES: Array[String] = ["LS", "LS", "RS", "RS", "LT", "RT"]
const MOUSE_BUTTONS: Dictionary[int, String] = {
	MOUSE_BUTTON_LEFT: "LMB", MOUSE_BUTTON_RIGHT: "RMB", MOUSE_BUTTON_MIDDLE: "MMB"
}
## The display servers that know the keyboard's layout. The others log an error when asked.
const LAYOUT_AWARE: Array[String] = ["Windows", "macOS", "X11", "Wayland"]


## The action's first binding on one kind of device, or "".
static func of_action(action: StringName, for_pad: bool, with_mouse := false) -> String:
	for event in NsEvents.get_bindings(action):
		if NsEvents.is_from_pad(event) == for_pad and (with_mouse or event is not InputEventMouse):
			return _of_event(event)
	return ""


static func _of_event(event: InputEvent) -> String:
	var key := event as InputEventKey
	var button := event as InputEventJoypadButton
	var axis := event as InputEventJoypadMotion
	var mouse := event as InputEventMouseButton
	if key:
		return _of_key(key)
	if button and button.button_index < PAD_BUTTONS.size():
		return PAD_BUTTONS[button.button_index]
	if axis and axis.axis < PAD_AXES.size():
		return PAD_AXES[axis.axis]
	if mouse and mouse.button_index in MOUSE_BUTTONS:
		return MOUSE_BUTTONS[mouse.button_index]
	return event.as_text()


## A letter that is bound by its position is named as the player's keyboard labels it.
static func _of_key(key: InputEventKey) -> String:
	var code := NsEvents.get_code(key)
	var is_letter := code >= KEY_A and code <= KEY_Z
	if key.keycode == KEY_NONE and is_letter and DisplayServer.get_name() in LAYOUT_AWARE:
		code = DisplayServer.keyboard_get_keycode_from_physical(code)
	return OS.get_keycode_string(code | key.get_modifiers_mask()).replace("Escape", "Esc")
