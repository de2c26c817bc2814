extends "res://support/backpack_case.gd"
## Scripts that replace a slot call.


func test_an_override_replaces_one_call_and_can_use_the_built_in_one() -> void:
	var source := """
func _add_item(item, quantity): return add_item(item, quantity * 2)
func _move_slot(from, to): return move_slot(from, to + 1)
func _find_empty_slot(): return find_empty_slot() + 100
"""
	var node := row(4, source)
	check_eq(node.add_item(apple, 2), 0)
	check(node.move_slot(0, 1))
	check_eq(node.find_empty_slot(), 100)
	check_slots(node, "-, -, 4 apple, -")
	node.inventory.add(key)
	node.inventory.move(node.get_slot(0).id, node.inventory, at(1))
	check_slots(node, "-, 1 key, 4 apple, -", "tree calls are not replaced")


func test_a_handler_during_an_override_gets_the_override() -> void:
	var node := row(2, "func _add_item(item, quantity): return add_item(item, quantity * 2)")
	node.changed.connect(node.add_item.bind(coin), CONNECT_ONE_SHOT)
	node.add_item(apple)
	check_slots(node, "2 apple, 2 coin")


func test_an_override_that_dies_is_undone_and_refuses_where_godot_reports_errors() -> void:
	var source := """
func _add_item(item: ItemDefinition, _quantity: int) -> int:
	return add_item(item, 1) + range(0)[0]
func _move_slot(from: int, to: int) -> bool:
	return move_slot(from, to) and range(0)[0]
func _find_empty_slot() -> int:
	return range(0)[0]
"""
	var can_tell := ClassDB.class_exists("Logger")
	expect_script_error("Out of bounds")
	for override in ["_add_item", "_move_slot", "_find_empty_slot"] if can_tell else []:
		expect_error(override + "() hit a script error, which counts as a refusal. Its changes to")
	var other := row(1)
	var plainly := func(body: Callable): body.call()
	var in_a_handler := func(body: Callable):
		other.changed.connect(body, CONNECT_ONE_SHOT)
		other.add_item(coin)
	for run: Callable in [plainly, NsInventory.transaction, in_a_handler]:
		var node := row(3, source)
		node.inventory.add(key)
		var answers := []
		var call_each := func():
			answers.assign([node.add_item(apple, 3), node.move_slot(0, 2), node.find_empty_slot()])
			return true
		run.call(call_each)
		check_eq(answers, [3, false, -1] if can_tell else [0, false, 0])
		check_slots(node, "1 key, -, -" if can_tell else "-, 1 apple, 1 key")


func test_an_override_of_the_wrong_type_refuses() -> void:
	var source := """
func _add_item(_item, _quantity): return "all"
func _move_slot(_from, _to): return 1
func _find_empty_slot(): pass
"""
	for override in ["_add_item", "_move_slot", "_find_empty_slot"]:
		expect_error(override + "() must return")
	var node := row(2, source)
	check_eq([node.add_item(key, 3), node.move_slot(0, 1), node.find_empty_slot()], [3, false, -1])
