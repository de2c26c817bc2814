extends "../support/branch_case.gd"
## A peer in a mesh stays connected whoever leaves.


func test_a_host_leaves_and_another_takes_its_place() -> void:
	var first := _add_mesh_peer("First", 1, 3)
	var client := _add_mesh_peer("Client", 2)
	var bag: NsBackpack = client.get_node("Bag")
	await _link(first, client)
	await check_plays(first, client)

	var answers := record(client.get_node("Agent").request_finished)
	var pending: int = client.get_node("Agent").request_action(&"ping", null, 0, {})
	first.multiplayer.multiplayer_peer.close()
	await until(func(): return answers.count > 0)
	check_eq(answers.calls, [[pending, NsRefusal.DISCONNECTED]])
	check_eq([bag.is_synced(), bag.can_change(), count_gems(client)], [false, false, 3])
	check_eq(await ask(client), NsRefusal.DISCONNECTED, "while there is no host")

	var second := _add_mesh_peer("Second", 1, 7)
	await _link(second, client)
	await check_plays(second, client)
	check_eq(count_gems(client), 7)


func test_a_host_that_is_back_before_the_next_frame_is_a_new_game() -> void:
	var first := _add_mesh_peer("First", 1, 3)
	var second := _add_mesh_peer("Second", 1, 7)
	var client := _add_mesh_peer("Client", 2)
	await _link(first, client)
	await check_plays(first, client)
	var ends := await _open_link()

	var rejoin := func(_id: int) -> void: _attach.call_deferred(second, client, ends)
	client.multiplayer.peer_disconnected.connect(rejoin, CONNECT_ONE_SHOT)
	first.multiplayer.multiplayer_peer.close()

	await until(func(): return count_gems(client) == 7)
	await check_plays(second, client)


func test_a_client_that_cuts_its_link_syncs_again_with_the_same_host() -> void:
	var server := _add_mesh_peer("Server", 1, 3)
	var client := _add_mesh_peer("Client", 2)
	await _link(server, client)
	await check_plays(server, client)

	# This way of leaving emits no signal.
	client.multiplayer.disconnect_peer(1)
	await until(func(): return not client.get_node("Bag").is_synced())
	await until(func(): return server.multiplayer.get_peers().is_empty())
	await frames(5)
	server.get_node("Bag").add_item(Arena.item(&"gem"))

	await _link(server, client)
	await check_plays(server, client)
	check_eq(count_gems(client), 4)


func test_a_third_peer_comes_and_goes_unnoticed() -> void:
	var server := _add_mesh_peer("Server", 1, 3)
	var client := _add_mesh_peer("Client", 2)
	var third := _add_mesh_peer("Third", 3)
	await _link(client, third)
	await _link(server, client)
	await _link(server, third)
	await check_plays(server, client)
	await until(func(): return count_gems(third) == 3)
	var syncs := record(client.get_node("Bag").synced)

	third.multiplayer.multiplayer_peer.close()
	await until(func(): return 3 not in client.multiplayer.get_peers())

	check_eq([await ask(client), syncs.count], [OK, 0])


func _add_mesh_peer(branch_name: String, id: int, gems := 0) -> Node:
	var branch := add_branch(branch_name)
	var mesh := ENetMultiplayerPeer.new()
	mesh.create_mesh(id)
	branch.multiplayer.server_relay = false
	branch.multiplayer.multiplayer_peer = cap_if_asked(mesh)
	add_player(branch, gems)
	return branch


func _link(one: Node, other: Node) -> void:
	_attach(one, other, await _open_link())


func _attach(one: Node, other: Node, ends: Array[ENetConnection]) -> void:
	get_transport(one).add_mesh_peer(other.multiplayer.get_unique_id(), ends[0])
	get_transport(other).add_mesh_peer(one.multiplayer.get_unique_id(), ends[1])


func _open_link() -> Array[ENetConnection]:
	var ends: Array[ENetConnection] = [ENetConnection.new(), ENetConnection.new()]
	for end in ends:
		end.create_host_bound(LOOPBACK, 0, 1)
	ends[1].connect_to_host(LOOPBACK, ends[0].get_local_port())
	var connected := []
	var service := func() -> bool:
		for end in ends:
			if end.service()[0] == ENetConnection.EVENT_CONNECT:
				connected.append(end)
		return connected.size() == 2
	await until(service, "the link opens")
	return ends
