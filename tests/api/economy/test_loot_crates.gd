extends "res://support/save_case.gd"
## A backpack's loot table fills it once.

const Loot := preload("loot_kit.gd")

var game := folder + "/game"
var slot := folder + "/slot"


func test_loot_comes_after_the_start_items_in_one_change() -> void:
	for crate: Node in [NsBackpack.new(), NsBackpackGrid.new()]:
		crate.start_items = [Loot.Items.start(gem)]
		crate.loot_table = Loot.sure(&"stone", 3)
		var changes := record(crate.changed)
		add(crate)
		check_eq([crate.get_slot(0).item, crate.get_slot(1).quantity, changes.count], [gem, 3, 1])


func test_a_crate_that_code_has_sized_and_filled_still_gets_its_loot() -> void:
	var crate := NsBackpackGrid.new()
	crate.loot_table = Loot.sure(&"stone", 3)
	crate.reset_grid(2, 1)
	crate.add_item(gem)
	add(crate)
	check_eq([crate.get_slot(0).item, crate.get_slot(1).quantity], [gem, 3])


func test_entering_the_tree_again_does_not_roll_again() -> void:
	var crate: NsBackpack = add(_make_crate(""))
	crate.reset_slots(8)
	remove_child(crate)
	crate.request_ready()
	add_child(crate)
	check_eq(Loot.contents(crate.inventory), [])


func test_loot_that_does_not_fit_is_a_warning() -> void:
	var crate := _make_crate("", Loot.sure(&"stone", 85))
	expect_warning("5 of the items that loot_table rolled did not fit")
	add(crate)
	check_eq(crate.count_item(Loot.Kit.item(&"stone")), 80)


func test_the_loot_properties_are_saved_with_a_scene() -> void:
	var crate: NsBackpack = own(_make_crate("", Loot.sure(&"stone", 3)))
	check_eq([crate.loot_seed, crate.loot_context], [-1, {}])
	crate.loot_seed = 4
	crate.loot_context["level"] = 2
	var scene := PackedScene.new()
	scene.pack(crate)
	var copy: NsBackpack = add(scene.instantiate())
	check_eq([copy.loot_seed, copy.loot_context, copy.get_slot(0).quantity], [4, {"level": 2}, 3])


func test_what_a_table_can_give_is_known_before_it_is_rolled() -> void:
	var item: ItemDefinition = Loot.Items.fill(ItemDefinition.new(), {id = &"loot_only"})
	var rarity: NsRarity = Loot.Items.fill(NsRarity.new(), {id = &"loot_only"})
	var entry := Loot.entry(&"stone", {rarities = {rarity: 1.0}})
	entry.preset.definition = item
	own(_make_crate("", Loot.pick([Loot.inner(Loot.pick([entry]))])))
	check_eq([NsCatalog.find(&"loot_only"), NsCatalog.find_rarity(&"loot_only")], [item, rarity])


func test_an_untouched_crate_is_the_same_on_the_way_back() -> void:
	for store: Variant in [null, "", game]:
		if store != null:
			check(NsSaveGame.open(store))
		var rolled := await _visit("crate")
		check_eq(rolled.size(), 3)
		check_eq(await _visit("crate"), rolled, str(store))
	NsSaveGame.close()
	check(NsSaveGame.open(game))
	var rolled := await _visit("crate")
	NsSaveGame.close()
	check(NsSaveGame.open(game))
	check_eq(await _visit("crate"), rolled, "after a restart")


func test_an_emptied_crate_stays_empty() -> void:
	for store: Variant in [null, "", game]:
		if store != null:
			check(NsSaveGame.open(store))
		var crate: NsBackpack = add(_make_crate("crate"))
		await frames(2)
		check_eq(crate.inventory.transfer_all(add_chest("bag").inventory), 3)
		for node in get_children():
			node.free()
		check_eq(await _visit("crate"), [], str(store))


func test_a_crate_that_rolled_nothing_does_not_get_a_second_chance() -> void:
	for store: Variant in [null, "", game]:
		if store != null:
			check(NsSaveGame.open(store))
		check_eq(await _visit("crate", Loot.pick([Loot.inner(null)])), [])
		check_eq(await _visit("crate"), [], str(store))


func test_a_save_that_loads_late_replaces_the_loot() -> void:
	check(NsSaveGame.open(""))
	var rolled := await _visit("crate")
	var crate: NsBackpack = add(_make_crate(""))
	crate.add_child(Kit.make_save("crate"))
	check_eq(Loot.contents(crate.inventory), rolled)


func test_a_slot_has_the_crates_of_a_level_that_is_not_loaded() -> void:
	check(NsSaveGame.open(game))
	var rolled := await _visit("crate")
	check(NsSaveGame.save_slot(slot))
	check(NsSaveGame.erase_key("crate"))
	check_ne(await _visit("crate"), rolled, "an erased key is new again")

	check(NsSaveGame.load_slot(slot))

	check_eq(await _visit("crate"), rolled)


func test_a_crate_that_a_slot_lacks_rolls_once_more_and_keeps_that() -> void:
	for store: String in ["", game]:
		check(NsSaveGame.open(store))
		check(NsSaveGame.save_slot(slot))
		var crate: NsBackpack = add(_make_crate("crate"))
		await frames(2)
		crate.reset_slots(8)

		check(NsSaveGame.load_slot(slot))

		var rolled := Loot.contents(crate.inventory)
		check_eq(rolled.size(), 3)
		crate.free()
		check_eq(await _visit("crate"), rolled, store)


func test_a_crate_that_stays_for_a_new_game_rolls_once_more_and_keeps_that() -> void:
	check(NsSaveGame.open(game))
	var crate: NsBackpack = add(_make_crate("crate"))
	await frames(2)
	crate.reset_slots(8)

	check(NsSaveGame.open(game + "2"))

	var rolled := Loot.contents(crate.inventory)
	check_eq(rolled.size(), 3)
	crate.free()
	check_eq(await _visit("crate"), rolled)


func _make_crate(key: String, table := Loot.unrepeatable()) -> NsBackpack:
	var crate := NsBackpack.new()
	crate.loot_table = table
	if key:
		crate.add_child(Kit.make_save(key))
	return crate


## Loads a level with one crate, looks inside, and leaves again.
func _visit(key: String, table := Loot.unrepeatable()) -> Array:
	var crate: NsBackpack = add(_make_crate(key, table))
	await frames(2)
	var contents := Loot.contents(crate.inventory)
	crate.free()
	return contents
