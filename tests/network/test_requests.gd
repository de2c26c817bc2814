extends "../support/arena_rules.gd"
## The same game on each kind of server, over each kind of link.

enum Link { ENET, LOSSY, WEBSOCKET }

const SECRET := "the password is swordfish"

var _received := PackedByteArray()


func test_a_listen_server_over_enet() -> void:
	await _play(true, Link.ENET)


func test_a_listen_server_over_a_lossy_link() -> void:
	await _play(true, Link.LOSSY)


func test_a_listen_server_over_websocket() -> void:
	await _play(true, Link.WEBSOCKET)


func test_a_dedicated_server_over_enet() -> void:
	await _play(false, Link.ENET)


func test_a_dedicated_server_over_a_lossy_link() -> void:
	await _play(false, Link.LOSSY)


func test_a_dedicated_server_over_websocket() -> void:
	await _play(false, Link.WEBSOCKET)


func _play(is_listen_server: bool, link: Link) -> void:
	set_timeout(180)
	var transport := Transport.WEBSOCKET if link == Link.WEBSOCKET else Transport.ENET
	var port := host(transport)
	var relay: UdpRelay
	if link == Link.LOSSY:
		relay = start_relay(port, 0.015, 0.05)
		relay.jitter = 0.01
		port = relay.port
	load_level()
	var ann := await admit("Ann", port, transport)
	var bob := play_here("Bob") if is_listen_server else await admit("Bob", port, transport)

	await check_rules(ann, bob)
	if is_listen_server:
		await check_rules(bob, ann)
	await tidy()
	await _others_show_only_what_they_wear(ann, bob)
	await _a_chest_is_known_only_while_open(ann)
	await _a_state_over_64_kb_arrives(ann)
	if relay:
		check(relay.dropped > 10, "the link was bad")
		# ENet says goodbye only once, and else takes half a minute to give up.
		relay.loss = 0.0
	await _pending_requests_finish_when_the_server_goes(ann)


func _others_show_only_what_they_wear(ann: Player, bob: Player) -> void:
	await ann.run("tap")
	var gun := put(bob.bag, &"gun", 1, [0, &"hand"])
	var clip := put_clip(bob.bag, 5, [gun, &"magazine"])
	var sack := put(bob.bag, &"sack", 1, [0, &"back"])
	for id in [gun, put(bob.bag, &"gem", 1, [sack, 0, 0]), put(bob.bag, &"nail")]:
		inventory(bob.bag).set_data(id, {note = SECRET})
	var outward := {}
	for id in [gun, clip, sack]:
		outward[id] = contents(bob.bag)[id].merged({data = {}, rounds = 0}, true)
	check_eq(await ann.sees(bob.bag), outward)
	check_false(await ann.run("has_received", [SECRET]))


func _a_chest_is_known_only_while_open(ann: Player) -> void:
	var sack := put(CHEST, &"sack")
	inventory(CHEST).set_data(put(CHEST, &"gem", 1, [sack, 2, 1]), {note = SECRET})
	check_eq(await ann.sees(CHEST), {})
	check_false(await ann.run("has_received", [SECRET]))
	check_eq(await ann.ask("open", [CHEST]), OK)
	check_eq(await ann.run("contents", [CHEST]), contents(CHEST), "there with the answer")
	check(await ann.run("has_received", [SECRET]), "the tap works")
	walk(ann, 10)
	check_eq(await ann.get_loot(), null)
	check_eq(await ann.sees(CHEST), {}, "forgotten")


func _a_state_over_64_kb_arrives(ann: Player) -> void:
	for index in 16:
		inventory(SHELF).set_data(put(SHELF, &"gem"), {text = str(index % 10).repeat(12_000)})
	# Answers overtake so large a change to what the player does not have open.
	await check_mirror(ann.peer, SHELF)
	await ann.run("unload_level")
	await ann.run("load_level")
	await ann.peer.until("invoke", [SHELF, "is_synced"], true, 30.0)
	check(await ann.sees(SHELF) == contents(SHELF), "as a first sync")


func _pending_requests_finish_when_the_server_goes(ann: Player) -> void:
	await ann.catch_up()
	get_tree().multiplayer_poll = false
	var number: int = await ann.run("send", [ann.name, "close"])
	await ann.run("frames", [3])
	leave()
	check_eq(await ann.run("answer", [number]), NsRefusal.DISCONNECTED)
	check_eq(await ann.ask("close"), NsRefusal.DISCONNECTED)


## Keeps every byte of inventory state that reaches this client from now on.
func tap() -> void:
	var channel := hub().get_child(0)
	var keep := func() -> void:
		for property in ["bulk", "patch"]:
			_received.append_array(channel.get("replicated_" + property))
	channel.get_child(0).delta_synchronized.connect(keep)


func has_received(text: String) -> bool:
	return text.to_utf8_buffer().hex_encode() in _received.hex_encode()
