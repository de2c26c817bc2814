extends "design_case.gd"
## Filters, presets, affixes and a game's fragments, with the mistakes that an author can make.

const Manual := preload("res://support/manual.gd")


func test_definitions_may_name_each_other_and_are_freed_afterwards() -> void:
	var watched := _wear_out_items_that_name_each_other()
	check_eq(watched.map(func(it): return it.get_ref()), [null, null])


func test_the_catalogue_knows_what_its_items_turn_into() -> void:
	DirAccess.make_dir_absolute("user://chain")
	ResourceSaver.save(_chain([&"milk", &"curd", &"mould"]), "user://chain/milk.tres")
	use_folders(["user://chain"])
	NsCatalog.register(_chain([&"dough", &"crust"]))
	loose_row(1, "", {"start_items": [Items.start(_chain([&"grape", &"raisin"]))]})
	for id in [&"curd", &"mould", &"crust", &"raisin"]:
		check_ne(NsCatalog.find(id), null, id)


func test_a_filter_tells_apart_definitions_that_have_no_id() -> void:
	var box := Items.bag()
	box.fragments[0].filter = _filter({"definitions": [apple, box]})
	var bag: NsInventory = row().inventory
	var inside := at(0, 0, put(bag, box, at(0)))
	var answers := [apple, box, coin].map(func(it): return bag.check_add(it, 1, inside))
	check_eq(answers, [OK, OK, NsRefusal.NOT_ALLOWED])
	box.fragments.clear()


func test_a_filter_whose_items_were_deleted_matches_nothing() -> void:
	var box := Items.bag(Vector2i.ONE, 0.0, {"filter": _filter({"definitions": [null]})})
	var bag: NsInventory = row().inventory
	check_eq(bag.check_add(key, 1, at(0, 0, put(bag, box, at(0)))), NsRefusal.NOT_ALLOWED)
	check_eq(Array(box.validate()), ["a filter's definitions have an empty entry"])


func test_an_item_whose_filter_has_bad_data_is_not_used_without_it() -> void:
	var filter := _filter({"data": {"owner": RefCounted.new()}})
	var box := Items.bag(Vector2i.ONE, 0.0, {"filter": filter})
	check_has(box.validate()[0], "a filter's data cannot be used")
	expect_error("a filter's data cannot be used")
	check_eq(row().inventory.add(box), 1)


func test_the_mistakes_of_the_fragments_are_named() -> void:
	var torn := _filter({"all_tags": [&"a"], "no_tags": [&"a"]})
	var by_slot: Dictionary[StringName, NsItemFilter] = {&"top": _filter({"no_tags": [&"a"]})}
	for case in [
		[NsPerishableFragment, {"lifetime": 0.0}, "lifetime is 0"],
		[NsDurabilityFragment, {"max_durability": NAN}, "max_durability is 0"],
		[NsAttachmentFragment, {"grow": Vector4i(0, -70000, 0, 0)}, "less than 0 cells"],
		[NsAttachmentFragment, {"conflicts": torn}, 'needs and bans the tag "a"'],
		[NsFoldingFragment, {"shrink": -1}, "shrink is -1"],
		[NsMountsFragment, {"slot_filters": by_slot}, 'the slot "top", but no such'],
		[NsStatsFragment, {"modifiers": [NsStatModifier.new()]}, "names no stat"],
		[NsContainerFragment, {"grids": [Vector2i.ONE], "grid_filters": [null, null]}, "more grid"],
	]:
		var problems := Items.make("it", 1, 0.0, [Items.fill(case[0].new(), case[1])]).validate()
		if check_eq(problems.size(), 1, case[2]):
			check_has(problems[0], case[2])


func test_the_catalogue_checks_affixes_rarities_presets_and_filters() -> void:
	use_folders(["user://bad"])
	write("user://bad/a.tres", "NsAffix", 'display_name = "Keen {item}"\nweight = -1.0')
	write("user://bad/b.tres", "NsRarity", "affix_count = 65")
	write("user://bad/c.tres", "NsItemPreset")
	write("user://bad/d.tres", "NsItemFilter", "definitions = [null]")
	var expected := [
		"user://bad/a.tres: its name has no {name}, so it is a prefix",
		"user://bad/a.tres: weight is -1, but must be 0 or more",
		"user://bad/b.tres: affix_count is 65, but must be 0 to 64",
		"user://bad/c.tres: it or one of its contents has no definition",
		"user://bad/d.tres: a filter's definitions have an empty entry",
	]
	check_eq(Array(NsCatalog.validate()), expected)


func test_affixes_rarities_and_items_each_have_ids_of_their_own() -> void:
	use_folders(["user://twins"])
	for type in ["ItemDefinition", "NsAffix", "NsRarity"]:
		write("user://twins/%s.tres" % type, type, 'id = &"twin"')
	check_eq(NsCatalog.validate(), PackedStringArray())

	write("user://twins/later_affix.tres", "NsAffix", 'id = &"twin"')
	write("user://twins/later_rarity.tres", "NsRarity", 'id = &"twin"')
	expect_error('Two affixes have the id "twin"')
	expect_error('Two rarities have the id "twin"')
	NsCatalog.rescan()
	check_eq(NsCatalog.validate().size(), 2)
	check_eq(NsCatalog.find_affix(&"twin").resource_path, "user://twins/NsAffix.tres")


func test_code_registers_affixes_and_rarities() -> void:
	var affix := NsAffix.new()
	expect_error("has no id")
	expect_error("needs an NsRarity")
	check_eq([NsCatalog.register_affix(affix), NsCatalog.register_rarity(null)], [false, false])
	Items.fill(affix, {"id": &"zealous", "weight": 0.0})
	var rarity: NsRarity = Items.fill(NsRarity.new(), {"id": &"unique"})

	check(NsCatalog.register_affix(affix) and NsCatalog.register_rarity(rarity))

	check_eq(Array(NsCatalog.get_affixes()), ["bear", "cruel", "keen"].map(design) + [affix])
	check_eq(NsCatalog.find_rarity(&"unique"), rarity)


func test_a_higher_level_opens_more_affixes_but_never_two_of_a_group() -> void:
	var preset: NsItemPreset = Items.fill(design("magic_sword").duplicate(), {"level": 30})
	var names := {}
	for roll in 20:
		var bag := body()
		bag.add_preset(preset, roll)
		names[bag.get_items()[0].get_display_name()] = true
	names.sort()
	check_eq(names.keys(), ["Cruel Sword of the Bear", "Keen Sword of the Bear"])


func test_a_preset_with_a_mistake_makes_nothing_and_names_the_cause() -> void:
	var bag := body()
	var deep := _preset()
	for level in 32:
		deep = _preset({"contents": [deep]})
	var huge := _preset()
	for level in 2:
		var many := []
		many.resize(320)
		many.fill(huge)
		huge = _preset({"contents": many})
	var looped := _preset()
	looped.contents = [_preset({"contents": [looped]})]
	for case in [
		[_preset({"contents": [null]}), "has no definition"],
		[_preset({"quantity": 0}), "must be 1 or more"],
		[_preset({"wear": 1.0}), "and under 1"],
		[_preset({"data": {"it": RefCounted.new()}}), "the data of"],
		[_preset({"rarity": NsRarity.new()}), "has no id"],
		[deep, "32 levels deep"],
		[huge, "more than 100000 contents"],
		[looped, "contains itself"],
	]:
		expect_error(case[1])
		check_idle([bag], bag.add_preset.bind(case[0]), NsRefusal.INVALID, case[1])
	looped.contents = []


func test_a_fragment_declares_values_whose_types_are_kept() -> void:
	key.fragments = [scripted("func _get_default_data(): return {'charge': 3}")]
	key.id = &"battery"
	var bag: NsInventory = row().inventory
	var id := put(bag, key, at(0))
	check_eq(bag.get_item(id).data, {"charge": 3})
	check_eq(bag.count_where(_filter({"data": {"charge": 3}})), 1)
	check_eq(bag.count_where(_filter({"data": {"charge": 4}})), 0)
	check_eq(bag.set_data(id, {"charge": "full"}), NsRefusal.INVALID)
	check_false("charge" in bag.serialize())
	check_has(_problems_of("func _get_default_data(): return {'charge': 1}", key), "two fragments")


func test_filters_and_presets_take_typed_dictionaries() -> void:
	var data: Dictionary[String, int] = {"charge": 3}
	var bag := body()
	check_eq(bag.add_preset(_preset({"data": data})), OK)
	place(bag, "pouch", at(1))
	check_eq(bag.count_where(_filter({"data": data})), 1)


func test_bad_declarations_are_named() -> void:
	check_has(_problems_of("func _get_default_data(): return 3"), "must return a Dictionary")
	check_has(_problems_of("func _get_default_data(): return {1: self}"), "default data cannot")


func test_a_fragment_that_uses_its_item_while_declaring_is_not_asked_without_end() -> void:
	var bag: NsInventory = row().inventory
	key.fragments = [scripted("var during\nfunc _get_default_data(): during.call(); return {}")]
	key.fragments[0].during = func() -> void:
		key.description = "It can be changed meanwhile."
		bag.add(key)
	expect_error("uses the item that it is declaring values for")
	check_eq([bag.add(key), bag.count(key)], [0, 1])
	key.fragments = []


func test_the_manuals_quiver_takes_one_kind_of_arrow() -> void:
	var quiver := Items.bag()
	quiver.fragments.append(Manual.make("own-fragments", "_can_enter"))
	var bag: NsInventory = row().inventory
	var id := put(bag, quiver, at(0))
	put(bag, apple, at(0, 0, id))
	check_eq(bag.check_add(apple, 1, at(1, 0, id)), OK)
	check_eq(bag.check_add(coin, 1, at(1, 0, id)), NsRefusal.CONFLICT)


func test_the_manuals_ore_joins_at_the_mean_purity() -> void:
	coin.fragments = [Manual.make("own-fragments", "_merge_data")]
	var bag: NsInventory = row().inventory
	bag.add(coin, 3)
	bag.add_with_data(coin, 1, {"purity": 1.0})
	check_eq(bag.get_items().map(func(it): return [it.quantity, it.data]), [[4, {"purity": 0.625}]])


func _chain(stages: Array) -> ItemDefinition:
	var item: ItemDefinition = Items.fill(ItemDefinition.new(), {"id": stages[0]})
	if stages.size() > 1:
		item.fragments = [NsPerishableFragment.new()]
		item.fragments[0].turns_into = _chain(stages.slice(1))
	return item


func _filter(properties: Dictionary) -> NsItemFilter:
	return Items.fill(NsItemFilter.new(), properties)


func _preset(properties := {}) -> NsItemPreset:
	return Items.fill(NsItemPreset.new(), properties.merged({"definition": design("pouch")}))


func _problems_of(source: String, item := ItemDefinition.new()) -> String:
	item.fragments.append(scripted(source))
	return "\n".join(item.validate())


func _wear_out_items_that_name_each_other() -> Array:
	var sharp := Items.make("sharp", 1, 0.0, [NsDurabilityFragment.new()])
	var blunt := Items.make("blunt", 1, 0.0, [NsDurabilityFragment.new()])
	sharp.fragments[0].breaks_into = blunt
	blunt.fragments[0].breaks_into = sharp
	var node := row(1)
	node.add_item(sharp)
	for expected in ["1 blunt", "1 sharp"]:
		check_eq(node.inventory.wear(node.inventory.get_items()[0].id, 100.0), OK)
		check_slots(node, expected)
	node.free()
	# Godot itself never frees resources that hold each other.
	blunt.fragments[0].breaks_into = null
	return [weakref(sharp), weakref(blunt)]
