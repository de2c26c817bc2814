extends "res://support/town_case.gd"
## Hooks under their C# names. A player's requests are in network/test_csharp_guards.gd.

const CSharp := preload("res://support/csharp_script.gd")
const FragmentTypes := preload("res://addons/ns_backpack/editor/fragment_types.gd")
const Manual := preload("res://support/manual.gd")

const ORE_FRAGMENT := """
@export var Purity := 0.5
func _GetDefaultData(): return {purity = Purity}
func _MergeData(_stack, _incoming): return {purity = 1.0}
func _CanEnter(_container, _item, _location): return answer
"""

var _ore := Town.item("ore")


func test_the_vetoes_of_both_backpacks_are_asked() -> void:
	for type in ["NsBackpack", "NsBackpackGrid"]:
		for hook in ["_CanAccept", "_CanEnter"]:
			var node := _backpack(type, "func %s(_item, _place): return answer" % hook)
			check_eq(node.add_item(_ore), 1, hook)
			node.answer = true
			check_eq(node.add_item(_ore), 0, hook)
		var apart := _backpack(type, "func _CanStack(_slot, _item): return answer")
		apart.add_item(_ore)
		apart.add_item(_ore)
		check_eq(apart.inventory.get_items().size(), 2)
		var keeper := _backpack(type, "func _CanLeave(_item): return answer", NsRefusal.LOCKED)
		keeper.add_item(_ore)
		check_eq(keeper.inventory.move(keeper.get_slot(0).id, bag, at(0)), NsRefusal.LOCKED)


func test_the_slot_calls_are_replaced_and_reach_the_built_in_ones() -> void:
	var members := """
func _AddItem(item, quantity): return call("add_item", item, quantity * 2)
func _MoveSlot(from, _to): return call("move_slot", from, 3)
func _FindEmptySlot(): return 2
"""
	var node := _backpack("NsBackpack", members)
	check_eq([node.add_item(_ore, 2), node.move_slot(0, 1), node.find_empty_slot()], [0, true, 2])
	check_eq(node.get_slot(3).quantity, 4)


func test_a_script_counts_from_when_it_is_set_until_it_is_taken_away() -> void:
	var node := row()
	check_eq(node.add_item(_ore), 0)
	CSharp.attach(node, "func _CanEnter(_item, _location): return answer")
	check_eq(node.add_item(Town.item("gem")), 1)
	node.set_script(null)
	check_eq(node.add_item(Town.item("gem")), 0)


func test_of_both_names_only_the_gdscript_one_is_asked() -> void:
	var node := row(4, "func _find_empty_slot(): return 1\nfunc _FindEmptySlot(): return 2")
	check_eq(node.find_empty_slot(), 1)


func test_a_veto_that_throws_refuses() -> void:
	expect_error("_CanEnter() must return bool")
	var node := _backpack("NsBackpack", "func _CanEnter(_item, _location): return answer", null)
	check_eq(node.add_item(_ore), 1)


func test_an_action_that_throws_is_undone_and_the_next_one_is_not() -> void:
	expect_error("_HandleAction() must return int")
	expect_error("were undone")
	var members := """
func _HandleAction(_action, item, _args):
	item.inventory.remove_quantity(item.id, 5)
	return answer
"""
	CSharp.attach(agent, members, null)
	stock(bag, {copper = 8})
	var coins := Town.find(bag, "copper")
	check_eq(await answer(agent.request_action(&"pay", bag, coins)), NsRefusal.INVALID)
	check_holds(bag, {copper = 8})
	agent.set(&"answer", OK)
	check_eq(await answer(agent.request_action(&"pay", bag, coins)), OK)
	check_holds(bag, {copper = 3})


func test_a_fragment_declares_merges_and_vetoes() -> void:
	var fragment: ItemFragment = CSharp.attach(ItemFragment.new(), ORE_FRAGMENT, NsRefusal.CONFLICT)
	var vein: ItemDefinition = Items.fill(ItemDefinition.new(), {max_stack = 9})
	vein.fragments = [fragment]
	bag.add(vein, 1)
	check_eq(bag.get_items()[0].data.purity, 0.5)
	bag.add_with_data(vein, 1, {purity = 0.25})
	check_eq(bag.get_items().map(func(it): return [it.quantity, it.data.purity]), [[2, 1.0]])

	var sack := ItemDefinition.new()
	sack.fragments = [Items.container([Vector2i(2, 1)]), fragment]
	var inside := at(0, 0, put(bag, sack, at(3)))
	check_eq(bag.move(put(bag, _ore, at(2)), bag, inside), NsRefusal.CONFLICT)


func test_the_editor_offers_csharp_classes_that_are_named_as_fragments() -> void:
	var classes: Array[Dictionary] = [
		{"class": "OreFragment", "base": "Resource", "language": "C#"},
		{"class": "RichOre", "base": "OreFragment", "language": "C#"},
		{"class": "Quest", "base": "Resource", "language": "C#"},
		{"class": "MapFragment", "base": "Node", "language": "C#"},
		{"class": "SongFragment", "base": "Resource", "language": "GDScript"},
	]
	check_eq(FragmentTypes.list(classes), classes.slice(0, 2))


func test_a_store_passes_the_check_and_is_released() -> void:
	var members := Manual.scripts("own-store")[0].trim_prefix("extends NsSaveStore")
	for hook: String in ["load", "commit", "list"]:
		members = members.replace("func _%s(" % hook, "func _%s(" % hook.capitalize())
	members += "func _Release(_id): answer = true"
	var store: NsSaveStore = CSharp.attach(NsSaveStore.new(), members)
	var task := store.check()
	await until(func(): return task.is_finished)
	check_eq([task.ok, task.error], [true, ""])
	check(store.get(&"answer"), "released")


func _backpack(type: String, members: String, result: Variant = false) -> Node:
	return add(CSharp.attach(build(type), members, result))
