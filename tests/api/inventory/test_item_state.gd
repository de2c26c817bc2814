extends "res://support/state_case.gd"
## What each item has for itself: uid, pin, shape, wear, freshness, stats and affixes.


func test_only_an_item_that_does_not_stack_has_a_uid_and_keeps_it() -> void:
	var bag := grid().inventory
	var chest := grid().inventory
	var swords := [give(bag, &"sword", at(0)), give(bag, &"sword", at(1))]
	var uid := bag.get_item(swords[0]).uid
	check(uid > 0 and uid != bag.get_item(swords[1]).uid)
	check_eq(bag.get_item(give(bag, &"stone", at(2))).uid, 0)
	check_eq(bag.transfer(swords[0], chest), 0)
	check_eq(chest.get_item(swords[0]).uid, uid)


func test_a_part_grows_its_gun_and_changes_its_stats() -> void:
	var bag := grid(5, 2).inventory
	var id := give(bag, &"rifle", at(1))
	var bare := bag.get_item(id)
	var part := give(bag, &"suppressor", slot(&"muzzle", id))
	var rifle := bag.get_item(id)
	check_eq(
		[rifle.size, rifle.get_size_at(1), rifle.get_base_offset()],
		[Vector2i(4, 1), Vector2i(1, 4), Vector2i(1, 0)]
	)
	check_eq([rifle.get_cells()[3], rifle.get_cells_at(1)[3]], [Vector2i(3, 0), Vector2i(0, 3)])
	check_eq([rifle.get_stat(&"noise"), rifle.get_stat(&"heat")], [40.0, 3.0])
	check_eq([] + Array(rifle.get_stat_names()), [&"noise", &"heat"])
	check_eq([bare.size, bare.get_stat(&"noise")], [Vector2i(3, 1), 80.0], "an older copy")
	var modifier := bag.get_item(part).get_modifiers()[0]
	check_eq([modifier.stat, modifier.flat, modifier.percent], [&"noise", 0.0, -50.0])


func test_cells_follow_the_rotation_in_which_an_item_lies() -> void:
	var bag := grid().inventory
	var rifle := bag.get_item(give(bag, &"rifle", at(0, 0, 0, 1)))
	check_eq(rifle.get_cells().back(), Vector2i(0, 2))


func test_folding_a_gun_folds_its_stock_and_unfolding_needs_room() -> void:
	var bag := grid(3, 1).inventory
	var id := give(bag, &"rifle", at(0))
	check_eq([bag.can_fold(id), bag.set_folded(id, true)], [false, NsRefusal.INVALID])
	give(bag, &"stock", slot(&"stock", id))
	check_eq([bag.can_fold(id), bag.set_folded(id, true)], [true, OK])
	check_eq([bag.get_item(id).folded, bag.get_item(id).size], [true, Vector2i(2, 1)])
	give(bag, &"stone", bag.find_free_location(Kit.item(&"stone")))
	for call in [bag.check_fold, bag.set_folded]:
		check_idle([bag], call.bind(id, false), NsRefusal.NO_ROOM)


func test_an_item_wears_is_repaired_and_breaks() -> void:
	var bag := grid().inventory
	var id := give(bag, &"sword", at(0))
	var changes := record(bag.item_changed)
	check_eq([bag.wear(id, 4.0), bag.repair(id, 1.5)], [OK, OK])
	check_eq(changes.calls.map(func(it): return it[0].get_durability()), [6.0, 7.5])
	check_eq([bag.repair(id), bag.get_item(id).get_durability()], [OK, 10.0])
	check_eq(bag.get_item(id).get_max_durability(), 10.0)
	for amount: float in [-1.0, NAN]:
		check_idle([bag], bag.wear.bind(id, amount), NsRefusal.INVALID)
		check_idle([bag], bag.repair.bind(id, amount), NsRefusal.INVALID)
	check_eq([bag.wear(id, 10.0), names(bag)], [OK, ["Hilt"]])
	check_eq(bag.wear(bag.get_slot_item(0).id, 1.0), NsRefusal.INVALID)


func test_a_slot_that_is_written_back_keeps_the_items_state() -> void:
	var node := row()
	var id := give(node.inventory, &"sword", at(0))
	node.inventory.wear(id, 3.0)
	node.inventory.roll_affixes(id, Kit.rare(), Kit.affixes())
	var before := Kit.describe_all(node.inventory)
	var written: NsBackpackSlot = node.get_slot(0)
	written.data.owner = "Ann"
	check(node.set_slot(0, written))
	check_eq(Kit.describe_all(node.inventory), before)


func test_slots_that_are_swapped_by_their_copies_keep_each_items_state() -> void:
	var node := row(3)
	var id := give(node.inventory, &"sword", at(0))
	give(node.inventory, &"sword", at(1))
	give(node.inventory, &"fish", at(2))
	node.inventory.wear(id, 3.0)
	node.inventory.roll_affixes(id, Kit.rare(), Kit.affixes())
	NsClock.advance(40.0)
	var read := func(index: int) -> Array:
		var held: NsItem = node.inventory.get_slot_item(index)
		var freshness := snappedf(held.get_freshness(), 0.001)
		return [held.get_display_name(), held.get_rarity(), held.get_durability(), freshness]
	var before := [0, 1, 2].map(read)
	var copies: Array = node.get_slots()
	for index in 3:
		check(node.set_slot((index + 1) % 3, copies[index]))
	check_eq([1, 2, 0].map(read), before)


func test_an_old_copy_of_a_slot_does_not_mend_its_own_item() -> void:
	var node := row()
	var id := give(node.inventory, &"sword", at(0))
	var copy: NsBackpackSlot = node.get_slot(0)
	node.inventory.wear(id, 3.0)
	var left: float = node.inventory.get_item(id).get_durability()
	check(node.set_slot(0, copy))
	check_eq(node.inventory.get_item(id).get_durability(), left)


func test_food_on_the_ground_spoils_into_several_stacks_and_all_are_picked_up() -> void:
	var mush = Items.fill(ItemDefinition.new(), {max_stack = 5})
	var spoiling = Items.fill(NsPerishableFragment.new(), {lifetime = 10.0, turns_into = mush})
	var plum = Items.fill(ItemDefinition.new(), {max_stack = 20, fragments = [spoiling]})
	var lying: NsWorldItem2D = add(NsWorldItemSpawner.new()).spawn_item(plum, 12, Vector2.ZERO)
	var bag := grid().inventory
	NsClock.advance(11.0)
	bag.add(plum, 8)
	var agent := agent_of([bag.backpack])
	check_eq(await answer(agent, agent.request_pick_up(lying.inventory)), OK)
	check_eq([bag.count(plum), bag.count(mush), bag.get_items().size()], [8, 12, 4])


func test_food_ages_at_its_backpacks_rate_and_spoils() -> void:
	var bag := grid().inventory
	var fridge := grid(4, 4, "", {spoil_rate = 0.25})
	var warm := bag.get_item(give(bag, &"fish", at(0), 3))
	var cold := fridge.inventory.get_item(give(fridge.inventory, &"fish", at(0)))
	NsClock.advance(40.0)
	check_near(warm.get_freshness(), 0.6)
	check_near(cold.get_freshness(), 0.9)
	fridge.spoil_rate = 0.0
	NsClock.advance(61.0)
	check_near(fridge.inventory.get_item(cold.id).get_freshness(), 0.9)
	check_eq([bag.count(Kit.item(&"fish")), bag.count(Kit.item(&"rot"))], [0, 3])


func test_stacks_of_two_ages_join_at_their_mean() -> void:
	var bag := grid().inventory
	var id := give(bag, &"fish", at(0), 3)
	NsClock.advance(40.0)
	bag.add(Kit.item(&"fish"), 1)
	check_eq(bag.get_item(id).quantity, 4)
	check_near(bag.get_item(id).get_freshness(), 0.7)


func test_affixes_give_a_name_and_stats_and_a_seed_repeats_them() -> void:
	var bag := grid().inventory
	var id := give(bag, &"sword", at(0))
	var mights := []
	for roll_seed: int in [1, 2, 1]:
		check_eq(bag.roll_affixes(id, Kit.rare(), Kit.affixes(), 0, roll_seed), OK)
		mights.append(bag.get_item(id).get_stat(&"might"))
	check(mights[0] == mights[2] and mights[0] != mights[1], str(mights))
	var sword := bag.get_item(id)
	check_eq(sword.get_display_name(), "Keen Sword of the Bear")
	check_eq([sword.get_rarity(), sword.get_stat(&"damage")], [Kit.rare(), 12.0])
	check(Kit.affixes().all(sword.get_affixes().has))
	check_eq(sword.get_modifiers().size(), 2)
	check_eq([bag.roll_affixes(id, null), names(bag)], [OK, ["Sword"]])
	check_eq(bag.get_item(id).get_rarity(), null)


func test_a_rarity_without_an_id_is_refused() -> void:
	var bag := grid().inventory
	var id := give(bag, &"sword", at(0))
	expect_error("id")
	check_idle([bag], bag.roll_affixes.bind(id, NsRarity.new()), NsRefusal.INVALID)


func test_an_affixs_percentage_acts_on_the_wearer_only_where_its_item_lacks_the_stat() -> void:
	var bonus = Items.fill(
		NsStatRange.new(), {stat = &"damage", min_percent = 25.0, max_percent = 25.0}
	)
	var cruel: NsAffix = Items.fill(NsAffix.new(), {id = &"kit_cruel", modifiers = [bonus]})
	var body: NsInventory = row(2, "", {equipment_slots = [&"hand", &"finger"]}).inventory
	var totals := []
	for worn in [give(body, &"sword", slot(&"hand")), give(body, &"ring", slot(&"finger"))]:
		check_eq(body.roll_affixes(worn, null, [cruel]), OK)
		totals.append(body.get_stat(&"damage"))
	check_eq(totals, [12.5 * 1.5, 12.5 * 1.75])


func test_an_inventorys_stat_totals_what_is_worn() -> void:
	var body: NsInventory = row(2, "", {equipment_slots = [&"hand", &"finger"]}).inventory
	var id := give(body, &"sword", at(0))
	check_eq(body.get_stat(&"damage"), 0.0)
	body.move(id, body, slot(&"hand"))
	check_eq(body.get_stat(&"damage"), 10.0)
	give(body, &"ring", slot(&"finger"))
	check_eq(body.get_stat(&"damage"), 15.0)
	for number in 600:
		check_eq(body.get_stat("stat_%d" % number), 0.0)
	check_eq([body.get_stat(&"damage"), body.get_stat(&"")], [15.0, 0.0])


func test_a_two_handed_item_is_the_blocker_of_the_other_hand() -> void:
	var body: NsInventory = row(2, "", {equipment_slots = [&"hand", &"off_hand"]}).inventory
	check_eq(body.get_blocker(slot(&"off_hand")), null)
	var id := give(body, &"sword", slot(&"hand"))
	check_eq([body.get_blocker(slot(&"off_hand")).id, body.get_blocker(slot(&"hand"))], [id, null])


func test_a_backpacks_slot_filter_narrows_a_slot_and_cannot_evict() -> void:
	var only_rifles := {&"hand": Kit.filter({definitions = [Kit.item(&"rifle")]})}
	var body := row(2, "", {equipment_slots = [&"hand"], slot_filters = only_rifles})
	check_eq(body.inventory.check_add(Kit.item(&"sword"), 1, slot(&"hand")), NsRefusal.NOT_ALLOWED)
	body.slot_filters = {}
	give(body.inventory, &"sword", slot(&"hand"))
	expect_error("slot_filters was not changed")
	body.slot_filters = only_rifles
	check(body.slot_filters.is_empty())


func test_a_plain_item_and_one_that_a_script_made_have_no_state() -> void:
	var bag := grid().inventory
	for item: NsItem in [bag.get_item(put(bag, key, at(0))), NsItem.new()]:
		check_eq(
			[item.get_durability(), item.get_freshness(), item.get_stat(&"a")], [0.0, 1.0, 0.0]
		)
		check_eq([item.get_rarity(), item.pinned, item.folded], [null, false, false])
		check(item.get_affixes().is_empty() and item.get_modifiers().is_empty())
