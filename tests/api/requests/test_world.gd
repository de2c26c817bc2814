extends "res://support/arena_case.gd"

var _ann: Player
var _spawner: NsWorldItemSpawner


class Scatterer:
	extends Node

	func _ready() -> void:
		$"../Spawner".spawn_item(NsCatalog.find(&"gem"), 1, Vector3.ONE)


class ScriptedItem:
	extends NsWorldItem3D

	var found_in_ready := ""

	func _ready() -> void:
		found_in_ready = get_interaction_text()


func before_each() -> void:
	load_level()
	_ann = play_here("Ann")
	_spawner = node(^"Spawner")


func test_a_placed_item_is_stocked_before_its_scripts_ready() -> void:
	var item := ScriptedItem.new()
	item.definition = Arena.item(&"gem")
	check_eq(add(item).found_in_ready, "Pick up Gem")


func test_a_dropped_item_comes_to_rest_in_front_of_the_body() -> void:
	node(^"Ann").position = Vector3(10, 0, 0)
	check_eq(await _ann.ask("drop", [_ann.bag, put(_ann.bag, &"nail", 5), 2]), OK)
	var pile: NsWorldItem3D = _spawner.get_world_items()[0]
	check_eq([pile.get_item().quantity, count(_ann.bag, &"nail")], [2, 3])
	await until(func(): return pile.sleeping)
	check_at_most(pile.position.distance_to(Vector3(10, 0.15, -0.9)), 0.1)


func test_a_drop_point_says_where_items_appear() -> void:
	var places := []
	_spawner.spawned.connect(func(item): places.append(item.global_position))
	node(^"Bob").position = Vector3(4, 5, 6)
	node(_ann.agent).drop_point = node(^"Bob")
	await _ann.ask("drop", [_ann.bag, put(_ann.bag, &"gem")])
	check_eq(places, [Vector3(4, 5, 6)])


func test_nothing_is_lost_when_a_drop_has_nowhere_to_go() -> void:
	var drop := [_ann.bag, put(_ann.bag, &"gem")]
	expect_error("must be an NsWorldItem3D")
	_spawner.scene = _pack(Node3D.new())
	check_eq(await _ann.ask("drop", drop), NsRefusal.NOT_ALLOWED)
	expect_error("must be a finite")
	check_eq(invoke(^"Spawner", "drop_item", drop + [0, Vector3.INF]), null)
	_spawner.free()
	expect_warning("an NsWorldItemSpawner in the level")
	check_eq(await _ann.ask("drop", drop), NsRefusal.NOT_ALLOWED)
	check_eq(count(_ann.bag, &"gem"), 1)


func test_a_spawner_uses_its_scene_and_its_parent() -> void:
	var template := NsWorldItem3D.new()
	template.mass = 7.0
	_spawner.scene = _pack(template)
	_spawner.spawn_parent = node(^"Bob")
	node(^"Bob").position = Vector3(5, 0, 0)
	var item := node(lay(&"gem", 1, 2.0))
	check_eq([item.mass, item.get_parent()], [7.0, node(^"Bob")])
	check_eq(item.global_position, Vector3(2, 0, 0))


func test_items_can_be_spawned_while_the_level_becomes_ready() -> void:
	var level := Arena.level(false)
	level.get_node("Spawner").spawn_parent = level
	level.add_child(Scatterer.new())
	add(level)
	await until(func(): return level.get_node("Spawner").get_world_items().size() == 1)


func test_a_drop_takes_part_in_a_transaction() -> void:
	var gem := put(_ann.bag, &"gem")
	for keep in [false, true]:
		var made := []
		var drop := func() -> bool:
			made.append(_spawner.drop_item(inventory(_ann.bag), gem, 0, Vector3.ONE))
			return keep
		NsInventory.transaction(drop)
		check_eq(count(_ann.bag, &"gem"), 0 if keep else 1)
		check_eq(_spawner.get_world_items().size(), 1 if keep else 0)
		await until(func(): return is_instance_valid(made[0]) == keep)


func test_handlers_may_free_what_is_spawned_or_picked_up() -> void:
	expect_error("while a signal is being emitted")
	_spawner.spawned.connect(func(item): item.free(), CONNECT_ONE_SHOT)
	check_eq(_spawner.spawn_item(Arena.item(&"gem"), 1, Vector3.ONE), null)
	var pile := lay(&"nail", 2)
	await frames()
	node(pile).changed.connect($Level/Spawner.free)
	check_eq(await _ann.ask("pick_up", [pile]), OK)
	check_eq([count(_ann.bag, &"nail"), has(^"Spawner")], [2, false])


func test_the_server_may_interact_for_another_peer() -> void:
	node(_ann.agent).peer_id = 7
	check_eq(invoke(^"Chest", "interact", [_ann.agent]), 0)
	check_eq(invoke(_ann.agent, "get_loot"), CHEST)
	invoke(^"Placed", "interact", [_ann.agent])
	check_eq(count(_ann.bag, &"nail"), 3)


func test_a_container_has_a_prompt_and_needs_a_backpack() -> void:
	check_eq(node(^"Chest").get_interaction_text(), "Open Chest")
	node(^"Chest").display_name = "Old locker"
	check_eq(node(^"Chest").get_interaction_text(), "Open Old locker")
	node(CHEST).free()
	expect_warning("It has no backpack")
	check_eq(await answer(invoke(^"Chest", "interact", [_ann.agent])), NsRefusal.INVALID)


func test_an_item_that_cannot_be_made_says_why() -> void:
	expect_warning("max_stack of 10, not 11")
	check_eq(_spawner.spawn_item(Arena.item(&"nail"), 11, Vector3.ONE), null)
	expect_warning("Set its definition")
	var blank: WeakRef = weakref(add(NsWorldItem2D.new()))
	await until(func(): return blank.get_ref() == null)


func test_an_items_looks_can_be_turned_off_at_any_time() -> void:
	var count_meshes := func():
		return node(^"Placed").find_children("", "MeshInstance3D", true, false).size()
	await until(func(): return count_meshes.call() == 1)
	node(^"Placed").show_item = false
	await until(func(): return count_meshes.call() == 0)


func test_an_agents_body_passes_through_an_item_unless_that_is_solid() -> void:
	var early: NsWorldItem2D = _spawner.spawn_item(Arena.item(&"gem"), 1, Vector2(100, 0))
	var walker: CharacterBody2D = add(_with_shape(CharacterBody2D.new(), CircleShape2D.new()))
	await seconds(0.1)
	var is_blocked := func(x: float) -> bool: return walker.test_move(Transform2D(), Vector2(x, 0))
	check(is_blocked.call(200), "any other body is stopped")

	walker.add_child(NsBackpackAgent.new())
	_spawner.spawn_item(Arena.item(&"gem"), 1, Vector2(-100, 0))
	await seconds(0.1)
	check_eq([is_blocked.call(200), is_blocked.call(-200)], [false, false])
	early.solid = true
	check_eq([is_blocked.call(200), is_blocked.call(-200)], [true, false])
	walker.get_child(1).free()
	check(is_blocked.call(-200), "it has no agent any more")


func test_an_agents_body_passes_through_an_item_in_3d() -> void:
	var walker: CharacterBody3D = add(_with_shape(CharacterBody3D.new(), SphereShape3D.new()))
	walker.add_child(NsBackpackAgent.new())
	check_eq(node(^"Placed").get_collision_exceptions(), [walker] as Array[PhysicsBody3D])
	walker.free()
	check(node(^"Placed").get_collision_exceptions().is_empty())


func test_a_2d_item_lies_still_unless_its_scene_gives_it_gravity() -> void:
	var template := NsWorldItem2D.new()
	template.gravity_scale = 1.0
	template.linear_damp = 0.0
	_spawner.scene = _pack(template)
	var falling: NsWorldItem2D = _spawner.spawn_item(Arena.item(&"gem"), 1, Vector2(100, 0))
	var placed := NsWorldItem2D.new()
	placed.definition = Arena.item(&"gem")
	add(placed)
	await until(func(): return falling.position.y > 20)
	check_eq([placed.position, falling.linear_damp], [Vector2.ZERO, 0.0])


func test_a_body_in_an_items_scene_does_not_push_the_item() -> void:
	var model := _with_shape(StaticBody3D.new(), BoxShape3D.new())
	model.get_child(0).owner = model
	Arena.define(&"statue").world_scene = _pack(model)
	var statue: NsWorldItem3D = node(lay(&"statue", 1, 5.0))
	await until(func(): return statue.sleeping)
	check_at_most(statue.position.distance_to(Vector3(5, 0.15, 0)), 0.1)


func _with_shape(body: Node, solid: Resource) -> Node:
	var shape = CollisionShape2D.new() if solid is Shape2D else CollisionShape3D.new()
	shape.shape = solid
	body.add_child(shape)
	return body


func _pack(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(own(root))
	return scene
