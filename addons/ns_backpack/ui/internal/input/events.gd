extends RefCounted
## Says what an input event means.

const DIRECTIONS: Dictionary[StringName, Vector2i] = {
	&"ui_left": Vector2i.LEFT,
	&"ui_right": Vector2i.RIGHT,
	&"ui_up": Vector2i.UP,
	&"ui_down": Vector2i.DOWN,
}
## As many as Godot can have connected.
const PAD_COUNT := 16

# For each pad and action whose trigger or stick is pushed, the frame and value that began that.
static var _pushes: Dictionary[Array, Array] = {}


## Whether [param event] presses one of the addon's actions. A trigger sends a stream of events
## while it is pulled, and only the first counts.
static func presses(event: InputEvent, action: StringName, exactly := false) -> bool:
	_restore(action)
	var is_pressed := event.is_action_pressed(action, false, exactly)
	var motion := event as InputEventJoypadMotion
	if not motion or not event.is_action(action):
		return is_pressed
	var key := [event.device, action]
	if not is_pressed:
		_pushes.erase(key)
		return false
	var push := [Engine.get_process_frames(), motion.axis_value]
	# The release may have come while nobody asked about this action.
	if key not in _pushes or (_pushes[key][0] != push[0] and Input.is_action_just_pressed(action)):
		_pushes[key] = push
	return _pushes[key] == push


static func get_bindings(action: StringName) -> Array[InputEvent]:
	_restore(action)
	return InputMap.action_get_events(action)


## Whether an action is down on the device that sent [param event]. Another pad does not count.
static func is_held(action: StringName, event: InputEvent) -> bool:
	var bindings := get_bindings(action)
	if is_from_pad(event):
		return _is_down_on_pad(action, event.device)
	for binding in bindings:
		if binding is InputEventKey and _is_key_down(binding as InputEventKey, event):
			return true
	# A mouse button, or a button on a touch screen.
	if not Input.is_action_pressed(action):
		return false
	return not range(PAD_COUNT).any(func(pad: int) -> bool: return _is_down_on_pad(action, pad))


## How many of [param item] are picked up by [param event]: all, or half with the modifier.
static func count_lifted(item: NsItem, event: InputEvent) -> int:
	return count_half(item) if is_held(NsInventoryInput.SPLIT_MODIFIER, event) else item.quantity


static func count_half(item: NsItem) -> int:
	return ceili(item.quantity / 2.0)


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


## An event also knows of modifiers that went down in another window.
static func _is_key_down(key: InputEventKey, event: InputEvent) -> bool:
	var modified := event as InputEventWithModifiers
	var flags: Dictionary[int, bool] = {}
	if modified:
		flags = {
			KEY_SHIFT: modified.shift_pressed,
			KEY_CTRL: modified.ctrl_pressed,
			KEY_ALT: modified.alt_pressed,
			KEY_META: modified.meta_pressed,
		}
	if flags.get(get_code(key), false):
		return true
	if key.keycode != KEY_NONE:
		return Input.is_key_pressed(key.keycode)
	return Input.is_physical_key_pressed(key.physical_keycode)


static func _is_down_on_pad(action: StringName, pad: int) -> bool:
	for binding in get_bindings(action):
		var button := binding as InputEventJoypadButton
		var motion := binding as InputEventJoypadMotion
		if button and Input.is_joy_button_pressed(pad, button.button_index):
			return true
		if motion:
			var tilt := Input.get_joy_axis(pad, motion.axis) * signf(motion.axis_value)
			if tilt >= maxf(InputMap.action_get_deadzone(action), 0.01):
				return true
	return false


# A game that resets its controls with `InputMap.load_from_project_settings()` erases the defaults.
static func _restore(action: StringName) -> void:
	if not InputMap.has_action(action):
		NsInventoryInput.add_defaults()
