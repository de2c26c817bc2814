extends "../support/arena_case.gd"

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
	check_eq(await answer(invoke(^"Chest", "interact", [_ann.agent])), NsRefusal.INVALID)


func _pack(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(own(root))
	return scene
