extends TestCase


func test_a_full_stack_spills_into_the_next_slot() -> void:
	var apple := ItemDefinition.new()
	apple.max_stack = 5
	var backpack: NsBackpack = add(NsBackpack.new())
	var changes := record(backpack.changed)

	check_eq(backpack.add_item(apple, 7), 0)

	check_eq(backpack.get_slot(1).quantity, 2, "the second stack")
	check_eq(changes.count, 1)
