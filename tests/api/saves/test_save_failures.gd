extends "res://support/save_case.gd"


func test_without_a_backpack_the_calls_fail_and_say_why() -> void:
	var save: NsBackpackSave = add(NsBackpackSave.new())
	var failures := record(save.failed)
	check_eq([save.save_now(), save.erase(), save.load_now().ok], [false, false, false])
	check_has(failures.calls[0][0], "no backpack")


func test_an_unknown_storage_is_an_error() -> void:
	var save: NsBackpackSave = own(NsBackpackSave.new())
	expect_error("no storage 7")
	save.storage = 7
	check_eq(save.storage, NsBackpackSave.STORAGE_SERVER)


func test_a_second_node_with_a_key_fails() -> void:
	add_body("a")
	var second := NsBackpackSave.new()
	var failures := record(second.failed)
	add_body("a", second).add_item(gem)

	await until(func(): return failures.count == 1)

	check_has(failures.calls[0][0], "another node")
	check_false(second.save_now())


func test_a_damaged_file_is_named_and_left_alone_until_it_is_repaired() -> void:
	var damaged := Kit.coins(5).left(-3)
	Kit.write("a", damaged)
	var save := NsBackpackSave.new()
	var failures := record(save.failed)
	var body := add_body("a", save)
	await until(func(): return failures.count == 1)
	check_has(failures.calls[0][0], save.get_file_path().get_file())
	check_has(failures.calls[0][0], "line 1, column")

	body.add_item(gem)
	check_false(save.save_now())
	check_eq(Kit.read("a"), damaged)

	Kit.write("a", Kit.coins(5))
	check(save.load_now().ok)
	check_eq(body.count_item(coin), 5)


func test_a_failure_that_nothing_listens_to_is_logged() -> void:
	Kit.write("a", "{}")
	expect_error("not a save")
	check_false(add_body("a").get_node("Save").load_now().ok)


func test_a_failed_write_keeps_the_old_save_and_is_tried_again() -> void:
	Kit.write("a", Kit.coins(5))
	var obstacle := Kit.path_of("a") + ".new"
	DirAccess.make_dir_absolute(obstacle)
	var save := NsBackpackSave.new()
	var failures := record(save.failed)
	add_body("a", save).add_item(coin)

	check_false(save.save_now())
	check_has(failures.calls[0][0], "cannot write")
	check_eq(Kit.count_stored("a", "coin"), 5)

	DirAccess.remove_absolute(obstacle)
	await until(func(): return Kit.count_stored("a", "coin") == 6)


func test_a_missing_slot_is_an_error_and_changes_nothing() -> void:
	var body := add_body("a")
	expect_error("no save slot")
	check_false(NsBackpackSave.load_all(folder + "/none"))
	check_eq(body.count_item(coin), 1)
	check_false(DirAccess.dir_exists_absolute(folder + "/none"))


func test_a_backpack_has_one_save_node() -> void:
	var second := NsBackpackSave.new()
	second.key = "b"
	expect_error("another save node")
	add_body("a").add_child(second)
	check_false(second.save_now())


func test_a_keyed_node_without_a_backpack_says_so_unless_it_gets_one_in_that_frame() -> void:
	var saves := [NsBackpackSave.new(), NsBackpackSave.new()]
	var failures := saves.map(func(save): return record(save.failed))
	for save: NsBackpackSave in saves:
		save.key = "a"
		add(save)
	saves[1].backpack = add(NsBackpack.new())

	await frames(2)

	check_eq([failures[0].count, failures[1].count], [1, 0])
	check_has(failures[0].calls[0][0], "no backpack")


func test_a_slot_is_not_replaced_when_no_node_takes_part() -> void:
	var body := add_body("a")
	check(NsBackpackSave.save_all(folder))
	body.free()

	expect_error("nothing to save")
	check_false(NsBackpackSave.save_all(folder))

	check_has(FileAccess.get_file_as_string(folder + "/slot.ron"), "save_coin")


func test_loading_an_item_that_the_catalogue_lacks_names_it_and_the_setting() -> void:
	Kit.write("a", '(version: 1, items: [(item: "stray_apple")])')
	expect_warning('"stray_apple"')
	expect_warning("ns_backpack/item_folders")
	var body := add_body("a")
	await frames(2)
	check_eq(body.inventory.get_overflow().size(), 1)


func test_nothing_is_written_under_res_which_an_export_could_not_do() -> void:
	var body := add_body("a")
	expect_error("res:// is read-only")
	check_false(NsBackpackSave.save_all("res://slot"))
	check_false(DirAccess.dir_exists_absolute("res://slot"))
	check_eq(body.count_item(coin), 1)
