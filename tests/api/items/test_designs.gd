extends "design_case.gd"
## What a designer can make with no script.

const Manual := preload("res://support/manual.gd")


func test_the_designs_have_no_problems() -> void:
	check_has(NsCatalog.get_all(), design("rifle"))
	check_eq(NsCatalog.validate(), PackedStringArray())


func test_the_manuals_statements_hold() -> void:
	for page in ["item-rules", "attachments", "presets"]:
		await Manual.run(self, page, {"body": body()})


func test_a_rifle_grows_with_parts_of_parts_and_takes_their_stats() -> void:
	var bag := body()
	var rifle := place(bag, "rifle", at(0))
	var barrel := place(bag, "long_barrel", slot(&"barrel", rifle))
	place(bag, "suppressor", slot(&"muzzle", barrel))
	place(bag, "scope", slot(&"sight", rifle))
	check_eq(_describe(bag.get_item(rifle)), [Vector2i(6, 1), 25.0, 450.0])
	check_eq(bag.get_item_at(at(5)).id, rifle)

	check_eq(bag.move(barrel, bag, at(0, 2)), OK)

	check_eq(_describe(bag.get_item(rifle)), [Vector2i(4, 1), 100.0, 300.0])
	check_eq(bag.get_item_at(slot(&"muzzle", barrel)).definition, design("suppressor"))


func test_a_folded_stock_shortens_a_rifle_and_needs_room_to_unfold() -> void:
	var bag := grid(5, 1).inventory
	var rifle := place(bag, "rifle", at(0))
	var stock := place(bag, "folding_stock", slot(&"stock", rifle))
	check_eq(bag.get_item(rifle).size, Vector2i(5, 1))

	check_eq(bag.set_folded(stock, true), OK)

	check_eq(bag.get_item(rifle).size, Vector2i(4, 1))
	check_eq(bag.add(design("scrap")), 0)
	check_idle([bag], bag.set_folded.bind(stock, false), NsRefusal.NO_ROOM)


func test_parts_exclude_each_other_whichever_comes_first() -> void:
	var bag := body()
	var rifle := place(bag, "rifle", at(0))
	var barrel := place(bag, "long_barrel", slot(&"barrel", rifle))
	var bayonet := place(bag, "bayonet", slot(&"rail", rifle))
	var suppressor := place(bag, "suppressor", at(0, 2))
	check_eq(bag.get_item(rifle).size, Vector2i(5, 1), "the larger of barrel and bayonet")
	check_stays(bag, suppressor, bag, slot(&"muzzle", barrel), NsRefusal.CONFLICT)

	check_eq(bag.move(bayonet, bag, at(1, 2)), OK)
	check_eq(bag.move(suppressor, bag, slot(&"muzzle", barrel)), OK)
	check_stays(bag, bayonet, bag, slot(&"rail", rifle), NsRefusal.CONFLICT)


func test_a_rifle_takes_only_its_own_magazines_and_sights() -> void:
	var bag := body()
	var rifle := place(bag, "rifle", at(0))
	var box := place(bag, "machine_gun_box", at(0, 1))
	var torch := place(bag, "torch", at(1, 1))
	check_stays(bag, box, bag, slot(&"magazine", rifle), NsRefusal.NOT_ALLOWED)
	check_stays(bag, torch, bag, slot(&"sight", rifle), NsRefusal.NOT_ALLOWED)
	check_eq(bag.move(torch, bag, slot(&"rail", rifle)), OK)
	place(bag, "rifle_magazine", slot(&"magazine", rifle))


func test_a_rifle_reloads_only_from_a_rig() -> void:
	var bag := body()
	var rifle := place(bag, "rifle", at(0))
	var pouch := place(bag, "pouch", at(0, 2))
	var rig := place(bag, "chest_rig", slot(&"chest"))
	var magazine := place(bag, "rifle_magazine", at(0, 1))
	place(bag, "round", at(0, 1), 5)
	check_eq(bag.reload(rifle), NsRefusal.NO_AMMO, "outside every container")
	check_eq(bag.move(magazine, bag, at(0, 0, pouch)), OK)
	check_eq(bag.reload(rifle), NsRefusal.NO_AMMO, "in a pouch")

	check_eq(bag.move(magazine, bag, at(0, 0, rig)), OK)

	check_eq([bag.reload(rifle), bag.get_round_count(rifle)], [OK, 5])


func test_each_grid_of_a_rig_has_its_own_filter() -> void:
	var bag := body()
	var rig := place(bag, "chest_rig", slot(&"chest"))
	var loop := NsLocation.on_grid(rig, 1, Vector2i.ZERO)
	check_eq(bag.check_add(design("scrap"), 1, at(0, 0, rig)), OK)
	check_eq(bag.check_add(design("scrap"), 1, loop), NsRefusal.NOT_ALLOWED)
	check_eq(bag.check_add(design("grenade"), 1, loop), OK)


func test_a_two_handed_sword_needs_both_hands() -> void:
	var bag := body()
	var sword := place(bag, "greatsword", slot(&"main_hand"))
	var shield := place(bag, "shield", at(0))
	check_stays(bag, shield, bag, slot(&"off_hand"), NsRefusal.CONFLICT)
	check_eq(bag.get_blocker(slot(&"off_hand")).id, sword)

	check_eq(bag.move(sword, bag, at(1)), OK)
	check_eq(bag.move(shield, bag, slot(&"off_hand")), OK)
	check_stays(bag, sword, bag, slot(&"main_hand"), NsRefusal.CONFLICT)


func test_a_secure_case_bans_explosives_at_any_depth() -> void:
	var bag := body()
	var case := place(bag, "secure_case", slot(&"case"))
	var inner := place(bag, "pouch", at(0, 0, case))
	var outer := place(bag, "pouch", at(0))
	var grenade := place(bag, "grenade", at(0, 0, outer))
	var magazine := place(bag, "rifle_magazine", at(1))
	place(bag, "incendiary_round", at(1), 3)

	check_stays(bag, grenade, bag, at(0, 0, inner), NsRefusal.NOT_ALLOWED)
	for id in [grenade, outer, magazine]:
		check_stays(bag, id, bag, at(2, 2, case), NsRefusal.NOT_ALLOWED)
	check_eq(bag.remove(grenade), OK)
	check_eq(bag.move(outer, bag, at(2, 2, case)), OK)


func test_a_secure_case_goes_to_the_next_body_with_its_contents() -> void:
	var corpse := body()
	var next := body()
	place(corpse, "sword", at(0, 0, place(corpse, "secure_case", slot(&"case"))))
	place(corpse, "shield", at(0))

	check_eq(corpse.transfer_kept(next), OK)

	check_eq(next.get_item_at(slot(&"case")).definition, design("secure_case"))
	check_eq(next.count(design("sword")), 1)
	check_eq(corpse.get_items().map(func(item): return item.definition), [design("shield")])


func test_a_pack_goes_into_another_only_when_empty() -> void:
	var bag := body()
	var worn := place(bag, "hiking_pack", slot(&"back"))
	var spare := place(bag, "hiking_pack", at(0))
	var scrap := place(bag, "scrap", at(0, 0, spare))
	check_stays(bag, spare, bag, at(0, 0, worn), NsRefusal.NOT_EMPTY)

	check_eq(bag.move(scrap, bag, at(1)), OK)
	check_eq(bag.move(spare, bag, at(0, 0, worn)), OK)
	check_stays(bag, scrap, bag, at(0, 0, spare), NsRefusal.NOT_EMPTY)


func test_a_magic_sword_rolls_its_name_and_values() -> void:
	var strengths := {}
	for roll in 40:
		var bag := body()
		check_eq(bag.add_preset(design("magic_sword"), roll), OK)
		var sword := bag.get_items()[0]
		check_eq(sword.get_display_name(), "Keen Sword of the Bear")
		check_eq([sword.get_rarity(), sword.get_durability()], [design("magic"), 60.0])
		check_at_most(absf(sword.get_stat(&"damage") - 11.5), 0.5)
		strengths[bag.get_stat(&"strength")] = true
	strengths.sort()
	check_eq(strengths.keys(), [3.0, 4.0, 5.0, 6.0])


func test_a_sword_breaks_into_scrap() -> void:
	var bag := body()
	var sword := place(bag, "sword", at(0))
	check_eq([bag.wear(sword, 79.0), bag.get_item(sword).get_durability()], [OK, 1.0])
	check_eq(bag.wear(sword, 1.0), OK)
	check_eq([bag.count(design("sword")), bag.count(design("scrap"))], [0, 1])


func test_fish_spoils_more_slowly_in_an_ice_box() -> void:
	var bag := body()
	place(bag, "fish", at(0), 3)
	var cold := place(bag, "fish", at(0, 0, place(bag, "ice_box", at(1))), 2)

	NsClock.advance(2000.0)

	await until(func(): return bag.count(design("rotten_fish")) == 3)
	check_at_most(absf(bag.get_item(cold).get_freshness() - 0.5), 0.01)


func test_fish_of_different_ages_stacks() -> void:
	var bag := body()
	var old := place(bag, "fish", at(0), 1)
	NsClock.advance(800.0)

	check_eq(bag.add(design("fish"), 3), 0)

	check_eq(bag.get_item(old).quantity, 4)
	check_at_most(absf(bag.get_item(old).get_freshness() - 0.8), 0.01)


func test_fish_spoils_in_a_level_that_is_not_loaded() -> void:
	check(NsSaveGame.open(""))
	var chest := _load_chest()
	await until(chest.inventory.can_change)
	place(chest.inventory, "fish", at(0), 3)
	place(chest.inventory, "fish", at(0, 0, place(chest.inventory, "ice_box", at(1))), 2)
	chest.free()

	NsClock.advance(2000.0)

	var bag := _load_chest().inventory
	await until(func(): return bag.count(design("rotten_fish")) == 3)
	check_eq(bag.count(design("fish")), 2)
	NsSaveGame.close()


func test_a_recruit_starts_with_a_loaded_scoped_rifle() -> void:
	var bag: NsInventory = add(load(DESIGNS + "/recruit.tscn").instantiate()).inventory
	var rifle := bag.get_item_at(slot(&"main_hand"))
	check_eq(bag.get_item_at(slot(&"sight", rifle.id)).definition, design("scope"))
	check_eq([bag.get_round_count(rifle.id), bag.get_chambered(rifle.id)], [21, design("round")])
	var packed := bag.get_children(bag.get_item_at(slot(&"chest")).id)
	check_eq(packed.map(func(item): return bag.get_round_count(item.id)), [20, 20, 0])


func _describe(rifle: NsItem) -> Array:
	return [rifle.size, rifle.get_stat(&"noise"), rifle.get_stat(&"range")]


func _load_chest() -> NsBackpack:
	var chest := loose_row()
	chest.add_child(Items.fill(NsBackpackSave.new(), {"key": "cellar"}))
	return add(chest)
