extends "../support/branch_case.gd"
## A game that is connected and cannot sync says why, after 10 s. All wait side by side.


func test_each_cause_is_named_once() -> void:
	var causes := [
		"root_path is /root/Test/Lost/Level, and there is no such node",
		"not to a peer 1",
		"has not answered this client's greeting",
		"/root/Test/Stray/Pocket/Bag has not synced, and is outside SceneMultiplayer.root_path",
	]
	causes.map(expect_warning)
	var logger := start_logger()
	await _lose_the_root()
	_wait_for_a_host()
	await _greet_a_deaf_server()
	await _stray_from_the_root()

	if logger == null:
		await seconds(20.0)
		return
	await until(func(): return logger.texts.size() >= causes.size(), "", 50.0)
	await frames(20)
	causes.map(check_logged_once)


func _lose_the_root() -> void:
	var sides := [add_branch("Finder"), add_branch("Lost")]
	sides.map(add_player)
	await join_branches(sides[0], sides[1])
	await check_plays(sides[0], sides[1])
	sides[1].multiplayer.root_path = ^"/root/Test/Lost/Level"


func _wait_for_a_host() -> void:
	var lonely := add_branch("Lonely")
	var mesh := ENetMultiplayerPeer.new()
	mesh.create_mesh(2)
	lonely.multiplayer.multiplayer_peer = mesh
	add_player(lonely)


func _greet_a_deaf_server() -> void:
	var peers := open_enet()
	var client := add_branch("Greeter")
	client.multiplayer.multiplayer_peer = peers[1]
	add_player(client)
	get_tree().process_frame.connect(_keep_alive.bind(peers[0]))
	await until(func(): return 1 in client.multiplayer.get_peers())


func _keep_alive(peer: MultiplayerPeer) -> void:
	peer.poll()


func _stray_from_the_root() -> void:
	var sides := [add_branch("Home"), add_branch("Stray")]
	add_player(add_node(sides[0], "Pocket"))
	add_player(add_node(sides[1], "Pocket"))
	sides[1].multiplayer.root_path = add_node(sides[1], "Level").get_path()
	await join_branches(sides[0], sides[1])
