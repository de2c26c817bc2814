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
	check_eq(await game.run("count_stored", ["ground", "coin"]), 3)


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


func test_a_client_sees_the_ground_that_the_server_loads() -> void:
	var pose := "pose: Transform2D((1, 0), (0, 1), (30, 40))"
	Kit.register_items()
	Kit.write("ground", '(version: 1, items: [(item: "save_coin", quantity: 7, %s)])' % pose)
	var port := host()
	var save := add_ground()
	var client := await start_client(port)
	await client.run("load_ground")
	await client.until("list_ground", [], [7])
	$Spawner.spawn_item(Kit.item("coin"), 2, Vector2(300, 0))
	await client.until("list_ground", [], [7, 2])

	check(save.load_now().ok)

	await client.until("list_ground", [], [7])
	check_eq(await client.run("count_stored", ["ground", "coin"]), -1)


func add_ground() -> NsBackpackSave:
	Kit.register_items()
	var spawner := NsWorldItemSpawner.new()
	spawner.name = "Spawner"
	var save := NsBackpackSave.new()
	save.key = "ground"
	save.delay = INF
	spawner.add_child(save)
	add(spawner)
	return save


func load_ground() -> void:
	add_ground()


func list_ground() -> Array:
	var items: Array = $Spawner.get_world_items()
	return Array(items).map(func(it): return it.inventory.count(Kit.item("coin")))


## The test does not own these nodes, so they are still in the tree when the process quits.
func add_unsaved_coins_for_good() -> void:
	var save := NsBackpackSave.new()
	save.delay = INF
	var lasting := Kit.make_body("player", save)
	get_tree().root.add_child(lasting)
	lasting.add_item(Kit.item("coin"), 7)
	var spawner := NsWorldItemSpawner.new()
	var ground := NsBackpackSave.new()
	ground.key = "ground"
	ground.delay = INF
	spawner.add_child(ground)
	get_tree().root.add_child(spawner)
	spawner.spawn_item(Kit.item("coin"), 3, Vector2.ZERO)
