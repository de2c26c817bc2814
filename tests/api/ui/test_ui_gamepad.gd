extends "test_ui_cursor.gd"
## The screen by gamepad alone.

const BUTTONS := {
	left = JOY_BUTTON_DPAD_LEFT,
	right = JOY_BUTTON_DPAD_RIGHT,
	up = JOY_BUTTON_DPAD_UP,
	down = JOY_BUTTON_DPAD_DOWN,
	grab = JOY_BUTTON_A,
	cancel = JOY_BUTTON_B,
	rotate = JOY_BUTTON_RIGHT_SHOULDER,
	menu = JOY_BUTTON_X,
	transfer = JOY_BUTTON_Y,
	equip = JOY_BUTTON_LEFT_SHOULDER,
	drop = JOY_BUTTON_RIGHT_STICK,
	sort = JOY_BUTTON_LEFT_STICK,
	toggle = JOY_BUTTON_BACK,
}


func play(moves: String) -> void:
	await player.push(Array(moves.split(" ")).map(func(move): return BUTTONS[move]))


func hold_split(is_down: bool) -> void:
	await player.tilt(JOY_AXIS_TRIGGER_LEFT, 1.0 if is_down else 0.0)


func test_one_flick_of_the_stick_is_one_step() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	await play("grab")
	for value in [0.6, 0.8, 1.0, 0.7]:
		player.tilt(JOY_AXIS_LEFT_X, value)
	await player.tilt(JOY_AXIS_LEFT_X, 0.0)
	await play("grab")
	check_at(mine, apple, cell(1, 0))


func test_a_held_stick_repeats() -> void:
	put(mine, &"apple", cell(0, 3))
	var hovers := record(find_view(mine, cell(0, 0)).item_hovered)
	await player.tilt(JOY_AXIS_LEFT_Y, 1.0)
	await until(func(): return hovers.count > 0)
	await player.tilt(JOY_AXIS_LEFT_Y, 0.0)


func test_the_hints_name_the_buttons_of_the_last_device() -> void:
	check_has(read_screen(), "LT + A")
	await player.move_to(Vector2(5, 5))
	check_has(read_screen(), "Shift + Drag")
