extends "../support/arena_case.gd"
## A process dies without a word, and only ENet's timeout tells the others.


func test_the_game_goes_on_when_a_client_crashes() -> void:
	var port := host()
	load_level()
	var gem := put(CHEST, &"gem")
	var ann := await admit("Ann", port)
	var bob := await admit("Bob", port)
	for player in [ann, bob]:
		check_eq(await player.ask("open", [CHEST]), OK)
	check_eq(await ann.ask("transfer", [CHEST, gem, ann.bag]), OK)
	var lost: int = node(ann.agent).peer_id

	await ann.peer.kill()

	var nails := put(CHEST, &"nail", 4)
	check_eq(await bob.ask("transfer", [CHEST, nails, bob.bag]), OK, "nobody waits for it")
	check_has(multiplayer.get_peers(), lost, "it has not timed out yet")
	lose_patience(lost)
	await until(func(): return lost not in multiplayer.get_peers(), "it times out", 30.0)
	await until(func(): return hub().get_child_count() == 1, "only Bob's synchronizer is left")
	check_eq([node(ann.agent).get_loot(), await bob.get_loot()], [null, CHEST])
	check_eq([count(ann.bag, &"gem"), count(CHEST, &"gem")], [1, 0])

	ann = await admit("Ann", port)
	await check_mirror(ann.peer, ann.bag)
	check_eq(await ann.ask("drop", [ann.bag, gem]), OK)


func test_a_request_is_answered_when_the_server_crashes() -> void:
	var server := await start_peer()
	await server.run("load_level")
	await server.run("put", [SHELF, &"nail", 3])
	await server.run("write", [^"Ann/Agent", "peer_id", await join(await server.run("host"))])
	load_level()
	await until(node(^"Ann/Agent").is_local)
	check_eq(await answer(send("Ann", "open", [SHELF])), OK)

	await server.kill()

	var pending := send("Ann", "sort", [SHELF, 0, NsInventory.SORT_BY_NAME])
	lose_patience(1)
	check_eq(await answer(pending), NsRefusal.DISCONNECTED)
	check_eq([node(^"Ann/Agent").get_loot(), count(SHELF, &"nail")], [null, 3])


## By default ENet waits for up to 30 s.
func lose_patience(peer_id: int) -> void:
	get_transport().get_peer(peer_id).set_timeout(2, 200, 500)
