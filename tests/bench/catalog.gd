extends SceneTree
## The catalogue's first calls among 10,000 definitions with icons, in a project and in its export.

const Measure := preload("parts/measure.gd")
const Game := preload("parts/catalog_game.gd")
const DEFINITIONS := 10_000
const SHAPE := "res://addons/ns_backpack/fragments/ns_grid_shape_fragment.gd"
const COPIED := [
	".godot/extension_list.cfg",
	".godot/global_script_class_cache.cfg",
	"bench/parts/measure.gd",
	"bench/parts/catalog_game.gd",
]
const PROJECT := """config_version=5
[application]
run/main_scene="res://main.tscn"
"""
const SCENE := """[gd_scene format=3]
[ext_resource type="Script" path="res://bench/parts/catalog_game.gd" id="1"]
[node name="Game" type="Node"]
script = ExtResource("1")
"""
const ITEM := """[gd_resource type="ItemDefinition" format=3]

[ext_resource type="Script" path="{shape}" id="1"]
[ext_resource type="Texture2D" path="res://icons/{n}.res" id="2"]

[sub_resource type="ItemFragment" id="shape"]
script = ExtResource("1")
size = Vector2i(2, 1)

[resource]
id = &"item_{n}"
display_name = "Item {n}"
description = "One of very many."
max_stack = 10
fragments = Array[ItemFragment]([SubResource("shape")])
icon = ExtResource("2")
"""

var _project := ProjectSettings.globalize_path("user://bench_catalog/%d" % OS.get_process_id())


func _initialize() -> void:
	await process_frame
	_write_project()
	# A file that has just changed is read again in each run.
	await Measure.wait(2.1)
	var editor := OS.get_executable_path()
	var first := _play(editor, ["--path", _project])
	_report("in the editor's binary", _play(editor, ["--path", _project]))
	Measure.report("the first find in a project that has never run", first.find, "ms")

	var game := _project + "_export/game"
	DirAccess.make_dir_absolute(game.get_base_dir())
	_write("export_presets.cfg", OS.get_environment("NS_BACKPACK_BENCH_PRESET"))
	# The editor's log would get a line for each file, and takes longer for each line that it has.
	_run(editor, ["--quiet", "--path", _project, "--export-release", "game", game + ".exe"])
	_report("in an export", _play(game + ".exe", []))
	quit()


func _report(where: String, costs: Dictionary) -> void:
	Measure.report("the first find among 10,000 definitions, %s" % where, costs.find, "ms", 50)
	Measure.report("the definitions that it loads", costs.loaded, "", 1)
	Measure.report("the memory that it takes", costs.bytes / 1_000_000.0, "MB")
	Measure.report("finding another", costs.another, "ms")
	Measure.report("the first unknown id", costs.unknown, "ms")
	Measure.report("a rescan", costs.rescan, "ms")


func _play(program: String, arguments: Array) -> Dictionary:
	# A script error would else leave the game running.
	var output := _run(program, arguments + ["--quit-after", "10"])
	return JSON.parse_string(output.get_slice(Game.MARK, 1))


func _run(program: String, arguments: Array) -> String:
	var output := []
	var code := OS.execute(program, ["--headless"] + arguments, output, true)
	Measure.require(code == 0 and "ERROR" not in output[0], "it runs: %s" % output[0])
	return output[0]


func _write_project() -> void:
	_copy_folder("addons/ns_backpack")
	for file: String in COPIED:
		_copy(file)
	_write("project.godot", PROJECT)
	_write("main.tscn", SCENE)
	# Importing 10,000 pictures would take minutes.
	var icon := PortableCompressedTexture2D.new()
	icon.keep_compressed_buffer = true
	var picture := Image.create_empty(128, 128, false, Image.FORMAT_RGBA8)
	icon.create_from_image(picture, PortableCompressedTexture2D.COMPRESSION_MODE_LOSSLESS)
	ResourceSaver.save(icon, "user://icon.res")
	var bytes := FileAccess.get_file_as_bytes("user://icon.res")
	for number in DEFINITIONS:
		_write("items/%d.tres" % number, ITEM.format({"n": number, "shape": SHAPE}))
		_open("icons/%d.res" % number).store_buffer(bytes)


func _copy_folder(folder: String) -> void:
	for file in DirAccess.get_files_at("res://" + folder):
		_copy(folder.path_join(file))
	for inner in DirAccess.get_directories_at("res://" + folder):
		_copy_folder(folder.path_join(inner))


func _copy(file: String) -> void:
	_open(file).store_buffer(FileAccess.get_file_as_bytes("res://" + file))


func _write(file: String, text: String) -> void:
	_open(file).store_string(text)


func _open(file: String) -> FileAccess:
	var path := _project.path_join(file)
	if not DirAccess.dir_exists_absolute(path.get_base_dir()):
		DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	return FileAccess.open(path, FileAccess.WRITE)
