extends RefCounted
## The titles and values of a list's columns. An id that is neither built in nor the game's own is
## the name of a stat.

const NsTextFormat := preload("../style/text_format.gd")

var _titles: Dictionary[StringName, String] = {}
var _values: Dictionary[StringName, Callable] = {}


func define(id: StringName, title: String, value_of: Callable) -> void:
	_titles[id] = title
	_values[id] = value_of


func get_title(id: StringName) -> String:
	var built_in: Dictionary[StringName, String] = {
		&"name": tr("Name"),
		&"category": tr("Type"),
		&"quantity": tr("Quantity"),
		&"weight": tr("Weight"),
		&"durability": tr("Durability"),
	}
	return tr(_titles[id]) if id in _titles else built_in.get(id, NsTextFormat.get_id_name(id))


## What the column is sorted by: a number or a text.
func get_value(id: StringName, item: NsItem) -> Variant:
	if id in _values:
		return _values[id].call(item) if _values[id].is_valid() else ""
	var category := item.definition.category
	match id:
		&"name":
			return NsTextFormat.get_item_name(item)
		&"category":
			return NsTextFormat.get_id_name(category) if category else ""
		&"quantity", &"weight":
			return item.get(id)
		&"durability":
			return ceilf(item.get_durability()) if item.get_max_durability() > 0.0 else 0.0
	return item.get_stat(id)


func get_text(id: StringName, item: NsItem) -> String:
	var value: Variant = get_value(id, item)
	if value is float:
		var number: float = value
		return NsTextFormat.format_number(number) if number != 0.0 or id in _values else ""
	return "" if value == null else str(value)
