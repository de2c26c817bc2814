@tool
extends "../live_panel.gd"
## Edits a shape's cells by clicking and dragging, and shows its turns. A stroke is one undo step.

const NsCellBoard := preload("cell_board.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsEdits := preload("../edits.gd")

var _shape: NsGridShapeFragment
var _canvas := NsCellBoard.new(32)
var _turns: Array[NsCellBoard] = []
var _fill: Button
# The covered cells as the stroke has left them so far. Empty between strokes.
var _stroke: Array[Vector2i] = []
var _is_erasing := false
var _last_point := Vector2.ZERO


func _init(shape: NsGridShapeFragment) -> void:
	_shape = shape
	_shape.changed.connect(queue_refresh)
	_canvas.name = "Canvas"
	_canvas.tooltip_text = "Click or drag to cover and uncover cells."
	_canvas.mouse_filter = MOUSE_FILTER_STOP
	_canvas.mouse_default_cursor_shape = CURSOR_POINTING_HAND
	_canvas.gui_input.connect(_on_canvas_input)
	add_child(_canvas)
	var row := NsCellBoard.make_row()
	for turn in range(1, 4):
		_turns.append(NsCellBoard.new(12, 60))
		row.add_child(_turns[-1].with_caption("%d°" % (turn * 90)))
	add_child(row)
	_fill = NsEditorWidgets.button("Fill", &"Bucket", "Cover the whole box.", _fill_box)
	_fill.size_flags_vertical = SIZE_SHRINK_CENTER
	row.add_child(_fill)


func _refresh() -> void:
	var item := _make_item(_shape.cells if _stroke.is_empty() else _stroke)
	_canvas.show_shape(item.get_size(), item.get_cells())
	for index in _turns.size():
		_turns[index].show_shape(item.get_size(index + 1), item.get_cells(index + 1))
	_fill.disabled = _shape.cells.is_empty()


func _on_canvas_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	var motion := event as InputEventMouseMotion
	if click != null and click.button_index == MOUSE_BUTTON_LEFT:
		if click.pressed:
			_stroke = _make_item(_shape.cells).get_cells()
			_is_erasing = _canvas.get_cell_at(click.position) in _stroke
			_last_point = click.position
			_paint_to(click.position)
		elif not _stroke.is_empty():
			_end_stroke()
	elif motion != null and not _stroke.is_empty():
		_paint_to(motion.position)


# A quick hand crosses several cells between two events.
func _paint_to(point: Vector2) -> void:
	var step := _canvas.get_area(Vector2i.ZERO).size.x / 2.0
	_paint(_canvas.get_cell_at(_last_point))
	while _last_point != point:
		_last_point = _last_point.move_toward(point, step)
		_paint(_canvas.get_cell_at(_last_point))
	queue_refresh()


func _paint(cell: Vector2i) -> void:
	if _is_erasing:
		# The last cell stays, since a shape without cells is a full box.
		if _stroke.size() > 1:
			_stroke.erase(cell)
	elif Rect2i(Vector2i.ZERO, _canvas.grid).has_point(cell) and cell not in _stroke:
		_stroke.append(cell)


func _end_stroke() -> void:
	var cells := _make_item(_stroke).get_cells()
	_stroke = []
	# A full box is stored as no cells, so that it stays full when it is resized.
	if cells.size() == _canvas.grid.x * _canvas.grid.y:
		cells = []
	if cells != _shape.cells:
		NsEdits.set_property("Paint Shape", _shape, &"cells", cells)
	queue_refresh()


func _fill_box() -> void:
	var none: Array[Vector2i] = []
	NsEdits.set_property("Fill Shape", _shape, &"cells", none)


# A definition answers with the game's own rules for dropped cells and for turns.
func _make_item(cells: Array[Vector2i]) -> ItemDefinition:
	var shape := NsGridShapeFragment.new()
	shape.size = _shape.size
	shape.cells = cells
	var item := ItemDefinition.new()
	item.fragments = [shape]
	return item
