extends "res://support/arena_case.gd"
## Two levels whose coordinates overlap. Ann and Bob are outside both.

var _ann: Player
var _farm: Node
var _mine: Node


func test_a_chest_in_another_level_is_out_of_any_reach() -> void:
	_start()
	_mark_levels()
	for reach in [-1.0, 0.0]:
		node(_ann.agent).reach = reach
		node(_ann.agent).level_node = _mine
		check_eq([await _open(_farm), await _open(_mine)], [NsRefusal.NO_ACCESS, OK])
		node(_ann.agent).level_node = _farm
		await until(func(): return node(_ann.agent).get_loot() == null, "leaving closes the view")
	check_eq(await _ann.ask("pick_up", [^"Mine/Placed"]), NsRefusal.NO_ACCESS)
	check_eq(await _ann.ask("pick_up", [^"Farm/Placed"]), OK)


func test_a_player_is_in_the_nearest_level_above_them() -> void:
	_start()
	_mark_levels()
	$Level.add_to_group(&"ns_level")
	var agent: NsBackpackAgent = node(^"Mine/Ann/Agent")
	check_eq(agent.open(inventory(^"Farm/Chest/Bag")), NsRefusal.NO_ACCESS)
	check_eq(agent.open(inventory(CHEST)), NsRefusal.NO_ACCESS)
	check_eq(agent.open(inventory(^"Mine/Chest/Bag")), OK)


func test_what_is_in_no_level_is_in_reach_from_all() -> void:
	_start()
	_mark_levels()
	check_eq([await _open(_farm), await _open(_mine)], [OK, OK])
	node(_ann.agent).level_node = _mine
	check_eq(await _open($Level), OK)
	_mine.free()
	check_eq([node(_ann.agent).level_node, await _open(_farm)], [null, OK])


func test_a_body_is_looted_and_a_player_traded_with_only_in_their_level() -> void:
	_start()
	_mark_levels()
	var bob: NsBackpackAgent = node(^"Bob/Agent")
	var trade := NsTrade.new()
	node(_ann.agent).add_child(trade)
	bob.add_child(NsTrade.new())
	node(_ann.agent).level_node = _mine
	for level in [_farm, _mine]:
		var expected: int = OK if level == _mine else NsRefusal.NO_ACCESS
		bob.level_node = level
		bob.alive = true
		check_eq(await answer(trade.request_invite(bob)), expected)
		bob.alive = false
		check_eq(await _ann.ask("open", [^"Bob/Bag"]), expected)


func test_a_drop_lies_in_the_level_that_the_agent_names() -> void:
	_start()
	for is_marked in [false, true]:
		if is_marked:
			_mark_levels()
		for level in [_mine, _farm]:
			node(_ann.agent).level_node = level
			check_eq(await _drop(), level)


func test_a_drop_never_lies_in_another_level() -> void:
	_start()
	_mark_levels()
	node(_ann.agent).level_node = _mine
	_mine.get_node("Spawner").free()
	check_eq(await _drop(), $Level, "a spawner in no level serves all")
	node(^"Spawner").free()
	expect_warning("an NsWorldItemSpawner in the level")
	check_eq(await _drop(), null)
	check_eq(count(_ann.bag, &"gem"), 1)


func test_with_no_level_named_a_drop_lies_in_the_nearest() -> void:
	for flat in [false, true]:
		_start(flat)
		node(^"Spawner").free()
		_mine.position = Arena.spot(500, flat)
		walk(_ann, 490)
		check_eq(await _drop(), _mine)
		walk(_ann, 10)
		check_eq(await _drop(), _farm)
		unload_level()


func test_a_spawner_is_in_the_level_of_its_spawn_parent() -> void:
	_start()
	_mark_levels()
	_mine.get_node("Spawner").free()
	node(^"Spawner").spawn_parent = _farm
	node(_ann.agent).level_node = _mine
	expect_warning("an NsWorldItemSpawner in the level")
	check_eq(await _drop(), null)


func test_a_physics_world_of_its_own_is_a_level() -> void:
	for flat in [false, true]:
		_start(flat)
		node(^"Spawner").free()
		var views := [_wrap(_farm), _wrap(_mine)]
		var window := _wrap(node(^"Ann"), views[1])
		_ann = play_here("%s/Ann" % window.name)
		check_eq([await _open(_farm), await _open(_mine)], [NsRefusal.NO_ACCESS, OK])
		check_eq(await _drop(), _mine)
		check_eq(await _open($Level), NsRefusal.NO_ACCESS)
		unload_level()


func test_a_stash_without_a_place_is_reached_from_any_world() -> void:
	_start()
	var stash: NsBackpack = add(NsBackpack.new())
	var menu_stash := NsBackpack.new()
	add(Node2D.new()).add_child(menu_stash)
	var agent: NsBackpackAgent = _mine.get_node("Ann/Agent")
	_wrap(_mine)
	check_eq([agent.open(stash.inventory), agent.open(menu_stash.inventory)], [OK, OK])


func _start(flat := false) -> void:
	load_level(flat)
	_ann = play_here("Ann")
	_farm = _add_level("Farm")
	_mine = _add_level("Mine")


func _add_level(level_name: String) -> Node:
	var level := Arena.level(is_flat)
	level.name = level_name
	$Level.add_child(level)
	return level


func _mark_levels() -> void:
	_farm.add_to_group(&"ns_level")
	_mine.add_to_group(&"ns_level")


## Puts a node into a world of its own, or into that of [param shared].
func _wrap(content: Node, shared: SubViewport = null) -> SubViewport:
	var view := SubViewport.new()
	view.name = content.name + "View"
	view.own_world_3d = shared == null
	if shared:
		view.world_2d = shared.world_2d
		view.world_3d = shared.find_world_3d()
	$Level.add_child(view)
	content.reparent(view)
	return view


func _open(level: Node) -> int:
	return await _ann.ask("open", [$Level.get_path_to(level.get_node("Chest/Bag"))])


## Returns the level that gets it.
func _drop() -> Node:
	var id := put(_ann.bag, &"gem")
	await _ann.ask("drop", [_ann.bag, id])
	for spawner in $Level.find_children("Spawner", "", true, false):
		for item in spawner.get_world_items():
			if item.get_item().id == id:
				return spawner.get_parent()
	return null
