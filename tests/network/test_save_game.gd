extends "res://support/save_peers.gd"
## A saved game with a client, with a second process, and across the end of its process.

const GAME := "user://game"
const SLOT := "user://slot"

var ground: NsWorldItemSpawner


func test_a_client_sees_own_data_and_a_slot_being_loaded() -> void:
	var server := await start_peer("server")
	await server.run("open_game")
	var port: int = await server.run("host")
	await server.run("add_chest")
	await server.run("label_chest", ["Gems"])
	var client := await start_player(server, port)
	await client.until("read_label", [], "Gems")
	check(await server.run("save_slot"))
	check_eq(await client.run("loot_gem"), OK)
	await client.until("count_in_chest", [], 0)
	await client.run("listen_to_chest")

	await server.run("label_chest", ["Empty"])
	await client.until("read_label", [], "Empty")
	check_eq(await client.run("get_signals"), ["changed"])
	check(await server.run("load_slot"))

	await client.until("read_label", [], "Gems")
	await client.until("get_wealth", [], [1, 0])
	check_eq(await client.run("count_in_chest"), 1)


func test_a_client_with_a_game_of_its_own_keeps_only_its_players_file_there() -> void:
	var started := await start_server()
	var server: TestPeer = started[0]
	var client := await start_peer("player")
	await client.run("open_game")
	await client.run("join", [started[1]])
	await client.run("add_chest")
	for peer: TestPeer in [server, client]:
		await peer.run("set", ["storage", NsBackpackSave.STORAGE_PLAYER])
	await spawn(server, client)

	check_eq(await client.run("loot_gem"), OK)

	await client.until("count_stored", ["player", "gem"], 1)
	check_eq(await client.run("get_keys"), PackedStringArray(["player"]))


func test_a_second_process_waits_for_a_key_and_says_so() -> void:
	for ending: String in ["remove_body", "kill"]:
		var first := await start_peer(ending)
		var second := await start_peer(ending)
		await first.run("open_game")
		await first.run("add_body")
		await first.run("give", ["coin", 4])
		await first.until("count_stored", ["player", "coin"], 5)
		await second.run("open_game_beside_another")

		await second.run("add_body")

		await second.until("get_signals", [], ["failed"])
		check_has(await second.run("get_failure"), "another running program")
		await second.run("give", ["gem", 1])
		check_eq(await second.run("get_wealth"), [1, 0])
		if ending == "kill":
			await first.kill()
		else:
			await first.run(ending)
		await second.until("get_wealth", [], [5, 0])


func test_quitting_with_a_game_open_saves_the_last_frame() -> void:
	var first := await start_peer("solo")
	await first.run("load_level")
	await first.run("spawn_coins")

	await first.run("take_coins_on_quitting")
	await first.stop()

	var second := await start_peer("solo")
	await second.run("load_level")
	check_eq(await second.run("observe_level"), [11, 0, {"day": 2}])


func open_game() -> void:
	check(NsSaveGame.open(GAME))


func open_game_beside_another() -> void:
	expect_error('another running program holds the save key "game"')
	open_game()


func get_keys() -> PackedStringArray:
	return NsSaveGame.get_keys()


func save_slot() -> bool:
	return NsSaveGame.save_slot(SLOT)


func load_slot() -> bool:
	return NsSaveGame.load_slot(SLOT)


func label_chest(text: String) -> void:
	check_eq(chest.inventory.set_own_data({"label": text}), OK)


func read_label() -> String:
	return chest.inventory.get_own_data().get("label", "")


func listen_to_chest() -> void:
	heard = record(chest.changed)


func get_failure() -> String:
	return heard.calls[0][0]


## Its nodes are not the test's, so they last until the engine ends.
func load_level() -> void:
	open_game()
	body = Kit.make_body("player")
	ground = Kit.make_ground("ground")
	for node: Node in [body, ground]:
		node.get_node("Save").delay = INF
		get_tree().root.add_child(node)
	await frames(2)


func spawn_coins() -> void:
	ground.spawn_item(Kit.item("coin"), 10, Vector2.ZERO)
	check(ground.get_node("Save").save_now())


## A peer frees the test's nodes in the frame in which it quits.
func take_coins_on_quitting() -> void:
	add(Node.new()).tree_exiting.connect(_take_coins)


func observe_level() -> Array:
	return [Kit.count(body), Kit.count(ground), NsSaveGame.get_data()]


func _take_coins() -> void:
	give("coin", 10)
	ground.get_world_items()[0].queue_free()
	NsSaveGame.set_data({"day": 2})
