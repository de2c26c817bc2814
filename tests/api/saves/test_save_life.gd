extends "res://support/save_case.gd"
## Whatever becomes of a body, its last change is saved.


func test_a_body_that_is_reparented_goes_on_saving() -> void:
	var body := add_body("a")
	var vehicle: Node = add(Node.new())
	var loads := record(body.get_node("Save").loaded)
	await frames(2)
	body.add_item(coin, 2)

	body.reparent(vehicle)
	await until(func(): return Kit.count_stored("a", "coin") == 3)
	body.add_item(coin, 4)

	await until(func(): return Kit.count_stored("a", "coin") == 7)
	check_eq(loads.count, 1)


func test_a_change_outside_the_tree_is_saved() -> void:
	var body := add_body("a")
	remove_child(body)
	await frames(2)
	body.add_item(coin, 2)
	await until(func(): return Kit.count_stored("a", "coin") == 3)


func test_the_next_scene_has_the_last_change_of_a_body_that_was_left_behind() -> void:
	var scene := Kit.pack(Kit.make_body("a"))
	for run in 4:
		get_tree().change_scene_to_packed(scene)
		await frames(3)
		check_eq(Kit.count(get_tree().current_scene), 1 + run)
		get_tree().current_scene.get_node("Save").delay = INF
		get_tree().current_scene.add_item(coin)
	get_tree().unload_current_scene()
	await until(func(): return Kit.count_stored("a", "coin") == 5)


func test_a_change_made_on_leaving_the_tree_is_saved() -> void:
	var body := add_body("a")
	body.get_node("Save").delay = INF
	body.tree_exiting.connect(body.add_item.bind(coin, 2))
	body.queue_free()
	await until(func(): return Kit.count_stored("a", "coin") == 3)


func test_the_parts_of_a_body_may_be_freed_in_any_order() -> void:
	for storage in [NsBackpackSave.STORAGE_SERVER, NsBackpackSave.STORAGE_PLAYER]:
		for way: String in ["free", "queue_free"]:
			for order: String in ["012", "021", "102", "120", "201", "210"]:
				var key := "%d %s %s" % [storage, way, order]
				var parts := await _add_siblings(key, storage)
				parts[0].add_item(coin, 2)
				for index in order:
					parts[int(index)].call(way)
				await until(func(): return Kit.count_stored(key, "coin") == 3, key)


func test_a_backpack_that_is_freed_before_its_save_node_is_saved() -> void:
	var parts := await _add_siblings("a", NsBackpackSave.STORAGE_SERVER)
	parts[1].delay = 0.05
	parts[0].add_item(coin, 2)
	parts[0].free()
	await until(func(): return Kit.count_stored("a", "coin") == 3)


func test_a_body_that_lives_again_is_saved_again() -> void:
	var body := add_body("a")
	check(body.get_node("Save").save_now())
	body.get_node("Agent").alive = false
	await until(func(): return Kit.read("a") == "")

	body.get_node("Agent").alive = true
	body.add_item(coin, 4)
	body.free()

	check_eq(Kit.count(add_body("a")), 5)


func test_a_corpse_that_lives_again_does_not_overwrite_the_next_body() -> void:
	var corpse := add_body("a")
	var failures := record(corpse.get_node("Save").failed)
	corpse.get_node("Agent").alive = false
	var next := add_body("a")
	next.add_item(coin, 8)
	next.free()

	corpse.get_node("Agent").alive = true

	await until(func(): return failures.count == 1 and Kit.count_stored("a", "coin") == 9)


func test_a_players_own_file_keeps_a_bag_that_has_grown() -> void:
	var parts := await _add_siblings("a", NsBackpackSave.STORAGE_PLAYER)
	var size: int = parts[0].slot_count + 10
	parts[0].resize(size)
	parts[0].add_item(gem, size - 1)
	for part in parts:
		part.free()

	var bag: NsBackpack = (await _add_siblings("a", NsBackpackSave.STORAGE_PLAYER))[0]

	check_eq([bag.slot_count, bag.count_item(gem)], [size, size - 1])


func test_the_scenes_size_can_win_over_the_saved_one() -> void:
	Kit.write("a", '(version: 1, slots: 2, items: [(item: "save_gem", at: (1, 0))])')
	for keeps: bool in [false, true]:
		var chest := Kit.make_chest("a")
		chest.slot_count = 6
		chest.get_node("Save").keep_scene_size = keeps
		add(chest)
		check_eq([chest.slot_count, chest.get_slot(1).item], [6 if keeps else 2, gem])
		chest.free()


## A loaded backpack, its save node and its agent, side by side.
func _add_siblings(key: String, storage: int) -> Array[Node]:
	var backpack := Kit.make_body(key)
	var parts: Array[Node] = [backpack, backpack.get_node("Save"), backpack.get_node("Agent")]
	var body := Node.new()
	body.add_child(backpack)
	parts[1].reparent(body)
	parts[2].reparent(body)
	parts[1].backpack = backpack
	parts[1].storage = storage
	parts[1].delay = INF
	add(body)
	await parts[1].loaded
	await frames()
	return parts
