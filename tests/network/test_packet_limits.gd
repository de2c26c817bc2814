extends "../support/branch_case.gd"
## Everything syncs, both ways, whatever the largest packet is.

const SETTING := "ns_backpack/max_packet_size"
const NO_LIMIT := 1 << 24

var server: Node
var client: Node


func before_each() -> void:
	super()
	start_logger()
	server = add_branch("Server")
	client = add_branch("Client")


func after_each() -> void:
	ProjectSettings.set_setting(SETTING, 0)
	await super()


func test_a_peer_that_states_its_limit_is_never_asked_for_more() -> void:
	var peers := _cap(1170)
	var refusals := record(peers[0].refused).also(peers[1].refused)

	await _check_a_large_level(peers)

	check_eq(refusals.calls, [])
	for peer: CappedPeer in peers:
		check(peer.largest > 1100, "little of a packet is wasted")


func test_the_least_limit_works() -> void:
	var peers := _cap(160)
	var refusals := record(peers[0].refused).also(peers[1].refused)

	await _check_a_large_level(peers, 10)

	check_eq(refusals.calls, [])


func test_either_side_alone_may_know_the_limit() -> void:
	for silent_side in 2:
		var peers := _cap(1170)
		peers[silent_side].stated_cap = NO_LIMIT
		var refusals := record(peers[0].refused).also(peers[1].refused)
		await _check_a_large_level(peers)
		check_eq(refusals.calls, [])
		server = add_branch("Server%d" % silent_side)
		client = add_branch("Client%d" % silent_side)


func test_the_setting_takes_the_place_of_what_a_peer_states() -> void:
	ProjectSettings.set_setting(SETTING, 700)
	var peers := _cap(700, NO_LIMIT)
	var refusals := record(peers[0].refused).also(peers[1].refused)

	await _check_a_large_level(peers)

	check_eq(refusals.calls, [])


func test_max_delta_packet_size_is_obeyed() -> void:
	server.multiplayer.max_delta_packet_size = 1350
	var peers := _cap(NO_LIMIT)

	await _check_a_large_level(peers)

	check_at_most(peers[0].largest, 1350)
	check_eq(server.multiplayer.max_delta_packet_size, 1350)


func test_websockets_with_small_buffers_sync() -> void:
	await _check_a_large_level(_open_websockets([16_384, 16_384]), 2000)


func test_a_websocket_server_may_have_smaller_buffers_than_its_client() -> void:
	await _check_a_large_level(_open_websockets([4096, 65_535]))


func test_the_games_own_deltas_do_not_push_a_packet_over_the_limit() -> void:
	var signs := [server, client].map(_add_synchronized_label)
	var rewrite := func() -> void: signs[0].text = str(Engine.get_process_frames()).repeat(100)
	get_tree().process_frame.connect(rewrite)
	var peers := _cap(1170)
	var refusals := record(peers[0].refused)

	await _check_a_large_level(peers)

	get_tree().process_frame.disconnect(rewrite)
	await until(func(): return signs[1].text == signs[0].text)
	check_eq(refusals.calls, [])
	server.multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	await until(func(): return server.multiplayer.max_delta_packet_size == 65_535, "it is put back")


func test_a_limit_that_is_too_small_is_named() -> void:
	var message := "ns_backpack/max_packet_size limits packets to 100 bytes"
	expect_error(message)
	ProjectSettings.set_setting(SETTING, 100)
	add_player(server)

	server.multiplayer.multiplayer_peer = open_enet()[0]
	await seconds(0.7)

	check_logged_once(message)


func test_an_update_that_is_refused_is_reported_and_sent_again_in_smaller_packets() -> void:
	var message := "an update from the server was lost on a reliable channel"
	expect_error(message)
	add_player(server, 500)
	add_player(client)
	await join_branches(server, client, _cap(1170, NO_LIMIT))

	await check_plays(server, client)

	check_logged_once(message)


func test_a_request_that_is_refused_is_reported_and_answered() -> void:
	var message := "bytes for the server was lost on a reliable channel"
	expect_error(message)
	add_player(server, 1)
	add_player(client)
	await join_branches(server, client, _cap(1170, NO_LIMIT))
	await check_plays(server, client)
	var letter := {text = "x".repeat(3000)}

	check_eq(await ask(client, letter), NsRefusal.DISCONNECTED)

	await check_plays(server, client)
	check_eq(await ask(client, letter), OK, "in smaller packets")
	check_logged_once(message)


## Many items in one inventory, many inventories, and one long request.
func _check_a_large_level(peers: Array[MultiplayerPeer], size := 300) -> void:
	var chests := []
	for index in size:
		add_node(server, "Chest%d" % index, NsBackpack.new()).add_item(Arena.item(&"nail"), 3)
		chests.append(add_node(client, "Chest%d" % index, NsBackpack.new()))
	add_player(server, 2 * size)
	add_player(client)
	await join_branches(server, client, peers)

	await check_plays(server, client)
	var has_nails := func(chest: NsBackpack) -> bool:
		return chest.count_item(Arena.item(&"nail")) == 3
	await until(func(): return chests.all(has_nails), "every chest syncs")
	check_eq(await ask(client, {text = "x".repeat(mini(50 * size, 15_000))}), OK)


func _cap(bytes: int, stated_bytes := bytes) -> Array[MultiplayerPeer]:
	var peers: Array[MultiplayerPeer] = []
	for peer in open_enet():
		peers.append(CappedPeer.new(peer, bytes))
		peers[-1].stated_cap = stated_bytes
	return peers


func _open_websockets(buffer_sizes: Array[int]) -> Array[MultiplayerPeer]:
	var peers: Array[MultiplayerPeer] = []
	for bytes in buffer_sizes:
		peers.append(OptionalClass.make(&"WebSocketMultiplayerPeer"))
		peers[-1].inbound_buffer_size = bytes
		peers[-1].outbound_buffer_size = bytes
		# Nothing is polled while the level is built.
		peers[-1].handshake_timeout = 60.0
	var port := _find_free_tcp_port()
	peers[0].create_server(port, LOOPBACK)
	peers[1].create_client("ws://%s:%d" % [LOOPBACK, port])
	return peers


func _add_synchronized_label(parent: Node) -> Label:
	var config := SceneReplicationConfig.new()
	config.add_property(^".:text")
	config.property_set_replication_mode(^".:text", config.REPLICATION_MODE_ON_CHANGE)
	var synchronizer := MultiplayerSynchronizer.new()
	synchronizer.replication_config = config
	var label := Label.new()
	add_node(label, "Synchronizer", synchronizer)
	return add_node(parent, "Sign", label)
