extends "res://support/town_case.gd"
## An agent crafts by hand, from chests and on a grid.

const APPRENTICE := """
var known := []
func _can_craft(recipe: NsRecipe, times: int) -> bool:
	return recipe in known and (times < 3 or NsRefusal.refuse(NsRefusal.TOO_HEAVY))
"""

var _coal := Town.recipe("coal")


func test_a_craft_spends_the_ingredients_and_is_announced_once() -> void:
	stock(bag, {wood = 5})
	var crafts := record(agent.crafted)
	check_idle([bag], agent.check_craft.bind(_coal, 2), OK)
	check_eq([agent.count_craftable(_coal), [] + agent.get_craftable()], [2, [_coal]])

	check_eq(await answer(agent.request_craft(_coal, 2)), OK)

	check_holds(bag, {wood = 1, coal = 2})
	check_eq(crafts.calls, [[_coal, 2]])


func test_a_craft_that_cannot_be_done_changes_nothing() -> void:
	use(Town.player(2))
	stock(bag, {wood = 5, ore = 1})
	var stranger: NsRecipe = Items.fill(_coal.duplicate(), {id = &"town_unknown"})
	for case: Array in [
		[_coal, 1, NsRefusal.NO_ROOM],
		[_coal, 1_000_000, NsRefusal.MISSING_ITEMS],
		[_coal, -1, NsRefusal.INVALID],
		[_coal, 0, NsRefusal.INVALID],
		[null, 1, NsRefusal.INVALID],
		[stranger, 1, NsRefusal.NOT_FOUND],
		[Town.recipe("ingot"), 1, NsRefusal.NOT_ALLOWED],
	]:
		check_eq(agent.check_craft(case[0], case[1]), case[2], str(case))
		check_eq(await answer(agent.request_craft(case[0], case[1])), case[2], str(case))
	check_holds(bag, {wood = 5, ore = 1})


func test_nearby_chests_are_those_it_could_open_nearest_first() -> void:
	var chests := [90.0, 30.0, 500.0, 10.0, 20.0].map(_add_chest)
	chests[3].backpack.lootable = false
	chests[4].backpack.get_parent().free()
	add(Town.placed(Town.shop()))
	add(Town.player())
	row()
	check_eq([] + agent.get_nearby_chests(), [chests[1], chests[0]])


func test_no_more_chests_are_listed_than_a_request_takes() -> void:
	var chests := range(70).map(_add_chest)
	stock(chests[63], {wood = 2})
	check_eq([] + agent.get_nearby_chests(), chests.slice(0, 64))
	check_eq(await answer(agent.request_craft(_coal, 1, agent.get_nearby_chests())), OK)


func test_a_craft_draws_on_its_own_items_and_then_on_chests_in_reach() -> void:
	var near := _add_chest(50.0)
	var far := _add_chest(500.0)
	stock(bag, {wood = 1})
	stock(near, {wood = 4})
	stock(far, {wood = 9})
	check_eq([agent.count_craftable(_coal), agent.count_craftable(_coal, [near, far])], [0, 2])
	check_eq([[] + agent.get_craftable([far]), [] + agent.get_craftable([near])], [[], [_coal]])

	check_eq(await answer(agent.request_craft(_coal, 1, [near, far])), NsRefusal.NO_ACCESS)
	check_eq(await answer(agent.request_craft(_coal, 1, [near])), OK)

	check_eq([bag, near, far].map(Town.tally), [{"coal": 1}, {"wood": 3}, {"wood": 9}])


func test_a_chest_that_is_freed_before_the_answer_gives_nothing() -> void:
	var chest := _add_chest(0.0)
	stock(chest, {wood = 2})
	var request := agent.request_craft(_coal, 1, [chest])
	chest.backpack.free()
	check_ne(await answer(request), OK)
	check_holds(bag, {})


func test_a_vendors_goods_are_no_ingredients() -> void:
	var shop: NsInventory = add(Town.shop()).inventory
	stock(shop, {wood = 2})
	check_eq(await answer(agent.request_craft(_coal, 1, [shop])), NsRefusal.NOT_ALLOWED)


func test_the_hook_hides_and_refuses_what_has_not_been_learnt() -> void:
	use(Town.player(6, "", build("NsBackpackAgent", {}, APPRENTICE)))
	stock(bag, {wood = 10})
	check_eq([] + agent.get_craftable(), [])
	check_eq(await answer(agent.request_craft(_coal)), NsRefusal.NOT_ALLOWED)
	agent.known = [_coal]
	check_eq(await answer(agent.request_craft(_coal, 3)), NsRefusal.TOO_HEAVY)
	check_eq(await answer(agent.request_craft(_coal, 2)), OK)


func test_a_pattern_on_an_open_grid_is_made_into_the_players_bag() -> void:
	var table := grid(3, 3).inventory
	put(table, Town.item("pelt"), at(2, 2), 3)
	var nails := put(table, Town.item("nail"), at(0, 0), 2)
	check_eq(agent.open(table), OK)
	check_eq(await answer(agent.request_craft_on_grid(table)), NsRefusal.MISSING_ITEMS)
	check_eq(table.move(nails, table, at(2, 1)), OK)
	check_eq(agent.check_craft_on_grid(table, 0, 3), NsRefusal.MISSING_ITEMS)

	check_eq(await answer(agent.request_craft_on_grid(table, 0, 2)), OK)

	check_eq([bag, table].map(Town.tally), [{"pouch": 2}, {"pelt": 1}])


func test_a_repair_bench_mends_only_while_it_is_open() -> void:
	var bench: NsInventory = add(Town.bench()).inventory
	var mend := Town.recipe("mend")
	stock(bag, {sword = 1, nail = 7})
	var sword := Town.find(bag, "sword")
	bag.wear(sword, 6.0)
	check_eq([] + agent.get_craftable([], &"bench"), [mend])
	check_eq(await answer(agent.request_craft(mend)), NsRefusal.NOT_ALLOWED)
	check_eq(agent.open(bench), OK)

	for durability: float in [8.0, 10.0]:
		check_eq(await answer(agent.request_craft(mend)), OK)
		check_eq(bag.get_item(sword).get_durability(), durability)

	check_eq(await answer(agent.request_craft(mend)), NsRefusal.MISSING_ITEMS, "it is whole")
	check_holds(bag, {sword = 1, nail = 3})


func test_a_handler_may_free_the_player_who_has_crafted() -> void:
	stock(bag, {wood = 2})
	var body := agent.get_parent()
	agent.crafted.connect(func(_recipe, _times): body.remove_child(body.get_node("Bag")))
	agent.crafted.connect(func(_recipe, _times): body.queue_free())
	own(bag.backpack)
	agent.request_craft(_coal)
	await body.tree_exited
	check_holds(bag, {coal = 1})


func _add_chest(pixels: float) -> NsInventory:
	return add(Town.placed(NsBackpack.new(), pixels)).get_node("Bag").inventory
