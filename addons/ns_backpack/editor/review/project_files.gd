@tool
extends RefCounted
## Finds the files that bear on items, and loads no others. It uses no editor class.

const NsCatalogFiles := preload("../catalog_files.gd")
const NsSceneNodes := preload("scene_nodes.gd")

const EXTENSIONS: PackedStringArray = ["tres", "res", "tscn", "scn"]
## What a text file has if it embeds or names one of the addon's classes, or changes an instanced
## backpack, station or vendor in a way that matters.
const MARKS: PackedStringArray = [
	'type="Ns',
	'type="Item',
	"\nequipment_slots = ",
	"\nkind = ",
	"\nbuy_rate = ",
]

## What [method read] has found since [method begin].
var resources: Array[Resource] = []
## The same for scenes: an [code]Array[NsStoredNode][/code] by path.
var scenes: Dictionary[String, Array] = {}
## The files outside the item folders that cannot be loaded. The catalogue tells of the others.
var unreadable := PackedStringArray()

var _readings: Dictionary[String, NsFileReading] = {}
# Without this, each file would be loaded anew.
var _kept: Array[Resource] = []


## The project's files of these kinds, less the addon's own and those that Godot ignores.
static func list(extensions: PackedStringArray) -> PackedStringArray:
	var addon := (NsCatalogFiles as Script).resource_path.get_base_dir().get_base_dir()
	var paths := PackedStringArray()
	var folders: Array[String] = ["res://"]
	while not folders.is_empty():
		var folder: String = folders.pop_back()
		if folder == addon or FileAccess.file_exists(folder.path_join(".gdignore")):
			continue
		for inner in DirAccess.get_directories_at(folder):
			if not inner.begins_with("."):
				folders.append(folder.path_join(inner))
		for file in DirAccess.get_files_at(folder):
			if file.get_extension() in extensions:
				paths.append(folder.path_join(file))
	return paths


## Starts over, and gives the paths to pass to [method read].
func begin() -> PackedStringArray:
	_kept = resources
	resources = []
	scenes = {}
	unreadable = []
	return list(EXTENSIONS)


## Takes in one file, if it bears on items.
func read(path: String) -> void:
	var is_scene := path.ends_with("scn")
	if not FileAccess.file_exists(path):
		return
	if not is_scene and NsCatalogFiles.is_in_folders(path):
		var resource := load(path)
		if resource != null:
			resources.append(resource)
		return
	var reading := _get_reading(path)
	if not reading.is_marked:
		return
	var loaded := load(path) if reading.nodes.is_empty() else null
	if loaded is PackedScene:
		reading.nodes = NsSceneNodes.read_file(loaded as PackedScene)
		reading.is_marked = not reading.nodes.is_empty()
	elif loaded != null:
		resources.append(loaded)
	elif reading.nodes.is_empty():
		unreadable.append(path)
	if is_scene:
		scenes[path] = reading.nodes


func _get_reading(path: String) -> NsFileReading:
	var reading: NsFileReading = _readings.get(path)
	# A file's time is in whole seconds, so one from the second of the reading may be newer.
	if reading == null or FileAccess.get_modified_time(path) + 1 >= reading.time:
		reading = NsFileReading.new()
		reading.time = Time.get_unix_time_from_system()
		reading.is_marked = _is_marked(path)
		_readings[path] = reading
	return reading


func _is_marked(path: String) -> bool:
	if not path.get_extension().begins_with("t"):
		# A binary resource outside the item folders is most likely a large mesh.
		return path.ends_with("scn")
	var text := FileAccess.get_file_as_string(path)
	for mark in MARKS + NsCatalogFiles.get_folders():
		if mark in text:
			return true
	return false


class NsFileReading:
	var time := 0.0
	var is_marked := false
	var nodes: Array[NsSceneNodes.NsStoredNode] = []
