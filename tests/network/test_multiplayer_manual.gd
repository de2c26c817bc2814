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


func test_each_peer_gives_its_screen_its_own_agent() -> void:
	var port := host()
	var client := await start_client(port)
	add_players(await client.run("get_peer_id"))
	await client.run("add_players", [1])
	check_eq(get_screens_player(), "Host")
	await client.until("get_screens_player", [], "Guest")


## Only the server knows whose the guest is.
func add_players(guest: int) -> void:
	var screen: NsInventoryScreen = add(NsInventoryScreen.new())
	screen.add_to_group(&"inventory_screen")
	for row in [["Guest", guest], ["Host", 1]]:
		var player: Node = Manual.make("multiplayer", "func _take_screen")
		player.name = row[0]
		var agent := NsBackpackAgent.new()
		agent.name = "Agent"
		agent.peer_id = row[1]
		player.add_child(agent)
		add(player)


func get_screens_player() -> String:
	var agent: Node = get_tree().get_first_node_in_group(&"inventory_screen").agent
	return agent.get_parent().name if agent else ""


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
