extends TestCase
## Runs the samples of the manual's authoring page.

const Models := preload("../models.gd")


func test_the_fragment_sample_is_a_fragment() -> void:
	# A script with no file cannot have a global name.
	var script := _compile(_read_sample(0).replace("class_name", "#"))
	var item := ItemDefinition.new()
	item.fragments = [script.new()]
	check_eq(item.find_fragment(script).hours, 24.0)


func test_the_studio_sample_saves_a_picture() -> void:
	var node: Node = add(_compile("extends Node\n" + _read_sample(1)).new())
	await node.save_picture(Models.item(Models.box()), "user://cube.png")
	check_eq(Image.load_from_file("user://cube.png").get_pixel(128, 128), Color.RED)


func _read_sample(index: int) -> String:
	var path := ProjectSettings.globalize_path("res://").path_join("../docs/authoring.md")
	return FileAccess.get_file_as_string(path).split("```gdscript\n")[index + 1].get_slice("```", 0)


func _compile(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return script
