extends "../support/arena_case.gd"

const SPAWNER := ^"Spawner"


func test_world_items_and_containers_in_3d() -> void:
	await _play(false)


func test_world_items_and_containers_in_2d() -> void:
	await _play(true)


func test_a_placed_item_lies_in_one_place_on_all_peers_in_3d() -> void:
	await _push_a_placed_item(false)


func test_a_placed_item_lies_in_one_place_on_all_peers_in_2d() -> void:
	await _push_a_placed_item(true)


func _push_a_placed_item(flat: bool) -> void:
	var port := host()
	load_level(flat)
	var placed := node(^"Placed")
	placed.position += Arena.spot(-3, flat)
	var ann := await admit("Ann", port)
	await _check_place(ann.peer, ^"Placed")
	check(await ann.run("read", [^"Placed", "freeze"]), "the server simulates it")

	for push in [-3.0, 4.0]:
		await until(func(): return placed.sleeping)
		var start = placed.position
		placed.apply_central_impulse(Arena.spot(push, flat))
		await until(func(): return placed.position.distance_to(start) > Arena.spot(0.1, flat).x)
		await until(func(): return placed.sleeping)
		await _check_place(ann.peer, ^"Placed")

	await ann.run("leave")
	await ann.peer.until("read", [^"Placed", "freeze"], false)
	await ann.run("write", [^"Placed", "position", Arena.spot(9, flat)])
	await ann.run("seconds", [0.3])
	await ann.run("join", [port])
	await _check_place(ann.peer, ^"Placed")


func _play(flat: bool) -> void:
	set_timeout(120)
	var port := host()
	load_level(flat)
	var ann := await admit("Ann", port)
	await _a_placed_item_is_picked_up(ann)
	await _a_container_is_opened(ann)
	var pile := await _a_dropped_bag_keeps_its_contents_and_rounds(ann)
	await _an_undone_drop_never_shows(ann)
	await _a_late_joiner_sees_the_world_as_it_is(port, pile)
	await _freed_things_leave_nothing_behind(ann, pile)
	await _a_client_that_goes_offline_takes_over_the_world(ann)


func _a_placed_item_is_picked_up(ann: Player) -> void:
	await ann.peer.until("invoke", [^"Placed", "get_interaction_text"], "Pick up Nail (3)")
	await ann.peer.until("read", [^"Placed", "visible"])
	check_eq(await _interact(ann, ^"Placed"), OK)
	check_eq(count(ann.bag, &"nail"), 3)
	await ann.peer.until("has", [^"Placed"], false)
	check_false(has(^"Placed"))


func _a_container_is_opened(ann: Player) -> void:
	put(CHEST, &"gem")
	walk(ann, 3.1)
	check_eq(await _interact(ann, ^"Chest"), NsRefusal.NO_ACCESS)
	walk(ann, 2.9)
	check_eq(await _interact(ann, ^"Chest"), OK)
	check_eq(await ann.sees(CHEST), contents(CHEST))


func _a_dropped_bag_keeps_its_contents_and_rounds(ann: Player) -> NodePath:
	var sack := put(ann.bag, &"sack")
	var clip := put_clip(ann.bag, 6, [sack, 1, 1])
	check_eq(await ann.ask("drop", [ann.bag, sack]), OK)
	var pile: NodePath = invoke(SPAWNER, "get_world_items")[0]
	check_eq([contents(pile).size(), contents(pile)[clip].rounds], [2, 6])
	await check_mirror(ann.peer, pile)
	node(pile).position += Arena.spot(0.5, is_flat)
	await _check_place(ann.peer, pile)
	return pile


func _an_undone_drop_never_shows(ann: Player) -> void:
	var gem := put(ann.bag, &"gem")
	await ann.run("listen", [SPAWNER, ["spawned"]])
	var drop := func() -> bool:
		var at = Arena.spot(1, is_flat)
		check(node(SPAWNER).drop_item(inventory(ann.bag), gem, 0, at) != null)
		return false
	check_false(NsInventory.transaction(drop))
	check_has(await ann.sees(ann.bag), gem)
	check_eq(await ann.run("take_heard"), [])
	check_eq(node(SPAWNER).get_child_count(), 1)


func _a_late_joiner_sees_the_world_as_it_is(port: int, pile: NodePath) -> void:
	var late := await start_peer()
	await late.run("load_level", [is_flat])
	await late.until("read", [^"Placed", "visible"])
	await late.run("lay", [&"plank"])
	node(^"Bob/Agent").peer_id = await late.run("join", [port])
	await check_mirror(late, pile)
	await late.until("invoke", [SPAWNER, "get_world_items"], [pile])
	put(CHEST, &"nail", 2, [put(CHEST, &"sack"), 2, 2])
	check_eq(await Player.new(self, "Bob", late).ask("open", [CHEST]), OK)
	check_eq(await late.run("contents", [CHEST]), contents(CHEST))
	await _check_place(late, pile)
	check_false(await late.run("read", [^"Placed", "visible"]), "its level was there first")

	await late.run("unload_level")
	await late.run("load_level", [is_flat])
	var start = await late.run("read", [^"Placed", "position"])
	await check_mirror(late, pile)
	await late.run("frames", [10])
	check_false(await late.run("read", [^"Placed", "visible"]), "its level came later")
	check_eq(await late.run("read", [^"Placed", "collision_layer"]), 0)
	check_eq(await late.run("read", [^"Placed", "position"]), start, "it waits without falling")


func _freed_things_leave_nothing_behind(ann: Player, pile: NodePath) -> void:
	check_eq(await ann.ask("open", [pile]), OK)
	node(pile).free()
	check_eq(await ann.get_loot(), null)
	await ann.peer.until("invoke", [SPAWNER, "get_child_count"], 0)

	check_eq(await ann.ask("open", [CHEST]), OK)
	var gem: int = contents(CHEST).keys()[0]
	node(^"Chest").free()
	check_eq(await ann.ask("transfer", [CHEST, gem, ann.bag]), NsRefusal.NO_ACCESS)
	check_eq(await ann.get_loot(), null)

	node(^"Bob/Agent").alive = false
	check_eq(await ann.ask("open", [^"Bob/Bag"]), OK)
	node(^"Bob").free()
	check_eq(await ann.get_loot(), null)
	check_false(await ann.run("invoke", [^"Bob/Bag", "is_synced"]))

	node(ann.name).free()
	check_eq(await ann.ask("close"), NsRefusal.NO_ACCESS, "its own body is gone")


func _a_client_that_goes_offline_takes_over_the_world(ann: Player) -> void:
	var gem := lay(&"gem")
	await check_mirror(ann.peer, gem)
	check(await ann.run("read", [gem, "freeze"]), "the server simulates it")
	await ann.run("leave")
	await ann.peer.until("read", [gem, "freeze"], false)
	await ann.run("frames", [3])
	check(await ann.run("read", [gem, "visible"]))


func _interact(player: Player, path: NodePath) -> Variant:
	var number: int = await player.run("invoke", [path, "interact", [player.agent]])
	return await player.run("answer", [number])


func _check_place(client: TestPeer, path: NodePath) -> void:
	var is_there := func() -> bool:
		var place = await client.run("read", [path, "position"])
		return place.distance_to(node(path).position) < Arena.spot(0.02, is_flat).x
	await until(is_there, "the client's item is where the server's is")
