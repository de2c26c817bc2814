extends "res://support/backpack_case.gd"
## Backpacks in scene files.

const EXPORTS := {
	"equipment_slots": [&"head", &"pack"],
	"extra_grids": [Vector2i(2, 1), Vector2i(1, 3)],
	"max_weight": 12.5,
	"enforce_weight": false,
	"replicated": false,
	"lootable": false,
	"visibility": NsInventory.VISIBLE_TO_VIEWERS,
}

var turnip := NsCatalog.find(&"turnip")


func test_every_export_survives_a_text_and_a_binary_scene() -> void:
	for path in ["user://every_export.tscn", "user://every_export.scn"]:
		_save(_authored(), path)
		_check_authored(load(path).instantiate())


func test_a_duplicate_has_the_exports_and_an_inventory_of_its_own() -> void:
	var node: Node = add(_authored())
	node.add_item(key)
	_check_authored(node.duplicate())
	check_eq(node.count_item(turnip), 12)


func test_a_default_node_stores_no_property() -> void:
	var scene := PackedScene.new()
	scene.pack(build(node_class))
	check_eq(scene.get_state().get_node_property_count(0), 0)


func test_instances_of_one_scene_share_nothing() -> void:
	_save(_authored(), "user://shared.tscn")
	var scene: PackedScene = load("user://shared.tscn")
	var first: Node = own(scene.instantiate())
	first.equipment_slots.append(&"belt")
	first.start_items.clear()
	add(first).add_item(key)
	_check_authored(scene.instantiate())


func test_a_scene_loads_and_instantiates_on_other_threads() -> void:
	var path := "user://threaded.tscn"
	_save(_authored(), path)
	check_eq(ResourceLoader.load_threaded_request(path, "", true), OK)
	var status := ResourceLoader.load_threaded_get_status.bind(path)
	await until(func(): return status.call() == ResourceLoader.THREAD_LOAD_LOADED)
	var scene: PackedScene = ResourceLoader.load_threaded_get(path)
	_check_authored(scene.instantiate())
	var thread := Thread.new()
	thread.start(scene.instantiate)
	_check_authored(thread.wait_to_finish())


func test_another_thread_may_fill_a_backpack_until_it_enters_the_tree() -> void:
	var node: Node = own(build(node_class))
	check_eq(_on_thread(node.add_item.bind(turnip, 2)), 0)
	add(node)
	expect_error("can only be used on the main thread")
	check_eq(_on_thread(node.add_item.bind(turnip, 3)), 3)
	check_eq(_on_thread(node.inventory.consume.bind(turnip, 1)), false)
	check_eq(node.count_item(turnip), 2)


func test_an_embedded_definition_joins_the_catalogue_by_its_id() -> void:
	var relic: ItemDefinition = Items.fill(Items.make("relic"), {"id": &"relic"})
	var node := build(node_class)
	# Appending does not register the original, which would then clash with the scene's copy.
	node.start_items.append(Items.start(relic))
	_save(node, "user://embedded.tscn")
	for _visit in 2:
		var loaded: Node = add(load("user://embedded.tscn").instantiate())
		check_eq(loaded.count_item(NsCatalog.find(&"relic")), 1)
		loaded.free()


func test_an_embedded_definition_needs_an_id() -> void:
	_save(loose_row(1, "", {"start_items": [Items.start(key)]}), "user://nameless.tscn")
	var node: Node = add(load("user://nameless.tscn").instantiate())
	check_has(node.get_slot(0).item.validate()[0], "needs an id")
	check_has(node._get_setup_problems()[0], "no id")


func _authored() -> Node:
	return loose_row(6, "", EXPORTS.merged({"start_items": [Items.start(turnip, 12)]}))


func _check_authored(node: Node) -> void:
	add(node)
	for property: String in EXPORTS:
		check_eq(node.get(property), EXPORTS[property], property)
	check_slots(node, "10 Turnip, 2 Turnip, -, -, -, -")
	check_eq(node.inventory.get_grid_sizes(0), [Vector2i(6, 1)] + EXPORTS.extra_grids)
	check_eq(node.count_item(turnip), 12)


func _save(node: Node, path: String) -> void:
	var scene := PackedScene.new()
	check_eq([scene.pack(node), ResourceSaver.save(scene, path)], [OK, OK])


func _on_thread(work: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(work)
	return thread.wait_to_finish()
