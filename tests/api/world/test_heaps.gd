extends "res://support/arena_case.gd"
## Drops that lie in one place.

var _spawner: NsWorldItemSpawner


func before_each() -> void:
	# The same steps, in less real time.
	Engine.physics_ticks_per_second = 240
	Engine.time_scale = 4.0


func after_each() -> void:
	Engine.physics_ticks_per_second = 60
	Engine.time_scale = 1.0


func test_thirty_drops_at_one_point_stay_there_and_are_all_found() -> void:
	for flat in [false, true]:
		_start(flat)
		var area := _add_area(10)
		var drops := _drop(30, 10)
		await _steps(60)
		_check_resting_at(drops, 10)
		check_eq(_found_by(area), 30)
		check_has(drops, _cast_ray(10))
		unload_level()


func test_a_large_heap_rests_and_uncovers_its_drops_as_it_is_taken() -> void:
	for flat in [false, true]:
		_start(flat)
		var area := _add_area(10)
		var drops := []
		for _wave in 10:
			drops += _drop(10, 10)
			await _steps(3)
		await _steps(90)
		_check_resting_at(drops, 10)
		check_eq(_found_by(area), 32)
		var exceptions := drops.map(func(it): return it.get_collision_exceptions().size())
		check_at_most(exceptions.reduce(func(a, b): return a + b), 32 * 31 / 2)
		check(drops.all(func(it): return it.collision_layer == 1 and it.collision_mask == 1))

		for left in [68, 36, 4]:
			for body in area.get_overlapping_bodies().filter(drops.has):
				drops.erase(body)
				body.queue_free()
			await _steps(6)
			check_eq([drops.size(), _found_by(area)], [left, mini(left, 32)])
		_check_resting_at(drops, 10)
		unload_level()


func test_drops_that_are_thrown_from_a_heap_land_and_are_found() -> void:
	for flat in [false, true]:
		_start(flat)
		var drops := _drop(40, 10)
		await _steps(70)
		var target := _add_area(11.5)
		target.get_child(0).position = Arena.spot(0.6, flat)
		var thrown := drops.slice(30)
		for drop in thrown:
			drop.apply_central_impulse(Vector2(800, 0) if flat else Vector3(2.5, 3, 0))
		await _steps(120)
		_check_resting_at(drops.slice(0, 30), 10)
		check_eq(_found_by(target), 10)
		unload_level()


func test_a_drop_passes_through_others_and_is_stopped_by_a_wall() -> void:
	_start(true)
	var wall := StaticBody2D.new()
	wall.position = Arena.spot(12, true)
	_add_shaped(wall, RectangleShape2D.new(), Vector2(16, 400))
	var lying := _drop(3, 10)
	var thrown: NsWorldItem2D = _drop(1, 8)[0]
	thrown.linear_damp = 0.0
	thrown.linear_velocity = Vector2(600, 0)
	await _steps(40)
	_check_resting_at(lying, 10)
	check_at_most(absf(thrown.position.x - (600 - 8 - 16)), 2.0)


func test_a_drop_that_a_script_puts_onto_another_pushes_nothing() -> void:
	_start(true)
	var drops := _drop(1, 10) + _drop(1, 20)
	await _steps(45)
	drops[1].position = drops[0].position
	await _steps(10)
	_check_resting_at(drops, 10)


func test_drops_of_two_spawners_and_a_placed_item_share_a_place() -> void:
	_start(true)
	var drops := _drop(2, -1.5)
	_spawner = add(NsWorldItemSpawner.new())
	drops += _drop(2, -1.5) + [node(^"Placed")]
	await _steps(20)
	_check_resting_at(drops, -1.5)


func test_a_placed_item_still_bears_another() -> void:
	_start(false)
	var upper := NsWorldItem3D.new()
	upper.definition = Arena.item(&"gem")
	upper.position = Vector3(-1.5, 0.5, 0)
	add(upper)
	await _steps(40)
	check_at_most(absf(upper.position.y - 0.45), 0.05)


func test_solid_drops_block_a_player_but_not_each_other() -> void:
	_start(true)
	var walker: CharacterBody2D = _add_shaped(CharacterBody2D.new(), RectangleShape2D.new(), null)
	walker.add_child(NsBackpackAgent.new())
	var drops := _drop(40, 10)
	await _steps(20)
	check_false(walker.test_move(Transform2D(), Vector2(600, 0)))
	for drop in drops:
		drop.solid = true
	await _steps(5)
	check(walker.test_move(Transform2D(), Vector2(600, 0)))
	_check_resting_at(drops, 10)


func test_a_heap_that_leaves_the_tree_and_returns_is_the_same() -> void:
	_start(true)
	var area := _add_area(10)
	var drops := _drop(40, 10)
	await _steps(20)
	$Level.remove_child(_spawner)
	check(drops.all(func(it): return it.get_collision_exceptions().is_empty()))
	$Level.add_child(_spawner)
	await _steps(20)
	_check_resting_at(drops, 10)
	check_eq(_found_by(area), 32)


func test_drops_with_a_layer_of_their_own_are_all_found() -> void:
	_start(true)
	var area := _add_area(10)
	area.collision_mask = 4
	_spawner.spawned.connect(func(it): it.collision_layer = 4)
	var drops := _drop(50, 10)
	await _steps(20)
	_check_resting_at(drops, 10)
	check_eq(_found_by(area), 50)
	check(drops.all(func(it): return it.get_collision_exceptions().is_empty()))


func test_a_moving_crowd_passes_through_a_drop_and_is_heard_again_once_it_rests() -> void:
	for flat in [false, true]:
		_start(flat)
		var lying := _drop(1, 10)
		await _steps(45)
		var crowd := []
		for index in 140:
			var side = Vector2(0, 100 * index) if flat else Vector3(0, 0.16, 2 * index)
			var drop = _spawner.spawn_item(Arena.item(&"nail"), 1, Arena.spot(7, flat) + side)
			drop.gravity_scale = 0.0
			drop.linear_damp = 0.0
			drop.linear_velocity = Arena.spot(6, flat)
			crowd.append(drop)
		await _steps(45)
		_check_resting_at(lying, 10)
		check(crowd[0].position.x > Arena.spot(11, flat).x)

		for drop in crowd:
			drop.linear_velocity = Arena.spot(0, flat)
		await _steps(16)
		_spawner.merge_radius = Arena.spot(0.5, flat).x
		crowd[1].position = crowd[2].position
		await until(func(): return _spawner.get_world_items().size() == 140, "the move is heard")
		unload_level()


func test_a_trail_that_grows_is_not_all_awake_and_can_be_pushed_once_it_is_calm() -> void:
	for flat in [false, true]:
		_start(flat)
		var trail := []
		for index in 400:
			trail += _drop(1, 4 + index * 0.08)
			if index % 2 == 0:
				await _steps(1)
		check_at_most(trail.filter(func(it): return not it.sleeping).size(), 300)
		check_has(trail, _cast_ray(5))
		_check_resting_at([trail[0]], 4)

		await _steps(420)
		check(trail.all(func(it): return it.sleeping and not it.freeze))
		trail[0].apply_central_impulse(Vector2(-800, 0) if flat else Vector3(-2.5, 3, 0))
		await _steps(30)
		check_at_most(trail[0].position.x, Arena.spot(3.5, flat).x)
		unload_level()


func _start(flat: bool) -> void:
	load_level(flat)
	_spawner = node(^"Spawner")


func _steps(steps: int) -> void:
	for _step in steps:
		await get_tree().physics_frame


## In 3D they fall from a metre up.
func _drop(drops: int, meters: float) -> Array:
	var at = Arena.spot(meters, is_flat) + (Vector2.ZERO if is_flat else Vector3.UP)
	return range(drops).map(func(_i): return _spawner.spawn_item(Arena.item(&"gem"), 1, at))


func _check_resting_at(drops: Array, meters: float) -> void:
	var at = Arena.spot(meters, is_flat) + (Vector2.ZERO if is_flat else Vector3.UP * 0.15)
	var gaps := drops.map(func(it): return it.position.distance_to(at))
	check_at_most(gaps.max(), Arena.spot(0.1, is_flat).x, "in 2D" if is_flat else "in 3D")


func _add_shaped(body: Node, solid: Resource, size: Variant) -> Node:
	var shape = CollisionShape2D.new() if is_flat else CollisionShape3D.new()
	shape.shape = solid
	if size != null:
		solid.size = size
	body.add_child(shape)
	$Level.add_child(body)
	return body


func _add_area(meters: float) -> Node:
	var area = Area2D.new() if is_flat else Area3D.new()
	area.position = Arena.spot(meters, is_flat)
	if is_flat:
		return _add_shaped(area, RectangleShape2D.new(), Vector2.ONE * 100)
	return _add_shaped(area, BoxShape3D.new(), Vector3.ONE * 2)


func _found_by(area: Node) -> int:
	return area.get_overlapping_bodies().filter(func(it): return it.has_method("get_item")).size()


func _cast_ray(meters: float) -> Object:
	var ray = RayCast2D.new() if is_flat else RayCast3D.new()
	ray.target_position = Vector2(0, 100) if is_flat else Vector3(0, -2, 0)
	ray.position = Arena.spot(meters, is_flat) - ray.target_position
	$Level.add_child(ray)
	ray.force_raycast_update()
	return ray.get_collider()
