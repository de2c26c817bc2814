@tool
extends Tree
## Rows that the game sends again and again. Each keeps its selection and folding by its key.
##
## A row is its key, the key of the row above it or 0, its tone, and its cells.

const NsEditorWidgets := preload("../editor_widgets.gd")

## The colours of the tones after the plain one.
const TONES: Array[StringName] = [&"warning_color", &"error_color"]

var _rows := []
var _lines: Dictionary[int, TreeItem] = {}
var _details: Label


## Each title has its share of the width. A share of 0 is a narrow column.
func _init(shares: Dictionary[String, int]) -> void:
	columns = shares.size()
	column_titles_visible = true
	hide_root = true
	select_mode = SELECT_ROW
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_vertical = SIZE_EXPAND_FILL
	var column := 0
	for title in shares:
		set_column_title(column, title)
		set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_expand(column, shares[title] > 0)
		set_column_expand_ratio(column, shares[title])
		set_column_clip_content(column, true)
		set_column_custom_minimum_width(column, int(NsEditorWidgets.scaled(64)))
		column += 1
	_lines[0] = create_item()


## The key of the selected row, or 0.
func get_selected_key() -> int:
	return 0 if get_selected() == null else get_selected().get_metadata(0)


## A label that has the selected row in full, since its cells are cut to their columns.
func make_details() -> Label:
	_details = NsEditorWidgets.caption()
	_details.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_details.custom_minimum_size.x = NsEditorWidgets.scaled(120)
	_details.max_lines_visible = 3
	item_selected.connect(_show_details)
	return _details


## Replaces the rows.
func show_rows(rows: Array) -> void:
	if rows == _rows:
		return
	_rows = rows
	var unused := _lines
	_lines = {0: get_root()}
	unused.erase(0)
	var last_under: Dictionary[TreeItem, TreeItem] = {}
	for row: Array in rows:
		var key: int = row[0]
		var parent: TreeItem = _lines.get(row[1], get_root())
		var line: TreeItem = unused.get(key)
		unused.erase(key)
		var previous: TreeItem = last_under.get(parent)
		_lines[key] = _place(line, parent, previous)
		last_under[parent] = _lines[key]
		_fill(_lines[key], row)
	# Freeing a line frees those under it, so all are taken apart first.
	for line: TreeItem in unused.values():
		line.get_parent().remove_child(line)
	for line: TreeItem in unused.values():
		line.free()
	_show_details()


func _show_details() -> void:
	if _details == null:
		return
	var cells := PackedStringArray()
	for column in columns if get_selected() != null else 0:
		if get_selected().get_text(column):
			cells.append(get_selected().get_text(column))
	_details.text = "  ·  ".join(cells)


func _place(line: TreeItem, parent: TreeItem, previous: TreeItem) -> TreeItem:
	if line == null:
		line = create_item(parent)
	elif line.get_parent() != parent:
		line.get_parent().remove_child(line)
		parent.add_child(line)
	if previous == null and parent.get_first_child() != line:
		line.move_before(parent.get_first_child())
	elif previous != null and previous.get_next() != line:
		line.move_after(previous)
	return line


func _fill(line: TreeItem, row: Array) -> void:
	var tone: int = row[2]
	var cells: PackedStringArray = row[3]
	line.set_metadata(0, row[0])
	for column in columns:
		line.set_text(column, cells[column] if column < cells.size() else "")
		# The row that counts the rest has one cell, and stands for nothing.
		line.set_selectable(column, cells.size() > 1)
		if tone == 0:
			line.clear_custom_color(column)
		else:
			line.set_custom_color(column, NsEditorWidgets.color(TONES[tone - 1]))
