extends "res://support/input_case.gd"
## Carrying by clicks, as in farming games.

var view: NsInventoryView


func before_each() -> void:
	await super()
	add_level()
	add_spawner()
	agent.open(chest)
	view = add_agents_view(mine)
	for shown in [view, add_agents_view(chest, Vector2(600, 20))]:
		shown.carry_mode = NsInventoryView.CARRY_CLICK
	await frames(2)


func click(x: int, inventory := mine) -> void:
	await player.click(point(inventory, cell(x, 0)))


func right_click(x: int) -> void:
	await player.click(point(mine, cell(x, 0)), MOUSE_BUTTON_RIGHT)


func test_one_click_picks_up_and_the_next_puts_down() -> void:
	var coins := put(mine, &"coin", cell(0, 0), 9)
	await click_at_once(point(mine, cell(0, 0)))
	check_eq(read_hand(), "Coin 9")
	await click(2, chest)
	check_at(chest, coins, cell(2, 0))
	check_eq(read_hand(), "")


func test_what_is_put_down_is_hovered_without_a_further_motion() -> void:
	var coins := put(mine, &"coin", cell(0, 0), 9)
	put(mine, &"apple", cell(1, 0))
	await click(0)
	var hovers := record(view.item_hovered)
	await player.move_to(point(mine, cell(1, 0)))
	check_eq(hovers.count, 0, "what it is carried over")
	await click(2)
	await frames(2)
	check_eq(hovers.calls[-1][0].id, coins)


func test_keys_carry_an_item_on_from_where_the_mouse_has_it() -> void:
	var coins := put(mine, &"coin", cell(0, 0), 9)
	await click(0)
	await player.move_to(point(mine, cell(2, 0)))
	await player.type([KEY_RIGHT, KEY_ENTER])
	check_at(mine, coins, cell(3, 0))


func test_a_click_that_slips_still_picks_up_and_a_real_drag_still_moves() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(0, 0)) + Vector2(9, 3))
	check_eq(read_hand(), "Apple 1")
	await click(1)
	await player.drag(point(mine, cell(1, 0)), point(mine, cell(3, 0)))
	check_at(mine, apple, cell(3, 0))
	check_eq(read_hand(), "")


func test_a_double_click_puts_the_item_back_and_does_not_use_it() -> void:
	put(mine, &"apple", cell(0, 0))
	await player.double_click(point(mine, cell(0, 0)))
	check_eq([read_hand(), agent.actions], ["", []])


func test_a_right_click_takes_half_and_then_puts_down_one_at_a_time() -> void:
	put(mine, &"coin", cell(0, 0), 7)
	await right_click(0)
	check_eq(read_hand(), "Coin 4")
	for x in [1, 1, 0]:
		await right_click(x)
	check_eq([read_hand(), read_row(mine, 3)], ["Coin 1", ["Coin 5", "Coin 2", ""]])
	await right_click(2)
	check_eq([read_hand(), read_row(mine, 3)], ["", ["Coin 4", "Coin 2", "Coin 1"]])


func test_a_whole_stack_is_dealt_out_to_its_last_unit() -> void:
	put(mine, &"coin", cell(0, 0), 2)
	await click(0)
	for x in [1, 2]:
		await right_click(x)
	check_eq([read_hand(), read_row(mine, 3)], ["", ["", "Coin 1", "Coin 1"]])


func test_the_menu_opens_on_what_does_not_stack_and_with_the_modifier() -> void:
	put(mine, &"apple", cell(0, 0))
	put(mine, &"coin", cell(1, 0), 4)
	await right_click(0)
	check_has(read_screen(), "Use")
	await player.type([KEY_ESCAPE])
	await player.set_key(KEY_SHIFT, true)
	await right_click(1)
	await player.set_key(KEY_SHIFT, false)
	check_has(read_screen(), "Split")


func test_what_a_stack_has_no_room_for_stays_in_hand() -> void:
	put(mine, &"coin", cell(0, 0), 12)
	put(mine, &"coin", cell(1, 0), 15)
	await click(0)
	await click(1)
	check_eq(read_hand(), "Coin 7")
	await click(2)
	check_eq(read_row(mine, 3), ["", "Coin 20", "Coin 7"])


func test_a_click_on_another_item_exchanges_them() -> void:
	put(mine, &"coin", cell(0, 0), 9)
	put(chest, &"apple", cell(1, 0))
	await click(0)
	await click(1, chest)
	check_eq([read_hand(), read_row(chest, 2)], ["Apple 1", ["", "Coin 9"]])
	await click(3)
	check_eq(read_row(mine, 4), ["", "", "", "Apple 1"])


func test_half_a_stack_is_exchanged_too() -> void:
	put(mine, &"coin", cell(0, 0), 8)
	put(mine, &"apple", cell(3, 0))
	await right_click(0)
	await player.move_to(point(mine, cell(3, 0)))
	check_has(read_screen(), "Swap")
	await click(3)
	check_eq(read_hand(), "Apple 1")
	await click(4)
	check_eq(read_row(mine, 5), ["Coin 4", "", "", "Coin 4", "Apple 1"])


func test_nothing_is_lost_when_the_view_goes_with_an_item_in_hand() -> void:
	put(mine, &"coin", cell(0, 0), 9)
	put(mine, &"apple", cell(1, 0))
	await click(0)
	await click(1)
	view.hide()
	await player.click(OUTSIDE)
	check_eq([read_hand(), read_row(mine, 2), count_dropped()], ["", ["Apple 1", "Coin 9"], 0])


func test_a_refused_place_says_why_and_keeps_the_item_in_hand() -> void:
	put(mine, &"apple", cell(0, 0))
	await click(0)
	await player.click(point(mine, slot(&"head")))
	check_eq([read_hand(), list_toasts()], ["Apple 1", [NsRefusal.describe(NsRefusal.NOT_ALLOWED)]])


func test_over_the_world_a_right_click_drops_one_a_click_the_rest_and_a_key_nothing() -> void:
	var coins := put(mine, &"coin", cell(0, 0), 9)
	await click(0)
	await player.click(OUTSIDE, MOUSE_BUTTON_RIGHT)
	await player.type([KEY_SPACE, KEY_G])
	check_eq([read_hand(), mine.get_item(coins).quantity], ["Coin 8", 8])
	await player.click(OUTSIDE)
	check_eq([read_hand(), mine.get_item(coins)], ["", null])


func test_a_games_button_can_be_pressed_with_an_item_in_hand() -> void:
	var button: Button = add_control(Button.new(), Rect2(400, 600, 100, 40))
	var presses := record(button.pressed)
	put(mine, &"apple", cell(0, 0))
	await click(0)
	await player.click(get_middle(button))
	check_eq([read_hand(), presses.count, count_dropped()], ["Apple 1", 1, 0])


func test_taps_carry_and_a_long_press_opens_the_menu() -> void:
	for emulates_mouse in [false, true]:
		Input.emulate_mouse_from_touch = emulates_mouse
		var apple := put(mine, &"apple", cell(0, 0))
		await tap(point(mine, cell(0, 0)))
		await tap(point(mine, cell(2, 0)))
		check_at(mine, apple, cell(2, 0))
		await player.touch(point(mine, cell(2, 0)), true)
		await until(func(): return "Use" in read_screen())
		await player.touch(point(mine, cell(2, 0)), false)
		check_eq([read_hand(), "Use" in read_screen()], ["", true])
		mine.remove(apple)
		await frames(2)


func test_a_gamepad_puts_down_one_and_exchanges() -> void:
	put(mine, &"coin", cell(0, 0), 5)
	put(mine, &"apple", cell(2, 0))
	Overlay.of(self).cursor.enter(view, cell(0, 0))
	await player.push([JOY_BUTTON_A, JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_X, JOY_BUTTON_DPAD_RIGHT])
	await player.push([JOY_BUTTON_A, JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_A])
	check_eq(read_row(mine, 4), ["", "Coin 1", "Coin 4", "Apple 1"])
