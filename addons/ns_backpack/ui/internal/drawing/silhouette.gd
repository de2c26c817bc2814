@tool
extends RefCounted
## The geometry of a set of cells, drawn as one piece.

const SIDES: Array[Vector2i] = [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]

var size: Vector2
var _cell: Vector2
var _cells: Dictionary[Vector2i, bool] = {}


## With no cells, or all of its box, it is one rectangle.
func _init(box: Vector2, cells: Array[Vector2i] = [], cell_size := 1.0) -> void:
	size = box
	var is_solid := (
		cells.is_empty() or is_equal_approx(cells.size(), box.x * box.y / cell_size ** 2)
	)
	_cell = box if is_solid else Vector2.ONE * cell_size
	if is_solid:
		_cells[Vector2i.ZERO] = true
		return
	for cell in cells:
		_cells[cell] = true


## Rectangles that cover it, less a margin, and do not overlap.
func get_rects(inset: float) -> Array[Rect2]:
	var rects: Array[Rect2] = []
	var seam := 2.0 * inset
	for cell in _cells:
		var core := _get_rect(cell).grow(-inset)
		var joins_right := cell + Vector2i.RIGHT in _cells
		var joins_below := cell + Vector2i.DOWN in _cells
		rects.append(core.grow_side(SIDE_RIGHT, seam if joins_right else 0.0))
		if joins_below:
			var is_enclosed := joins_right and cell + Vector2i.ONE in _cells
			var width := core.size.x + (seam if is_enclosed else 0.0)
			rects.append(Rect2(core.position.x, core.end.y, width, seam))
	return rects


## Pairs of points along its edge. They overshoot by half of [param width], to close the corners.
func get_outline(inset: float, width: float) -> PackedVector2Array:
	var points := PackedVector2Array()
	for cell in _cells:
		for side in SIDES:
			if cell + side in _cells:
				continue
			var middle := _get_rect(cell).get_center() + Vector2(side) * (_cell / 2.0)
			for along: Vector2i in [Vector2i(side.y, side.x), -Vector2i(side.y, side.x)]:
				var reach := width / 2.0 - inset
				if cell + along in _cells:
					reach = inset + width / 2.0 if cell + along + side in _cells else 0.0
				var corner := middle + Vector2(along) * (_cell / 2.0)
				points.append(corner + Vector2(along) * reach - Vector2(side) * inset)
	return points


## The longest row of cells, which has the most room for text.
func get_widest_run() -> Rect2:
	var widest := Rect2()
	for cell in _cells:
		if cell + Vector2i.LEFT in _cells:
			continue
		var run := _get_rect(cell)
		while cell + Vector2i.RIGHT in _cells:
			cell += Vector2i.RIGHT
			run = run.merge(_get_rect(cell))
		if run.size.x > widest.size.x:
			widest = run
	return widest


## The leftmost cell of the highest row.
func get_first_cell() -> Rect2:
	var first := Vector2i.MAX
	for cell in _cells:
		if cell.y < first.y or (cell.y == first.y and cell.x < first.x):
			first = cell
	return _get_rect(first)


## The first cell, and those that follow it in its row.
func get_highest_run() -> Rect2:
	var run := get_first_cell()
	var cell := Vector2i((run.position / _cell).round())
	while cell + Vector2i.RIGHT in _cells:
		cell += Vector2i.RIGHT
	return run.merge(_get_rect(cell))


## The rightmost cell of the lowest row.
func get_last_cell() -> Rect2:
	return _get_rect(_find_last())


## The last cell, and those that lead up to it in its row.
func get_lowest_run() -> Rect2:
	var start := _find_last()
	while start + Vector2i.LEFT in _cells:
		start += Vector2i.LEFT
	return _get_rect(start).merge(get_last_cell())


func _find_last() -> Vector2i:
	var last := Vector2i(-1, -1)
	for cell in _cells:
		if cell.y > last.y or (cell.y == last.y and cell.x > last.x):
			last = cell
	return last


func _get_rect(cell: Vector2i) -> Rect2:
	return Rect2(Vector2(cell) * _cell, _cell)
