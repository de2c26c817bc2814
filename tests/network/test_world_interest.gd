extends "../support/arena_case.gd"
## What a client is sent of a world that is larger than its interest.

const SPAWNER := ^"Spawner"
const SAME_LEVEL := 1
const NEARBY := 2


func after_each() -> void:
	ProjectSettings.set_setting("ns_backpack/interest", 0)
	ProjectSettings.set_setting("ns_backpack/interest_radius", -1.0)


func test_a_client_has_what_is_near_in_3d() -> void:
	await _walk_about(false)


func test_a_client_has_what_is_near_in_2d() -> void:
	await _walk_about(true)


func test_a_client_has_what_is_in_its_level() -> void:
	ProjectSettings.set_setting("ns_backpack/interest", SAME_LEVEL)
	var port := host()
	load_level()
	add_levels()
	node(^"Ann/Agent").level_node = node(^"Farm")
	node(^"Bob/Agent").level_node = node(^"Mine")
	var drops := {}
	for level in ["Farm", "Mine"]:
		drops[level] = invoke(level + "/Spawner", "spawn_item", [&"gem", 1, Vector3(900, 0.15, 0)])
	var ann := await admit("Ann", port)
	await ann.run("add_levels")

	for levels in [["Farm", "Mine"], ["Mine", "Farm"], ["Farm", "Mine"]]:
		node(ann.agent).level_node = node(levels[0])
		await _check_has_level(ann, levels[0], [drops[levels[0]]])
		await _check_has_level(ann, levels[1], [])
		await ann.peer.until("invoke", [^"Bob/Bag", "is_synced"], levels[0] == "Mine")
	check(await ann.run("invoke", [SHELF, "is_synced"]), "it is in no level")

	node(^"Mine").free()
	check_eq(await ann.ask("drop", [ann.bag, put(ann.bag, &"nail")]), OK)
	await _check_has_level(ann, "Farm", invoke(^"Farm/Spawner", "get_world_items"))


func test_a_client_has_nothing_of_another_physics_world() -> void:
	ProjectSettings.set_setting("ns_backpack/interest", SAME_LEVEL)
	var port := host()
	load_level()
	add_own_world()
	var drop: NodePath = invoke(^"View/Cave/Spawner", "spawn_item", [&"gem", 1, Vector3.UP])
	var ann := await admit("Ann", port)
	await ann.run("add_own_world")
	await check_mirror(ann.peer, ^"Placed")
	await ann.catch_up()
	await _check_has_level(ann, "View/Cave", [])

	node(ann.agent).body = node(^"View/Cave/Ann")

	await _check_has_level(ann, "View/Cave", [drop])
	await ann.peer.until("read", [^"Placed", "visible"], false)


func _walk_about(flat: bool) -> void:
	ProjectSettings.set_setting("ns_backpack/interest", NEARBY)
	ProjectSettings.set_setting("ns_backpack/interest_radius", Arena.spot(10, flat).x)
	var port := host()
	load_level(flat)
	var near := lay(&"gem", 1, 1.0)
	var far := lay(&"nail", 2, 40.0)
	var ann := await admit("Ann", port)
	await _check_sees(ann, [near], true)

	walk(ann, 38)
	put(SHELF, &"gem")
	await _check_sees(ann, [far], false)
	await _what_moves_far_away_costs_nothing(ann, near)

	node(^"Placed").position += Arena.spot(-1, flat)
	walk(ann, 0)
	await _check_sees(ann, [near], true)
	await check_mirror(ann.peer, SHELF)
	var placed_gap := func():
		var seen = await ann.run("read", [^"Placed", "position"])
		return seen.distance_to(node(^"Placed").position) < Arena.spot(0.02, flat).x
	await until(placed_gap, "it was moved while the client was away")

	node(far).position += Arena.spot(-35, flat)
	await _check_sees(ann, [near, far], true)
	await _what_is_at_the_edge_is_picked_up(ann, far)


func _what_moves_far_away_costs_nothing(ann: Player, drop: NodePath) -> void:
	await ann.run("listen", [SPAWNER, ["spawned"]])
	var crowd := range(20).map(func(i): return node(lay(&"gem", 1, -20.0 - i)))
	await ann.catch_up()
	take_traffic()
	for _step in 3:
		for item in crowd + [node(drop)]:
			item.position += Arena.spot(0.1, is_flat)
		await seconds(0.12)
	check_at_most(take_traffic().sent, 200, "63 poses take over 1,000 bytes")
	check_eq(await ann.run("take_heard"), [])
	crowd.map(func(it): it.free())


func _what_is_at_the_edge_is_picked_up(ann: Player, drop: NodePath) -> void:
	node(ann.agent).reach = 0.0
	walk(ann, -7)
	await seconds(0.7)
	check_eq(await ann.ask("pick_up", [drop]), OK, "what has come near stays a little longer")
	await ann.peer.until("has", [drop], false)
	check_eq(await ann.sees(ann.bag), contents(ann.bag))
	check_eq(count(ann.bag, &"nail"), 2)

	walk(ann, 60)
	await _check_sees(ann, [], false)
	node(^"Placed").interact(node(^"Bob/Agent"))
	await until(func(): return not has(^"Placed"))
	walk(ann, 0)
	await ann.peer.until("invoke", [SHELF, "is_synced"])
	check_false(await ann.run("shows", [^"Placed"]), "it was taken while the client was away")


func _check_sees(ann: Player, drops: Array, is_at_home: bool) -> void:
	await ann.peer.until("invoke", [SPAWNER, "get_world_items"], drops)
	for drop in drops:
		await check_mirror(ann.peer, drop)
	await ann.peer.until("shows", [^"Placed"], is_at_home)
	for path in [SHELF, CHEST]:
		await ann.peer.until("invoke", [path, "is_synced"], is_at_home)


func _check_has_level(ann: Player, level: String, drops: Array) -> void:
	await ann.peer.until("invoke", [level + "/Spawner", "get_world_items"], drops)
	for drop in drops:
		await check_mirror(ann.peer, drop)
	await ann.peer.until("shows", [level + "/Placed"], not drops.is_empty())
	await ann.peer.until("invoke", [level + "/Shelf", "is_synced"], not drops.is_empty())


func add_levels() -> void:
	for level_name in ["Farm", "Mine"]:
		var level := Arena.level(false)
		level.name = level_name
		level.add_to_group(&"ns_level")
		$Level.add_child(level)


func add_own_world() -> void:
	var view := SubViewport.new()
	view.name = "View"
	view.own_world_3d = true
	var level := Arena.level(false)
	level.name = "Cave"
	view.add_child(level)
	$Level.add_child(view)


func shows(path: NodePath) -> bool:
	return has(path) and node(path).visible
