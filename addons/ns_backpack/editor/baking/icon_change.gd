@tool
extends RefCounted
## One undo step that writes, imports and assigns any number of icons.

const NsEdits := preload("../edits.gd")
const NsIconFile := preload("icon_file.gd")

## Why an item did not get its icon the last time that this was applied.
var failures: Dictionary[ItemDefinition, String] = {}

var _entries: Array[NsEntry] = []


## Notes an icon to write, and what it replaces.
func add(definition: ItemDefinition, png: PackedByteArray) -> void:
	var entry := NsEntry.new()
	entry.definition = definition
	entry.path = NsIconFile.path_for(definition)
	entry.png = png
	entry.old_icon = definition.icon
	entry.old_png = NsIconFile.read(entry.path)
	_entries.append(entry)


## Does or redoes the step.
func apply() -> void:
	failures.clear()
	_write_files(false)
	for entry in _entries:
		if entry.definition in failures:
			continue
		var icon := load(entry.path) as Texture2D
		if icon == null:
			failures[entry.definition] = "Godot could not import %s" % entry.path
		else:
			_assign(entry.definition, icon)


## Undoes the step. A file that it created stays, since something else may use it by now.
func revert() -> void:
	_write_files(true)
	for entry in _entries:
		_assign(entry.definition, entry.old_icon)


func _write_files(is_undo: bool) -> void:
	var files := EditorInterface.get_resource_filesystem()
	var written := PackedStringArray()
	for entry in _entries:
		var bytes := entry.old_png if is_undo else entry.png
		var present := NsIconFile.read(entry.path)
		if bytes.is_empty() or bytes == present and ResourceLoader.exists(entry.path):
			continue
		if not present.is_empty() and present not in [entry.png, entry.old_png]:
			failures[entry.definition] = "%s was edited meanwhile" % entry.path
			continue
		var error := NsIconFile.write(entry.path, bytes)
		if error == OK:
			files.update_file(entry.path)
			written.append(entry.path)
		else:
			failures[entry.definition] = "cannot write %s: %s" % [entry.path, error_string(error)]
	if not written.is_empty():
		files.reimport_files(written)


func _assign(definition: ItemDefinition, icon: Texture2D) -> void:
	if definition.icon != icon:
		definition.icon = icon
		if NsEdits.save(definition) != OK:
			failures[definition] = "cannot write %s" % definition.resource_path


class NsEntry:
	var definition: ItemDefinition
	var path: String
	var png: PackedByteArray
	var old_icon: Texture2D
	var old_png: PackedByteArray
