@tool
extends RefCounted
## One grid, list of slots or named slot of a view, and the geometry of its cells. It may show only
## a range of its grid, so its own cells are counted from the first that it shows.

const NsNative := preload("../native.gd")
const NsViewStyle := preload("../style/view_style.gd")

var parent_id: int
## Empty unless this is a named slot.
var slot: StringName
var grid: int
## The number of slots if this is a plain list, which wraps into rows. Otherwise 0.
var list_length: int
## The grid's cell at this area's corner.
var origin := Vector2i.ZERO
var caption: String
var caption_width: float
var cells := Vector2i.ONE
var cell_size: Vector2
var spacing: float
var rect: Rect2

# The cells that exist, counted row by row. The first and the last row may be short.
var _first_index := 0
var _end_index := 1
var _is_whole := true


## Whether items have their own shapes here.
func is_shaped() -> bool:
	return slot.is_empty() and list_length == 0


func set_cells(count: Vector2i) -> void:
	cells = count
	rect.size = Vector2(cells) * _get_pitch() - Vector2.ONE * spacing
	_end_index = list_length if list_length > 0 else cells.x * cells.y


## Shows [param count] cells of a grid of [param size], from the one numbered [param first].
func set_range(size: Vector2i, first: int, count: int) -> void:
	var last := first + count - 1
	var rows := Vector2i(floori(float(first) / size.x), floori(float(last) / size.x))
	_is_whole = count == size.x * size.y
	if rows.x == rows.y:
		origin = Vector2i(first % size.x, rows.x)
		set_cells(Vector2i(count, 1))
		return
	origin = Vector2i(0, rows.x)
	set_cells(Vector2i(size.x, rows.y - rows.x + 1))
	_first_index = first % size.x
	_end_index = _first_index + count


func get_cell_count() -> int:
	return _end_index - _first_index


## The cell that has this number among those that exist.
func get_nth_cell(number: int) -> Vector2i:
	var index := _first_index + number
	return Vector2i(index % cells.x, floori(float(index) / cells.x))


func get_cell_number(cell: Vector2i) -> int:
	return cell.y * cells.x + cell.x - _first_index


## Whether the cell exists.
func has_cell(cell: Vector2i) -> bool:
	var number := get_cell_number(cell)
	return (
		Rect2i(Vector2i.ZERO, cells).has_point(cell) and number >= 0 and number < get_cell_count()
	)


func get_nearest_cell(point: Vector2) -> Vector2i:
	var exact := (point - rect.position + Vector2.ONE * spacing / 2.0) / _get_pitch()
	return Vector2i(exact.floor()).clamp(Vector2i.ZERO, cells - Vector2i.ONE)


func get_cell_rect(cell: Vector2i) -> Rect2:
	return Rect2(rect.position + Vector2(cell) * _get_pitch(), cell_size)


## For a place outside its range, it is a cell that does not exist.
func get_cell(location: NsLocation) -> Vector2i:
	if slot:
		return Vector2i.ZERO
	var position := location.position - origin
	return position if list_length == 0 else get_nth_cell(position.x)


## A cell that a short row lacks counts as the nearest that exists.
func get_location(cell: Vector2i, turns := 0) -> NsLocation:
	if slot:
		return NsLocation.in_slot(parent_id, slot)
	var number := clampi(get_cell_number(cell), 0, get_cell_count() - 1)
	if list_length > 0:
		return NsLocation.on_grid(parent_id, grid, origin + Vector2i(number, 0))
	return NsLocation.on_grid(parent_id, grid, origin + get_nth_cell(number), turns)


## The box around the cells that [param item] would cover here. Empty if there are none.
func get_covered(item: NsItem, location: NsLocation) -> Rect2i:
	var corner := get_cell(location)
	if not is_shaped():
		return Rect2i(corner, Vector2i.ONE) if has_cell(corner) else Rect2i()
	if _is_whole:
		return Rect2i(corner, item.get_size_at(location.rotation))
	var covered := Rect2i()
	for cell in item.get_cells_at(location.rotation):
		if has_cell(corner + cell):
			var one := Rect2i(corner + cell, Vector2i.ONE)
			covered = covered.merge(one) if covered.has_area() else one
	return covered


## Whether a part of the item's box would lie outside the range.
func cuts(item: NsItem, location: NsLocation) -> bool:
	return not _is_whole and get_covered(item, location).size != item.get_size_at(location.rotation)


## The items of [param shown] that cover a cell within [param region] of the view.
func get_ids_in(shown: NsInventory, region: Rect2) -> PackedInt64Array:
	if slot:
		var item := shown.get_item_at(get_location(Vector2i.ZERO))
		return [item.id] if item else []
	var seen := _get_cells_in(region)
	if list_length == 0:
		return NsNative.get_ids_in(
			shown, parent_id, grid, Rect2i(origin + seen.position, seen.size)
		)
	var ids := PackedInt64Array()
	for y in range(seen.position.y, seen.end.y):
		var first := get_cell_number(Vector2i(seen.position.x, y))
		var run := Rect2i(origin.x + first, 0, mini(seen.size.x, list_length - first), 1)
		ids.append_array(NsNative.get_ids_in(shown, parent_id, grid, run))
	return ids


## The cells within [param region] of the view that no item of [param shown] covers.
func get_empty_cells(shown: NsInventory, region: Rect2) -> Array[Vector2i]:
	var is_empty := func(cell: Vector2i) -> bool:
		if slot:
			return get_ids_in(shown, region).is_empty()
		var position := origin + (Vector2i(get_cell_number(cell), 0) if list_length else cell)
		return (
			NsNative.get_ids_in(shown, parent_id, grid, Rect2i(position, Vector2i.ONE)).is_empty()
		)
	return _list_cells_in(region).filter(is_empty)


## Draws what lies within [param region] of the view.
func draw(canvas: CanvasItem, style: NsViewStyle, region: Rect2) -> void:
	if caption:
		var baseline := rect.position + Vector2(1.0, -style.caption_gap)
		var left := HORIZONTAL_ALIGNMENT_LEFT
		var color := style.caption_color
		canvas.draw_string(
			style.font, baseline, caption, left, caption_width, style.font_size, color
		)
	if is_shaped() and get_cell_count() == cells.x * cells.y:
		_draw_grid(canvas, style, region)
		return
	for cell in _list_cells_in(region):
		style.draw_box(canvas, style.slot, get_cell_rect(cell))


func _draw_grid(canvas: CanvasItem, style: NsViewStyle, region: Rect2) -> void:
	style.draw_box(canvas, style.grid, rect)
	var width := style.to_whole_pixels(style.line_width)
	var inside := rect.grow(-maxf(style.pixel, 1.0)).intersection(region)
	var seen := _get_cells_in(region)
	for x in range(maxi(seen.position.x, 1), seen.end.x):
		var left := rect.position.x + x * cell_size.x - width
		canvas.draw_rect(Rect2(left, inside.position.y, width, inside.size.y), style.line_color)
	for y in range(maxi(seen.position.y, 1), seen.end.y):
		var top := rect.position.y + y * cell_size.y - width
		canvas.draw_rect(Rect2(inside.position.x, top, inside.size.x, width), style.line_color)


func _get_cells_in(region: Rect2) -> Rect2i:
	if not region.intersects(rect):
		return Rect2i()
	var first := get_nearest_cell(region.position)
	return Rect2i(first, get_nearest_cell(region.end - Vector2.ONE) - first + Vector2i.ONE)


func _list_cells_in(region: Rect2) -> Array[Vector2i]:
	var listed: Array[Vector2i] = []
	var seen := _get_cells_in(region)
	for y in range(seen.position.y, seen.end.y):
		for x in range(seen.position.x, seen.end.x):
			if has_cell(Vector2i(x, y)):
				listed.append(Vector2i(x, y))
	return listed


func _get_pitch() -> Vector2:
	return cell_size + Vector2.ONE * spacing
