@tool
extends GridContainer
## A field for each value of a roll's context that a loot table asks about, such as the level.

signal edited

const NsEditorWidgets := preload("../editor_widgets.gd")

## What the fields say.
var values := {}

# For each key, the values that an entry compares it with. A number has none.
var _asked := {}


func _init() -> void:
	columns = 2


## Has the fields that [param table] and its inner tables need.
func show_table(table: NsLootTable) -> void:
	var asked := _find_asked(table)
	if asked == _asked:
		return
	_asked = asked
	values.clear()
	NsEditorWidgets.clear(self)
	for key: Variant in asked:
		var options: Array = asked[key]
		var label := NsEditorWidgets.caption(str(key))
		label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
		for control: Control in [
			label, _make_choice(key, options) if options else _make_number(key)
		]:
			control.size_flags_horizontal = SIZE_EXPAND_FILL
			add_child(control)


static func _find_asked(first: NsLootTable) -> Dictionary:
	var asked := {}
	var seen := {first: true}
	var waiting: Array[NsLootTable] = [first]
	while not waiting.is_empty():
		var table: NsLootTable = waiting.pop_back()
		for entry in table.entries:
			for key: StringName in (
				entry.at_least.keys() + entry.at_most.keys() + entry.weight_per.keys()
			):
				asked.get_or_add(key, [])
			for key: Variant in entry.equals:
				var options: Array = asked.get_or_add(key, [])
				if entry.equals[key] not in options:
					options.append(entry.equals[key])
			if entry.table != null and entry.table not in seen:
				seen[entry.table] = true
				waiting.append(entry.table)
	return asked


func _make_number(key: Variant) -> Control:
	var field := EditorSpinSlider.new()
	field.step = 0.01
	field.allow_greater = true
	field.allow_lesser = true
	field.value_changed.connect(_store.bind(key))
	return field


func _make_choice(key: Variant, options: Array) -> Control:
	var field := OptionButton.new()
	field.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	field.clip_text = true
	field.add_item("(not set)")
	for option: Variant in options:
		field.add_item(str(option))
	field.item_selected.connect(func(index: int) -> void: _store(([null] + options)[index], key))
	return field


func _store(value: Variant, key: Variant) -> void:
	if value == null:
		values.erase(key)
	else:
		values[key] = value
	edited.emit()
