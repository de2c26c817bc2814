extends "res://support/save_case.gd"


func test_the_defaults() -> void:
	var save: NsBackpackSave = own(NsBackpackSave.new())
	check_eq(
		[save.backpack, save.key, save.autosave, save.delay, save.storage, save.erase_on_death],
		[null, "", true, 1.0, NsBackpackSave.STORAGE_SERVER, true]
	)


func test_a_new_key_keeps_the_start_items_and_saves_them() -> void:
	var save := NsBackpackSave.new()
	var heard := record(save.loaded).also(save.saved).also(save.failed)
	save.delay = 0.0
	add_body("a", save)

	await until(func(): return heard.count == 2)

	check_eq(heard.names, ["loaded", "saved"])
	var report: NsLoadReport = heard.calls[0][0]
	check_eq([report.ok, report.is_new, report.error], [true, true, ""])
	check_eq(Kit.count_stored("a", "coin"), 1)


func test_a_save_replaces_the_start_items_even_if_it_is_empty() -> void:
	Kit.write("rich", Kit.coins(5))
	Kit.write("poor", "(version: 1, items: [])")
	var bodies := [add_body("rich"), add_body("poor")]
	await frames(2)
	check_eq(bodies.map(func(body): return body.count_item(coin)), [5, 0])


func test_a_burst_of_changes_is_one_write() -> void:
	var save := NsBackpackSave.new()
	save.delay = 0.1
	var writes := record(save.saved)
	var body := add_body("a", save)
	for _step in 20:
		body.add_item(coin)

	await until(func(): return writes.count > 0)
	await frames(20)

	check_eq([writes.count, Kit.count_stored("a", "coin")], [1, 21])


func test_steady_changes_do_not_put_the_write_off_even_while_paused() -> void:
	var save := NsBackpackSave.new()
	save.delay = 0.2
	var writes := record(save.saved)
	var body := add_body("a", save)
	get_tree().paused = true

	await until(
		func(): return body.add_item(coin) == 0 and body.remove_item(coin) and writes.count > 0
	)

	get_tree().paused = false


func test_nothing_is_written_before_the_delay_unless_the_node_is_freed() -> void:
	var save := NsBackpackSave.new()
	save.delay = INF
	var body := add_body("a", save)
	body.add_item(coin, 4)
	await frames(5)
	check_eq(Kit.read("a"), "")

	body.free()

	await until(func(): return Kit.count_stored("a", "coin") == 5)


func test_save_now_load_now_and_erase() -> void:
	var save := NsBackpackSave.new()
	var body := add_body("a", save)
	check(save.save_now())
	check(FileAccess.file_exists(save.get_file_path()))
	body.add_item(gem)

	var report := save.load_now()
	check_eq([report.ok, report.is_new, body.count_item(gem)], [true, false, 0])

	check(save.erase())
	check_false(FileAccess.file_exists(save.get_file_path()))
	check(save.load_now().is_new)
	check_eq(body.count_item(coin), 1)


func test_the_backpack_may_be_any_node_and_may_change() -> void:
	Kit.write("a", Kit.coins(5))
	var grid: NsBackpackGrid = add(NsBackpackGrid.new())
	var list: NsBackpack = add(NsBackpack.new())
	var save := NsBackpackSave.new()
	save.backpack = grid
	save.key = "a"
	add(save)
	grid.add_item(coin)

	save.backpack = list

	check_eq([grid.count_item(coin), list.count_item(coin)], [6, 6])


func test_requests_are_not_ready_until_there_is_a_key() -> void:
	var body := add_body("")
	var agent: NsBackpackAgent = body.get_node("Agent")
	agent.request_sort(body.inventory, 0, NsInventory.SORT_BY_NAME)
	check_eq((await agent.request_finished)[1], NsRefusal.NOT_READY)
	check_false(DirAccess.dir_exists_absolute(folder))

	body.get_node("Save").key = "a"

	agent.request_sort(body.inventory, 0, NsInventory.SORT_BY_NAME)
	check_eq((await agent.request_finished)[1], OK)


func test_each_key_is_a_file_of_its_own_inside_the_folder() -> void:
	var keys := ["../x", "CON", "🎒", "Bob", "bob", "res://x", "user://x"]
	for index in keys.size():
		var body := add_body(keys[index])
		body.add_item(coin, index)
		check(body.get_node("Save").save_now())
	for index in keys.size():
		check_eq(Kit.path_of(keys[index]).get_base_dir(), ProjectSettings.globalize_path(folder))
		check_eq(Kit.count_stored(keys[index], "coin"), index + 1)


func test_a_reloaded_level_takes_over_its_keys_with_the_unsaved_changes() -> void:
	var old := add_body("a")
	old.add_item(coin, 4)
	old.queue_free()
	var body := add_body("a")
	await until(func(): return body.count_item(coin) == 5)


func test_death_erases_the_save_and_stops_the_node_until_it_loads_again() -> void:
	Kit.write("a", Kit.coins(5))
	var save := NsBackpackSave.new()
	var failures := record(save.failed)
	var body := add_body("a", save)

	body.get_node("Agent").alive = false
	body.add_item(coin)

	await until(func(): return Kit.read("a") == "")
	check_eq([save.save_now(), failures.count, body.count_item(coin)], [false, 1, 6])
	body.get_node("Agent").alive = true
	check(save.load_now().is_new and save.save_now())


func test_death_can_keep_the_save() -> void:
	var save := NsBackpackSave.new()
	var body := add_body("a", save)
	save.erase_on_death = false
	body.get_node("Agent").alive = false
	check(save.save_now())
	check_eq(Kit.count_stored("a", "coin"), 1)


func test_a_handler_may_save_in_the_middle_of_the_first_load() -> void:
	Kit.write("a", Kit.coins(5))
	var save := NsBackpackSave.new()
	var body := Kit.make_body("a", save)
	var results := []
	var on_added := func(item: NsItem) -> void:
		if item.quantity == 5:
			results.append(save.save_now())
	body.inventory.item_added.connect(on_added)

	add(body)

	await until(func(): return results == [true])


func test_a_handler_may_free_the_node() -> void:
	Kit.write("b", Kit.coins(5))
	for signal_name in ["loaded", "saved", "changed"]:
		var save := NsBackpackSave.new()
		save.delay = 0.0
		var body := add_body("", save)
		var source: Node = body if signal_name == "changed" else save
		source.connect(signal_name, func(_report = null): save.queue_free())
		save.key = "b" if signal_name == "changed" else signal_name
		var id := save.get_instance_id()
		await until(func(): return not is_instance_id_valid(id))


func test_the_calls_work_outside_the_tree() -> void:
	Kit.write("a", Kit.coins(5))
	var save := NsBackpackSave.new()
	var body: NsBackpack = own(Kit.make_body("a", save))
	check(save.load_now().ok)
	body.add_item(coin)
	check(save.save_now())

	add_child(body)

	check_eq([body.count_item(coin), Kit.count_stored("a", "coin")], [6, 6])


func test_pausing_the_application_writes_what_is_unsaved() -> void:
	var save := NsBackpackSave.new()
	save.delay = INF
	add_body("a", save).add_item(coin)

	get_tree().root.propagate_notification(NOTIFICATION_APPLICATION_PAUSED)

	check_eq(Kit.count_stored("a", "coin"), 2)


func test_two_spellings_of_the_folder_share_their_keys() -> void:
	add_body("a")
	ProjectSettings.set_setting("ns_backpack/save_folder", folder.trim_prefix("user://") + "/./")
	var second := NsBackpackSave.new()
	var failures := record(second.failed)
	add_body("a", second)
	await until(func(): return failures.count == 1)
	check_has(failures.calls[0][0], "another node")
