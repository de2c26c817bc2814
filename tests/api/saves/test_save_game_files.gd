extends "res://support/save_case.gd"
## A game in a folder of format 1, and the version that is written.

var slot := folder + "/slot"


func test_a_game_opens_a_folder_of_format_1_and_lists_its_keys_once_they_have_loaded() -> void:
	Kit.write("Old Farm", Kit.coins(5))
	check(NsSaveGame.open(folder))
	check_eq(NsSaveGame.get_keys(), PackedStringArray(), "format 1 does not state its key")

	var farm := add_chest("Old Farm")

	check_eq(Kit.count(farm), 5)
	farm.free()
	check(NsSaveGame.open(folder))
	check_eq(NsSaveGame.get_keys(), PackedStringArray(["Old Farm"]))


func test_a_slot_has_a_file_of_format_1_that_was_never_loaded() -> void:
	Kit.write("Old Farm", Kit.coins(5))
	check(NsSaveGame.open(folder))
	check(NsSaveGame.save_slot(slot))
	check_has(FileAccess.get_file_as_string(slot + "/slot.ron"), "unnamed")

	check(NsSaveGame.open(""))
	check(NsSaveGame.load_slot(slot))

	check_eq(Kit.count(add_chest("Old Farm")), 5)


func test_a_game_loads_a_slot_of_format_1() -> void:
	DirAccess.make_dir_recursive_absolute(slot)
	var text := '(version: 1, inventories: {"a": %s, "b": %s})' % [Kit.coins(5), Kit.coins(6)]
	_store(slot + "/slot.ron", text)
	check(NsSaveGame.open(folder))
	var loaded := add_chest("a")

	check(NsSaveGame.load_slot(slot))

	check_eq(Array(NsSaveGame.get_keys()), ["a", "b"])
	check_eq([Kit.count(loaded), Kit.count(add_chest("b"))], [5, 6])


func test_an_unfinished_batch_of_format_1_counts_whole() -> void:
	for is_game: bool in [false, true]:
		var place := folder.path_join(str(is_game))
		ProjectSettings.set_setting("ns_backpack/save_folder", place)
		var steps := {"renamed": "replace", "staged": "replace", "dead": "erase"}
		var list := ""
		for key: String in steps:
			Kit.write(key, Kit.coins(2 if key == "renamed" else 9))
			list += "%s %s\n" % [steps[key], Kit.path_of(key).get_file()]
		_store(Kit.path_of("staged") + ".new", Kit.coins(3))
		_store(place + "/batch.pending", list)
		if is_game:
			check(NsSaveGame.open(place))

		var chests := steps.keys().map(add_chest)

		check_eq(chests.map(Kit.count), [2, 3, 0])
		await until(func(): return not FileAccess.file_exists(place + "/batch.pending"))
		check_eq(steps.keys().map(Kit.count_stored.bind("coin")), [2, 3, -1])
		for chest: Node in chests:
			chest.free()


func test_a_save_that_was_edited_between_games_loads_as_edited() -> void:
	check(NsSaveGame.open(folder))
	add_chest("a", 5).free()
	add_chest("b", 6).free()
	NsSaveGame.close()
	Kit.write("a", Kit.read("a").replace("quantity: 5", "quantity: 8"))

	check(NsSaveGame.open(folder))

	check_eq(Kit.count(add_chest("a")), 8)


func test_only_a_save_that_needs_version_2_has_it() -> void:
	var chest := add_chest("a", 5)
	check(chest.get_node("Save").save_now() and NsBackpackSave.save_all(slot))
	check_has(Kit.read("a"), "version: 1")
	check_false("version: 2" in FileAccess.get_file_as_string(slot + "/slot.ron"))

	chest.inventory.set_own_data({"label": "Tools"})

	check(chest.get_node("Save").save_now())
	check_has(Kit.read("a"), "version: 2")


func _store(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
