extends "../support/arena_case.gd"

const ITEM_SIGNALS := ["item_added", "item_removed", "item_moved", "item_changed", "changed"]


func test_either_side_may_load_and_reload_its_level_at_any_time() -> void:
	var port := host()
	var early := await start_client(port)
	await early.run("load_level")
	await early.run("listen", [SHELF, ["synced"]])
	await early.run("frames", [20])
	check_false(await early.run("invoke", [SHELF, "is_synced"]), "the server has no level yet")
	load_level()
	put(SHELF, &"gem", 1, [put(SHELF, &"sack"), 1, 1])
	await check_mirror(early, SHELF)
	check_eq(await early.run("take_heard"), [["synced"]])

	var late := await start_peer()
	await late.run("load_level")
	await late.run("invoke", [SHELF, "add_item", [&"nail", 25]])
	await late.run("join", [port])
	await check_mirror(late, SHELF)

	await early.run("unload_level")
	put(SHELF, &"nail", 4)
	await early.run("load_level")
	await check_mirror(early, SHELF)

	unload_level()
	await late.until("invoke", [SHELF, "is_synced"], false)
	for is_first in [true, false]:
		load_level()
		put(SHELF, &"plank")
		for client: TestPeer in [early, late]:
			await check_mirror(client, SHELF)
		if is_first:
			unload_level()


func test_a_client_follows_every_kind_of_change() -> void:
	var port := host()
	load_level()
	var ann := await admit("Ann", port)
	for step: Callable in [
		_tree_changes_are_announced,
		_a_resized_grid_keeps_its_items,
		_data_keeps_its_types,
		_a_client_cannot_change_its_replica,
		_a_paused_game_goes_on_replicating,
		_an_unreplicated_backpack_is_each_peers_own,
	]:
		await tidy()
		await ann.catch_up()
		await step.call(ann)


func _tree_changes_are_announced(ann: Player) -> void:
	var shelf := inventory(SHELF)
	await ann.run("listen", [SHELF, ITEM_SIGNALS])
	var sack := put(SHELF, &"sack")
	var nails := put(SHELF, &"nail", 2, [sack, 0, 0])
	await _check_heard(ann, [["item_added", sack], ["item_added", nails]])
	shelf.move(nails, shelf, NsLocation.on_grid(0, 0, Vector2i(3, 3)))
	await _check_heard(ann, [["item_moved", nails, [sack, 0, 0]]])
	shelf.set_quantity(nails, 9)
	await _check_heard(ann, [["item_changed", nails]])
	var gem := put(SHELF, &"gem")
	shelf.transfer(sack, inventory(CHEST))
	await _check_heard(ann, [["item_removed", sack], ["item_added", gem]])
	NsInventory.transaction(func(): return shelf.remove(gem) != OK)
	await ann.catch_up()
	check_eq(await ann.run("take_heard"), [], "an undone change")


func _check_heard(ann: Player, emissions: Array) -> void:
	check_eq(await ann.sees(SHELF), contents(SHELF))
	check_eq(await ann.run("take_heard"), emissions + [["changed"]])


func _a_resized_grid_keeps_its_items(ann: Player) -> void:
	check(node(SHELF).place_item(Arena.item(&"plank"), 1, 5, 1))
	check(node(SHELF).resize_grid(7, 3))
	check_eq(await ann.sees(SHELF), contents(SHELF))
	check_eq(await ann.run("read", [SHELF, "grid_width"]), 7)
	check_eq(await ann.run("read", [SHELF, "slot_count"]), 21)
	check_eq(await ann.run("invoke", [SHELF, "get_rotation", [8]]), 1)
	check_eq(await ann.run("invoke", [SHELF, "get_cell_owner", [15]]), 8)


func _data_keeps_its_types(ann: Player) -> void:
	var data := {"wear": 0.5, &"by": &"Ann", 3: [Vector2i.ONE, {"tint": Color.RED}], "none": null}
	var gem := put(SHELF, &"gem")
	check_eq(inventory(SHELF).set_data(gem, data), OK)
	check_eq((await ann.sees(SHELF))[gem].data, data)


func _a_client_cannot_change_its_replica(ann: Player) -> void:
	put(SHELF, &"nail", 3)
	var before = await ann.sees(SHELF)
	await ann.run("expect_warning", ["NsBackpackAgent"])
	check_false(await ann.run("invoke", [SHELF, "can_change"]))
	check_eq(await ann.run("invoke", [SHELF, "add_item", [&"gem", 1]]), 1)
	check_false(await ann.run("invoke", [SHELF, "move_slot", [0, 1]]))
	check_eq(await ann.run("invoke", [ann.agent, "open", [SHELF]]), NsRefusal.NOT_AUTHORITY)
	check_eq(await ann.run("invoke", [^"Spawner", "spawn_item", [&"gem", 1, Vector3.ZERO]]), null)
	await ann.run("write", [^"Bob/Agent", "alive", false])
	check(await ann.run("read", [^"Bob/Agent", "alive"]))
	check_eq([await ann.sees(SHELF), contents(SHELF)], [before, before])


func _a_paused_game_goes_on_replicating(ann: Player) -> void:
	pause(true)
	await ann.run("pause", [true])
	var gem := put(ann.bag, &"gem")
	check_eq(await ann.ask("move", [ann.bag, gem, ann.bag, [0, 2, 2]]), OK)
	check_eq(await ann.sees(ann.bag), contents(ann.bag))
	pause(false)
	await ann.run("pause", [false])


func _an_unreplicated_backpack_is_each_peers_own(ann: Player) -> void:
	add_notebook()
	await ann.run("add_notebook")
	var servers := put(^"Notebook", &"gem")
	check_eq(await ann.run("invoke", [^"Notebook", "add_item", [&"nail", 2]]), 0)
	var clients: Dictionary = await ann.sees(^"Notebook")
	check_eq(clients.values().map(func(it): return it.item), [&"nail"])
	check_eq(contents(^"Notebook").keys(), [servers])
	var next_of_server := put(SHELF, &"gem")
	check(clients.keys()[0] > next_of_server + (1 << 40), "a client's ids have their own range")


func test_a_replica_outlives_its_connection_and_can_rejoin() -> void:
	var port := host()
	load_level()
	put(SHELF, &"nail", 3)
	var ann := await admit("Ann", port)
	check_eq(await ann.ask("open", [CHEST]), OK)
	var last_known = contents(SHELF)

	multiplayer.disconnect_peer(node(ann.agent).peer_id)
	await _check_forgotten(ann)
	put(SHELF, &"gem")
	await ann.peer.until("invoke", [SHELF, "is_synced"], false)
	check_eq(await ann.run("contents", [SHELF]), last_known)
	check_eq(await ann.get_loot(), null)
	check_false(await ann.run("invoke", [SHELF, "can_change"]), "until the game goes offline")

	await ann.run("leave")
	check_eq(await ann.run("invoke", [SHELF, "add_item", [&"plank", 2]]), 0)
	check_eq((await ann.run("contents", [SHELF])).size(), 3, "new ids meet no old ones")
	await ann.run("write", [ann.agent, "peer_id", 1])
	check_eq(await ann.ask("open", [CHEST]), OK, "offline")

	for ending: Callable in [ann.run.bind("leave"), func(): multiplayer.multiplayer_peer.close()]:
		node(ann.agent).peer_id = await ann.run("join", [port])
		await check_mirror(ann.peer, SHELF)
		check_eq(await ann.ask("open", [CHEST]), OK)
		await ending.call()
		await _check_forgotten(ann)


func _check_forgotten(ann: Player) -> void:
	await until(func(): return hub().get_child_count() == 0, "its synchronizer is gone")
	check_eq(node(ann.agent).get_loot(), null)


func test_authority_over_a_spawned_player_is_not_authority_over_its_items() -> void:
	var port := host()
	add_player_spawner()
	var client := await start_peer()
	await client.run("add_player_spawner")
	var id: int = await client.run("join", [port])
	await until(func(): return id in multiplayer.get_peers())
	node(^"Players").spawn(id)
	var cy := Player.new(self, "Cy", client)
	var gem := put(cy.bag, &"gem")
	await check_mirror(client, cy.bag)
	await client.run("listen_to_answers", [cy.name])

	# Again, later, and on all that there is.
	for path: NodePath in [^"Cy", ^"/root"]:
		invoke(path, "set_multiplayer_authority", [id])
		await client.run("invoke", [path, "set_multiplayer_authority", [id]])
		await client.run("frames", [2])
		check_false(await client.run("invoke", [cy.bag, "can_change"]))
		check_eq(await cy.ask("split", [cy.bag, put(cy.bag, &"nail", 2), 1, cy.bag, [0, 3, 3]]), OK)
		check_eq(await cy.sees(cy.bag), contents(cy.bag))
		await client.run("invoke", [^"/root", "set_multiplayer_authority", [1]])
		invoke(^"/root", "set_multiplayer_authority", [1])
	check_has(contents(cy.bag), gem)


func test_two_multiplayer_apis_share_one_process() -> void:
	var sides := {}
	var server := ENetMultiplayerPeer.new()
	server.set_bind_ip(LOOPBACK)
	server.create_server(0)
	var client := ENetMultiplayerPeer.new()
	client.set_bind_ip(LOOPBACK)
	client.create_client(LOOPBACK, server.host.get_local_port(), 0, 0, 0, _find_free_udp_port())
	for peer: MultiplayerPeer in [server, client]:
		var root: Node = add(Node.new())
		get_tree().set_multiplayer(SceneMultiplayer.new(), root.get_path())
		root.multiplayer.multiplayer_peer = cap_if_asked(peer)
		sides[peer] = Arena.level(false)
		root.add_child(sides[peer])
	var real: NsInventory = sides[server].get_node("Ann/Bag").inventory
	var copy: NsInventory = sides[client].get_node("Ann/Bag").inventory
	sides[server].get_node("Ann/Agent").peer_id = client.get_unique_id()
	real.add(Arena.item(&"gem"))

	await until(func(): return copy.get_items().size() == 1)
	check_eq([real.can_change(), copy.can_change()], [true, false])
	sides[client].get_node("Ann/Agent").request_drop(copy, copy.get_items()[0].id)
	await until(func(): return sides[client].get_node("Spawner").get_world_items().size() == 1)
	check_eq([real.get_items().size(), copy.get_items().size()], [0, 0])

	for level: Node in sides.values():
		var path := level.get_parent().get_path()
		level.get_parent().free()
		get_tree().set_multiplayer(null, path)


func test_a_client_waits_for_its_authentication() -> void:
	require_authentication()
	var port := host()
	load_level()
	put(SHELF, &"gem")
	var client := await start_peer()
	await client.run("load_level")
	await client.run("require_authentication")
	await client.run("join", [port])
	await check_mirror(client, SHELF)
	multiplayer.auth_callback = Callable()


func require_authentication() -> void:
	multiplayer.auth_callback = func(_id: int, _data: PackedByteArray) -> void: pass
	multiplayer.peer_authenticating.connect(_authenticate_slowly)


func _authenticate_slowly(id: int) -> void:
	await frames(20)
	multiplayer.complete_auth(id)


func pause(is_paused: bool) -> void:
	get_tree().paused = is_paused


func add_notebook() -> void:
	var notebook := NsBackpack.new()
	notebook.name = "Notebook"
	notebook.replicated = false
	$Level.add_child(notebook)


func add_player_spawner() -> void:
	load_level()
	var spawner := MultiplayerSpawner.new()
	spawner.name = "Players"
	spawner.spawn_path = ^".."
	spawner.spawn_function = func(id: int) -> Node:
		var player := Arena.player("Cy")
		player.set_multiplayer_authority(id)
		player.get_node("Agent").peer_id = id
		return player
	$Level.add_child(spawner)
