@tool
extends Object
## Changes one column of any number of items, as one undo step.

const NsCatalogFiles := preload("../catalog_files.gd")
const NsCellText := preload("cell_text.gd")
const NsEdits := preload("../edits.gd")
const NsSheetColumn := preload("sheet_column.gd")


## Returns why the text cannot be used, and then nothing has changed.
static func enter(items: Array[ItemDefinition], column: NsSheetColumn, text: String) -> String:
	var error := _check_rename(items, text.strip_edges()) if column.is_id() else ""
	if error:
		return error
	var values := []
	for item in items:
		var reading := NsCellText.read(column, text, column.read(item))
		if reading.error:
			return reading.error
		values.append(reading.value)
	_commit(items, column, values)
	return ""


## For a value that is not typed: a tick, or a resource.
static func assign(items: Array[ItemDefinition], column: NsSheetColumn, value: Variant) -> void:
	var values := []
	values.resize(items.size())
	values.fill(value)
	_commit(items, column, values)


static func _commit(items: Array[ItemDefinition], column: NsSheetColumn, values: Array) -> void:
	var changes: Array[Array] = []
	var count := 0
	for index in items.size():
		var old: Variant = column.read(items[index])
		if old != null and column.is_name_list():
			old = type_convert(old, TYPE_PACKED_STRING_ARRAY)
		var value: Variant = values[index]
		# Clearing a cell gives no item a fragment.
		var is_blank: bool = old == null and not column.entry and not value
		if not is_blank and (typeof(old) != typeof(value) or old != value):
			changes.append_array(column.plan(items[index], value))
			count += 1
	if count == 0:
		return
	var action := "Set %s of %s" % [column.title, NsCatalogFiles.count(count, "Item")]
	NsEdits.set_properties("Rename Item" if column.is_id() else action, items[0], changes)
	if column.is_id():
		NsCatalog.rescan()


static func _check_rename(items: Array[ItemDefinition], id: String) -> String:
	if items.size() > 1:
		return "Each item needs an id of its own, so rename one at a time."
	if id.is_empty():
		return "An item needs an id."
	var owner := NsCatalog.find(id)
	if owner != null and owner != items[0]:
		var verb := "has" if owner.get_resolved_id() == id else "had"
		return '%s %s the id "%s".' % [owner.resource_path, verb, id]
	return ""
