extends "res://support/state_case.gd"
## Filters, presets, and moving or sorting many items.


func test_a_filter_finds_what_count_covers() -> void:
	var bag := grid().inventory
	var food := Kit.filter({any_tags = [&"food"]})
	var pouch := give(bag, &"pouch", at(0))
	var found := [give(bag, &"berry", at(1), 2), give(bag, &"fish", at(0, 0, pouch), 3)]
	give(bag, &"stone", at(2))
	check_eq([ids(bag.find_where(food)), bag.count_where(food)], [found, 5])
	check_eq([] + bag.get_children(0).map(food.matches), [false, true, false])
	check_eq(
		[bag.count_where(null), bag.find_where(null).size(), food.matches(null)], [0, 0, false]
	)


func test_plain_berries_are_spent_before_starred_and_pinned_ones() -> void:
	var bag := grid().inventory
	var berries := Kit.filter({definitions = [Kit.item(&"berry")]})
	var pinned := give(bag, &"berry", at(0), 2)
	bag.set_pinned(pinned, true)
	var starred := give(bag, &"berry", at(1), 3)
	bag.set_data(starred, {stars = 3})
	give(bag, &"berry", at(2), 4)
	check_idle([bag], bag.consume_where.bind(berries, 10), false)
	check(bag.consume_where(berries, 5))
	check_eq([ids(bag.get_items()), bag.get_item(starred).quantity], [[pinned, starred], 2])
	check_eq(bag.count_where(Kit.filter({data = {stars = 3}})), 2)


func test_a_preset_is_made_whole_or_not_at_all() -> void:
	var small := grid(3, 1).inventory
	check_idle([small], small.add_preset.bind(Kit.rifle_preset()), NsRefusal.NO_ROOM)
	var bag := grid(4, 1).inventory
	check_eq(bag.add_preset(Kit.rifle_preset()), OK)
	var rifle := bag.get_slot_item(0)
	check_eq([rifle.size, bag.get_round_count(rifle.id)], [Vector2i(4, 1), 7])
	expect_error("has no definition")
	check_idle([bag], bag.add_preset.bind(NsItemPreset.new()), NsRefusal.INVALID)


func test_a_preset_whose_part_names_a_slot_that_its_gun_lacks_says_so() -> void:
	var bag := grid().inventory
	var part := Kit.preset(&"suppressor", {slot = &"muzle"})
	expect_error('suppressor" does not go into')
	var misspelt := Kit.preset(&"rifle", {contents = [part]})
	check_idle([bag], bag.add_preset.bind(misspelt), NsRefusal.INVALID)


func test_a_backpack_starts_with_presets_and_says_which_do_not_fit() -> void:
	var start := [Items.fill(NsStartItem.new(), {preset = Kit.rifle_preset()})]
	check_eq(grid(4, 1, "", {start_items = start}).inventory.get_items().size(), 4)
	expect_warning("start preset")
	check_eq(grid(3, 1, "", {start_items = start}).inventory.get_items().size(), 0)


func test_a_world_item_is_placed_or_spawned_from_a_preset() -> void:
	var placed: NsWorldItem2D = add(build("NsWorldItem2D", {preset = Kit.rifle_preset()}))
	check_eq(placed.inventory.get_round_count(placed.get_item().id), 7)
	var spawner: NsWorldItemSpawner = add(NsWorldItemSpawner.new())
	var keen := Kit.preset(&"sword", {affixes = [Kit.affixes()[0]], slot = &"hand", wear = 0.5})
	var sword: NsWorldItem2D = spawner.spawn_preset(keen, Vector2.ZERO)
	check_eq(sword.get_interaction_text(), "Pick up Keen Sword")
	check_eq(sword.get_item().get_durability(), 5.0)
	expect_warning("one stack at most")
	check_eq(spawner.spawn_preset(Kit.preset(&"pouch", {quantity = 2}), Vector2.ZERO), null)
	await frames(2)
	check_eq(spawner.get_world_items().size(), 1)


func test_take_all_leaves_what_is_pinned_and_quick_stack_takes_known_kinds() -> void:
	var bag := grid().inventory
	var chest := grid().inventory
	give(bag, &"stone", at(0), 4)
	give(bag, &"berry", at(1), 2)
	bag.set_pinned(give(bag, &"sword", at(2)), true)
	give(chest, &"stone", at(0))
	check_eq([bag.transfer_all(chest, true), names(bag)], [4, ["Berry", "Sword"]])
	check_eq([bag.transfer_all(chest), names(bag)], [2, ["Sword"]])
	check_idle([bag, chest], chest.transfer_all.bind(chest), 0)


func test_a_kept_case_goes_to_its_old_place_on_the_next_body() -> void:
	var corpse := grid().inventory
	var body := grid().inventory
	var case := give(corpse, &"case", at(2, 1))
	give(corpse, &"stone", at(0, 0, case), 3)
	give(corpse, &"sword", at(0))
	check_eq(
		[corpse.transfer_kept(body), names(corpse), names(body, case)], [OK, ["Sword"], ["Stone"]]
	)
	check_at(body, case, at(2, 1))
	var no_room: NsInventory = row(0).inventory
	check_idle([body], body.transfer_kept.bind(no_room), NsRefusal.NO_ROOM)


func test_a_pick_up_passes_over_a_backpack_without_auto_place() -> void:
	var trash := row(1, "", {auto_place = false})
	var bag := row(1)
	var agent := agent_of([trash, bag])
	var pile: NsWorldItem2D = add(build("NsWorldItem2D", {definition = Kit.item(&"stone")}))
	check_eq(await answer(agent, pile.interact(agent)), OK)
	check_eq([names(trash.inventory), names(bag.inventory)], [[], ["Stone"]])


func test_a_sort_merges_keeps_to_its_slots_and_leaves_pins() -> void:
	var node := row(6)
	var bag: NsInventory = node.inventory
	var kinds := [&"stone", &"stone", &"sword", &"stone", &"berry", &"berry"]
	var made := range(6).map(func(index): return give(bag, kinds[index], at(index)))
	bag.set_pinned(made[2], true)
	check_eq(bag.sort_with(0, NsInventory.SORT_BY_NAME, true, 1, 4), OK)
	check_slots(node, "1 Stone, 1 Berry, 1 Sword, 2 Stone, -, 1 Berry")
	check_eq(bag.sort(0, NsInventory.SORT_BY_NAME), OK)
	check_eq(names(bag), ["Berry", "Berry", "Sword", "Stone", "Stone"])
	check_eq(bag.sort_with(0, NsInventory.SORT_BY_NAME, true, 3), OK)
	check_slots(node, "1 Berry, 1 Berry, 1 Sword, 3 Stone, -, -")


func test_a_sort_by_name_follows_the_names_that_the_player_reads() -> void:
	check_eq(_sorted(["Sword", "axe", "Bread"]), ["axe", "Bread", "Sword"])
	check_eq(_sorted(["Torche", "Épée", "Dague", "Epee"]), ["Dague", "Epee", "Épée", "Torche"])
	var french := Translation.new()
	french.locale = "fr"
	for pair in [["Apple", "Pomme"], ["Wood", "Bois"], ["Key", "Clef"]]:
		french.add_message(pair[0], pair[1])
	var locale := TranslationServer.get_locale()
	TranslationServer.add_translation(french)
	TranslationServer.set_locale("fr")
	for mode in [NsInventory.SORT_BY_NAME, NsInventory.SORT_BY_TYPE]:
		check_eq(_sorted(["Key", "Wood", "Apple"], mode), ["Bois", "Clef", "Pomme"])
	TranslationServer.set_locale(locale)
	TranslationServer.remove_translation(french)


func test_a_sort_by_name_counts_affixes_also_through_the_uis_plan() -> void:
	var bag: NsInventory = row().inventory
	give(bag, &"sword", at(0))
	give(bag, &"stone", at(1))
	bag.roll_affixes(give(bag, &"sword", at(2)), null, [Kit.affixes()[0]])
	check_eq(NsBackpackAgent._plan_sort(null, bag, 0, NsInventory.SORT_BY_NAME).call(), OK)
	check_eq(names(bag), ["Keen Sword", "Stone", "Sword"])


func _sorted(titles: Array, mode := NsInventory.SORT_BY_NAME) -> Array:
	var bag: NsInventory = row(8).inventory
	for title: String in titles:
		bag.add(Items.make(title))
	check_eq(bag.sort(0, mode), OK)
	return names(bag)
