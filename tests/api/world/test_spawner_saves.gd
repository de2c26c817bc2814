extends "res://support/save_case.gd"
## What a save does with a spawner's merging, limit and lifetime.

var _spawner: NsWorldItemSpawner


func test_a_save_comes_back_whole_whatever_the_limit_and_the_radius() -> void:
	await _open()
	for quantity in [1, 2, 3]:
		_spawner.spawn_item(coin, quantity, Vector2.ZERO)
	_spawner.free()

	await _open({max_items = 2, remove_oldest = true, merge_radius = 50.0})

	check_eq(_piles(), [1, 2, 3])


func test_merges_and_removals_are_saved_with_the_backpack() -> void:
	await _open({merge_radius = 50.0, drop_lifetime = 100.0})
	var body := add_body("a")
	_spawner.spawn_item(coin, 2, Vector2.ZERO)
	check(_spawner.get_node("Save").save_now())
	_spawner.drop_item(body.inventory, body.get_slot(0).id, 0, Vector2.ZERO)
	check(body.get_node("Save").save_now())
	check_eq([Kit.count_stored("a", "coin"), Kit.count_stored("ground", "coin")], [0, 3])

	NsClock.advance(101)
	await until(func(): return _piles() == [])
	check(_spawner.get_node("Save").save_now())
	check_eq(Kit.count_stored("ground", "coin"), 0)


func test_a_lifetime_starts_again_when_the_ground_is_loaded() -> void:
	await _open({drop_lifetime = 100.0})
	_spawner.spawn_item(coin, 2, Vector2.ZERO)
	NsClock.advance(90)
	check(_spawner.get_node("Save").save_now())
	check_has(Kit.read("ground"), "version: 1")
	_spawner.free()
	NsClock.advance(1000)

	await _open({drop_lifetime = 100.0})
	await _advance(90)
	check_eq(_piles(), [2])
	await _advance(20)
	check_eq(_piles(), [])


func test_loading_a_slot_from_a_later_or_earlier_time_ends_no_item_early() -> void:
	NsSaveGame.open("")
	await _open({drop_lifetime = 100.0})
	check(NsSaveGame.save_slot(folder + "/early"))
	NsClock.advance(5000)
	_spawner.spawn_item(coin, 2, Vector2.ZERO)
	check(NsSaveGame.save_slot(folder + "/late"))
	check(NsSaveGame.load_slot(folder + "/early"))
	_spawner.spawn_item(coin, 1, Vector2.ZERO)
	await _advance(110)
	check_eq(_piles(), [])

	check(NsSaveGame.load_slot(folder + "/late"))

	await _advance(90)
	check_eq(_piles(), [2])


func test_a_pose_is_saved_exactly_though_it_travels_rounded() -> void:
	var pose := Transform2D(0.123456, Vector2(30.125, 40.5))
	await _open()
	var pile: NsWorldItem2D = _spawner.spawn_item(coin, 2, pose)
	pile.freeze = true
	pose = pile.global_transform
	remove_child(_spawner)
	_spawner.free()

	await _open()

	check_at_most(_spawner.get_world_items()[0].global_transform.x.distance_to(pose.x), 1e-6)


func _open(exports := {}) -> void:
	_spawner = Kit.make_ground("ground")
	for property in exports:
		_spawner.set(property, exports[property])
	add(_spawner)
	await _advance(0)


func _advance(game_seconds: float) -> void:
	NsClock.advance(game_seconds)
	await get_tree().physics_frame
	await frames(2)


func _piles() -> Array:
	return [] + _spawner.get_world_items().map(func(it): return it.get_item().quantity)
