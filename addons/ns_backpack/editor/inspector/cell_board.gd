@tool
extends Control
## Draws a grid, and shapes or items on it. Its cells shrink to fit the inspector.

const NsEditorWidgets := preload("../editor_widgets.gd")

## Smaller cells are drawn without lines and numbers.
const LEGIBLE_CELL := 6.0

## Columns and rows.
var grid := Vector2i.ONE:
	set(value):
		grid = value.max(Vector2i.ONE)
		update_minimum_size()
		queue_redraw()

## What lies on the grid.
var pieces: Array[NsPiece] = []:
	set(value):
		pieces = value
		queue_redraw()

## How many cells of the last row exist, if not all do.
var last_row_length := 0

var _largest_cell: float
var _largest_side: float


func _init(largest_cell: float, largest_side := 200.0) -> void:
	_largest_cell = NsEditorWidgets.scaled(largest_cell)
	_largest_side = NsEditorWidgets.scaled(largest_side)
	size_flags_horizontal = SIZE_SHRINK_CENTER
	size_flags_vertical = SIZE_SHRINK_BEGIN
	mouse_filter = MOUSE_FILTER_PASS
	texture_filter = TEXTURE_FILTER_LINEAR_WITH_MIPMAPS


func _draw() -> void:
	var whole := Rect2(Vector2.ZERO, _get_minimum_size())
	var ink := NsEditorWidgets.color(&"font_color")
	var cell := _get_cell_size()
	var last := last_row_length if last_row_length > 0 else grid.x
	draw_rect(Rect2(0, 0, whole.size.x, whole.size.y - cell), Color(ink, 0.07))
	draw_rect(Rect2(0, whole.size.y - cell, last * cell, cell), Color(ink, 0.07))
	if cell >= LEGIBLE_CELL:
		for x in grid.x + 1:
			var length := whole.size.y - (cell if x > last else 0.0)
			draw_line(Vector2(x * cell, 0), Vector2(x * cell, length), Color(ink, 0.2))
		for y in grid.y + 1:
			var length := last * cell if y == grid.y else whole.size.x
			draw_line(Vector2(0, y * cell), Vector2(length, y * cell), Color(ink, 0.2))
	for piece in pieces:
		_draw_cells(piece)
	for piece in pieces:
		if piece.item != null and cell >= LEGIBLE_CELL:
			_draw_item(piece)


func _get_minimum_size() -> Vector2:
	return Vector2(grid) * _get_cell_size()


func _get_tooltip(at_position: Vector2) -> String:
	for piece in pieces:
		if piece.title and get_cell_at(at_position) in piece.cells:
			return piece.title
	return tooltip_text


## Shows one shape in its box.
func show_shape(box: Vector2i, cells: Array[Vector2i]) -> void:
	var piece := NsPiece.new()
	piece.cells = cells
	grid = box
	pieces = [piece]


## The cell under a point, which may be off the grid.
func get_cell_at(point: Vector2) -> Vector2i:
	return Vector2i((point / _get_cell_size()).floor())


## Where a box of cells is drawn.
func get_area(corner: Vector2i, box := Vector2i.ONE) -> Rect2:
	return Rect2(Vector2(corner) * _get_cell_size(), Vector2(box) * _get_cell_size())


## The board above a caption.
func with_caption(text: String) -> Control:
	var label := NsEditorWidgets.caption(text)
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.add_theme_font_size_override(&"font_size", int(NsEditorWidgets.scaled(12)))
	var column := VBoxContainer.new()
	column.add_theme_constant_override(&"separation", 0)
	column.add_child(self)
	column.add_child(label)
	return column


## A row for boards, which wraps.
static func make_row() -> HFlowContainer:
	var row := HFlowContainer.new()
	row.alignment = FlowContainer.ALIGNMENT_CENTER
	row.add_theme_constant_override(&"h_separation", int(NsEditorWidgets.scaled(10)))
	return row


func _get_cell_size() -> float:
	# A tall grid only makes the inspector scroll, but a wide one would widen it.
	var fitting := minf(_largest_side / grid.x, 2.0 * _largest_side / grid.y)
	return minf(_largest_cell, floorf(fitting) if fitting >= 1.0 else fitting)


func _draw_cells(piece: NsPiece) -> void:
	var accent := NsEditorWidgets.color(&"accent_color")
	var gap := 1.0 if _get_cell_size() >= LEGIBLE_CELL else 0.0
	if piece.item == null:
		for cell in piece.cells:
			draw_rect(get_area(cell).grow_individual(0, -gap, -gap, 0), Color(accent, 0.8))
		return
	# An item's own cells are joined, so that neighbours can be told apart.
	for cell in piece.cells:
		var area := get_area(cell)
		for side: Side in [SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM]:
			var step: Vector2i = [Vector2i.LEFT, Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN][side]
			if cell + step not in piece.cells:
				area = area.grow_side(side, -gap)
		draw_rect(area, NsEditorWidgets.color(&"base_color").lerp(accent, 0.3))


func _draw_item(piece: NsPiece) -> void:
	var area := get_area(piece.corner, piece.box).grow(-1.0)
	var icon := piece.item.definition.icon
	var font := get_theme_font(&"font", &"Label")
	var font_size := int(NsEditorWidgets.scaled(10))
	if icon != null:
		var room := area.size if piece.turns % 2 == 0 else Vector2(area.size.y, area.size.x)
		var ratio := room / icon.get_size()
		var fitted := icon.get_size() * minf(ratio.x, ratio.y)
		draw_set_transform(area.get_center(), piece.turns * PI / 2.0)
		draw_texture_rect(icon, Rect2(-fitted / 2.0, fitted), false)
		draw_set_transform(Vector2.ZERO)
	else:
		var start := area.position + Vector2(2, font.get_ascent(font_size))
		var ink := NsEditorWidgets.color(&"font_color")
		draw_string(
			font, start, piece.title, HORIZONTAL_ALIGNMENT_LEFT, area.size.x - 2, font_size, ink
		)
	if piece.item.quantity > 1:
		var count := str(piece.item.quantity)
		var width := font.get_string_size(count, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
		var start := area.end - Vector2(width + 2, 2)
		draw_string_outline(
			font, start, count, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, 4, Color.BLACK
		)
		draw_string(font, start, count, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)


## Covered cells, and the item that covers them if there is one.
class NsPiece:
	var cells: Array[Vector2i] = []
	var item: NsItem
	var title := ""
	var corner := Vector2i.ZERO
	var box := Vector2i.ONE
	var turns := 0
