extends "recipe_case.gd"
## The recipes that the catalogue knows, and how it follows their edits.

const SETTING := "ns_backpack/item_folders"


func after_each() -> void:
	ProjectSettings.set_setting(SETTING, ProjectSettings.property_get_revert(SETTING))
	super()


func test_recipes_are_listed_by_id_and_by_station() -> void:
	var plank := known(&"plank", [need(oak)])
	var bar := known(&"bar", [need(iron)], {station = &"forge"})
	check_eq([NsCatalog.find_recipe(&"bar"), NsCatalog.find_recipe(&"none")], [bar, null])
	check_eq([] + NsCatalog.get_recipes(), [bar, plank])
	check_eq([] + NsCatalog.get_recipes("forge"), [bar])
	check_eq([] + NsCatalog.get_recipes(&""), [plank])
	expect_error("needs a station's name, and got int")
	check_eq(NsCatalog.get_recipes(3).size(), 0)


func test_get_craftable_lists_what_the_sources_cover_together() -> void:
	known(&"both", [need(&"wood", 3), need(iron)])
	known(&"greedy", [need(&"wood", 3), need(oak)])
	known(&"plank", [need(oak)])
	known(&"bar", [need(iron)], {station = &"forge"})
	var bag := holding([[oak, 2]])
	var chest := holding([[pine, 1], [iron, 1]])
	check_eq(_craftable([bag]), [&"plank"])
	check_eq(_craftable([bag, chest]), [&"both", &"plank"])
	check_eq(_craftable([chest], &"forge"), [&"bar"])


func test_a_recipe_needs_an_id_of_its_own() -> void:
	var first := known(&"twin", [need(oak)])
	var second := recipe([need(iron)], [result(axe)])
	expect_error("has no id")
	check_false(NsCatalog.register_recipe(second))
	second.id = &"twin"
	expect_error('Two recipes have the id "twin"')
	check_false(NsCatalog.register_recipe(second))
	check_false(NsCatalog.unregister_recipe(second))
	check(NsCatalog.register_recipe(first), "a second time")


func test_an_unregistered_recipe_is_gone_and_its_id_is_free() -> void:
	var bag := holding([[oak, 1]])
	var plank := known(&"plank", [need(oak)])
	check_eq(NsCatalog.match_recipe(bag.inventory), plank)
	check(NsCatalog.unregister_recipe(plank))
	check_eq([NsCatalog.find_recipe(&"plank"), NsCatalog.match_recipe(bag.inventory)], [null, null])
	var other := known(&"plank", [need(oak)])
	check_eq(NsCatalog.match_recipe(bag.inventory), other)


func test_every_kind_of_edit_counts_at_once() -> void:
	var bag := holding([[oak, 1]])
	var edits := {
		"the recipe": func(it): it.station = &"forge",
		"its array": func(it): it.ingredients.append(need(iron)),
		"an entry of its array": func(it): it.ingredients[0] = need(iron),
		"an ingredient": func(it): it.ingredients[0].quantity = 2,
		"a filter": func(it): it.ingredients[0].filter.no_tags = [&"wood"],
		"a filter's array": func(it): it.ingredients[0].filter.all_tags.append(&"dry"),
		"a filter's dictionary": func(it): it.ingredients[0].filter.data["dry"] = true,
	}
	for what: String in edits:
		var plank := known(&"plank", [need(oak)])
		check_eq(_craftable([bag]), [&"plank"], what)
		edits[what].call(plank)
		if what != "the recipe":
			check_eq(plank.count_possible([bag.inventory]), 0, what)
		check_eq(_craftable([bag]), [], what)
		NsCatalog.unregister_recipe(plank)


func test_an_edit_of_a_shared_filter_reaches_each_recipe_each_time() -> void:
	var bag := holding([[pine, 1]])
	var shared := need(oak)
	known(&"a", [shared])
	known(&"b", [shared])
	for _turn in 2:
		check_eq(_craftable([bag]), [])
		shared.filter.definitions.append(pine)
		check_eq(_craftable([bag]), [&"a", &"b"])
		shared.filter.definitions.erase(pine)


func test_a_recipe_sees_a_change_of_its_ingredients_that_a_script_has_kept() -> void:
	var bag := holding([[oak, 1]])
	var plank := known(&"plank", [need(oak)])
	var kept := plank.ingredients
	check_eq(_craftable([bag]), [&"plank"])
	kept.append(need(iron))
	check_eq(plank.craft([bag.inventory], bag.inventory), NsRefusal.MISSING_ITEMS)


func test_registering_again_reads_an_array_that_a_script_has_kept() -> void:
	var bag := holding([[oak, 1]])
	var plank := known(&"plank", [need(oak)])
	var kept := plank.ingredients[0].filter.no_tags
	check_eq(_craftable([bag]), [&"plank"])
	kept.append(&"wood")
	NsCatalog.register_recipe(plank)
	check_eq(_craftable([bag]), [])


func test_a_recipe_that_an_edit_breaks_is_left_out_until_it_is_mended() -> void:
	var bag := holding([[oak, 1]])
	var plank := known(&"plank", [need(oak)])
	check_eq(_craftable([bag]), [&"plank"])
	plank.results[0].quantity = 0
	expect_error('Recipe "plank" (made in code) cannot be used: result 0 cannot be made')
	check_eq(_craftable([bag]), [])
	check_has(NsCatalog.validate()[0], "result 0 cannot be made")
	plank.results[0].quantity = 1
	check_eq(_craftable([bag]), [&"plank"])


func test_a_recipe_follows_its_id() -> void:
	var plank := known(&"plank", [need(oak)])
	var other := known(&"other", [need(iron)])
	plank.id = &"board"
	check_eq([NsCatalog.find_recipe(&"plank"), NsCatalog.find_recipe(&"board")], [null, plank])
	expect_error('Two recipes have the id "other"')
	plank.id = &"other"
	check_eq([] + NsCatalog.get_recipes(), [other])


func test_what_a_recipe_makes_is_known_to_peers_and_saves() -> void:
	axe.id = &"crafted_only"
	stick.id = &"left_over_only"
	known(&"axe", [need(oak, 1, {leftover = stick})])
	check_eq([NsCatalog.find(&"crafted_only"), NsCatalog.find(&"left_over_only")], [axe, stick])


func test_files_in_an_item_folder_are_found_by_their_names() -> void:
	var turnip := NsCatalog.find(&"turnip")
	var millstone := NsCatalog.find(&"millstone")
	var needs := [
		need(turnip, 2, {symbol = "T", leftover = turnip}),
		need(millstone, 1, {symbol = "M", consumed = false}),
	]
	var properties := {duration = 2.5, station = &"mill", pattern = PackedStringArray(["TM"])}
	var mash := recipe(needs, [result(turnip, 3)], properties)
	DirAccess.make_dir_recursive_absolute("user://mod/recipes")
	check_eq(ResourceSaver.save(mash, "user://mod/recipes/as_text.tres"), OK)
	check_eq(ResourceSaver.save(mash, "user://mod/recipes/as_binary.res"), OK)
	check_eq(ResourceSaver.save(NsLootTable.new(), "user://mod/hollow.tres"), OK)
	ProjectSettings.set_setting(SETTING, PackedStringArray(["user://mod"]))
	NsCatalog.rescan()

	var bag := holding([[turnip, 2], [millstone, 1]], 2)
	check_eq(_craftable([bag], &"mill"), [&"as_binary", &"as_text"])
	for id: StringName in [&"as_text", &"as_binary"]:
		var loaded := NsCatalog.find_recipe(id)
		check_eq([loaded.duration, loaded.pattern], [2.5, properties.pattern])
		check_eq(loaded.craft_on_grid(bag.inventory, 0, bag.inventory), OK)
	check_eq([bag.count_item(turnip), bag.count_item(millstone)], [8, 1])
	check_eq(
		NsCatalog.find(&"turnip"), turnip, "it lies outside the folders, but a recipe makes it"
	)
	check_has("\n".join(NsCatalog.validate()), "user://mod/hollow.tres picks one entry")


func test_a_rescan_reads_a_recipe_that_was_replaced() -> void:
	var turnip := NsCatalog.find(&"turnip")
	var bag := holding([[turnip, 1]])
	DirAccess.make_dir_recursive_absolute("user://patched")
	ResourceSaver.save(recipe([need(turnip)], [result(turnip)]), "user://patched/soup.tres")
	ProjectSettings.set_setting(SETTING, PackedStringArray(["user://patched"]))
	NsCatalog.rescan()
	check_eq(_craftable([bag]), [&"soup"])
	ResourceSaver.save(recipe([need(turnip, 2)], [result(turnip)]), "user://patched/soup.tres")
	NsCatalog.rescan()
	check_eq(_craftable([bag]), [])
	check_eq(NsCatalog.find_recipe(&"soup").ingredients[0].quantity, 2)


func _craftable(bags: Array, station := &"") -> Array:
	var recipes := NsCatalog.get_craftable(bags.map(func(it): return it.inventory), station)
	return [] + recipes.map(func(it): return it.get_resolved_id())
