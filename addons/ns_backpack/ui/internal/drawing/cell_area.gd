@tool
extends RefCounted
## One grid, list of slots or named slot of a view, and the geometry of its cells.

const NsViewStyle := preload("../style/view_style.gd")

var parent_id: int
## Empty unless this is a named slot.
var slot: StringName
var grid: int
## The number of slots if this is a plain list, which wraps into rows. Otherwise 0.
var list_length: int
var caption: String
var cells := Vector2i.ONE
var cell_size: Vector2
var spacing: float
var rect: Rect2


## Whether items have their own shapes here.
func is_shaped() -> bool:
	return slot.is_empty() and list_length == 0


func set_cells(count: Vector2i) -> void:
	cells = count
	rect.size = Vector2(cells) * _get_pitch() - Vector2.ONE * spacing


## Whether the cell exists. The last row of a list may be short.
func has_cell(cell: Vector2i) -> bool:
	var is_inside := Rect2i(Vector2i.ZERO, cells).has_point(cell)
	return is_inside and (list_length == 0 or _get_index(cell) < list_length)


func get_nearest_cell(point: Vector2) -> Vector2i:
	var exact := (point - rect.position + Vector2.ONE * spacing / 2.0) / _get_pitch()
	return Vector2i(exact.floor()).clamp(Vector2i.ZERO, cells - Vector2i.ONE)


func get_cell_rect(cell: Vector2i) -> Rect2:
	return Rect2(rect.position + Vector2(cell) * _get_pitch(), cell_size)


func get_cell(location: NsLocation) -> Vector2i:
	if slot:
		return Vector2i.ZERO
	var position := location.position
	if list_length == 0:
		return position
	return Vector2i(position.x % cells.x, floori(float(position.x) / cells.x))


## A cell past the end of a list counts as its last slot.
func get_location(cell: Vector2i, turns := 0) -> NsLocation:
	if slot:
		return NsLocation.in_slot(parent_id, slot)
	if list_length > 0:
		var index := mini(_get_index(cell), list_length - 1)
		return NsLocation.on_grid(parent_id, grid, Vector2i(index, 0))
	return NsLocation.on_grid(parent_id, grid, cell, turns)


func get_all_cells() -> Array[Vector2i]:
	var all: Array[Vector2i] = []
	for y in cells.y:
		for x in cells.x:
			if has_cell(Vector2i(x, y)):
				all.append(Vector2i(x, y))
	return all


func draw(canvas: CanvasItem, style: NsViewStyle) -> void:
	if caption:
		var baseline := rect.position + Vector2(1, -5)
		var left := HORIZONTAL_ALIGNMENT_LEFT
		var color := style.caption_color
		canvas.draw_string(style.font, baseline, caption, left, rect.size.x, style.font_size, color)
	if is_shaped():
		_draw_grid(canvas, style)
		return
	for cell in get_all_cells():
		canvas.draw_style_box(style.slot, get_cell_rect(cell))


func _draw_grid(canvas: CanvasItem, style: NsViewStyle) -> void:
	canvas.draw_style_box(style.grid, rect)
	for x in range(1, cells.x):
		var top := rect.position + Vector2(x * cell_size.x - 1.0, 1.0)
		canvas.draw_rect(Rect2(top, Vector2(1.0, rect.size.y - 2.0)), style.line_color)
	for y in range(1, cells.y):
		var left := rect.position + Vector2(1.0, y * cell_size.y - 1.0)
		canvas.draw_rect(Rect2(left, Vector2(rect.size.x - 2.0, 1.0)), style.line_color)


func _get_pitch() -> Vector2:
	return cell_size + Vector2.ONE * spacing


func _get_index(cell: Vector2i) -> int:
	return cell.y * cells.x + cell.x
