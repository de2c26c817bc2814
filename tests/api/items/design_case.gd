extends "res://support/backpack_case.gd"
## The base of tests of the items in [code]designs[/code], which are data alone.

const SETTING := "ns_backpack/item_folders"
const DESIGNS := "res://api/items/designs"


func before_each() -> void:
	use_folders([DESIGNS])


func use_folders(folders: Array) -> void:
	ProjectSettings.set_setting(SETTING, PackedStringArray(folders))


func design(file: String) -> Resource:
	return load(DESIGNS.path_join(file + ".tres"))


## Adds a design that must fit, and returns its id.
func place(inventory: NsInventory, file: String, location: NsLocation, quantity := 1) -> int:
	return put(inventory, design(file), location, quantity)


func slot(slot_name: StringName, parent := 0) -> NsLocation:
	return NsLocation.in_slot(parent, slot_name)


## A grid of 8 × 4, with equipment slots.
func body() -> NsInventory:
	var slots := [&"main_hand", &"off_hand", &"chest", &"back", &"case"]
	return grid(8, 4, "", {"equipment_slots": slots}).inventory


## Writes a resource of one section, and returns its path.
func write(path: String, type: String, properties := "") -> String:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var text := '[gd_resource type="%s" format=3]\n[resource]\n%s\n' % [type, properties]
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


## A fragment of a game's own. [param source] is its script, less the first line.
func scripted(source: String) -> ItemFragment:
	var script := GDScript.new()
	script.source_code = "extends ItemFragment\n" + source
	check_eq(script.reload(), OK)
	return script.new()
