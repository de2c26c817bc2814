extends "res://support/backpack_case.gd"
## The calls that only NsBackpackGrid has.

const L_CELLS := [Vector2i(0, 0), Vector2i(0, 1), Vector2i(0, 2), Vector2i(1, 2)]

var crate := Items.shaped("crate", Vector2i(2, 2), [], 3)
var pole := Items.shaped("pole", Vector2i(1, 3))
var hook := Items.shaped("hook", Vector2i(2, 3), L_CELLS)


func test_slots_past_the_last_full_row_are_counted_but_never_usable() -> void:
	var node := grid(3, 2, "", {})
	node.slot_count = 8
	check_eq([node.get_slot_count(), node.get_grid_width(), node.get_grid_height()], [8, 3, 2])
	check_eq(node.add_item(key, 8), 2)
	check_eq([node.find_empty_slot(), node.can_accept(key, 6)], [-1, false])
	check_false(node.set_slot(7, stack(key)))
	check_false(node.move_slot(0, 6))
	check_eq(node._get_setup_problems().size(), 1)


func test_a_width_under_one_counts_as_one() -> void:
	for width in [0, -4]:
		var node: NsBackpackGrid = build("NsBackpackGrid", {"grid_width": width})
		check_eq([node.get_grid_width(), node.get_grid_height()], [1, 16])


func test_an_item_sits_in_its_corner_and_covered_slots_read_as_empty() -> void:
	var node := grid()
	check(node.place_item(hook, 1, 1, 0))
	check_eq(node.get_item_cells(1), PackedInt32Array([1, 5, 9, 10]))
	check_eq([1, 2, 10, 16, -1].map(node.get_cell_owner), [1, -1, 1, -1, -1])
	check(node.get_slot(5).is_empty() and node.get_item_cells(5).is_empty())
	check_eq(node.get_filled_cell_count(), 4)
	check(node.remove_from_slot(1))
	check_eq([node.get_filled_cell_count(), node.get_cell_owner(10)], [0, -1])


func test_cells_and_positions_convert() -> void:
	var node := grid(3, 2)
	check_eq([node.get_cell_index(Vector2i(2, 1)), node.get_cell_position(5)], [5, Vector2i(2, 1)])
	for outside in [Vector2i(3, 0), Vector2i(0, 2), Vector2i(-1, 1), Vector2i.MAX]:
		check_eq(node.get_cell_index(outside), -1)
	check_eq([-1, 6].map(node.get_cell_position), [-Vector2i.ONE, -Vector2i.ONE])


func test_can_place_needs_every_cell_inside_and_uncovered() -> void:
	var node := grid()
	node.place_item(crate, 1, 0, 0)
	check_false(node.can_place(crate, 3, 0), "a row does not wrap")
	check_false(node.can_place(pole, 10, 0), "past the bottom")
	check(node.can_place(pole, 9, 1))
	check_false(node.can_place(crate, 5, 0))
	check(node.can_place(crate, 5, 0, 0), "ignore_slot does not block")
	check(node.can_place(pole, 0, 0), "the item of the slot does not block")


func test_placement_tries_every_slot_unrotated_before_turning() -> void:
	var node := grid(4, 3)
	node.place_item(key, 1, 4, 0)
	check_eq(node.find_placement(pole), Vector2i(1, 0))
	node.reset_grid(4, 2)
	node.place_item(key, 1, 0, 0)
	check_eq(node.find_placement(pole), Vector2i(1, 1))
	check_eq(node.add_item(pole, 3), 1)
	check_eq([1, 4, 7].map(node.get_rotation), [1, 1, 0])
	check_eq(node.find_placement(pole), Vector2i(-1, 0))


func test_adding_tops_up_then_places_each_stack() -> void:
	var node := grid(4, 2)
	node.place_item(crate, 1, 2, 0)
	check_eq(node.add_item(crate, 6), 1)
	check_slots(node, "3 crate, -, 3 crate, -, -, -, -, -")
	check_eq(node.find_empty_slot(), -1, "covered slots are not free")


func test_placing_takes_one_stack_and_never_replaces() -> void:
	var node := grid()
	node.place_item(crate, 1, 0, 0)
	for arguments in [[crate, 4, 2], [crate, 0, 2], [crate, 1, 0], [key, 1, 5], [null, 1, 2]]:
		check_idle([node.inventory], node.place_item.bindv(arguments + [0]), false, str(arguments))
	check(node.place_item(pole, 1, 8, -1))
	check_eq([node.get_rotation(8), node.find_empty_slot()], [3, 2])


func test_a_move_may_overlap_its_own_cells_but_no_others() -> void:
	var node := grid()
	node.place_item(crate, 2, 0, 0)
	node.place_item(key, 1, 3, 0)
	var id := node.get_slot(0).id
	check(node.move_item(0, 1, 0))
	for arguments in [[1, 2, 0], [1, 3, 0], [1, 15, 0], [0, 8, 0], [3, 5, 0]]:
		check_idle([node.inventory], node.move_item.bindv(arguments), false, str(arguments))
	check(node.move_item(1, 1, 6))
	check_eq([node.get_slot(1).id, node.get_rotation(1)], [id, 2])


func test_a_turn_keeps_the_corner_and_the_next_item_avoids_it() -> void:
	var node := grid(3, 3)
	node.place_item(pole, 1, 0, 0)
	check(node.rotate_item(0))
	check_eq(node.get_item_cells(0), PackedInt32Array([0, 1, 2]))
	node.add_item(crate)
	check_eq([node.find_item(crate), node.get_filled_cell_count()], [3, 7])
	check_idle([node.inventory], node.rotate_item.bind(0), false)
	check_idle([node.inventory], node.rotate_item.bind(8), false)


func test_move_slot_joins_through_any_covered_cell_and_keeps_the_rotation() -> void:
	var node := grid()
	node.place_item(crate, 2, 0, 0)
	node.place_item(crate, 2, 2, 0)
	node.place_item(pole, 1, 8, 1)
	check(node.move_slot(2, 5))
	check_eq([node.get_slot(0).quantity, node.get_slot(2).quantity], [3, 1])
	check_idle([node.inventory], node.move_slot.bind(8, 7), false)
	check(node.move_slot(8, 13))
	check_eq(node.get_rotation(13), 1)
	check(node.move_slot(13, 12), "over its own old cells")


func test_set_slot_uses_the_stored_rotation() -> void:
	var node := grid(3, 1)
	check_false(node.set_slot(0, stack(pole)))
	check(node.set_grid_slot(0, stack(pole), 1))
	check(node.set_slot(0, stack(pole, 1, {"bent": true})))
	check_eq(node.get_rotation(0), 1)
	check_idle([node.inventory], node.set_grid_slot.bind(0, stack(pole), 0), false)
	check_idle([node.inventory], node.set_slot.bind(1, stack(key)), false)
	check(node.set_grid_slot(0, null, 1))
	check_eq(node.get_rotation(0), 0)


func test_resizing_keeps_positions_or_refuses() -> void:
	var node := grid()
	node.place_item(crate, 1, 5, 0)
	check(node.resize_grid(6, 3))
	check_eq([node.find_item(crate), node.slot_count, node.grid_width], [7, 18, 6])
	check_idle([node.inventory], node.resize_grid.bind(2, 9), false)
	check_idle([node.inventory], node.resize_grid.bind(9, 2), false)
	node.reset_grid(2, 1)
	check_slots(node, "-, -")


func test_a_coin_fits_the_notch_of_a_c_in_each_rotation() -> void:
	var cells := L_CELLS + [Vector2i(1, 0)]
	var clamp_item := Items.shaped("clamp", Vector2i(2, 3), cells)
	var notches := [Vector2i(1, 1), Vector2i(1, 1), Vector2i(0, 1), Vector2i(1, 0)]
	for turns in 4:
		var size := clamp_item.get_size(turns)
		var node := grid(size.x, size.y)
		check(node.place_item(clamp_item, 1, 0, turns))
		check_eq(node.add_item(coin), 0)
		check_eq(node.get_cell_position(node.find_item(coin)), notches[turns])


func test_an_open_corner_is_taken_for_slot_calls_and_free_for_tree_calls() -> void:
	var step := Items.shaped("step", Vector2i(2, 2), [Vector2i(1, 0), Vector2i(0, 1), Vector2i.ONE])
	var node := grid(2, 2)
	node.add_item(step)
	check_eq([node.find_item(step), node.get_cell_owner(0), node.find_empty_slot()], [0, -1, -1])
	check_eq([node.add_item(coin), node.place_item(coin, 1, 0, 0)], [1, false])
	var id := put(node.inventory, coin, at(0))
	check_slots(node, "1 coin, 1 step, -, -")
	check_eq(node.get_cell_owner(3), 1)
	node.inventory.remove(id)
	check_slots(node, "1 step, -, -, -")


func test_can_accept_vetoes_grid_calls() -> void:
	var node := grid(4, 4, "func _can_accept(_item, index): return index >= 8")
	check_eq([node.can_place(key, 0, 0), node.place_item(key, 1, 0, 0)], [false, false])
	check_false(node.set_grid_slot(0, stack(key), 0))
	check_eq(node.find_placement(pole), Vector2i(8, 1))
	node.add_item(key)
	check_idle([node.inventory], node.move_item.bind(8, 0, 0), false)


func test_in_a_plain_backpack_every_shape_takes_one_slot() -> void:
	var node := row(2)
	check_eq(node.add_item(pole, 2), 0)
	check_eq([node.inventory.has_shapes(), grid().inventory.has_shapes()], [false, true])
	check_at(node.inventory, node.get_slot(1).id, at(1))
