@tool
extends RefCounted
## One undo step that deletes the files of items.

var _files: Array[NsRemovedFile] = []


func _init(items: Array[ItemDefinition]) -> void:
	for item in items:
		var file := NsRemovedFile.new()
		file.item = item
		file.path = item.resource_path
		_files.append(file)


## Does or redoes the step. An item keeps its path, or a file that names it would embed a copy when
## it is next saved.
func apply() -> void:
	for file in _files:
		if EditorInterface.get_inspector().get_edited_object() == file.item:
			EditorInterface.inspect_object(null)
		file.bytes = FileAccess.get_file_as_bytes(file.path)
		var error := DirAccess.remove_absolute(file.path) if file.bytes else ERR_FILE_CANT_READ
		if error != OK:
			file.bytes.clear()
			push_error("Cannot delete %s: %s." % [file.path, error_string(error)])
			continue
		# The editor's next save would bring back a file that has unsaved edits.
		file.edited = _list_parts(file.item).filter(EditorInterface.is_object_edited)
		for part in file.edited:
			EditorInterface.set_object_edited(part, false)
		EditorInterface.get_resource_filesystem().update_file(file.path)
	NsCatalog.rescan()


## Undoes the step. Each file is as it was, to the byte.
func revert() -> void:
	for file in _files:
		if file.bytes.is_empty():
			continue
		if FileAccess.file_exists(file.path):
			push_error("Cannot bring back %s: there is such a file again." % file.path)
			continue
		DirAccess.make_dir_recursive_absolute(file.path.get_base_dir())
		var stream := FileAccess.open(file.path, FileAccess.WRITE)
		if stream == null or not stream.store_buffer(file.bytes):
			push_error("Cannot write %s." % file.path)
			continue
		stream.close()
		file.item.take_over_path(file.path)
		for part in file.edited:
			EditorInterface.set_object_edited(part, true)
		EditorInterface.get_resource_filesystem().update_file(file.path)
	NsCatalog.rescan()


# It, and what is embedded in it at any depth.
static func _list_parts(item: ItemDefinition) -> Array[Resource]:
	var parts: Array[Resource] = []
	var waiting := [item]
	while not waiting.is_empty():
		var value: Variant = waiting.pop_back()
		if value is Array:
			var list: Array = value
			waiting.append_array(list)
		elif value is Dictionary:
			var table: Dictionary = value
			waiting.append_array(table.values())
		elif value is Resource:
			var part: Resource = value
			if (part == item or part.is_built_in()) and part not in parts:
				parts.append(part)
				for property in part.get_property_list():
					if property.type in [TYPE_OBJECT, TYPE_ARRAY, TYPE_DICTIONARY]:
						waiting.append(part.get(str(property.name)))
	return parts


class NsRemovedFile:
	var item: ItemDefinition
	var path: String
	var bytes: PackedByteArray
	var edited: Array[Resource]
