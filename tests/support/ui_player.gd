extends Node
## Plays the part of a person: sends real mouse, key, gamepad and touch events through Input.

const KEY_FLAGS := {KEY_SHIFT: "shift_pressed", KEY_CTRL: "ctrl_pressed", KEY_ALT: "alt_pressed"}

var _mouse := Vector2.ZERO
var _buttons := 0
var _fingers := {}


func _exit_tree() -> void:
	if _buttons:
		Input.parse_input_event(_make_button(MOUSE_BUTTON_LEFT, false))
		Input.flush_buffered_events()


func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	await get_tree().process_frame
	await get_tree().process_frame


func move_to(point: Vector2) -> void:
	var event := InputEventMouseMotion.new()
	event.position = point
	event.global_position = point
	event.relative = point - _mouse
	event.button_mask = _buttons
	_mouse = point
	await send(_add_modifiers(event))


func press(button := MOUSE_BUTTON_LEFT, is_double := false) -> void:
	var event := _make_button(button, true)
	event.double_click = is_double
	await send(event)


func release(button := MOUSE_BUTTON_LEFT) -> void:
	await send(_make_button(button, false))


func click(point: Vector2, button := MOUSE_BUTTON_LEFT, is_double := false) -> void:
	await move_to(point)
	await press(button, is_double)
	await release(button)


func double_click(point: Vector2) -> void:
	await click(point)
	await click(point, MOUSE_BUTTON_LEFT, true)


## Drags, and does not let go.
func carry(from: Vector2, to: Vector2) -> void:
	await move_to(from)
	await press()
	await move_to(from + Vector2(8, 0))
	await move_to(to)


func drag(from: Vector2, to: Vector2) -> void:
	await carry(from, to)
	await release()


func set_key(code: Key, is_down: bool) -> void:
	var event := InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	event.pressed = is_down
	await send(_add_modifiers(event))


## Each key is up again within its frame, so that a slow machine causes no repeats.
func type(codes: Array) -> void:
	for code in codes:
		set_key(code, true)
		await set_key(code, false)


func push(buttons: Array) -> void:
	for button in buttons:
		_set_pad_button(button, true)
		await _set_pad_button(button, false)


func tilt(axis: JoyAxis, value: float) -> void:
	var event := InputEventJoypadMotion.new()
	event.axis = axis
	event.axis_value = value
	await send(event)


func touch(point: Vector2, is_down: bool, finger := 0) -> void:
	var event := InputEventScreenTouch.new()
	event.index = finger
	event.position = point
	event.pressed = is_down
	_fingers[finger] = point
	await send(event)


func slide(point: Vector2, finger := 0) -> void:
	var event := InputEventScreenDrag.new()
	event.index = finger
	event.position = point
	event.relative = point - _fingers[finger]
	_fingers[finger] = point
	await send(event)


func _set_pad_button(button: JoyButton, is_down: bool) -> void:
	var event := InputEventJoypadButton.new()
	event.button_index = button
	event.pressed = is_down
	await send(event)


func _make_button(button: MouseButton, is_down: bool) -> InputEventMouseButton:
	var bit := 1 << (button - 1)
	_buttons = _buttons | bit if is_down else _buttons & ~bit
	var event := InputEventMouseButton.new()
	event.position = _mouse
	event.global_position = _mouse
	event.button_index = button
	event.button_mask = _buttons
	event.pressed = is_down
	return _add_modifiers(event)


func _add_modifiers(event: InputEventWithModifiers) -> InputEventWithModifiers:
	for code in KEY_FLAGS:
		event.set(KEY_FLAGS[code], Input.is_key_pressed(code))
	return event
