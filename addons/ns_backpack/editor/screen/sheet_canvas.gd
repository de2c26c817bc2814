@tool
extends Control
## Draws items as a table, in the style of a [Tree]. A [Tree] lays out the text of every row, which
## takes seconds for thousands, and this reads only the rows in sight.

const NsCatalogFiles := preload("../catalog_files.gd")
const NsCellText := preload("cell_text.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsSheetColumn := preload("sheet_column.gd")

const HEADER := -1

## The rows.
var items: Array[ItemDefinition] = []
## The first has each item's icon and warning sign too.
var columns: Array[NsSheetColumn] = []
var selected: Dictionary[ItemDefinition, bool] = {}
## The column and the row that the keyboard is on.
var cursor := Vector2i.ZERO
var sorted_by := ""
var is_descending := false
## Gives the problems of an item.
var get_problems := Callable()
## What to say when there are no rows.
var placeholder := ""

var _row_height := NsEditorWidgets.scaled(28)
var _padding := NsEditorWidgets.scaled(6)
var _across := HScrollBar.new()
var _down := VScrollBar.new()


func _init() -> void:
	clip_contents = true
	texture_filter = TEXTURE_FILTER_LINEAR_WITH_MIPMAPS
	tooltip_auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	for bar: ScrollBar in [_across, _down]:
		bar.value_changed.connect(queue_redraw.unbind(1))
		add_child(bar)
	resized.connect(update_layout)


func _draw() -> void:
	draw_style_box(get_theme_stylebox(&"panel", &"Tree"), Rect2(Vector2.ZERO, size))
	var first := floori(_down.value / _row_height)
	for row in range(first, mini(first + get_page_rows() + 2, items.size())):
		_draw_row(row)
	if items.is_empty():
		var line := Rect2(0, _row_height * 2.0, size.x, _row_height)
		_draw_text(placeholder, line, HORIZONTAL_ALIGNMENT_CENTER, 0.6)
	elif has_focus():
		draw_rect(get_cell_rect(cursor).grow(-1.0), NsEditorWidgets.color(&"accent_color"), false)
	_draw_header()


func _get_tooltip(at_position: Vector2) -> String:
	var cell := get_cell_at(at_position)
	if cell.x >= columns.size() or cell.y >= items.size():
		return ""
	if cell.y == HEADER:
		return "%s\nClick to sort." % columns[cell.x].key
	var item := items[cell.y]
	if cell.x > 0:
		return NsCellText.write(columns[cell.x], columns[cell.x].read(item))
	var problems: PackedStringArray = get_problems.call(item)
	return "\n".join(PackedStringArray([item.resource_path]) + problems)


## Call it when the rows, the columns or their widths have changed.
func update_layout() -> void:
	cursor = cursor.min(Vector2i(columns.size(), items.size()) - Vector2i.ONE).maxi(0)
	var bars := Vector2(_down.get_combined_minimum_size().x, _across.get_combined_minimum_size().y)
	_across.max_value = _get_left(columns.size()) + bars.x
	_across.page = size.x
	_across.visible = _across.max_value > size.x
	_across.position = Vector2(0, size.y - bars.y)
	_across.size = Vector2(size.x - bars.x, bars.y)
	_down.max_value = items.size() * _row_height + bars.y
	_down.page = maxf(size.y - _row_height, 0.0)
	_down.visible = _down.max_value > size.y - _row_height
	_down.position = Vector2(size.x - bars.x, _row_height)
	_down.size = Vector2(bars.x, size.y - _row_height)
	queue_redraw()


## The column and row under a point. Either may be past the end, and the row may be the header.
func get_cell_at(point: Vector2) -> Vector2i:
	var column := 0
	while column < columns.size() and point.x + _across.value >= _get_left(column + 1):
		column += 1
	var row := floori((point.y + _down.value) / _row_height) - 1
	return Vector2i(column, HEADER if point.y < _row_height else row)


func get_cell_rect(cell: Vector2i) -> Rect2:
	var top := 0.0 if cell.y == HEADER else (cell.y + 1) * _row_height - _down.value
	return Rect2(_get_left(cell.x) - _across.value, top, columns[cell.x].width, _row_height)


## How many whole rows are in sight.
func get_page_rows() -> int:
	return floori(size.y / _row_height) - 1


## Scrolls by a number of row heights.
func scroll(rows: Vector2) -> void:
	_across.value += rows.x * _row_height
	_down.value += rows.y * _row_height


## Scrolls to the cursor.
func reveal_cursor() -> void:
	var area := get_cell_rect(cursor)
	var end := Vector2(_down.position.x, _across.position.y)
	_across.value += minf(area.position.x, maxf(area.end.x - end.x, 0.0))
	_down.value += minf(area.position.y - _row_height, maxf(area.end.y - end.y, 0.0))
	queue_redraw()


func _get_left(column: int) -> float:
	var left := 0.0
	for index in column:
		left += columns[index].width
	return left


func _draw_header() -> void:
	var ink := NsEditorWidgets.color(&"font_color")
	var strip := Rect2(0, 0, size.x, _row_height)
	draw_rect(strip, NsEditorWidgets.color(&"base_color").lerp(ink, 0.06))
	for index in columns.size():
		var area := get_cell_rect(Vector2i(index, HEADER))
		draw_line(Vector2(area.end.x, 0), Vector2(area.end.x, size.y), Color(ink, 0.08))
		if columns[index].key == sorted_by:
			area = _draw_mark(&"ArrowDown" if is_descending else &"ArrowUp", area)
		_draw_text(columns[index].title, area, _get_alignment(columns[index]), 1.0, &"bold")


func _draw_row(row: int) -> void:
	var item := items[row]
	var strip := Rect2(0, get_cell_rect(Vector2i(0, row)).position.y, size.x, _row_height)
	if item in selected:
		draw_rect(strip, Color(NsEditorWidgets.color(&"accent_color"), 0.22))
	elif row % 2 == 1:
		draw_rect(strip, Color(NsEditorWidgets.color(&"font_color"), 0.03))
	for index in columns.size():
		var area := get_cell_rect(Vector2i(index, row))
		if area.end.x < 0.0 or area.position.x > size.x:
			continue
		var column := columns[index]
		var value: Variant = column.read(item)
		if index == 0:
			_draw_name(item, area)
		elif value is bool:
			var tick := get_theme_icon(&"checked" if value else &"unchecked", &"Tree")
			draw_texture(tick, (area.get_center() - tick.get_size() / 2.0).round())
		else:
			_draw_text(NsCellText.write(column, value), area, _get_alignment(column))


func _draw_name(item: ItemDefinition, area: Rect2) -> void:
	if item.icon != null:
		var square := Rect2(area.position + Vector2(_padding, 0), Vector2.ONE * _row_height)
		draw_texture_rect(item.icon, NsEditorWidgets.fit(item.icon, square.grow(-2.0)), false)
	if get_problems.call(item):
		area = _draw_mark(&"NodeWarning", area)
	area = area.grow_side(SIDE_LEFT, -_row_height - _padding)
	var strength := 1.0 if item.display_name else 0.6
	_draw_text(NsCatalogFiles.name_of(item), area, HORIZONTAL_ALIGNMENT_LEFT, strength)


# At the right end of the area, whose rest it returns.
func _draw_mark(icon_name: StringName, area: Rect2) -> Rect2:
	var mark := NsEditorWidgets.icon(icon_name)
	var left := area.end.x - mark.get_width() - _padding / 2.0
	draw_texture(mark, Vector2(left, area.get_center().y - mark.get_height() / 2.0).round())
	return area.grow_side(SIDE_RIGHT, -mark.get_width())


func _draw_text(
	text: String, area: Rect2, alignment: HorizontalAlignment, strength := 1.0, face := &"main"
) -> void:
	var line := TextLine.new()
	var font_size := get_theme_font_size(&"font_size", &"Tree")
	line.add_string(text.left(200), get_theme_font(face, &"EditorFonts"), font_size)
	line.width = maxf(area.size.x - 2.0 * _padding, 1.0)
	line.alignment = alignment
	var corner := area.position + Vector2(_padding, (area.size.y - line.get_size().y) / 2.0)
	var ink := get_theme_color(&"font_color", &"Tree")
	line.draw(get_canvas_item(), corner.round(), Color(ink, ink.a * strength))


func _get_alignment(column: NsSheetColumn) -> HorizontalAlignment:
	if column.type == TYPE_BOOL:
		return HORIZONTAL_ALIGNMENT_CENTER
	return HORIZONTAL_ALIGNMENT_RIGHT if column.is_number() else HORIZONTAL_ALIGNMENT_LEFT
