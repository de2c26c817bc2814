@tool
extends "../editor_test_case.gd"


func test_a_placed_item_shows_in_the_editor_and_saves_nothing_for_it() -> void:
	var item := NsWorldItem2D.new()
	await add_to_scene(item)
	var definition := ItemDefinition.new()
	definition.icon = PlaceholderTexture2D.new()

	item.definition = definition

	await until(func(): return item.find_children("", "Sprite2D", true, false).size() == 1)
	check_eq(item.get_shape_owners().size(), 1, "so Godot does not warn of a missing shape")
	var scene := PackedScene.new()
	scene.pack(item)
	check_eq(scene.get_state().get_node_count(), 1)
