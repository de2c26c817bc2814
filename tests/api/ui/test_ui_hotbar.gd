extends "res://support/ui_case.gd"

var hotbar: NsHotbar

var _leaked_keys := 0


func before_each() -> void:
	await super()
	var backpack := NsBackpack.new()
	backpack.slot_count = 12
	backpack.equipment_slots = [&"head", &"weapon"]
	mine = add(backpack).inventory
	hotbar = NsHotbar.new()
	hotbar.backpack = backpack
	add(hotbar)
	await frames(2)


func _unhandled_key_input(event: InputEvent) -> void:
	_leaked_keys += int(event.is_pressed())


func test_its_slots_stand_in_one_row() -> void:
	check_eq(point(mine, cell(11, 0)).y, point(mine, cell(0, 0)).y)


func test_digits_wheel_shoulders_clicks_and_taps_select() -> void:
	var changes := record(hotbar.selection_changed)
	await player.type([KEY_3, KEY_0, KEY_1])
	await player.click(OUTSIDE, MOUSE_BUTTON_WHEEL_UP)
	await player.push([JOY_BUTTON_RIGHT_SHOULDER])
	await player.click(point(mine, cell(4, 0)))
	for is_down in [true, false]:
		await player.touch(point(mine, cell(6, 0)), is_down)
	check_eq(changes.calls, [[2], [9], [0], [11], [0], [4], [6]])


func test_it_can_be_told_not_to_listen() -> void:
	hotbar.listen_to_input = false
	await player.type([KEY_3])
	check_eq(hotbar.selected, 0)


func test_the_selected_item_is_reported_when_either_changes() -> void:
	var changes := record(hotbar.selected_item_changed)
	var apple := put(mine, &"apple", cell(0, 0))
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(1, 0)))
	await player.type([KEY_2])
	check_eq(changes.calls.map(func(call): return call[0].id if call[0] else 0), [apple, 0, apple])


func test_only_a_usable_item_is_used() -> void:
	var uses := record(hotbar.item_used)
	put(mine, &"coin", cell(0, 0))
	put(mine, &"apple", cell(1, 0))
	check_false(hotbar.use_selected())
	hotbar.selected = 1
	check(hotbar.use_selected())
	check_eq(uses.count, 1)


func test_the_selection_stays_on_a_slot_that_exists() -> void:
	hotbar.selected = 11
	mine.backpack.resize(4)
	await until(func(): return hotbar.selected == 3)


func test_it_can_show_equipment_slots() -> void:
	var rifle := put(mine, &"rifle", slot(&"weapon"))
	hotbar.slot_names = [&"weapon", &"head"]
	check_eq(hotbar.get_selected_item().id, rifle)


func test_the_games_keys_pass_while_the_mouse_rests_on_it() -> void:
	chest = add_grid(Vector2i(2, 2))
	hotbar.transfer_target = chest.backpack
	var apple := put(mine, &"apple", cell(0, 0))
	await player.click(point(mine, cell(0, 0)))
	await player.type([KEY_E, KEY_T, KEY_M])
	check_eq(_leaked_keys, 3)
	check_at(mine, apple, cell(0, 0))
