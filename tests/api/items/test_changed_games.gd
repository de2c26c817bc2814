extends "design_case.gd"
## Renamed items, affixes that have gone, other languages, and resource packs.

const OLD_SAVE := '(version: 1, slots: 4, items: [(item: "iron_blade", at: (2, 0))])'


func test_a_first_version_save_finds_a_renamed_item_and_is_written_with_the_new_id() -> void:
	var node := row()
	check(node.inventory.deserialize(OLD_SAVE).ok)
	check_slots(node, "-, -, 1 Sword, -")
	check_has(node.inventory.serialize(), '"sword"')
	check_false("iron_blade" in node.inventory.serialize())


func test_a_live_id_wins_over_a_former_one() -> void:
	var live := write("user://live/iron_blade.tres", "ItemDefinition")
	use_folders([DESIGNS, "user://live"])
	check_eq(NsCatalog.find(&"iron_blade").resource_path, live)
	var clash := '%s/sword.tres: its former id "iron_blade" leads to %s instead' % [DESIGNS, live]
	check_eq(Array(NsCatalog.validate()), [clash])


func test_of_two_items_with_one_former_id_the_first_by_id_has_it() -> void:
	var first := write("user://two/axe.tres", "ItemDefinition", 'former_ids = [&"iron_blade"]')
	use_folders([DESIGNS, "user://two"])
	check_eq(NsCatalog.find(&"iron_blade").resource_path, first)
	check_has(NsCatalog.validate()[0], "leads to %s instead" % first)

	use_folders(["user://none"])
	check_eq(NsCatalog.find(&"iron_blade"), null)


func test_an_item_that_waits_under_a_former_id_comes_back_once_it_is_registered() -> void:
	var bag: NsInventory = row().inventory
	bag.deserialize(OLD_SAVE.replace("iron_blade", "old_key"))
	check_eq(bag.get_overflow().size(), 1)
	check(NsCatalog.register(Items.fill(key, {"id": &"new_key", "former_ids": [&"old_key"]})))
	bag.reclaim_overflow()
	check_eq(bag.count(key), 1)


func test_an_item_keeps_its_values_when_its_affix_and_rarity_are_gone() -> void:
	var text := _save_lucky_sword()
	use_folders([DESIGNS])
	check_eq([NsCatalog.find_affix(&"lucky"), NsCatalog.find_rarity(&"epic")], [null, null])
	var bag: NsInventory = row().inventory

	check(bag.deserialize(text).ok)

	var sword := bag.get_items()[0]
	check_eq([sword.get_display_name(), sword.get_stat(&"luck")], ["Sword", 7.0])
	check_eq([sword.get_rarity(), sword.get_affixes().size()], [null, 0])
	check_has(bag.serialize(), '"lucky"')
	check_has(bag.serialize(), '"epic"')


func test_a_name_is_put_together_from_translated_pieces() -> void:
	var french := Translation.new()
	french.locale = "fr"
	french.add_message("Sword", "Épée")
	french.add_message("Keen {name}", "{name} affûtée")
	french.add_message("{name} of the Bear", "{name} de l'ours")
	TranslationServer.add_translation(french)
	var preset: NsItemPreset = Items.fill(
		NsItemPreset.new(),
		{"definition": design("sword"), "affixes": [design("keen"), design("bear")]}
	)
	var bag := body()
	check_eq(bag.add_preset(preset), OK)
	var locale := TranslationServer.get_locale()

	TranslationServer.set_locale("fr")
	var translated := bag.get_items()[0].get_display_name()
	TranslationServer.set_locale(locale)
	TranslationServer.remove_translation(french)

	check_eq(translated, "Épée affûtée de l'ours")
	check_eq(bag.get_items()[0].get_display_name(), "Keen Sword of the Bear")


func test_a_rescan_rereads_items_affixes_rarities_and_what_they_use() -> void:
	var start := "user://packed_outside/wand.tres"
	var files := {
		"user://base/gem.tres": ["ItemDefinition", "max_stack = %d"],
		"user://base/shiny.tres": ["NsAffix", "level = %d"],
		"user://base/rare.tres": ["NsRarity", "affix_count = %d"],
		"user://base/pose.tres": ["NsIconPose", "zoom = %d"],
		start: ["ItemDefinition", "max_stack = %d"],
	}
	for path: String in files:
		write(path, files[path][0], files[path][1] % 5)
	var posed: ItemDefinition = Items.fill(key, {"icon_pose": load("user://base/pose.tres")})
	ResourceSaver.save(posed, "user://base/posed.tres")
	posed.icon_pose = null
	use_folders(["user://base"])
	add(loose_row(1, "", {"start_items": [Items.start(load(start))]})).free()
	check_eq(_read_packed(), [5, 5, 5, 5.0, 5])

	for path: String in files:
		write(path, files[path][0], files[path][1] % 9)
	NsCatalog.rescan()

	check_eq(_read_packed(), [9, 9, 9, 9.0, 9])


func test_a_real_pack_replaces_an_item_that_the_catalogue_has_read() -> void:
	use_folders(["res://modded"])
	_load_pack("first", {"gem": 5})
	check_eq(NsCatalog.find(&"gem").max_stack, 5)
	_load_pack("second", {"gem": 99, "ruby": 7})
	check_eq([NsCatalog.find(&"gem").max_stack, NsCatalog.find(&"ruby").max_stack], [99, 7])


func test_an_item_in_use_stays_as_it_is_and_a_rescan_says_so() -> void:
	var path := write("user://held/gem.tres", "ItemDefinition", "max_stack = 5")
	use_folders(["user://held"])
	var bag: NsInventory = row().inventory
	bag.add(NsCatalog.find(&"gem"), 2)
	write(path, "ItemDefinition", "max_stack = 99")

	expect_warning("user://held/gem.tres has changed")
	NsCatalog.rescan()

	check_eq([bag.count(NsCatalog.find(&"gem")), NsCatalog.find(&"gem").max_stack], [2, 5])


func _read_packed() -> Array:
	return [
		NsCatalog.find(&"gem").max_stack,
		NsCatalog.find_affix(&"shiny").level,
		NsCatalog.find_rarity(&"rare").affix_count,
		NsCatalog.find(&"posed").icon_pose.zoom,
		NsCatalog.find(&"wand").max_stack,
	]


func _load_pack(pack: String, stacks: Dictionary) -> void:
	var packer := PCKPacker.new()
	packer.pck_start("user://%s.pck" % pack)
	for id: String in stacks:
		var path := "user://%s/%s.tres" % [pack, id]
		write(path, "ItemDefinition", "max_stack = %d" % stacks[id])
		packer.add_file("res://modded/%s.tres" % id, path)
	packer.flush()
	check(ProjectSettings.load_resource_pack("user://%s.pck" % pack))
	NsCatalog.rescan()


# The affix and the rarity are known only while this runs.
func _save_lucky_sword() -> String:
	var luck := {"stat": &"luck", "min_flat": 7.0, "max_flat": 7.0}
	var affix := {"id": &"lucky", "display_name": "Lucky"}
	affix.modifiers = [Items.fill(NsStatRange.new(), luck)]
	var preset := NsItemPreset.new()
	preset.definition = design("sword")
	preset.rarity = Items.fill(NsRarity.new(), {"id": &"epic", "affix_count": 1})
	preset.affixes = [Items.fill(NsAffix.new(), affix)]
	var bag: NsInventory = row().inventory
	check_eq(bag.add_preset(preset), OK)
	check_eq(bag.get_items()[0].get_display_name(), "Lucky Sword")
	return bag.serialize()
