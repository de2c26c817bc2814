extends "recipe_case.gd"
## Crafting from a game's own code.


func test_any_wood_takes_from_several_kinds_and_inventories() -> void:
	var sticks := recipe([need(&"wood", 3)], [result(stick, 4)])
	var bag := holding([[oak, 2]], 2)
	var chest := holding([[pine, 5]], 2)
	var sources: Array[NsInventory] = [bag.inventory, chest.inventory, bag.inventory]
	var changes := record(bag.changed)
	check_eq(sticks.count_possible(sources), 2)
	check_idle(sources, sticks.check.bind(sources, bag.inventory), OK)

	check_eq(sticks.craft(sources, bag.inventory, 2), OK)

	check_slots(bag, "8 stick, -")
	check_slots(chest, "1 pine, -")
	check_eq(changes.count, 1)
	_check_refused(sticks, bag, NsRefusal.MISSING_ITEMS)


func test_overlapping_filters_succeed_where_a_greedy_choice_fails() -> void:
	var bag := holding([[oak, 1], [pine, 1]], 2)
	var made := recipe([need(&"wood"), need(oak)], [result(axe)])
	check_eq(made.craft([bag.inventory], bag.inventory), OK)
	check_slots(bag, "1 axe, -")
	_check_refused(made, holding([[oak, 1]]), NsRefusal.MISSING_ITEMS)


func test_plain_items_are_spent_before_those_with_data() -> void:
	var bag: NsBackpack = row(3)
	bag.inventory.add_with_data(oak, 1, {carved = true})
	bag.add_item(pine)
	check_eq(recipe([need(&"wood")], [result(axe)]).craft([bag.inventory], bag.inventory), OK)
	check_slots(bag, "1 oak, 1 axe, -")


func test_a_pinned_item_is_not_spent() -> void:
	var bag := holding([[oak, 5]])
	bag.inventory.set_pinned(bag.get_slot(0).id, true)
	var made := recipe([need(oak)], [result(axe)])
	check_eq(made.count_possible([bag.inventory]), 0)
	_check_refused(made, bag, NsRefusal.MISSING_ITEMS)


func test_a_bag_is_spent_only_when_it_is_empty() -> void:
	var pouch := Kit.item(&"pouch")
	var bag := holding([[pouch, 1]], 2)
	var inside := put(bag.inventory, iron, at(0, 0, bag.get_slot(0).id))
	var made := recipe([need(pouch)], [result(stick)])
	_check_refused(made, bag, NsRefusal.MISSING_ITEMS)
	bag.inventory.move(inside, bag.inventory, at(1))
	check_eq(made.craft([bag.inventory], bag.inventory), OK)
	check_slots(bag, "1 stick, 1 iron")


func test_a_tool_stays_and_wears_until_it_breaks() -> void:
	var sword := Kit.item(&"sword")
	var bag := holding([[sword, 1], [oak, 9]], 3)
	var made := recipe([need(oak), need(sword, 1, {consumed = false, wear = 4.0})], [result(stick)])
	check_eq(made.count_possible([bag.inventory]), 3)
	check_eq(made.craft([bag.inventory], bag.inventory, 2), OK)
	check_eq(bag.inventory.get_slot_item(0).get_durability(), 2.0)
	check_eq(made.craft([bag.inventory], bag.inventory), OK)
	check_slots(bag, "1 Hilt, 6 oak, 3 stick")


func test_one_item_is_not_both_the_tool_and_an_ingredient() -> void:
	var made := recipe([need(iron), need(iron, 1, {consumed = false})], [result(stick)])
	_check_refused(made, holding([[iron, 1]]), NsRefusal.MISSING_ITEMS)
	check_eq(made.count_possible([holding([[iron, 5]]).inventory]), 4)


func test_a_leftover_is_a_definition_or_a_preset_for_each_unit() -> void:
	var bag := holding([[oak, 2], [iron, 1]], 3)
	var needs := [need(oak, 2, {leftover = pine}), need(iron, 1, {leftover = result(stick, 3)})]
	check_eq(recipe(needs, [result(axe)]).craft([bag.inventory], bag.inventory), OK)
	check_slots(bag, "1 axe, 2 pine, 3 stick")


func test_results_and_leftovers_need_room_which_the_ingredients_may_free() -> void:
	var made := recipe([need(oak, 2)], [result(axe)])
	_check_refused(made, holding([[oak, 3]], 1), NsRefusal.NO_ROOM)
	var bag := holding([[oak, 2]], 1)
	check_eq(made.check([bag.inventory], bag.inventory), OK)
	made.ingredients[0].leftover = stick
	_check_refused(made, bag, NsRefusal.NO_ROOM)


func test_a_million_crafts_are_one_step_if_they_fit() -> void:
	var dust := Items.make("dust", 1 << 30)
	var glass := Items.make("glass", 1 << 30)
	var bag := holding([[dust, 2_000_001]], 2)
	var made := recipe([need(dust, 2)], [result(glass)])
	check_eq(made.count_possible([bag.inventory]), 1_000_000)
	_check_refused(recipe([need(dust)], [result(axe)]), bag, NsRefusal.NO_ROOM, 1_000_000)
	check_eq(made.craft([bag.inventory], bag.inventory, 1_000_000), OK)
	check_slots(bag, "1 dust, 1000000 glass")


func test_a_number_of_crafts_that_makes_no_sense_is_invalid() -> void:
	var made := recipe([need(oak, 2)], [result(stick)])
	for times: int in [0, -1, -9223372036854775807, 1 << 31, 9223372036854775807]:
		_check_refused(made, holding([[oak, 9]]), NsRefusal.INVALID, times)


func test_a_repair_needs_a_damaged_item_and_keeps_it() -> void:
	var sword := Kit.item(&"sword")
	var bag := holding([[sword, 1], [iron, 5]], 2)
	var before := bag.inventory.get_slot_item(0)
	var made := recipe([need(sword, 1, {repair = 4.0}), need(iron)], [])
	_check_refused(made, bag, NsRefusal.MISSING_ITEMS)
	bag.inventory.wear(before.id, 7.0)
	check_eq(made.count_possible([bag.inventory]), 2)

	check_eq(made.craft([bag.inventory], bag.inventory, 2), OK)

	var after := bag.inventory.get_slot_item(0)
	check_eq([after.uid, after.get_durability(), bag.count_item(iron)], [before.uid, 10.0, 3])


func test_a_hook_can_keep_an_ingredient_and_say_why() -> void:
	var bag: NsBackpack = row(4, "func _can_leave(_item): return NsRefusal.TOO_HEAVY")
	bag.add_item(oak)
	_check_refused(recipe([need(oak)], [result(axe)]), bag, NsRefusal.TOO_HEAVY)


func test_a_transaction_chains_crafts_or_undoes_them_all() -> void:
	var bag := holding([[oak, 1]], 1)
	var steps := [recipe([need(oak)], [result(stick)]), recipe([need(stick)], [result(axe)])]
	var chain := func(recipes: Array) -> bool:
		return recipes.all(func(it): return it.craft([bag.inventory], bag.inventory) == OK)
	var too_long := func() -> bool: return NsInventory.transaction(chain.bind(steps + steps))
	check_idle([bag.inventory], too_long, false)
	check(NsInventory.transaction(chain.bind(steps)))
	check_slots(bag, "1 axe")


func test_null_and_freed_inventories_are_refused() -> void:
	var made := recipe([need(oak)], [result(axe)])
	var bag := holding([[oak, 1]]).inventory
	var gone := holding([[oak, 1]]).inventory
	gone.backpack.free()
	check_idle([bag], made.craft.bind([bag], null), NsRefusal.INVALID)
	check_idle([bag], made.craft.bind([bag, null], bag), NsRefusal.INVALID)
	check_idle([bag], made.craft.bind([], bag), NsRefusal.MISSING_ITEMS)
	check_idle([bag], made.craft.bind([bag], gone), NsRefusal.NOT_FOUND)
	check_idle([bag], made.craft.bind([gone], bag), NsRefusal.NOT_FOUND)
	check_eq([made.count_possible([gone]), made.count_on_grid(gone)], [0, 0])


func test_a_listener_may_free_both_backpacks() -> void:
	var bags := [holding([[oak, 1]]), holding([])]
	var source: NsInventory = bags[0].inventory
	source.changed.connect(func(): bags.map(func(it): it.free()), CONNECT_ONE_SHOT)
	check_eq(recipe([need(oak)], [result(axe)]).craft([source], bags[1].inventory), OK)
	check_false(bags.any(is_instance_valid))


func test_each_mistake_is_named_and_makes_the_recipe_invalid() -> void:
	var mistakes := {
		"ingredient 0 is empty": {ingredients = [null]},
		"ingredient 0 has no filter": {ingredients = [NsIngredient.new()]},
		"the quantity of ingredient 0": {ingredients = [need(oak, -2)]},
		"the wear or repair of ingredient 0": {ingredients = [need(oak, 1, {repair = -1.0})]},
		"neither an ItemDefinition": {ingredients = [need(oak, 1, {leftover = Curve.new()})]},
		"more than one character": {ingredients = [need(oak, 1, {symbol = "oak"})]},
		"result 0 is empty": {results = [null]},
		"result 0 cannot be made": {results = [result(axe, 0)]},
		"its duration is under 0": {duration = -1.0},
		"the symbol 'X', which no ingredient has": {pattern = PackedStringArray(["X"])},
	}
	for text: String in mistakes:
		var made := recipe([need(oak)], [result(axe)], mistakes[text].merged({id = &"broken"}))
		expect_error(text)
		check_has("\n".join(made.get_problems()), text)
		_check_refused(made, holding([[oak, 5]]), NsRefusal.INVALID)
		check_false(NsCatalog.register_recipe(made), text)


func test_what_has_no_effect_is_a_problem_too() -> void:
	var problems := func(ingredient): return recipe([ingredient], [result(axe)]).get_problems()
	check_eq(problems.call(need(oak)), PackedStringArray())
	check_has(problems.call(need(oak, 1, {wear = 1.0}))[0], "its wear has no effect")
	var of_tool: PackedStringArray = problems.call(need(oak, 1, {consumed = false, leftover = oak}))
	check_has(of_tool[0], "it uses nothing up")
	check_has(of_tool[1], "its leftover is never made")


func _check_refused(made: NsRecipe, bag: NsBackpack, reason: int, times := 1) -> void:
	for method: Callable in [made.check, made.craft]:
		check_idle([bag.inventory], method.bind([bag.inventory], bag.inventory, times), reason)
