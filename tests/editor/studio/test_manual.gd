extends TestCase
## Runs the samples of the manual's authoring page.

const Models := preload("../models.gd")

# Not preloaded: the editor's test project has this file, but not that one.
var _manual: GDScript = load("res://support/manual.gd")


func test_the_fragment_sample_is_a_fragment() -> void:
	var script: GDScript = _manual.compile("authoring", "GlowFragment")
	var item := ItemDefinition.new()
	item.fragments = [script.new()]
	check_eq(item.find_fragment(script).radius, 4.0)


func test_the_studio_sample_saves_a_picture() -> void:
	var node: Node = add(_manual.make("authoring", "save_picture"))
	await node.save_picture(Models.item(Models.box()), "user://cube.png")
	check_eq(Image.load_from_file("user://cube.png").get_pixel(128, 128), Color.RED)
