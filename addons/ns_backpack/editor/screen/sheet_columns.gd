@tool
extends Object
## Every column that a catalogue could show.

const NsEditorWidgets := preload("../editor_widgets.gd")
const NsFragmentTypes := preload("../fragment_types.gd")
const NsSheetColumn := preload("sheet_column.gd")

## Those that every resource has.
const LEFT_OUT: PackedStringArray = [
	"script", "resource_name", "resource_path", "resource_local_to_scene", "fragments"
]
const NARROW_TYPES: Array[Variant.Type] = [TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_VECTOR2I]


## By key: the item's own properties, and then those of each fragment that is in use or has a class
## name. Each key of a dictionary of numbers is a column too.
static func list(items: Array[ItemDefinition]) -> Dictionary[String, NsSheetColumn]:
	var columns: Dictionary[String, NsSheetColumn] = {}
	for column in _list_properties(ItemDefinition.new(), null):
		columns[column.key] = column
	var in_use: Dictionary[Script, Array] = {}
	for type in NsFragmentTypes.list():
		var script := load(str(type.path)) as Script
		if script != null and not script.is_abstract():
			in_use[script] = []
	for item in items:
		for fragment in item.fragments:
			if fragment != null and fragment.get_script() != null:
				var fragments: Array = in_use.get_or_add(fragment.get_script(), [])
				fragments.append(fragment)
	var scripts := in_use.keys()
	scripts.sort_custom(
		func(a: Script, b: Script) -> bool:
			return NsFragmentTypes.readable_name(a) < NsFragmentTypes.readable_name(b)
	)
	for script: Script in scripts:
		# One that fails to load extends nothing.
		if script.get_instance_base_type():
			for column in _list_of_fragment(script, in_use[script]):
				columns[column.key] = column
	return columns


static func _list_of_fragment(script: Script, fragments: Array) -> Array[NsSheetColumn]:
	var presence := _make(script, "", NsFragmentTypes.readable_name(script), TYPE_BOOL)
	var columns: Array[NsSheetColumn] = [presence]
	var sample := NsFragmentTypes.make(script)
	for column in _list_properties(sample, script):
		columns.append(column)
		if column.type == TYPE_DICTIONARY:
			var table: Dictionary = sample.get(column.property)
			var is_named := table.get_typed_key_builtin() in [TYPE_STRING, TYPE_STRING_NAME]
			if is_named and table.get_typed_value_builtin() in [TYPE_INT, TYPE_FLOAT]:
				var type := table.get_typed_value_builtin() as Variant.Type
				columns.append_array(_list_entries(column, type, fragments))
	return columns


static func _list_properties(sample: Resource, script: Script) -> Array[NsSheetColumn]:
	var columns: Array[NsSheetColumn] = []
	for info in sample.get_property_list():
		var usage: int = info.usage
		var property: String = info.name
		var type: Variant.Type = info.type
		if usage & PROPERTY_USAGE_DEFAULT != PROPERTY_USAGE_DEFAULT or property in LEFT_OUT:
			continue
		var column := _make(script, property, property.capitalize(), type)
		column.hint = info.hint
		column.hint_text = info.hint_string
		column.name_kind = NsFragmentTypes.get_name_kind(sample, property)
		if script == null:
			column.title = column.title.replace("Id", "ID")
		if sample.get(property) is Array:
			var entries: Array = sample.get(property)
			column.element_type = entries.get_typed_builtin() as Variant.Type
		columns.append(column)
	return columns


static func _list_entries(
	whole: NsSheetColumn, type: Variant.Type, fragments: Array
) -> Array[NsSheetColumn]:
	var merged := {}
	for fragment: ItemFragment in fragments:
		var table: Dictionary = fragment.get(whole.property)
		merged.merge(table)
	var entries := PackedStringArray(merged.keys())
	entries.sort()
	var columns: Array[NsSheetColumn] = []
	for entry in entries:
		if entry:
			var column := _make(whole.fragment, whole.property, entry.capitalize(), type)
			column.entry = entry
			column.key += "." + entry
			columns.append(column)
	return columns


static func _make(
	script: Script, property: String, title: String, type: Variant.Type
) -> NsSheetColumn:
	var column := NsSheetColumn.new()
	column.fragment = script
	column.property = property
	column.key = property
	if script != null:
		column.key = NsFragmentTypes.class_of(script) + ("." + property if property else "")
	column.title = title
	column.type = type
	column.width = NsEditorWidgets.scaled(96 if type in NARROW_TYPES else 140)
	return column
