extends "res://support/backpack_case.gd"
## The slot calls that both nodes have.


func test_adding_tops_up_in_slot_order_then_fills_and_returns_the_rest() -> void:
	var node := row()
	node.set_slot(1, stack(apple, 4))
	node.set_slot(3, stack(apple, 2))
	check_eq(node.add_item(apple, 3), 0)
	check_slots(node, "-, 5 apple, -, 4 apple")
	check_eq(node.add_item(apple), 0)
	check_eq(node.add_item(apple, 13), 3)
	check_slots(node, "5 apple, 5 apple, 5 apple, 5 apple")
	check_idle([node.inventory], node.add_item.bind(key, 2), 2)


func test_removing_takes_the_lowest_slots_first_or_nothing() -> void:
	var node := row(3)
	node.add_item(apple, 12)
	check_idle([node.inventory], node.remove_item.bind(apple, 13), false)
	check(node.remove_item(apple, 6))
	check(node.remove_item(apple))
	check_slots(node, "-, 3 apple, 2 apple")
	check_idle([node.inventory], node.remove_from_slot.bind(2, 3), false)
	check(node.remove_from_slot(2, 2))
	check(node.remove_from_slot(1))
	check_slots(node, "-, 2 apple, -")


func test_removing_skips_an_item_that_has_contents() -> void:
	var node := row(2)
	var bag := Items.bag()
	node.add_item(bag, 2)
	put(node.inventory, coin, at(0, 0, node.get_slot(0).id))
	check_idle([node.inventory], node.remove_item.bind(bag, 2), false)
	check(node.remove_item(bag))
	check_slots(node, "1 bag, -")


func test_a_move_joins_a_stack_and_the_rest_stays() -> void:
	var node := row(3)
	node.set_slot(0, stack(apple, 4))
	node.set_slot(1, stack(apple, 3))
	var target: int = node.get_slot(1).id
	check(node.move_slot(0, 1))
	check_slots(node, "2 apple, 5 apple, -")
	check_eq(node.get_slot(1).id, target)


func test_a_move_to_an_empty_slot_keeps_id_and_data() -> void:
	var node := row(3)
	node.set_slot(0, stack(key, 1, {"door": 7}))
	var id: int = node.get_slot(0).id
	check(node.move_slot(0, 2))
	check_eq([node.get_slot(2).id, node.get_slot(2).data], [id, {"door": 7}])
	for pair in [[0, 1], [2, 2], [2, 3], [2, -1], [-1, 0]]:
		check_idle([node.inventory], node.move_slot.bindv(pair), false, str(pair))


func test_what_cannot_join_swaps_in_a_list_and_is_refused_on_a_grid() -> void:
	for pair in [
		[stack(key), stack(apple, 2)],
		[stack(apple, 2), stack(apple, 5)],
		[stack(apple, 1, {"ripe": true}), stack(apple, 2)],
		[stack(apple, 1), stack(apple, 2, {"ripe": true})],
	]:
		var node := row(2)
		node.set_slot(0, pair[0])
		node.set_slot(1, pair[1])
		var order := ids(node.get_slots())
		if node is NsBackpackGrid:
			check_idle([node.inventory], node.move_slot.bind(0, 1), false)
		else:
			check(node.move_slot(0, 1))
			check_eq(ids(node.get_slots()), [order[1], order[0]])


func test_a_write_is_not_clamped_and_ignores_the_id() -> void:
	var node := row(2)
	var value := stack(apple, 50)
	value.id = 1 << 50
	check(node.set_slot(1, value))
	check_slots(node, "-, 50 apple")
	check_ne(node.get_slot(1).id, value.id)
	check_eq(node.get_room(1, apple), 0)
	check_idle([node.inventory], node.set_slot.bind(0, stack(Items.bag(), 2)), false)
	check_idle([node.inventory], node.set_slot.bind(2, value), false)


func test_null_or_an_empty_value_clears_a_slot() -> void:
	var node := row(1)
	for empty in [null, NsBackpackSlot.new(), stack(apple, 0), stack(apple, -1), stack(null, 3)]:
		node.add_item(key)
		check(empty == null or empty.is_empty())
		check(node.set_slot(0, empty))
		check_slots(node, "-")


func test_writing_the_same_definition_keeps_contents_and_another_destroys_them() -> void:
	var node := row(2)
	var bag := Items.bag()
	var id := put(node.inventory, bag, at(0))
	put(node.inventory, coin, at(0, 0, id), 3)
	check(node.set_slot(0, stack(bag, 1, {"label": "mine"})))
	check_eq([node.get_slot(0).id, node.get_slot(0).data], [id, {"label": "mine"}])
	check(node.set_slot(1, node.get_slot(0)))
	check_eq(node.inventory.count(coin), 3, "a copy does not carry contents")
	check(node.set_slot(0, stack(key)))
	check_eq([node.inventory.count(coin), node.inventory.get_item(id)], [0, null])


func test_a_slot_is_a_copy() -> void:
	var node := row(1)
	var value := stack(apple, 2, {"bites": [1]})
	node.set_slot(0, value)
	for copy in [value, node.get_slot(0), node.get_slots()[0]]:
		copy.quantity = 4
		copy.data.bites.append(2)
	check_eq([node.get_slot(0).quantity, node.get_slot(0).data], [2, {"bites": [1]}])
	check_eq(NsBackpackSlot.create(apple).quantity, 1)
	check(node.get_slot(-1).is_empty() and node.get_slot(1).is_empty())


func test_queries_count_and_find() -> void:
	var node := row(3)
	node.set_slot(1, stack(apple, 2))
	node.set_slot(2, stack(apple, 3, {"ripe": true}))
	check_eq([node.count_item(apple), node.find_item(apple), node.find_empty_slot()], [5, 1, 0])
	check_eq([node.count_item(key), node.find_item(key)], [0, -1])
	check_eq([0, 1, 2, 3].map(node.get_room.bind(apple)), [0, 3, 0, 0])
	check_eq(node.get_room(1, coin), 0)
	check_eq(node.get_slots().map(node.can_stack.bind(apple)), [false, true, false])
	check_false(node.can_stack(node.get_slot(1), coin))
	check_eq([-1, 0, 1, 3].map(func(i): return node.can_accept(key, i)), [false, true, true, false])
	node.add_item(key)
	check_eq(node.find_empty_slot(), -1)


func test_resize_keeps_items_where_they_are_or_refuses() -> void:
	var node := row(2)
	check(node.resize(6))
	node.set_slot(3, stack(key))
	check_idle([node.inventory], node.resize.bind(2), false)
	check(node.resize(4))
	check_slots(node, "-, -, -, 1 key")
	expect_error("slot_count was not changed")
	node.slot_count = 2
	check_eq(node.slot_count, 4)
	node.reset_slots(2)
	check_slots(node, "-, -")


func test_slot_calls_see_only_the_numbered_slots() -> void:
	var node := row(1, "", {"extra_grids": [Vector2i(2, 1)], "equipment_slots": [&"head"]})
	var hat := Items.worn("hat", [&"head"])
	var bag := put(node.inventory, Items.bag(), at(0))
	put(node.inventory, coin, at(0, 0, bag), 3)
	put(node.inventory, coin, NsLocation.on_grid(0, 1, Vector2i.ZERO), 4)
	check_eq([node.count_item(coin), node.find_item(coin)], [0, -1])
	check_eq([node.add_item(coin), node.add_item(hat), node.remove_item(coin)], [1, 1, false])
	node.reset_slots(1)
	check_eq(node.inventory.count(coin), 4, "a reset leaves the pockets")


func test_changed_fires_once_per_call_that_changed_something() -> void:
	var node := row()
	var heard := record(node.changed)
	var calls := [
		node.add_item.bind(apple, 12),
		node.move_slot.bind(0, 3),
		node.remove_item.bind(apple, 6),
		node.remove_from_slot.bind(3),
		node.set_slot.bind(0, stack(key)),
		node.inventory.add.bind(coin),
		node.resize.bind(8),
		node.reset_slots.bind(4),
	]
	for index in calls.size():
		calls[index].call()
		check_eq(heard.count, index + 1, calls[index].get_method())
	node.set_slot(0, null)
	node.resize(4)
	node.reset_slots(4)
	check_eq(heard.count, calls.size(), "these changed nothing")


func test_null_items_and_quantities_under_one_change_nothing() -> void:
	var node := row(2)
	node.add_item(apple, 2)
	check_idle([node.inventory], node.add_item.bind(null, 3), 3)
	check_idle([node.inventory], node.remove_item.bind(null), false)
	for quantity in [0, -1, -(1 << 62)]:
		check_idle([node.inventory], node.add_item.bind(apple, quantity), 0)
		check_idle([node.inventory], node.remove_item.bind(apple, quantity), false)
		check_idle([node.inventory], node.remove_from_slot.bind(0, quantity), false)


func test_max_stack_under_one_and_holders_stack_to_one() -> void:
	var bag := Items.bag()
	bag.max_stack = 9
	for item in [Items.make("none", 0), Items.make("less", -3), bag]:
		check_eq(row(2).add_item(item, 3), 1, item.display_name)


func test_look_alike_definitions_never_merge() -> void:
	var node := row(2)
	node.add_item(apple)
	node.add_item(apple.duplicate())
	check_slots(node, "1 apple, 1 apple")
