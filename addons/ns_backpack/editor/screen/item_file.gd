@tool
extends RefCounted
## One undo step that makes the file of a new or duplicated item.

const NsCatalogFiles := preload("../catalog_files.gd")
const NsEdits := preload("../edits.gd")

## Windows can neither make nor check out a file of such a name, whatever its extension.
const WINDOWS_DEVICES := "^(con|prn|aux|nul|com[0-9]|lpt[0-9])$"

var _definition: ItemDefinition
var _path: String


## With no [param original], the item is a blank one in the first item folder.
func _init(display_name: String, original: ItemDefinition) -> void:
	_path = find_free_path(display_name, original)
	_definition = ItemDefinition.new() if original == null else _copy_resource(original)
	_definition.display_name = display_name
	# Spelt out, so that renaming the file later breaks no save.
	_definition.id = _path.get_file().get_basename()
	# Old saves must go on finding the original.
	_definition.former_ids = []


## A path whose base name is an id that no item has, made from [param display_name].
static func find_free_path(display_name: String, original: ItemDefinition) -> String:
	var folders := NsCatalogFiles.get_folders()
	var folder := NsCatalogFiles.DEFAULT_FOLDER if folders.is_empty() else folders[0]
	if original != null and not original.is_built_in():
		folder = original.resource_path.get_base_dir()
	var separators := RegEx.create_from_string("[^\\p{L}\\p{N}]+")
	var stem := separators.sub(display_name.to_lower(), "_", true).lstrip("_").rstrip("_").left(64)
	if stem.is_empty():
		stem = "item"
	if RegEx.create_from_string(WINDOWS_DEVICES).search(stem):
		stem += "_item"
	var id := stem
	var number := 1
	while NsCatalog.find(id) != null or FileAccess.file_exists(folder.path_join(id + ".tres")):
		number += 1
		id = "%s_%d" % [stem, number]
	return folder.path_join(id + ".tres")


## Does or redoes the step.
func apply() -> void:
	if FileAccess.file_exists(_path):
		push_error("Cannot make %s: there is such a file already." % _path)
		return
	var files := EditorInterface.get_resource_filesystem()
	var is_new_folder := not DirAccess.dir_exists_absolute(_path.get_base_dir())
	DirAccess.make_dir_recursive_absolute(_path.get_base_dir())
	_definition.take_over_path(_path)
	if NsEdits.save(_definition) != OK:
		_definition.resource_path = ""
		return
	if is_new_folder:
		files.scan()
	NsCatalog.rescan()
	EditorInterface.edit_resource(_definition)


## Undoes the step, unless the file has been moved since.
func revert() -> void:
	if _definition.resource_path != _path:
		return
	if EditorInterface.get_inspector().get_edited_object() == _definition:
		EditorInterface.inspect_object(null)
	# Without a path, the editor's next save cannot bring the file back.
	_definition.resource_path = ""
	DirAccess.remove_absolute(_path)
	EditorInterface.get_resource_filesystem().update_file(_path)
	NsCatalog.rescan()


# What is embedded is copied and what has a file is shared. `duplicate(true)` does that only from
# Godot 4.5 on.
static func _copy_resource(original: Resource) -> Resource:
	var copy := original.duplicate()
	for property in original.get_property_list():
		var usage: int = property.usage
		var key := str(property.name)
		if usage & PROPERTY_USAGE_STORAGE and key != "script":
			var value: Variant = original.get(key)
			if value is Resource or value is Array or value is Dictionary:
				copy.set(key, _copy_value(value))
	return copy


static func _copy_value(value: Variant) -> Variant:
	if value is Resource:
		var resource: Resource = value
		return _copy_resource(resource) if resource.is_built_in() else resource
	if value is Array:
		var list: Array = value
		list = list.duplicate()
		for index in list.size():
			list[index] = _copy_value(list[index])
		return list
	if value is Dictionary:
		var table: Dictionary = value
		table = table.duplicate()
		for key: Variant in table:
			table[key] = _copy_value(table[key])
		return table
	return value
