extends RefCounted
## Measures and draws the columns of a list. They only grow, so that they stand still as it scrolls.

const NsListRow := preload("list_row.gd")

const DIMMED := 0.45
## The first column keeps at least this share of the width.
const NAME_SHARE := 0.4
const ARROW_SIZE := 3.0

## What all columns have to share.
var width := 0.0

var _list: Control
var _widths := PackedFloat32Array()
var _icon_width := 0.0


func _init(list: Control) -> void:
	_list = list


## Pixel art is magnified only by whole numbers.
static func fit(icon: Texture2D, box: Vector2) -> Vector2:
	var ratio := box / icon.get_size().maxf(1.0)
	var factor := minf(ratio.x, ratio.y)
	return (icon.get_size() * (floorf(factor) if factor >= 1.0 else factor)).round()


func reset() -> void:
	_widths.clear()
	_icon_width = 0.0


func get_text_height() -> float:
	return ceilf(_get_font().get_height(_get_font_size()))


## What the columns after the first would like.
func get_wanted_width() -> float:
	var wanted := 0.0
	for column in range(1, _widths.size()):
		wanted += _widths[column]
	return wanted


func make_room(texts: PackedStringArray, icon: Texture2D = null, row_height := 0.0) -> void:
	if icon:
		_icon_width = maxf(_icon_width, fit(icon, Vector2(2.0, 1.0) * (row_height - 2.0)).x)
	_widths.resize(maxi(_widths.size(), texts.size()))
	for column in range(1, texts.size()):
		if texts[column]:
			_widths[column] = maxf(_widths[column], _measure(texts[column]) + 3.0 * _get_padding())


## Where a column begins and ends.
func get_span(column: int) -> Vector2:
	var after := 0.0
	for index in range(column + 1, _widths.size()):
		after += _widths[index]
	var share := minf(1.0, width * (1.0 - NAME_SHARE) / maxf(get_wanted_width(), 1.0))
	var end := floorf(width - after * share)
	if column > 0:
		return Vector2(end - ceilf(_widths[column] * share), end)
	return Vector2(_icon_width + _get_padding() if _icon_width else 0.0, end)


func draw_row(canvas: Control, row: NsListRow, rect: Rect2) -> void:
	var tint := Color(Color.WHITE, DIMMED if row.is_dimmed else 1.0)
	if row.icon:
		var box := Vector2(_icon_width, rect.size.y - 2.0)
		var extent := fit(row.icon, box)
		var inset := Vector2(_get_padding(), 1.0) + ((box - extent) / 2.0).floor()
		canvas.draw_texture_rect(row.icon, Rect2(rect.position + inset, extent), false, tint)
	for column in row.texts.size():
		var is_colored := column == 0 and row.color.a > 0.0
		var color := row.color if is_colored else _list.get_theme_color(&"font_color")
		draw_cell(canvas, row.texts[column], rect, column, color * tint)


func draw_cell(canvas: Control, text: String, row: Rect2, column: int, color: Color) -> void:
	var span := get_span(column)
	var line := TextLine.new()
	line.add_string(text, _get_font(), _get_font_size())
	line.width = maxf(span.y - span.x - 2.0 * _get_padding(), 1.0)
	line.alignment = HORIZONTAL_ALIGNMENT_RIGHT if column > 0 else HORIZONTAL_ALIGNMENT_LEFT
	var inset := Vector2(span.x + _get_padding(), (row.size.y - get_text_height()) / 2.0)
	line.draw(canvas.get_canvas_item(), (row.position + inset).floor(), color)


## Before the title of the sorted column. A font may have no arrows.
func draw_arrow(canvas: Control, row: Rect2, column: int, is_down: bool, color: Color) -> void:
	var middle := Vector2(row.position.x + maxf(get_span(column).x, ARROW_SIZE), row.get_center().y)
	middle.x += ARROW_SIZE if column > 0 else 0.0
	var tip := Vector2(0.0, ARROW_SIZE if is_down else -ARROW_SIZE) * 0.7
	var side := Vector2(ARROW_SIZE, 0.0)
	canvas.draw_colored_polygon([middle + tip, middle - tip + side, middle - tip - side], color)


func _measure(text: String) -> float:
	return ceilf(
		_get_font().get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, _get_font_size()).x
	)


func _get_font() -> Font:
	return _list.get_theme_font(&"font")


func _get_font_size() -> int:
	return _list.get_theme_font_size(&"font_size")


func _get_padding() -> float:
	return _list.get_theme_constant(&"padding")
