@tool
extends "../editor_test_case.gd"
## The inspectors of presets, recipes and loot, and of stations, vendors and trade nodes.

const Catalogue := preload("../catalogue.gd")
const Edits := preload("res://addons/ns_backpack/editor/edits.gd")


func test_a_station_shows_its_mistakes_and_does_not_run() -> void:
	var backpack := NsBackpack.new()
	await add_to_scene(backpack)
	var station := NsCraftingStation.new()
	backpack.add_child(station)
	check_has(await _read_problems(station), "it has no kind")
	check_has(await _read_problems(station), "its backpack has no grid 1")

	station.kind = &"furnace"
	backpack.extra_grids = [Vector2i.ONE]

	check_eq(station.call("_get_setup_problems"), PackedStringArray())
	check_eq([station.inventory, NsCraftingStation.of(backpack.inventory)], [null, null])


func test_a_vendor_and_a_trade_show_their_mistakes_and_save_only_what_was_set() -> void:
	var backpack := NsBackpack.new()
	await add_to_scene(backpack)
	var vendor := NsVendor.new()
	var trade := NsTrade.new()
	vendor.offers = [NsOffer.new()]
	for node: Node in [vendor, trade]:
		backpack.add_child(node)
		node.owner = backpack.owner if backpack.owner else backpack
	check_has(await _read_problems(vendor), "the vendor has no currency")
	check_has(await _read_problems(trade), "It has no agent.")
	check_eq(NsVendor.of(backpack.inventory), null)
	var scene := PackedScene.new()
	scene.pack(vendor)
	check_eq(scene.get_state().get_node_property_count(0), 1)


func test_parts_are_dropped_into_a_preset_and_one_that_does_not_fit_is_named() -> void:
	var preset := NsItemPreset.new()
	preset.definition = save(Catalogue.rifle(), "rifle")
	await inspect(save(preset, "kit"))
	var part: ItemDefinition = save(Catalogue.part("muzzle"), "suppressor")
	await drop([part], find("drop_zone"))
	check_eq([preset.contents[0].definition, preset.contents[0].slot], [part, &"muzzle"])
	var boards := find_all("cell_board", find("preset_preview"))
	check_eq(boards.filter(func(board): return board.pieces).size(), 1)
	await drop([part], find("drop_zone"))
	check_has(read(find("live_problems")), '"suppressor" does not go into "rifle"')


func test_a_recipes_pattern_is_laid_out_on_its_grid() -> void:
	var iron: ItemDefinition = save(ItemDefinition.new(), "iron")
	var ice: ItemDefinition = save(ItemDefinition.new(), "ice")
	var recipe: NsRecipe = save(NsRecipe.new(), "sword")
	await inspect(recipe)
	var cells := func(): return find_shown("MenuButton", find("recipe_grid"))
	for step in [[iron, 1], [iron, 4], [ice, 7]]:
		await drop([step[0]], cells.call()[step[1]])
	await drop([iron], find_all("drop_zone")[1])
	check_eq(recipe.pattern, PackedStringArray([" I", " I", " A"]))
	check_eq(recipe.ingredients.map(func(it): return it.filter.definitions[0]), [iron, ice])
	check_eq([recipe.results[0].definition, recipe.get_problems().size()], [iron, 0])

	var cell: MenuButton = cells.call()[7]
	await drag(cell, [cell.size / 2.0])
	await choose("Empty", cell.get_popup())
	check_eq([recipe.pattern.size(), recipe.ingredients.size()], [2, 1])
	await undo()
	check_eq([recipe.pattern.size(), recipe.ingredients.size()], [3, 2])


func test_a_loot_table_shows_its_odds_for_a_context_and_rolls() -> void:
	var items := [save(ItemDefinition.new(), "coin"), save(ItemDefinition.new(), "gem")]
	var table: NsLootTable = save(NsLootTable.new(), "chest")
	await inspect(table)
	await drop(items, find("drop_zone"))
	table.entries[0].weight = 3.0
	table.max_rolls = 3
	await frames(2)
	var odds: Tree = find_shown("Tree", find("loot_odds"))[0]
	check_eq(read_rows(odds), ["coin | 89.1% | 1.5", "gem | 42.2% | 0.5"])

	table.entries[0].at_least = {&"level": 5.0}
	table.max_rolls = 1
	await press("Try a Roll", find("loot_odds"))
	check_has(read(find("loot_odds")), "1 × gem")
	find_shown("EditorSpinSlider", find("loot_context"))[0].value = 5
	await frames(2)
	check_eq(read_rows(odds), ["coin | 75% | 0.75", "gem | 25% | 0.25"])


func test_an_item_tells_where_it_comes_from_and_what_it_is_for() -> void:
	var oak: ItemDefinition = save(Catalogue.goods(4, [&"wood"]), "oak")
	var burn := Catalogue.recipe(oak, save(ItemDefinition.new(), "ash"))
	burn.ingredients[0].filter = NsItemFilter.new()
	burn.ingredients[0].filter.any_tags = [&"wood"]
	save(burn, "burn")
	var table := NsLootTable.new()
	table.entries = [NsLootEntry.new()]
	table.entries[0].preset = Catalogue.preset(oak)
	var chest: NsBackpack = await add_to_scene(NsBackpack.new())
	chest.loot_table = save(table, "forest")
	await inspect(oak)
	await reviewed()
	var tree: Tree = find_shown("Tree", find("item_uses"))[0]
	var sources := ["Loot of forest.tres", "Loot of scene.tscn > NsBackpack"]
	check_eq(
		read_rows(tree), ["Comes from (2)"] + sources + ["Used for (1)", "Ingredient of burn.tres"]
	)
	tree.get_root().get_child(1).get_child(0).select(0)
	await until(func(): return EditorInterface.get_inspector().get_edited_object() == burn)


func test_a_vendor_warns_of_an_offer_that_it_would_buy_back_at_a_profit() -> void:
	var coin: ItemDefinition = save(Catalogue.goods(1), "coin")
	var vendor := Catalogue.vendor(coin, save(Catalogue.goods(10), "pelt"), 4)
	var backpack: NsBackpack = await add_to_scene(NsBackpack.new())
	backpack.add_child(vendor)
	vendor.owner = backpack.owner
	await inspect(vendor)
	await reviewed()
	check_has(read(find("live_problems")), "costs 4, but this vendor pays 5")
	Edits.set_property("Set Price", vendor, &"buy_rate", 0.4)
	await reviewed()
	check_eq(read(find("live_problems")), "")


func _read_problems(node: Node) -> String:
	await inspect(node)
	return str(read(find("live_problems")))
