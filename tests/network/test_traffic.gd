extends "../support/arena_case.gd"
## Bytes on the wire, with ENet's headers and without UDP's.

const ITEMS := 500
const TRIES := 5
const SILENCE := {"sent": 0, "received": 0}


func test_traffic_follows_the_change_and_not_the_inventory() -> void:
	set_timeout(180)
	var port := host()
	load_level()
	node(^"Placed").free()
	var ann := await admit("Ann", port)
	var bob := await admit("Bob", port)
	var clients: Array[TestPeer] = [ann.peer, bob.peer]
	for client in clients:
		await client.run("silence_pings")
	silence_pings()
	add_stash()
	node(^"Stash").add_item(Arena.item(&"gem"), ITEMS)
	var stash := inventory(^"Stash")
	var gem: int = node(^"Stash").get_slot(ITEMS - 1).id
	await bob.run("add_stash")
	await check_mirror(bob.peer, ^"Stash")

	var first_sync := func(_try: int) -> void:
		await ann.run("add_stash")
		await check_mirror(ann.peer, ^"Stash")
	var sync := await _measure(clients, first_sync)
	_report("first sync, per item", sync[0].received / float(ITEMS), 12)

	var server_move := func(try: int) -> void:
		check_eq(stash.move(gem, stash, NsLocation.on_grid(0, 0, Vector2i(try, 24))), OK)
		for client in clients:
			await check_mirror(client, ^"Stash")
	var move := await _measure(clients, server_move)
	_report("a move, to each client", maxi(move[0].received, move[1].received), 64)

	check_eq(await ann.ask("open", [^"Stash"]), OK)
	var asked_move := func(try: int) -> void:
		check_eq(await ann.ask("move", [^"Stash", gem, ^"Stash", [0, try, 23]]), OK)
		await check_mirror(bob.peer, ^"Stash")
	var request := await _measure(clients, asked_move)
	_report("a move request, up", request[0].sent, 64)
	_report("a move request, to a watcher", request[1].received, 64)
	_report("a move request, to its sender with the reply", request[0].received, 64)

	var hidden_change := func(_try: int) -> void:
		put(bob.bag, &"gem")
		await check_mirror(bob.peer, bob.bag)
	_report("a hidden change", (await _measure(clients, hidden_change))[0].received, 0)

	await _wait_for_silence()
	await seconds(1.5)
	check_eq(take_traffic(), SILENCE, "idle")


func add_stash() -> void:
	if has(^"Stash"):
		node(^"Stash").free()
	var stash := NsBackpackGrid.new()
	stash.name = "Stash"
	stash.reset_grid(25, 25)
	$Level.add_child(stash)


# The least of several tries, since ENet resends whenever a busy machine is late with an answer.
func _measure(clients: Array[TestPeer], action: Callable) -> Array:
	var least := clients.map(func(_client): return {"sent": 1 << 30, "received": 1 << 30})
	for try in TRIES:
		await _wait_for_silence()
		for client in clients:
			await client.run("take_traffic")
		await action.call(try)
		await _wait_for_silence()
		for index in clients.size():
			var traffic: Dictionary = await clients[index].run("take_traffic")
			for direction: String in traffic:
				least[index][direction] = mini(least[index][direction], traffic[direction])
	return least


func _wait_for_silence() -> void:
	var is_silent := func() -> bool:
		take_traffic()
		await frames(10)
		return take_traffic() == SILENCE
	await until(is_silent, "the traffic ends")


func _report(what: String, bytes: float, limit: int) -> void:
	print("%s: %s bytes" % [what, bytes])
	check_at_most(bytes, limit, what)
