extends NetworkTestCase

const Manual := preload("res://support/manual.gd")


func test_two_players_loot_one_chest() -> void:
	var port := _find_free_udp_port()
	start_game(port, true)
	var client := await start_peer()
	await client.run("start_game", [port, false])
	await client.until("count_turnips", ["1/Backpack"], 0)
	var bags := ["1/Backpack", "%d/Backpack" % await client.run("get_peer_id")]
	await client.until("count_turnips", [bags[1]], 0)
	check_eq(await client.run("count_turnips", ["Chest"]), 0, "not opened yet")

	for _press in 3:
		await client.run("press_enter")
	for _press in 2:
		await press_enter()

	for row in [["Chest", 2], [bags[0], 1], [bags[1], 2]]:
		check_eq(count_turnips(row[0]), row[1])
		await client.until("count_turnips", [row[0]], row[1])
	await client.stop()
	await until(func(): return count_turnips(bags[1]) == null, "the player is removed")


func start_game(port: int, is_host: bool) -> void:
	var game: Node = Manual.make("multiplayer", "func make_player")
	game.name = "Game"
	game.port = port
	game.is_host = is_host
	add(game)


func press_enter() -> void:
	var event := InputEventKey.new()
	event.keycode = KEY_ENTER
	event.pressed = true
	get_viewport().push_input(event)
	await $Game.get_node("%d/Agent" % get_peer_id()).request_finished


func count_turnips(path: String) -> Variant:
	var backpack := $Game.get_node_or_null(path)
	return backpack.count_item(NsCatalog.find(&"turnip")) if backpack else null
