extends RefCounted
## How one definition looks in one box and rotation. All such items of a view share it.

const Look := preload("look.gd")
const Silhouette := preload("silhouette.gd")
const Words := preload("words.gd")

const MARGIN := 1.0
const PADDING := 4.0
const OUTLINE_WIDTH := 2.0
const SMALLEST_FONT := 8

var size: Vector2
## The cell that shows the quantity.
var count_cell: Rect2

var _look: Look
var _tint: Color
var _silhouette: Silhouette
var _rim: Array[Rect2]
var _fill: Array[Rect2]
var _icon: Texture2D
var _icon_rect: Rect2
var _turns: int
var _label: TextParagraph
var _label_position: Vector2


## With an empty [param box] it has its own shape. Otherwise it fills that box, as in a slot.
func _init(look: Look, definition: ItemDefinition, turns: int, box: Vector2) -> void:
	_look = look
	_tint = look.get_tint(definition.category)
	_turns = turns
	if box == Vector2.ZERO:
		box = Vector2(definition.get_size(turns)) * look.cell_size
		_silhouette = Silhouette.new(box, definition.get_cells(turns), look.cell_size)
	else:
		_silhouette = Silhouette.new(box)
		var upright := definition.get_size(0)
		_turns = 1 if (box.x - box.y) * (upright.x - upright.y) < 0.0 else 0
	size = box
	count_cell = _silhouette.get_last_cell()
	_rim = _silhouette.get_rects(MARGIN)
	_fill = _silhouette.get_rects(MARGIN + 1.0)
	_icon = definition.icon
	if _icon:
		_fit_icon()
	_fit_label(Words.name_item(definition))


func draw_rim(canvas: CanvasItem, at: Vector2) -> void:
	var color := _tint.lightened(0.14)
	for rect in _rim:
		canvas.draw_rect(Rect2(at + rect.position, rect.size), color)


func draw_fill(canvas: CanvasItem, at: Vector2) -> void:
	var texture := _look.item_background
	var to_texture := texture.get_size() / size
	for rect in _fill:
		var region := Rect2(rect.position * to_texture, rect.size * to_texture)
		canvas.draw_texture_rect_region(
			texture, Rect2(at + rect.position, rect.size), region, _tint
		)


func draw_icon(canvas: CanvasItem, at: Vector2) -> void:
	if _icon:
		canvas.draw_set_transform(at + size / 2.0, _turns * PI / 2.0)
		canvas.draw_texture_rect(_icon, _icon_rect, false)
		canvas.draw_set_transform(Vector2.ZERO)


func draw_label(canvas: CanvasItem, at: Vector2) -> void:
	if not _label:
		return
	var item := canvas.get_canvas_item()
	if _icon:
		_label.draw_outline(item, at + _label_position, Look.TEXT_OUTLINE, _look.outline_color)
	_label.draw(item, at + _label_position, _look.font_color)


## Washes the shape with a color.
func draw_cover(canvas: CanvasItem, at: Vector2, color: Color) -> void:
	for rect in _rim:
		canvas.draw_rect(Rect2(at + rect.position, rect.size), color)


## Outlines the shape, and washes it with that color at [param opacity].
func draw_mark(canvas: CanvasItem, at: Vector2, color: Color, opacity: float) -> void:
	draw_cover(canvas, at, Color(color, color.a * opacity))
	var outline := _silhouette.get_outline(MARGIN + OUTLINE_WIDTH / 2.0, OUTLINE_WIDTH)
	canvas.draw_multiline(Transform2D(0.0, at) * outline, color, OUTLINE_WIDTH)


func _fit_icon() -> void:
	var room := (size if _turns % 2 == 0 else Vector2(size.y, size.x)) - Vector2.ONE * 2.0 * PADDING
	var ratios := room / _icon.get_size().max(Vector2.ONE)
	var fitted := _icon.get_size() * minf(ratios.x, ratios.y)
	_icon_rect = Rect2(-fitted / 2.0, fitted)


## Beside an icon, a name is one line in the corner of a wide item. Alone, it fills the middle.
func _fit_label(text: String) -> void:
	var run := _silhouette.get_widest_run()
	if _icon and run.size.x < 1.5 * _look.cell_size:
		return
	var room := run.grow(-PADDING)
	_label = TextParagraph.new()
	_label.width = room.size.x
	_label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	if _icon:
		_label.break_flags = TextServer.BREAK_NONE
		_label.alignment = HORIZONTAL_ALIGNMENT_RIGHT
		_label.width -= 1.0
		_label.max_lines_visible = 1
		_label.add_string(text, _look.font, _look.font_size)
		_label_position = room.position + Vector2(0, -1)
		return
	var font_size := _find_font_size(text, room.size)
	_label.alignment = HORIZONTAL_ALIGNMENT_CENTER
	_label.line_spacing = -2.0
	_label.max_lines_visible = maxi(floori(room.size.y / _look.font.get_height(font_size)), 1)
	_label.add_string(text, _look.font, font_size)
	var spare := room.size.y - _label.get_size().y
	# In a single row it stays high, clear of the quantity.
	var share := 0.5 if room.size.y > _look.cell_size else 0.2
	_label_position = room.position + Vector2(0, floorf(spare * share))


## The largest size at which no word is cut.
func _find_font_size(text: String, room: Vector2) -> int:
	var font_size := _look.count_font_size if room.x > _look.cell_size else _look.font_size + 1
	for word in text.split(" "):
		while font_size > SMALLEST_FONT and _look.measure(word, font_size) > room.x:
			font_size -= 1
	return font_size
