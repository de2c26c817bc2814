extends "res://support/arena_case.gd"
## Merging, the limit and the lifetime.

var _ann: Player
var _spawner: NsWorldItemSpawner
## What each item held when it was announced.
var _despawned := []


func before_each() -> void:
	_start(true)


func test_nothing_merges_or_vanishes_unless_the_game_asks() -> void:
	_lay(&"nail", 2)
	_lay(&"nail", 3)
	NsClock.advance(1e7)
	await _update()
	check_eq([_piles(), _despawned], [[2, 3], []])


func test_like_drops_merge_and_what_does_not_fit_lies_beside_them() -> void:
	_spawner.merge_radius = 40.0
	var spawned := record(_spawner.spawned)
	var first := _lay(&"nail", 4)
	check_eq(_lay(&"nail", 3, 0.7), first)
	check_eq([_piles(), spawned.count], [[7], 1])
	check_ne(_lay(&"nail", 5), first)
	_lay(&"nail", 1, 0.9)
	check_eq(_piles(), [10, 2, 1], "the last is out of range")


func test_a_players_drops_merge_with_the_nearest_pile() -> void:
	_lay(&"nail", 1, -0.6)
	_lay(&"nail", 1, 0.4)
	_spawner.merge_radius = 40.0
	var nails := put(_ann.bag, &"nail", 5)
	check_eq(await repeat(3, "Ann", "drop", [_ann.bag, nails, 1]), [OK, OK, OK])
	check_eq([_piles(), count(_ann.bag, &"nail")], [[1, 4], 2])


func test_nothing_with_other_state_merges() -> void:
	_spawner.merge_radius = 40.0
	var marked := _lay(&"nail", 1)
	marked.inventory.set_data(marked.get_item().id, {rusty = true})
	_lay(&"nail", 2).inventory.set_own_data({owner = "Bob"})
	_lay(&"nail", 3)
	_lay(&"clip", 1)
	_lay(&"bullet", 4)
	_lay(&"gem", 1)
	_lay(&"gem", 1)
	await _update()
	check_eq(_piles(), [1, 2, 3, 1, 4, 1, 1])


func test_drops_merge_when_one_lands_on_the_other() -> void:
	unload_level()
	_start(false)
	_spawner.merge_radius = 0.3
	var lying: Node = _spawner.spawn_item(Arena.item(&"nail"), 4, Vector3(5, 0.15, 0))
	_spawner.spawn_item(Arena.item(&"nail"), 3, Vector3(5, 0.7, 0))
	check_eq(_piles(), [4, 3])
	await until(func(): return _spawner.get_world_items() == [lying])
	check_eq(_piles(), [7])


func test_nothing_merges_into_a_pile_that_the_game_has_freed() -> void:
	_spawner.merge_radius = 40.0
	_lay(&"nail", 1).queue_free()
	_lay(&"nail", 2).free()
	_lay(&"nail", 3)
	await _update()
	check_eq(_piles(), [3])


func test_a_merge_is_undone_with_its_transaction() -> void:
	_spawner.merge_radius = 40.0
	_lay(&"nail", 8)
	var nails := put(_ann.bag, &"nail", 6)
	for keep in [false, true]:
		var drop := func() -> bool:
			for _i in 5:
				check(_spawner.drop_item(inventory(_ann.bag), nails, 1, Vector2.ZERO) != null)
			return keep
		NsInventory.transaction(drop)
		check_eq([_piles(), count(_ann.bag, &"nail")], [[10, 3], 1] if keep else [[8], 6])


func test_at_the_limit_a_drop_is_refused_and_nothing_vanishes() -> void:
	_spawner.max_items = 2
	var first := _lay(&"nail", 1)
	_lay(&"nail", 2)
	var drop := [_ann.bag, put(_ann.bag, &"bullet", 3)]
	check_eq(await _ann.ask("drop", drop), NsRefusal.NO_ROOM)
	check_eq(_lay(&"gem", 1), null)
	check_eq([_piles(), count(_ann.bag, &"bullet"), _despawned], [[1, 2], 3, []])

	first.inventory.transfer(first.get_item().id, inventory(_ann.bag))
	check(_lay(&"gem", 1) != null, "a pick-up makes room at once")
	_spawner.merge_radius = 40.0
	check(_lay(&"nail", 4) != null, "a merge needs no room")
	check_eq(_lay(&"nail", 5), null, "nor does a part of it happen")
	await _update()
	check_eq(_piles(), [6, 1])


func test_a_drop_that_is_undone_takes_no_room_and_removes_nothing() -> void:
	_spawner.max_items = 1
	NsInventory.transaction(func(): return _lay(&"nail", 1) == null)
	_lay(&"nail", 2)
	_spawner.remove_oldest = true
	NsInventory.transaction(func(): return _lay(&"nail", 3) == null)
	await _update()
	check_eq([_piles(), _despawned], [[2], []])


func test_the_oldest_goes_if_the_game_asks() -> void:
	_spawner.max_items = 2
	_spawner.remove_oldest = true
	var first := _lay(&"nail", 1)
	_lay(&"nail", 2)
	_lay(&"nail", 3)
	check_eq([_piles(), _despawned, first.get_item()], [[2, 3], [1], null])
	check_eq(await _ann.ask("drop", [_ann.bag, put(_ann.bag, &"nail", 4)]), OK)
	check_eq([_piles(), _despawned], [[3, 4], [1, 2]])


func test_a_lifetime_runs_in_game_time_and_anew_when_a_pile_grows() -> void:
	_spawner.drop_lifetime = 100.0
	_spawner.merge_radius = 40.0
	_lay(&"nail", 1)
	_lay(&"bullet", 2)
	NsClock.advance(60)
	_lay(&"nail", 2)
	await _update()
	check_eq(_piles(), [3, 2])
	NsClock.advance(60)
	await _update()
	check_eq([_piles(), _despawned], [[3], [2]])
	NsClock.advance(60)
	await _update()
	check_eq([_piles(), _despawned, has(^"Placed")], [[], [2, 3], true])


func test_a_handler_can_rescue_the_item_or_free_the_level() -> void:
	_spawner.drop_lifetime = 1.0
	var rescue := func(it): it.inventory.transfer(it.get_item().id, inventory(_ann.bag))
	_spawner.despawning.connect(rescue)
	_lay(&"nail", 2)
	NsClock.advance(2)
	await _update()
	check_eq([_piles(), count(_ann.bag, &"nail")], [[], 2])

	expect_error("while a signal is being emitted")
	_spawner.despawning.connect(func(_it): $Level.free())
	_lay(&"nail", 1)
	_lay(&"nail", 3)
	NsClock.advance(2)
	await _update()
	check_eq([_despawned, has_node("Level")], [[2, 1], false])


func test_numbers_that_mean_nothing_turn_a_rule_off() -> void:
	for number in [-1.0, NAN]:
		_spawner.merge_radius = number
		_spawner.drop_lifetime = number
		check_eq([_spawner.merge_radius, _spawner.drop_lifetime], [0.0, 0.0])
	_spawner.max_items = -5
	_spawner.merge_radius = INF
	_lay(&"nail", 1, -1e30)
	_lay(&"nail", 1, 1e30)
	await _update()
	check_eq([_spawner.max_items, _piles()], [0, [2]])


func _start(flat: bool) -> void:
	load_level(flat)
	_ann = play_here("Ann")
	_spawner = node(^"Spawner")
	_spawner.despawning.connect(func(it): _despawned.append(it.get_item().quantity))


func _lay(item: StringName, quantity: int, meters := 0.0) -> Node:
	return _spawner.spawn_item(Arena.item(item), quantity, Arena.spot(meters, is_flat))


func _piles() -> Array:
	var full := Array(_spawner.get_world_items()).filter(func(it): return it.get_item() != null)
	return [] + full.map(func(it): return it.get_item().quantity)


func _update() -> void:
	await get_tree().physics_frame
	await frames(2)
