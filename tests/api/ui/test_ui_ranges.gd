extends "res://support/look_case.gd"
## Views of a part of an inventory.


func add_hotbar(slots: int) -> NsHotbar:
	var hotbar := NsHotbar.new()
	hotbar.inventory = mine
	hotbar.slot_count = slots
	hotbar.position = Vector2(20, 500)
	return add(hotbar)


func test_a_hotbar_is_the_first_row_and_a_view_the_rest() -> void:
	mine = add_list(12)
	var hotbar := add_hotbar(4)
	var rest := add_view(mine)
	rest.first_slot = 4
	rest.columns = 4
	var apple := put(mine, &"apple", cell(9, 0))
	await frames(2)
	check_eq([hotbar.size, rest.size], [Vector2(242, 56), Vector2(194, 94)])
	check_eq(
		[hotbar.get_item_rect(apple), rest.get_item_rect(apple)], [Rect2(), Rect2(50, 50, 44, 44)]
	)
	await player.drag(point(mine, cell(9, 0)), point(mine, cell(3, 0)))
	check_at(mine, apple, cell(3, 0))
	check_eq([rest.get_item_rect(apple), rest.get_location_rect(cell(3, 0))], [Rect2(), Rect2()])
	hotbar.selected = 7
	check_eq([hotbar.selected, hotbar.get_selected_item().id], [3, apple])


func test_a_hotbar_counts_from_its_first_slot() -> void:
	mine = add_list(12)
	var hotbar := add_hotbar(0)
	hotbar.first_slot = 8
	var apple := put(mine, &"apple", cell(10, 0))
	await frames(2)
	await player.click(point(mine, cell(10, 0)))
	check_eq([hotbar.selected, hotbar.get_selected_item().id], [2, apple])


func test_an_item_that_crosses_the_edge_of_a_range_is_shown_on_both_sides() -> void:
	mine = add_grid(Vector2i(4, 3))
	var hotbar := add_hotbar(4)
	var rest := add_view(mine)
	rest.first_slot = 4
	var hook := put(mine, &"hook", cell(1, 0))
	await frames(2)
	check_eq(hotbar.get_item_rect(hook), Rect2(56, 0, 56, 56))
	check_eq(rest.get_item_rect(hook), Rect2(44, 0, 88, 44))
	await player.drag(point(mine, cell(1, 1)), point(mine, cell(0, 2)))
	check_at(mine, hook, cell(0, 1))
	check_eq([hotbar.get_item_rect(hook), rest.get_item_rect(hook)], [Rect2(), Rect2(0, 0, 88, 88)])


func test_every_range_shows_exactly_its_slots_and_their_items() -> void:
	for inventory in [add_list(12), add_grid(Vector2i(4, 3))]:
		inventory.add(Items.find(&"apple"), 12)
		var view := add_view(inventory)
		view.columns = 5
		for bounds in [[0, 0], [1, 2], [2, 7], [4, 4], [5, 0], [11, 9], [12, 0], [1 << 40, 3]]:
			view.first_slot = bounds[0]
			view.slot_count = bounds[1]
			await frames(2)
			var shown := []
			for index in 12:
				var item: NsItem = inventory.get_slot_item(index)
				var rect := view.get_item_rect(item.id)
				if rect.has_area():
					shown.append(index)
					check(view.get_location_at(rect.get_center()).equals(item.location))
			var is_wanted := func(it):
				return it >= bounds[0] and (bounds[1] == 0 or it < bounds[0] + bounds[1])
			check_eq(shown, range(12).filter(is_wanted), str(bounds))
			check_eq(count_built(view), shown.size(), str(bounds))


func test_sorting_a_range_leaves_the_hotbar_alone() -> void:
	mine = add_list(6)
	var rest := add_view(mine)
	rest.first_slot = 2
	rest.show_sort_buttons = true
	var plank := put(mine, &"plank", cell(1, 0))
	var apple := put(mine, &"apple", cell(5, 0))
	await frames(2)
	await click_button("Sort")
	await click_button("By name")
	check_at(mine, plank, cell(1, 0))
	check_at(mine, apple, cell(2, 0))


func test_a_view_shows_one_grid_alone() -> void:
	mine = add_grid(Vector2i(4, 3))
	mine.backpack.extra_grids = [Vector2i(1, 1), Vector2i(2, 3)]
	mine.backpack.equipment_slots = [&"head"]
	var view := add_view(mine)
	view.grid_index = 2
	check_eq(view.get_minimum_size(), Vector2(88, 132))
	check_eq(view.get_location_at(Vector2(5, 5)).grid, 2)
	view.grid_index = 3
	check_eq(view.get_minimum_size(), Vector2.ZERO)
