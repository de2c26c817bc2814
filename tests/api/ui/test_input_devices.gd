extends "res://support/input_case.gd"
## Input as real devices send it, and what of it belongs to the game.

const STEPS := [JOY_BUTTON_A, JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_A]

var _unhandled := []


class Half:
	extends SubViewportContainer

	var pad := 0

	func _propagate_input_event(event: InputEvent) -> bool:
		return event.get_class().begins_with("InputEventJoypad") and event.device == pad


func _unhandled_input(event: InputEvent) -> void:
	if event.is_pressed():
		_unhandled.append(event)


func add_chat() -> LineEdit:
	var chat: LineEdit = add_control(LineEdit.new(), Rect2(900, 600, 200, 30))
	chat.grab_focus()
	return chat


## Two players with ten coins each, whose views are in [param parents].
func add_players(parents: Array, devices: Array) -> Array:
	var bags := []
	for index in 2:
		bags.append(add_grid(Vector2i(4, 2)))
		put(bags[index], &"coin", cell(0, 0), 10)
		var view := add_view(bags[index], Vector2(20, 20 + 200 * index))
		view.device = devices[index]
		view.reparent(parents[index])
		view.grab_focus()
		await frames(2)
	return bags


func add_halves() -> Array:
	var viewports := []
	for index in 2:
		var half: Half = add_control(Half.new(), Rect2(640 * index, 0, 640, 720))
		half.pad = index
		half.stretch = true
		viewports.append(SubViewport.new())
		half.add_child(viewports[index])
	return viewports


func check_pads_work_side_by_side(bags: Array) -> void:
	await tilt_pad(1, JOY_AXIS_TRIGGER_LEFT, 1.0)
	for step in STEPS:
		for pad in 2:
			await push_pad(pad, [step])
	await tilt_pad(1, JOY_AXIS_TRIGGER_LEFT, 0.0)
	check_eq(read_row(bags[0], 3), ["", "", "Coin 10"])
	check_eq(read_row(bags[1], 3), ["Coin 5", "", "Coin 5"])
	for step in [JOY_BUTTON_X, JOY_BUTTON_A, JOY_BUTTON_DPAD_LEFT, JOY_BUTTON_A] + STEPS.slice(2):
		for pad in 2:
			await push_pad(pad, [step])
	check_eq(bags.map(func(bag): return read_row(bag, 4)[3]), ["Coin 4", "Coin 2"], "by the menus")


func test_two_pads_work_in_two_viewports() -> void:
	await check_pads_work_side_by_side(await add_players(add_halves(), [-1, -1]))


func test_two_pads_work_in_one_viewport() -> void:
	await check_pads_work_side_by_side(await add_players([self, self], [0, 1]))


func test_another_pad_and_the_keys_for_walking_reach_the_game_mid_drag() -> void:
	mine = add_grid(Vector2i(4, 2))
	put(mine, &"coin", cell(0, 0))
	var view := add_view(mine)
	view.device = 0
	await player.carry(point(mine, cell(0, 0)), point(mine, cell(2, 0)))
	await push_pad(1, [JOY_BUTTON_B])
	await player.type([KEY_W])
	check_eq([view.is_dragging(), _unhandled.size()], [true, 2])


func test_a_lone_view_gives_the_pad_back_with_the_focus() -> void:
	var view := add_view(add_grid(Vector2i(4, 2)))
	view.grab_focus()
	await player.push([JOY_BUTTON_A])
	view.release_focus()
	await frames(2)
	await player.push([JOY_BUTTON_A])
	check_eq(_unhandled.size(), 1)


func test_keys_that_a_text_field_has_no_use_for_do_not_work_the_hovered_item() -> void:
	add_level()
	add_spawner()
	var apple := put(mine, &"apple", cell(0, 0))
	add_agents_view(mine)
	var chat := add_chat()
	await player.move_to(point(mine, cell(0, 0)))
	await write("get")
	# It keeps the focus after this, but edits no more.
	await player.type([KEY_ENTER, KEY_G, KEY_DELETE, KEY_M])
	check_at(mine, apple, cell(0, 0))
	check_eq([chat.text, "Use" in read_screen()], ["get", false])


func test_a_text_field_keeps_the_focus_and_all_keys_but_those_for_the_split_dialog() -> void:
	mine = add_grid(Vector2i(4, 2))
	put(mine, &"coin", cell(0, 0), 10)
	add_view(mine)
	var chat := add_chat()
	await player.click(point(mine, cell(0, 0)), MOUSE_BUTTON_RIGHT)
	await write("a ")
	await click_button("Split")
	await write("2")
	await click_button("Split")
	await write(" r")
	check_eq([chat.has_focus(), chat.text, read_hand()], [true, "a  r", "Coin 2"])


func test_losing_the_windows_focus_ends_a_drag_and_its_release_does_nothing() -> void:
	mine = add_grid(Vector2i(4, 2))
	var apple := put(mine, &"apple", cell(0, 0))
	var view := add_view(mine)
	for what in [NOTIFICATION_APPLICATION_FOCUS_OUT, NOTIFICATION_WM_WINDOW_FOCUS_OUT]:
		await player.carry(point(mine, cell(0, 0)), point(mine, cell(2, 1)))
		check(view.is_dragging())
		get_tree().root.propagate_notification(what)
		await player.release()
		check_false(view.is_dragging())
		check_at(mine, apple, cell(0, 0))


func test_a_fine_wheel_scrolls_by_its_share_of_a_notch_mid_drag() -> void:
	mine = add_grid(Vector2i(4, 40))
	put(mine, &"apple", cell(0, 4))
	var view := add_scrolled_view(mine)
	await frames(2)
	var at := point(mine, cell(2, 4))
	await player.carry(point(mine, cell(0, 4)), at)
	for event in 5:
		await turn_wheel(MOUSE_BUTTON_WHEEL_DOWN, 0.2, at)
	check_near(view.position.y, -55.0, "one notch", 1.0)


func test_a_hotbar_steps_once_a_notch_and_heeds_only_its_own_pad() -> void:
	var hotbar := NsHotbar.new()
	hotbar.backpack = add(NsBackpack.new())
	hotbar.device = 1
	add(hotbar)
	for event in 10:
		await turn_wheel(MOUSE_BUTTON_WHEEL_DOWN, 0.1, OUTSIDE)
	check_eq(hotbar.selected, 1, "a fine wheel")
	for event in 8:
		var pan := InputEventPanGesture.new()
		pan.position = OUTSIDE
		pan.delta = Vector2(0.05, 0.25)
		# Input would hand a gesture on twice.
		get_viewport().push_input(pan)
	check_eq(hotbar.selected, 3, "a trackpad")
	await push_pad(0, [JOY_BUTTON_RIGHT_SHOULDER])
	await push_pad(1, [JOY_BUTTON_LEFT_SHOULDER])
	check_eq(hotbar.selected, 2)


func test_one_pull_of_a_trigger_is_one_press() -> void:
	mine = add_grid(Vector2i(4, 4))
	var plank := put(mine, &"plank", cell(0, 0))
	add_view(mine)
	var trigger := InputEventJoypadMotion.new()
	trigger.axis = JOY_AXIS_TRIGGER_RIGHT
	trigger.axis_value = 1.0
	InputMap.action_add_event(NsInventoryInput.ROTATE, trigger)
	await player.carry(point(mine, cell(0, 0)), point(mine, cell(1, 1)))
	for value in [0.6, 0.8, 1.0, 0.0]:
		await player.tilt(JOY_AXIS_TRIGGER_RIGHT, value)
	await player.release()
	InputMap.erase_action(NsInventoryInput.ROTATE)
	check_eq(mine.get_item(plank).location.rotation, 1)


func test_the_split_dialog_takes_digits_backspace_and_a_fine_wheel() -> void:
	mine = add_grid(Vector2i(4, 2))
	put(mine, &"long_round", cell(0, 0), 60)
	add_view(mine)
	await choose(mine, cell(0, 0), "Split")
	var typed := {"12": [KEY_1, KEY_KP_2], "1": [KEY_BACKSPACE], "17": [KEY_7], "59": [KEY_9]}
	for figure in typed:
		await player.type(typed[figure])
		check_has(read_screen(), figure + " / 60")
	for event in 8:
		await turn_wheel(MOUSE_BUTTON_WHEEL_DOWN, 0.25, OUTSIDE)
	await player.type([KEY_ENTER])
	check_eq(read_hand(), "Long Round 57")


func test_enter_after_a_right_click_within_one_frame_takes_the_first_entry() -> void:
	add_level()
	add_spawner()
	var helmet := put(mine, &"helmet", slot(&"head"))
	add_agents_view(mine)
	await frames(2)
	await click_at_once(point(mine, slot(&"head")), MOUSE_BUTTON_RIGHT)
	await player.type([KEY_ENTER])
	check_at(mine, helmet, cell(0, 0))


func test_the_mouse_selects_the_entry_that_it_moves_over() -> void:
	add_level()
	var apple := put(mine, &"apple", cell(0, 0))
	add_agents_view(mine)
	await frames(2)
	await player.click(point(mine, cell(0, 0)), MOUSE_BUTTON_RIGHT)
	await player.move_to(get_middle(find_shown(Button)[-1]))
	await player.type([KEY_ENTER])
	check_eq([mine.get_item(apple).pinned, agent.actions], [true, []])
