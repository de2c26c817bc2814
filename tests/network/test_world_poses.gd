extends "../support/arena_case.gd"
## What a client sees of drops that move, merge and end.

const SPAWNER := ^"Spawner"

## The frame in which each world item came.
var _arrivals := []


func test_a_client_follows_poses_merges_and_lifetimes() -> void:
	var port := host()
	load_level()
	var ann := await admit("Ann", port)
	await _every_kind_of_pose_arrives(ann)
	await _a_moving_item_has_one_tween_and_small_poses(ann)
	await _merges_limits_and_lifetimes_show(ann)
	await _a_crowd_arrives_over_several_frames(ann)
	await _a_heap_that_a_client_takes_over_stays(ann)


func _every_kind_of_pose_arrives(ann: Player) -> void:
	var turned := Basis.from_euler(Vector3(0.3, -2.9, 1.57))
	var poses := [
		Transform3D(turned, Vector3(12345.678, 2, -3)),
		Transform3D(Basis(Vector3.UP, PI), Vector3.ONE),
		Transform3D(turned.scaled(Vector3.ONE * 2), Vector3.ONE),
		Transform2D(-2.5, Vector2(1e6, -0.125)),
		Transform2D(PI, Vector2.ONE),
		Transform2D(1.0, Vector2(2, 2), 0.0, Vector2.ONE),
	]
	for pose in poses:
		var item: Node = node(SPAWNER).spawn_item(Arena.item(&"gem"), 1, pose)
		item.freeze = true
		var path: NodePath = $Level.get_path_to(item)
		await check_mirror(ann.peer, path)
		var seen = await ann.run("read", [path, "transform"])
		check_eq(seen.origin, pose.origin)
		var axes := func(it): return [it.x, it.y] if it is Transform2D else [it.basis.x, it.basis.y]
		for axis in 2:
			check_at_most(axes.call(seen)[axis].distance_to(axes.call(pose)[axis]), 0.0002)
		item.free()


func _a_moving_item_has_one_tween_and_small_poses(ann: Player) -> void:
	var path := lay(&"gem")
	node(path).freeze = true
	await check_mirror(ann.peer, path)
	for is_paused in [false, true]:
		await ann.run("write", [path, "process_mode", 4 if is_paused else 0])
		for gap in [0.4, 0.12, 0.12]:
			await seconds(gap)
			node(path).position.x += 1.0
			check_at_most(await ann.run("count_tweens"), 1)
		await ann.peer.until("read", [path, "position"], node(path).position)
	node(path).free()

	var items := range(50).map(func(i): return node(lay(&"gem", 1, 10.0 + i)))
	items.map(func(it): it.freeze = true)
	await check_mirror(ann.peer, $Level.get_path_to(items[-1]))
	await ann.catch_up()
	take_traffic()
	for item in items:
		item.transform = Transform3D(Basis.from_euler(Vector3.ONE), item.position + Vector3.UP)
	await ann.peer.until("read", [$Level.get_path_to(items[-1]), "position"], items[-1].position)
	check_at_most(take_traffic().sent / 50, 45, "a whole transform alone takes 48 bytes")
	await tidy()


func _merges_limits_and_lifetimes_show(ann: Player) -> void:
	var spawner: NsWorldItemSpawner = node(SPAWNER)
	spawner.merge_radius = 1.0
	spawner.max_items = 1
	spawner.drop_lifetime = 100.0
	var nails := put(ann.bag, &"nail", 5)
	var gem := put(ann.bag, &"gem")
	await ann.catch_up()
	check_eq(await ann.run("repeat", [3, "Ann", "drop", [ann.bag, nails, 1]]), [OK, OK, OK])
	check_eq(await ann.ask("drop", [ann.bag, gem]), NsRefusal.NO_ROOM)
	var piles: Array = invoke(SPAWNER, "get_world_items")
	await ann.peer.until("invoke", [SPAWNER, "get_world_items"], piles)
	await check_mirror(ann.peer, piles[0])
	check_eq(count(piles[0], &"nail"), 3)
	NsClock.advance(101)
	await ann.peer.until("invoke", [SPAWNER, "get_world_items"], [])
	spawner.max_items = 0


func _a_crowd_arrives_over_several_frames(ann: Player) -> void:
	var spawner: NsWorldItemSpawner = node(SPAWNER)
	spawner.drop_lifetime = 0.0
	await ann.run("count_arrivals")
	var items := range(250).map(func(i): return node(lay(&"gem", 1, 10.0 + 2.0 * i)))
	items.map(func(it): it.freeze = true)
	await frames(1)
	items.pop_back().free()
	items[-1].position.y = 5.0

	await ann.peer.until("invoke", [SPAWNER, "get_world_items"], invoke(SPAWNER, "get_world_items"))
	await ann.peer.until("read", [$Level.get_path_to(items[-1]), "position"], items[-1].position)
	await check_mirror(ann.peer, $Level.get_path_to(items[-1]))
	check_at_most(await ann.run("get_most_arrivals"), 100)
	items.map(func(it): it.free())


func _a_heap_that_a_client_takes_over_stays(ann: Player) -> void:
	var at := Vector3(20, 0.15, 0)
	var paths := range(5).map(func(_i): return invoke(SPAWNER, "spawn_item", [&"gem", 1, at]))
	for path in paths:
		await check_mirror(ann.peer, path)
	await ann.run("leave")
	await ann.peer.until("read", [paths[0], "freeze"], false)
	await ann.run("seconds", [0.3])
	for path in paths:
		check_at_most(at.distance_to(await ann.run("read", [path, "position"])), 0.05)


func count_arrivals() -> void:
	node(SPAWNER).spawned.connect(func(_item): _arrivals.append(Engine.get_process_frames()))


func get_most_arrivals() -> int:
	return _arrivals.map(_arrivals.count).max()


func count_tweens() -> int:
	return get_tree().get_processed_tweens().filter(func(it): return it.is_valid()).size()
