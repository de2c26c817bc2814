extends RefCounted
## Says what an input event means.

const DIRECTIONS: Dictionary[StringName, Vector2i] = {
	&"ui_left": Vector2i.LEFT,
	&"ui_right": Vector2i.RIGHT,
	&"ui_up": Vector2i.UP,
	&"ui_down": Vector2i.DOWN,
}


## Whether [param event] presses one of the addon's actions.
static func presses(event: InputEvent, action: StringName, exactly := false) -> bool:
	_restore(action)
	return event.is_action_pressed(action, false, exactly)


static func get_bindings(action: StringName) -> Array[InputEvent]:
	_restore(action)
	return InputMap.action_get_events(action)


## Whether a modifier is down. An event also knows of keys that went down in another window.
static func is_held(action: StringName, event: InputEvent) -> bool:
	var bindings := get_bindings(action)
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
	for binding in bindings:
		var key := binding as InputEventKey
		if key and held.get(get_code(key), false):
			return true
	return false


static func is_from_pad(event: InputEvent) -> bool:
	return event is InputEventJoypadButton or event is InputEventJoypadMotion


## False for the events of any gamepad but [param device]. With -1, all are for it.
static func is_for(event: InputEvent, device: int) -> bool:
	return device < 0 or not is_from_pad(event) or event.device == device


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


static func get_code(key: InputEventKey) -> Key:
	return key.keycode if key.keycode != KEY_NONE else key.physical_keycode


# A game that resets its controls with `InputMap.load_from_project_settings()` erases the defaults.
static func _restore(action: StringName) -> void:
	if not InputMap.has_action(action):
		NsInventoryInput.add_defaults()
