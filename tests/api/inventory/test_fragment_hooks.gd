extends "res://support/state_case.gd"
## The hooks of a game's own fragments.

const ENTER := "func _can_enter(container, item, location)"
const MERGE := "func _merge_data(stack, incoming)"
const PURITY := "func _get_default_data(): return {purity = 0.5}\n"


func test_a_containers_veto_holds_at_any_depth_and_gives_its_reason() -> void:
	var bag := grid().inventory
	var source := ": return NsRefusal.LOCKED if item.definition.id == &'kit_stone' else true"
	var shrine := put(bag, _container(ENTER + source), at(0))
	var pouch := give(bag, &"pouch", at(1))
	var stone := give(bag, &"stone", at(0, 0, pouch))
	check_stays(bag, stone, bag, at(0, 0, shrine), NsRefusal.LOCKED)
	check_stays(bag, pouch, bag, at(0, 0, shrine), NsRefusal.LOCKED)
	check_eq([bag.move(stone, bag, at(2)), bag.move(pouch, bag, at(0, 0, shrine))], [OK, OK])
	check_stays(bag, stone, bag, at(0, 0, pouch), NsRefusal.LOCKED)


func test_a_typed_veto_that_dies_refuses() -> void:
	expect_script_error("Out of bounds")
	expect_error("which counts as a refusal")
	for type in ["int", "bool", "Variant"]:
		var bag := grid().inventory
		var box := put(bag, _container(ENTER + " -> %s: return range(0)[0]" % type), at(0))
		check_eq(bag.check_add(key, 1, at(0, 0, box)), NsRefusal.NOT_ALLOWED, type)


func test_ok_is_no_answer_for_a_veto() -> void:
	expect_error("must return bool or a refusal code, but gave 0")
	var bag := grid().inventory
	var box := put(bag, _container(ENTER + " -> int: return OK"), at(0))
	check_eq(bag.check_add(key, 1, at(0, 0, box)), NsRefusal.NOT_ALLOWED)


func test_a_veto_may_preview_its_own_move_and_free_the_node() -> void:
	var bag := grid().inventory
	var preview := ": return container.inventory.check_add(item.definition, 1, location) == OK"
	put(bag, key, at(0, 0, put(bag, _container(ENTER + preview), at(0))))
	var free := ":\n\tcontainer.inventory.backpack.free()\n\treturn true"
	check_eq(bag.add_at(key, 1, at(0, 0, put(bag, _container(ENTER + free), at(1)))), 0)


func test_stacks_merge_their_data_through_each_fragment_in_turn() -> void:
	var mean := ": return {purity = (stack.data.purity + incoming.data.purity) / 2}"
	var mark := ": return stack.data.merged({mixed = true})"
	var ore := Items.make(
		"ore", 9, 0.0, [_fragment(PURITY + MERGE + mean), _fragment(MERGE + mark)]
	)
	var bag := grid().inventory
	var id := put(bag, ore, at(0))
	check_eq(bag.add_with_data(ore, 1, {purity = 1.0}), 0)
	var merged := bag.get_item(id)
	check_eq([merged.quantity, merged.data.purity, merged.data.mixed], [2, 0.75, true])


func test_a_merge_that_is_refused_or_dies_keeps_stacks_and_data_apart() -> void:
	expect_script_error("Out of bounds")
	expect_error("which counts as a refusal")
	var answers := {
		": return null": NsRefusal.NO_ROOM,
		": return false": NsRefusal.NO_ROOM,
		": return NsRefusal.CONFLICT": NsRefusal.CONFLICT,
		": return true": NsRefusal.NO_ROOM,
		": return {object = stack}": NsRefusal.NO_ROOM,
		": return range(0)[0]": NsRefusal.NO_ROOM,
	}
	if ClassDB.class_exists("Logger"):
		answers[" -> Dictionary: return range(0)[0]"] = NsRefusal.NO_ROOM
	for source: String in answers:
		var ore := Items.make("ore", 9, 0.0, [_fragment(MERGE + source)])
		var bag := grid().inventory
		var pair := [put(bag, ore, at(0)), put(bag, ore, at(1))]
		bag.set_data(pair[1], {purity = 1.0})
		check_stays(bag, pair[1], bag, at(0), answers[source])


func test_items_and_slots_show_declared_values_which_do_not_stop_stacking() -> void:
	var ore := Items.make("ore", 9, 0.0, [_fragment(PURITY)])
	var node := row()
	node.add_item(ore)
	var item: NsItem = node.inventory.get_slot_item(0)
	check_eq([item.data.purity, node.get_slot(0).data.purity], [0.5, 0.5])
	check(Kit.filter({data = {purity = 0.5}}).matches(item))
	check(node.can_stack(node.get_slot(0), ore) and node.set_slot(0, node.get_slot(0)))
	node.add_item(ore)
	check_slots(node, "2 ore, -, -, -")
	expect_error("not of the type that its item declares")
	check_false(node.set_slot(0, stack(ore, 1, {purity = "high"})))


func _fragment(source: String) -> ItemFragment:
	var script := GDScript.new()
	script.source_code = "extends ItemFragment\n" + source
	check_eq(script.reload(), OK)
	return script.new()


func _container(source: String) -> ItemDefinition:
	return Items.make("box", 1, 0.0, [Items.container([Vector2i(2, 2)]), _fragment(source)])
