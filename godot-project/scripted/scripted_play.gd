class_name ScriptedPlay
extends Node
## Plays a scene without a person. The process exits with 1 at the first expectation that fails.

const PATIENCE_MSEC := 30_000
const QUIET_SECONDS := 1.5


## Fails the run unless [param condition] holds.
func expect(condition: bool, what: String) -> void:
	if not condition:
		push_error("Expected %s." % what)
		get_tree().quit(1)


## Waits for [param condition] to return [code]true[/code], and fails the run if it never does.
func until(condition: Callable, what: String, patience_msec := PATIENCE_MSEC) -> void:
	var deadline := Time.get_ticks_msec() + patience_msec
	while not condition.call():
		expect(Time.get_ticks_msec() < deadline, what)
		await get_tree().process_frame


## Ends a run in which all went well.
func finish() -> void:
	print("PLAYED")
	# Godot reports a sound that is still playing at exit as a leak.
	await get_tree().create_timer(QUIET_SECONDS).timeout
	get_tree().quit()


## Presses and releases a key.
func tap(key: Key) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.physical_keycode = key
		event.pressed = pressed
		await _send(event)


## Clicks at a point of the canvas.
func click(point: Vector2, button := MOUSE_BUTTON_LEFT) -> void:
	await _move_mouse(point, Vector2.ZERO, 0)
	await _set_button(point, button, true)
	await _set_button(point, button, false)


## As [method click], but in one frame. A 3D scene's frames are slow on a busy machine.
func click_at_once(point: Vector2, button := MOUSE_BUTTON_LEFT) -> void:
	var motion := InputEventMouseMotion.new()
	motion.position = point
	get_viewport().push_input(motion, true)
	for pressed: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.position = point
		event.button_index = button
		event.pressed = pressed
		get_viewport().push_input(event, true)
	await get_tree().process_frame


## Drags with the left button between two points of the canvas.
func drag(from: Vector2, to: Vector2) -> void:
	await _move_mouse(from, Vector2.ZERO, 0)
	await _set_button(from, MOUSE_BUTTON_LEFT, true)
	for step: float in [0.25, 0.5, 0.75, 1.0]:
		await _move_mouse(from.lerp(to, step), (to - from) / 4.0, MOUSE_BUTTON_MASK_LEFT)
	await _set_button(to, MOUSE_BUTTON_LEFT, false)


func _move_mouse(point: Vector2, relative: Vector2, buttons: int) -> void:
	var event := InputEventMouseMotion.new()
	event.position = point
	event.global_position = point
	event.relative = relative
	event.button_mask = buttons
	await _send(event)


func _set_button(point: Vector2, button: MouseButton, pressed: bool) -> void:
	var event := InputEventMouseButton.new()
	event.position = point
	event.global_position = point
	event.button_index = button
	event.pressed = pressed
	await _send(event)


func _send(event: InputEvent) -> void:
	Input.parse_input_event(event.xformed_by(get_viewport().get_final_transform()))
	await get_tree().process_frame
	await get_tree().process_frame
