extends "res://support/save_peers.gd"


func test_loot_outlasts_a_rejoin_and_a_server_crash_but_not_a_death() -> void:
	set_timeout(180.0)
	var started := await start_server()
	var server: TestPeer = started[0]
	var client := await start_player(server, started[1], Kit.coins(50))
	await client.until("get_wealth", [], [1, 0])
	check_eq(await client.run("loot_gem"), OK)

	await client.stop()
	client = await start_player(server, started[1])
	await client.until("get_wealth", [], [1, 1])
	check_eq(await client.run("read_file"), Kit.coins(50), "the player's file is not used")

	await server.until("count_stored", ["player", "gem"], 1)
	await server.kill()
	await client.stop()
	started = await start_server()
	server = started[0]
	client = await start_player(server, started[1])
	await client.until("get_wealth", [], [1, 1])
	check_eq(await server.run("count_in_chest"), 0)

	await server.run("die")
	await server.until("read_file", [], "")
	await spawn(server, client)
	await client.until("get_wealth", [], [1, 0])


func test_quitting_writes_what_is_unsaved() -> void:
	var game := await start_peer("server")
	await game.run("add_unsaved_coins_for_good")
	await game.stop()

	game = await start_peer("server")

	check_eq(await game.run("count_stored", ["player", "coin"]), 8)


func test_a_scene_that_loaded_offline_keeps_its_file_when_it_joins() -> void:
	var port := host()
	add_body()
	give("gem", 1)
	var client := await start_peer()
	await client.run("write_file", [Kit.coins(50)])
	await client.run("add_body")
	await client.run("set_delay", [INF])
	await client.run("give", ["coin", 1])

	await client.run("join", [port])
	await client.until("get_wealth", [], [1, 1])
	await client.until("count_stored", ["player", "coin"], 51)
	await client.run("leave")

	await client.until("get_wealth", [], [51, 0])


## The test does not own this body, so it is still in the tree when the process quits.
func add_unsaved_coins_for_good() -> void:
	var save := NsBackpackSave.new()
	save.delay = INF
	var lasting := Kit.make_body("player", save)
	get_tree().root.add_child(lasting)
	lasting.add_item(Kit.item("coin"), 7)
