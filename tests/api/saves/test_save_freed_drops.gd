extends "res://support/save_case.gd"
## A drop that game code frees leaves its ground's save. One that goes with its level stays.

const WAYS := ["free", "queue_free"]
const LAYOUTS := ["under the spawner", "beside the spawner", "in a branch"]

var level: Node2D
var spawner: NsWorldItemSpawner
var taken: NsWorldItem2D
var key := ""


func test_a_freed_drop_is_saved_while_paused_though_nothing_else_changes() -> void:
	for way: String in WAYS:
		await _open(LAYOUTS[0])
		spawner.get_node("Save").delay = 0.0
		get_tree().paused = true

		taken.call(way)

		await until(func(): return Kit.count_stored(key, "coin") == 0, way)
		check_eq(Kit.count_stored(key, "gem"), 1)
		get_tree().paused = false


func test_a_freed_drop_is_written_with_the_backpack_that_got_its_items() -> void:
	var bag := add_chest("bag")
	for way: String in WAYS:
		await _open(LAYOUTS[0])
		bag.add_item(coin, 5)
		taken.call(way)

		check(bag.get_node("Save").save_now())

		check_eq(Kit.count_stored(key, "coin"), 0, way)


func test_no_autosave_has_the_items_both_in_the_backpack_and_on_the_ground() -> void:
	var bag := add_chest("bag")
	bag.get_node("Save").delay = 0.0
	await _open(LAYOUTS[0])
	bag.add_item(coin, 5)
	taken.queue_free()

	await bag.get_node("Save").saved

	check_eq([Kit.count_stored("bag", "coin"), Kit.count_stored(key, "coin")], [5, 0])


func test_a_drop_that_is_freed_in_the_frame_of_its_level_is_gone_and_the_rest_stays() -> void:
	for layout: String in LAYOUTS:
		for way: String in WAYS:
			for ending: String in WAYS + ["change_scene", "remove_child"]:
				await _open(layout)
				taken.call(way)
				await _end_level(ending)
				check_eq(await _reload(), [0, 1], "%s, %s, %s" % [layout, way, ending])


func test_drops_that_go_with_their_level_stay() -> void:
	for layout: String in LAYOUTS:
		for ending: String in WAYS + ["change_scene", "remove_child", "children", "last first"]:
			await _open(layout)
			await _end_level(ending)
			check_eq(await _reload(), [5, 1], "%s, %s" % [layout, ending])


func test_a_drop_that_is_freed_in_the_frame_of_its_save_node_is_gone() -> void:
	for way: String in WAYS:
		for ending: String in WAYS:
			await _open(LAYOUTS[0])
			taken.call(way)
			spawner.get_node("Save").call(ending)
			await frames(2)
			check_eq(await _reload(), [0, 1], "%s, %s" % [way, ending])


func test_a_drop_that_is_freed_while_its_level_is_out_of_the_tree_is_gone() -> void:
	for way: String in WAYS:
		await _open(LAYOUTS[0])
		get_tree().root.remove_child(level)
		taken.call(way)
		level.free()
		check_eq(await _reload(), [0, 1], way)


func test_a_drop_that_is_freed_in_the_frame_that_the_game_closes_is_gone() -> void:
	for way: String in WAYS:
		check(NsSaveGame.open(folder))
		await _open(LAYOUTS[0])
		taken.call(way)

		NsSaveGame.close()

		check_eq([Kit.count_stored(key, "coin"), Kit.count_stored(key, "gem")], [0, 1], way)
		level.free()


func test_freeing_the_branch_that_has_the_drops_clears_the_ground() -> void:
	await _open("in a branch")
	spawner.get_node("Save").delay = 0.0
	get_tree().paused = true

	spawner.spawn_parent.queue_free()

	await until(func(): return Kit.count_stored(key, "gem") == 0)


## A level with a new key, whose saved ground has 5 coins and a gem.
func _open(layout: String) -> void:
	key += "x"
	level = own(Node2D.new())
	spawner = Kit.make_ground(key)
	spawner.get_node("Save").delay = INF
	level.add_child(spawner)
	if layout == "beside the spawner":
		spawner.spawn_parent = level
	elif layout == "in a branch":
		spawner.spawn_parent = Node2D.new()
		level.add_child(spawner.spawn_parent)
	get_tree().root.add_child(level)
	taken = spawner.spawn_item(coin, 5, Vector2.ZERO)
	spawner.spawn_item(gem, 1, Vector2(200, 0))
	check(spawner.get_node("Save").save_now())
	await frames(2)


func _end_level(ending: String) -> void:
	var children := level.get_children()
	match ending:
		"change_scene":
			get_tree().current_scene = level
			get_tree().change_scene_to_packed(Kit.pack(Node.new()))
			await frames(2)
			get_tree().unload_current_scene()
		"remove_child":
			get_tree().root.remove_child(level)
			await frames(2)
			level.free()
		"children", "last first":
			if ending == "last first":
				children.reverse()
			for child in children:
				child.queue_free()
		_:
			level.call(ending)
	await frames(2)


## The coins and gems that the next level with the key finds.
func _reload() -> Array:
	var next: NsWorldItemSpawner = add(Kit.make_ground(key))
	await next.get_node("Save").loaded
	await frames()
	var counts := [Kit.count(next), Kit.count(next, "gem")]
	next.free()
	return counts
