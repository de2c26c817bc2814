extends "res://support/input_case.gd"
## Places that light up, swaps of unequal sizes, unsearched items, and requests that take time.


func before_each() -> void:
	await super()
	add_level()
	add_screen()


func start_loading(from: NsInventory) -> int:
	put(from, &"long_round", cell(0, 0), 5)
	var magazine := put(mine, &"slow_magazine", cell(2, 0))
	await open_chest()
	await player.drag(point(from, cell(0, 0)), point(mine, cell(2, 0)))
	await until(func(): return agent.get_timed_requests().size() == 1)
	return magazine


func list_lit() -> Array:
	var lit := []
	for shown in find_shown(NsInventoryView):
		lit += shown._highlight_layer.candidates.places.map(func(place): return place.slot)
		lit += Array(shown._highlight_layer.candidates.ids)
	return lit


func test_slots_and_items_that_would_take_the_carried_item_light_up() -> void:
	put(mine, &"helmet", cell(0, 0))
	put(mine, &"long_round", cell(2, 0), 5)
	put(mine, &"apple", cell(3, 0))
	var magazine := put(chest, &"magazine", cell(0, 0))
	await open_chest()
	for case in [[0, [&"head"]], [2, [magazine]], [3, []]]:
		await player.carry(point(mine, cell(case[0], 0)), OUTSIDE)
		check_eq(list_lit(), case[1])
		await player.release()
		check_eq(list_lit(), [])


func test_places_light_up_for_a_gamepad_and_a_finger_and_follow_a_change() -> void:
	var rifle := put(mine, &"rifle", cell(0, 3))
	put(chest, &"magazine", cell(0, 0))
	await open_chest()
	await player.push([JOY_BUTTON_A])
	check_eq(list_lit(), [rifle])
	mine.remove(rifle)
	await frames(2)
	check_eq(list_lit(), [])
	await player.push([JOY_BUTTON_B])
	put(chest, &"helmet", cell(2, 0))
	await player.touch(point(chest, cell(2, 0)), true)
	await player.slide(point(mine, cell(1, 1)))
	check_eq(list_lit(), [&"head"])
	await player.touch(point(mine, cell(1, 1)), false)


func test_items_of_unequal_size_swap_where_they_fit() -> void:
	var helmet := put(mine, &"helmet", cell(0, 0))
	var apple := put(chest, &"apple", cell(5, 4))
	await open_chest()
	await player.carry(point(mine, cell(1, 1)), point(chest, cell(5, 4)))
	check_has(read_screen(), "Swap")
	await player.release()
	check_at(chest, helmet, cell(4, 3))
	check_at(mine, apple, cell(0, 0))


func test_keys_swap_items_of_unequal_size_too() -> void:
	var apple := put(chest, &"apple", cell(0, 0))
	var plank := put(chest, &"plank", cell(0, 1))
	await open_chest()
	await player.type([KEY_ENTER, KEY_DOWN, KEY_ENTER])
	check_at(chest, apple, cell(0, 1))
	check_at(chest, plank, cell(0, 0))


func test_an_unsearched_item_cannot_be_handled_and_says_why() -> void:
	chest.backpack.search_seconds = 600.0
	var apple := put(chest, &"apple", cell(0, 0))
	await open_chest()
	var refusals := record(screen.refused).also(screen.menu_opening)
	await player.carry(point(chest, cell(0, 0)), point(mine, cell(1, 1)))
	check_eq(read_hand(), "")
	await player.release()
	await player.click(point(chest, cell(0, 0)), MOUSE_BUTTON_RIGHT)
	await player.type([KEY_T, KEY_ENTER])
	check_eq(refusals.calls, range(4).map(func(_try): return [NsRefusal.NOT_SEARCHED]))
	check_at(chest, apple, cell(0, 0))


func test_the_menu_of_either_item_cancels_a_timed_request_with_no_toast() -> void:
	var magazine := await start_loading(mine)
	for place in [cell(2, 0), cell(0, 0)]:
		await player.carry(point(mine, cell(0, 0)), point(mine, cell(2, 0)))
		await player.release()
		check_eq(agent.get_timed_requests().size(), 1, "rounds that are being loaded stay put")
		await choose(mine, place, "Cancel")
		await until(func(): return agent.get_timed_requests().is_empty() and count_ghosts() == 0)
		check_eq([mine.get_round_count(magazine), list_toasts()], [0, []])


func test_a_timed_request_goes_on_behind_a_closed_screen() -> void:
	await start_loading(mine)
	screen.close()
	await until(func(): return agent.get_loot() == null)
	await frames(3)
	check_eq(agent.get_timed_requests().size(), 1)


func test_closing_the_chest_that_a_timed_request_needs_cancels_it_with_no_toast() -> void:
	await start_loading(chest)
	screen.close()
	await until(func(): return agent.get_timed_requests().is_empty())
	await frames(2)
	check_eq(list_toasts(), [])
