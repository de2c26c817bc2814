extends "res://support/save_case.gd"
## NsSaveGame: the contents of a key outlive its node.

var game := folder + "/game"
var slot := folder + "/slot"


func test_no_item_crosses_from_one_game_into_another() -> void:
	check(NsSaveGame.open(game))
	var body := add_body("a")
	await frames(2)
	body.add_item(coin, 9)

	check(NsSaveGame.open(folder + "/other"))
	check_eq(Kit.count(body), 1)
	body.add_item(gem)
	check(NsSaveGame.open(game))

	check_eq([Kit.count(body), Kit.count(body, "gem")], [10, 0])


func test_a_scene_may_open_its_game_after_its_nodes_are_ready() -> void:
	Kit.write("rich", Kit.coins(50))
	var chests := [add_chest("rich", 3), add_chest("new", 4)]
	var fresh_file := Kit.path_of("new")

	check(NsSaveGame.open(game))

	check_eq(chests.map(Kit.count), [3, 4])
	NsSaveGame.close()
	check_eq([Kit.count_stored("rich", "coin"), FileAccess.file_exists(fresh_file)], [50, false])


func test_a_closed_game_is_not_written_to() -> void:
	check(NsSaveGame.open(game))
	var chest := add_chest("a", 3)
	await frames(2)
	NsSaveGame.close()
	check_false(NsSaveGame.is_open())
	chest.add_item(coin)
	chest.free()

	check(NsSaveGame.open(game))

	check_eq(Kit.count(add_chest("a")), 3)


func test_a_game_in_memory_writes_no_file_and_starts_anew() -> void:
	for _run in 2:
		check(NsSaveGame.open(""))
		check_eq([NsSaveGame.get_keys(), NsSaveGame.get_data()], [PackedStringArray(), {}])
		add_chest("a", 3).free()
		check(NsSaveGame.set_data({"day": 2}))
		check_eq(NsSaveGame.get_keys(), PackedStringArray(["a"]))
	check_false(DirAccess.dir_exists_absolute(folder))


func test_keys_are_listed_and_erased_whether_or_not_they_are_loaded() -> void:
	check(NsSaveGame.open(game))
	for key: String in ["chest/b", "chest/Ä", "chest/a", "player"]:
		add_chest(key, 1).free()
	check(NsSaveGame.set_data({"day": 2}))
	check(NsSaveGame.open(game))
	var loaded := add_chest("chest/c", 1)
	check_eq(Array(NsSaveGame.get_keys("chest/")), ["chest/a", "chest/b", "chest/c", "chest/Ä"])

	check(NsSaveGame.erase_key("chest/a") and NsSaveGame.erase_key("chest/c"))
	loaded.free()

	for _run in 2:
		check_eq(Array(NsSaveGame.get_keys()), ["chest/b", "chest/Ä", "player"])
		check(NsSaveGame.open(game))


func test_the_games_data_is_saved_with_the_items_and_in_slots() -> void:
	check(NsSaveGame.open(game))
	check(NsSaveGame.set_data({"day": 1, "at": Vector2(1, 2)}))
	check(NsSaveGame.save_slot(slot))
	check(NsSaveGame.set_data({"day": 2}))
	check(NsSaveGame.open(game))
	check_eq(NsSaveGame.get_data(), {"day": 2})

	check(NsSaveGame.load_slot(slot))

	for _run in 2:
		check_eq(NsSaveGame.get_data(), {"day": 1, "at": Vector2(1, 2)})
		check(NsSaveGame.open(game))


func test_a_transaction_undoes_data_with_items() -> void:
	check(NsSaveGame.open(game))
	var chest := add_chest("a")
	var reward := func(is_kept: bool) -> bool:
		chest.add_item(gem)
		chest.inventory.set_own_data({"paid": true})
		return NsSaveGame.set_data({"quest": "done"}) and is_kept
	var observe := func() -> Array:
		return [chest.count_item(gem), chest.inventory.get_own_data(), NsSaveGame.get_data()]

	check_false(NsInventory.transaction(reward.bind(false)))
	check_eq(observe.call(), [0, {}, {}])
	check(NsInventory.transaction(reward.bind(true)))
	check(NsSaveGame.open(game))
	check_eq(observe.call(), [1, {"paid": true}, {"quest": "done"}])


func test_a_game_is_not_switched_or_put_back_inside_a_transaction() -> void:
	check(NsSaveGame.open(game))
	var chest := add_chest("a", 3)
	check(NsSaveGame.save_slot(slot))
	expect_error(NsRefusal.describe(NsRefusal.BUSY).left(12))
	var body := func() -> bool:
		chest.add_item(coin)
		check_false(NsSaveGame.open(""))
		check_false(NsSaveGame.save_slot(slot) or NsSaveGame.load_slot(slot))
		NsSaveGame.close()
		return true

	check(NsInventory.transaction(body))

	check_eq([NsSaveGame.is_open(), Kit.count(chest)], [true, 4])


func test_a_node_that_is_freed_in_an_undone_transaction_saves_what_it_had() -> void:
	check(NsSaveGame.open(game))
	var bag := add_chest("bag", 5)
	var chest := add_chest("chest", 1)
	var body := func() -> bool:
		check(hand_over(bag, chest))
		chest.free()
		return false

	NsInventory.transaction(body)

	check_eq([Kit.count(bag), Kit.count(add_chest("chest", 1))], [5, 1])


func test_without_autosave_a_node_is_written_only_with_its_partner() -> void:
	check(NsSaveGame.open(game))
	var bag := add_chest("bag", 5)
	var chest := add_manual_chest("chest")
	check(hand_over(bag, chest) and bag.get_node("Save").save_now())
	await frames(2)
	chest.add_item(coin)
	chest.free()

	check(bag.get_node("Save").save_now())

	check_eq([Kit.count_stored("chest", "coin"), Kit.count(add_manual_chest("chest"))], [5, 6])


func test_own_data_emits_changed_and_is_saved() -> void:
	var chest := add_chest("a")
	var changes := record(chest.changed).also(chest.inventory.changed)

	check_eq(chest.inventory.set_own_data({"at": Vector3.ONE}), OK)

	check_eq(changes.count, 2)
	chest.free()
	check_eq(add_chest("a").inventory.get_own_data(), {"at": Vector3.ONE})


func test_a_store_that_cannot_be_used_is_named_and_the_open_game_goes_on() -> void:
	check(NsSaveGame.open(game))
	check(NsSaveGame.set_data({"day": 2}))
	FileAccess.open(game + "/file", FileAccess.WRITE).close()
	var causes := {
		game + "/file/saves": "file/saves",
		"res://saves": "res:// is read-only",
		"cloud://saves": "no kind of store called cloud://",
	}
	for store: String in causes:
		expect_error(causes[store])
		check_false(NsSaveGame.open(store))
	check_eq(NsSaveGame.get_data(), {"day": 2})


func test_the_calls_need_an_open_game() -> void:
	expect_error("no game is open")
	check_false(NsSaveGame.save_slot(slot) or NsSaveGame.load_slot(slot))
	check_false(NsSaveGame.erase_key("a") or NsSaveGame.set_data({}))
	check_eq([NsSaveGame.get_keys(), NsSaveGame.get_data()], [PackedStringArray(), {}])


func test_every_call_from_another_thread_is_refused() -> void:
	check(NsSaveGame.open(game))
	var chest := add_chest("a", 3)
	check(NsSaveGame.set_data({"day": 2}) and NsSaveGame.save_slot(slot))
	chest.add_item(coin)
	var work := func() -> Array:
		NsSaveGame.close()
		return [
			NsSaveGame.open("") or NsSaveGame.is_open() or NsSaveGame.erase_key("a"),
			NsSaveGame.save_slot(slot) or NsSaveGame.load_slot(slot) or NsSaveGame.set_data({}),
			NsSaveGame.get_keys().size() + NsSaveGame.get_data().size(),
		]
	expect_error("main thread")
	var thread := Thread.new()
	thread.start(work)

	check_eq(thread.wait_to_finish(), [false, false, 0])

	check_eq([NsSaveGame.get_data(), Kit.count(chest)], [{"day": 2}, 4])
