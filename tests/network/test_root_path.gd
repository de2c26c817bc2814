extends "../support/branch_case.gd"
## Peers match nodes by their paths from [member SceneMultiplayer.root_path], as RPCs do.

var server: Node
var client: Node


func before_each() -> void:
	super()
	server = add_branch("Server")
	client = add_branch("Client")


func test_roots_may_differ_in_name_and_in_depth() -> void:
	var farm := _enter_level(add_node(server, "Worlds"), "Farm", 3)
	var view := _enter_level(client, "View")
	await join_branches(server, client)

	await check_plays(farm, view)


func test_only_one_side_may_have_a_root_of_its_own() -> void:
	add_player(server, 3)
	var view := _enter_level(client, "View")
	await join_branches(server, client)

	await check_plays(server, view)


func test_a_root_may_be_set_after_its_nodes_exist_and_the_game_is_on() -> void:
	var farm := add_node(server, "Farm")
	var view := add_node(client, "View")
	add_player(farm, 3)
	add_player(view)
	for side: Node in [server, client]:
		add_player(side)
	await join_branches(server, client)
	await check_plays(server, client)
	check_false(view.get_node("Bag").is_synced())

	server.multiplayer.root_path = farm.get_path()
	client.multiplayer.root_path = view.get_path()

	await check_plays(farm, view)
	check_eq(count_gems(view), 3)


func test_either_side_may_be_the_first_in_the_next_level() -> void:
	var levels := {server: _enter_level(server, "Farm", 1), client: _enter_level(client, "View")}
	await join_branches(server, client)
	await check_plays(levels[server], levels[client])

	var gems := 1
	for order: Array in [[server, client], [client, server]]:
		for is_at_once: bool in [false, true]:
			gems += 1
			for side: Node in order:
				levels[side].free()
				var name_there := "%sLevel%d" % [side.name, gems]
				levels[side] = _enter_level(side, name_there, gems if side == server else 0)
				await frames(0 if is_at_once else 20)
			await until(func(): return count_gems(levels[client]) == gems)
			await check_plays(levels[server], levels[client])
			await frames(5)


func test_a_root_may_be_missing_while_the_next_level_loads() -> void:
	var levels := {server: _enter_level(server, "Farm", 1), client: _enter_level(client, "View")}
	await join_branches(server, client)
	await check_plays(levels[server], levels[client])

	for side: Node in [server, client]:
		await frames(5)
		var level_name: String = levels[side].name
		levels[side].free()
		await frames(10)
		levels[side] = _enter_level(side, level_name, 2 if side == server else 0)
		await until(func(): return count_gems(levels[client]) == 2)
		await check_plays(levels[server], levels[client])


func test_a_node_outside_the_root_goes_by_its_own_path_in_every_level() -> void:
	var banks := [add_node(server, "Bank"), add_node(client, "Bank")]
	add_player(banks[0], 5)
	add_player(banks[1])
	_enter_level(add_node(server, "Worlds"), "Farm", 1)
	_enter_level(client, "View")
	await join_branches(server, client)
	await check_plays(banks[0], banks[1])

	var mine := _enter_level(server, "Mine", 2)
	var view := _enter_level(client, "NextView")
	await until(func(): return count_gems(view) == 2)

	await check_plays(mine, view)
	banks[0].get_node("Bag").add_item(Arena.item(&"gem"))
	await until(func(): return count_gems(banks[1]) == 6)


func test_a_handler_may_free_the_root() -> void:
	var farm := _enter_level(server, "Farm", 1)
	var view := _enter_level(client, "View")
	await join_branches(server, client)
	await check_plays(farm, view)
	var watched := add_node(client, "Bank")
	add_player(watched)
	add_player(add_node(server, "Bank"))
	await until(watched.get_node("Bag").is_synced)
	watched.get_node("Bag").changed.connect(view.free, CONNECT_ONE_SHOT)
	server.get_node("Bank/Bag").add_item(Arena.item(&"gem"))
	await until(func(): return not client.has_node("View"))

	await check_plays(farm, _enter_level(client, "View"))


func _enter_level(parent: Node, level_name: String, gems := 0) -> Node:
	var level := add_node(parent, level_name)
	parent.multiplayer.root_path = level.get_path()
	add_player(level, gems)
	return level
