@tool
extends "../live_panel.gd"
## What a loot table gives: each item's exact odds, and a trial roll.

const NsCatalogFiles := preload("../catalog_files.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsLootContext := preload("loot_context.gd")
const NsNative := preload("../../ui/internal/native.gd")

const TITLES: PackedStringArray = ["Item", "Chance", "Mean"]
const MAX_ROWS := 100

var _table: NsLootTable
var _box := VBoxContainer.new()
var _context := NsLootContext.new()
var _odds := Tree.new()
var _rolled := NsEditorWidgets.caption()


func _init(table: NsLootTable) -> void:
	_table = table
	_table.changed.connect(queue_refresh)
	_context.edited.connect(queue_refresh)
	_odds.hide_root = true
	_odds.hide_folding = true
	_odds.scroll_horizontal_enabled = false
	_odds.select_mode = Tree.SELECT_ROW
	_odds.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_odds.texture_filter = TEXTURE_FILTER_LINEAR_WITH_MIPMAPS
	_odds.columns = TITLES.size()
	_odds.column_titles_visible = true
	for column in TITLES.size():
		_odds.set_column_title(column, TITLES[column])
		_odds.set_column_expand(column, column == 0)
		_odds.set_column_custom_minimum_width(column, int(NsEditorWidgets.scaled(64)))
	var roll := NsEditorWidgets.button(
		"Try a Roll", &"RandomNumberGenerator", "Roll it once.", _roll
	)
	roll.size_flags_horizontal = SIZE_SHRINK_CENTER
	_rolled.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_rolled.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	for control: Control in [_context, _odds, roll, _rolled]:
		_box.add_child(control)
	add_child(_box)


func _refresh() -> void:
	_box.visible = not _table.entries.is_empty() and _table.get_problems().is_empty()
	if not _box.visible:
		return
	_context.show_table(_table)
	var odds := NsNative.get_loot_odds(_table, _context.values)
	var means := _table.get_expected(_context.values)
	var items := means.keys()
	var is_likelier := func(a: ItemDefinition, b: ItemDefinition) -> bool:
		return [odds.get(a, 0.0), means[a]] > [odds.get(b, 0.0), means[b]]
	items.sort_custom(is_likelier)
	_odds.clear()
	var root := _odds.create_item()
	for item: ItemDefinition in items.slice(0, MAX_ROWS):
		var chance: float = odds.get(item, 0.0)
		var mean: float = means[item]
		_add_row(root.create_child(), item, chance, mean)
	if items.size() > MAX_ROWS:
		root.create_child().set_text(0, "…and %d more" % (items.size() - MAX_ROWS))
	NsEditorWidgets.fit_height(_odds, items.size())


func _add_row(row: TreeItem, item: ItemDefinition, chance: float, mean: float) -> void:
	var label := NsCatalogFiles.name_of(item)
	var tip := "A roll gives %s with a chance of %s%%, and %s on average."
	var texts: PackedStringArray = [label, _round(chance * 100.0) + "%", _round(mean)]
	for column in texts.size():
		row.set_text(column, texts[column])
		row.set_tooltip_text(column, tip % [label, _round(chance * 100.0), texts[2]])
		if column > 0:
			row.set_text_alignment(column, HORIZONTAL_ALIGNMENT_RIGHT)


# To three figures, so that a rare drop is not shown as 0.
func _round(number: float) -> String:
	var decimals := 2 - floori(log(number) / log(10.0)) if number > 0.0 else 0
	return String.num(number, clampi(decimals, 0, 9)).trim_suffix(".0")


func _roll() -> void:
	var lines := PackedStringArray()
	for preset: NsItemPreset in _table.roll(randi(), _context.values).slice(0, MAX_ROWS):
		var line := "%d × %s" % [preset.quantity, NsCatalogFiles.name_of(preset.definition)]
		if preset.rarity != null:
			line += ", %s" % preset.rarity.get_resolved_id()
		if preset.wear > 0.0:
			line += ", %d%% worn" % roundi(preset.wear * 100.0)
		lines.append(line)
	_rolled.text = "\n".join(lines) if lines else "Nothing"
