@tool
extends RefCounted
## How an item looks in one box and rotation. All items of a view that look alike share it.

const NsSilhouette := preload("silhouette.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsViewStyle := preload("../style/view_style.gd")

const MARGIN := 1.0
const PADDING := 4.0
const OUTLINE_WIDTH := 2.0
const MAX_GROWTH := 1.5
const LINE_SPACING := -3.0
const SMALLEST_FONT := 8

var size: Vector2
## The cell that shows the quantity.
var count_cell: Rect2
## The cell that shows a pin.
var first_cell: Rect2
## The row of cells that shows wear or freshness.
var lowest_run: Rect2
## The color of its edge.
var border_color: Color

var _style: NsViewStyle
var _tint: Color
var _silhouette: NsSilhouette
var _border: Array[Rect2]
var _fill: Array[Rect2]
var _outline: PackedVector2Array
var _icon: Texture2D
# Its own icon and those of its parts, and where each is from the center.
var _textures: Array[Texture2D] = []
var _texture_rects: Array[Rect2] = []
var _icon_center: Vector2
var _turns: int
var _label: TextParagraph
var _label_transform := Transform2D.IDENTITY


## With an empty [param box] it has its own shape. Otherwise it fills that box, as in a slot.
## [param icons] are from icon_layout.gd.
func _init(style: NsViewStyle, item: NsItem, turns: int, box: Vector2, icons: Array[Array]) -> void:
	var definition := item.definition
	var rarity := item.get_rarity()
	var upright := item.get_size_at(0)
	var text := NsTextFormat.get_item_name(item)
	_style = style
	_tint = style.get_rarity_tint(rarity) if rarity else style.get_tint(definition.category)
	border_color = rarity.color if rarity else _tint.lightened(0.14)
	_turns = turns
	if box == Vector2.ZERO:
		box = Vector2(item.get_size_at(turns)) * style.cell_size
		_silhouette = NsSilhouette.new(box, item.get_cells_at(turns), style.cell_size)
	else:
		_silhouette = NsSilhouette.new(box)
		_turns = 1 if (box.x - box.y) * (upright.x - upright.y) < 0.0 else 0
	size = box
	count_cell = _silhouette.get_last_cell()
	first_cell = _silhouette.get_first_cell()
	lowest_run = _silhouette.get_lowest_run()
	_border = _silhouette.get_rects(MARGIN)
	_fill = _silhouette.get_rects(MARGIN + 1.0)
	_icon = definition.icon
	if _icon:
		_fit_caption(text)
		_fit_icons(Vector2(upright), icons)
	else:
		var holds_rounds := [NsMagazineFragment, NsFirearmFragment].any(definition.find_fragment)
		_fit_name(text, definition.max_stack > 1 or holds_rounds)


func draw_border(canvas: CanvasItem, at: Vector2) -> void:
	for rect in _border:
		canvas.draw_rect(Rect2(at + rect.position, rect.size), border_color)


func draw_fill(canvas: CanvasItem, at: Vector2) -> void:
	var texture := _style.item_background
	var to_texture := texture.get_size() / size
	for rect in _fill:
		var region := Rect2(rect.position * to_texture, rect.size * to_texture)
		canvas.draw_texture_rect_region(
			texture, Rect2(at + rect.position, rect.size), region, _tint
		)


func draw_icon(canvas: CanvasItem, at: Vector2) -> void:
	if _icon:
		canvas.draw_set_transform(at + _icon_center, _turns * PI / 2.0)
		for index in _textures.size():
			canvas.draw_texture_rect(_textures[index], _texture_rects[index], false)
		canvas.draw_set_transform(Vector2.ZERO)


func draw_label(canvas: CanvasItem, at: Vector2) -> void:
	if not _label:
		return
	var item := canvas.get_canvas_item()
	canvas.draw_set_transform_matrix(_label_transform.translated(at))
	if _icon:
		_label.draw_outline(item, Vector2.ZERO, NsViewStyle.TEXT_OUTLINE, _style.outline_color)
	_label.draw(item, Vector2.ZERO, _style.font_color)
	canvas.draw_set_transform(Vector2.ZERO)


## Where the icons are drawn, from their common center and before they are turned.
func get_icon_rects() -> Array[Rect2]:
	return _texture_rects


## Tints the shape with a color.
func draw_tint(canvas: CanvasItem, at: Vector2, color: Color) -> void:
	for rect in _border:
		canvas.draw_rect(Rect2(at + rect.position, rect.size), color)


## Outlines the shape, and tints it with that color at [param opacity].
func draw_highlight(canvas: CanvasItem, at: Vector2, color: Color, opacity: float) -> void:
	draw_tint(canvas, at, Color(color, color.a * opacity))
	if _outline.is_empty():
		_outline = _silhouette.get_outline(MARGIN + OUTLINE_WIDTH / 2.0, OUTLINE_WIDTH)
	canvas.draw_multiline(Transform2D(0.0, at) * _outline, color, OUTLINE_WIDTH)


## In a large slot a small item's icon grows only a little.
func _fit_icons(cells: Vector2, icons: Array[Array]) -> void:
	var box := Rect2(Vector2.ZERO, size).grow(-PADDING)
	if _label:
		box = box.grow_side(SIDE_TOP, -_style.font_size)
	var room := box.size if _turns % 2 == 0 else Vector2(box.size.y, box.size.x)
	room = room.min(cells * _style.cell_size * MAX_GROWTH)
	_icon_center = box.get_center()
	if icons.is_empty():
		_add_icon(_icon, Rect2(-room / 2.0, room))
	var cell := minf(room.x / cells.x, room.y / cells.y)
	for entry in icons:
		var texture: Texture2D = entry[0]
		var share: Rect2 = entry[1]
		_add_icon(texture, Rect2((share.position - cells / 2.0) * cell, share.size * cell))


## As large as fits, in its own proportions.
func _add_icon(texture: Texture2D, room: Rect2) -> void:
	var ratios := room.size / texture.get_size().max(Vector2.ONE)
	var fitted := texture.get_size() * minf(ratios.x, ratios.y)
	_textures.append(texture)
	_texture_rects.append(Rect2(room.get_center() - fitted / 2.0, fitted))


## Beside an icon, only a large rectangle has room for the name.
func _fit_caption(text: String) -> void:
	var room := _silhouette.get_widest_run().grow(-PADDING)
	if minf(room.size.x, room.size.y) < _style.cell_size:
		return
	_set_label(text, room.size.x - 1.0, _style.font_size)
	_label.alignment = HORIZONTAL_ALIGNMENT_RIGHT
	_label.break_flags = TextServer.BREAK_NONE
	_label_transform.origin = room.position + Vector2.UP


## With no icon, the name fills the middle, as large as it can be uncut and clear of the count.
func _fit_name(text: String, has_count: bool) -> void:
	var room := _silhouette.get_widest_run().grow(-MARGIN - 1.0)
	if has_count and room.intersects(count_cell) and room.size.y < 1.5 * _style.cell_size:
		room.size.y -= _style.count_font_size + 1.0
	var is_upright := (
		room.size.y > 1.5 * room.size.x and not _fits(text, room.size, _style.font_size)
	)
	if is_upright and has_count:
		room.size.y -= _style.count_font_size + 1.0
	var extent := Vector2(room.size.y, room.size.x) if is_upright else room.size
	var font_size := _style.count_font_size if extent.x > _style.cell_size else _style.font_size
	while not _fits(text, extent, font_size) and font_size > SMALLEST_FONT:
		font_size -= 1
	var line_height := _style.font.get_height(font_size) + LINE_SPACING
	_label.max_lines_visible = maxi(floori(extent.y / line_height), 1)
	var height := mini(_label.get_line_count(), _label.max_lines_visible) * line_height
	var corner := (-Vector2(extent.x, height - LINE_SPACING) / 2.0).round()
	_label_transform = Transform2D(-PI / 2.0 if is_upright else 0.0, room.get_center().round())
	_label_transform = _label_transform.translated_local(corner)


## Sets the label in that size, and gives whether all of it can be read.
func _fits(text: String, extent: Vector2, font_size: int) -> bool:
	_set_label(text, extent.x, font_size)
	for word in text.split(" "):
		if _style.measure(word, font_size) > extent.x:
			return false
	return _label.get_line_count() * (_style.font.get_height(font_size) + LINE_SPACING) <= extent.y


func _set_label(text: String, width: float, font_size: int) -> void:
	_label = TextParagraph.new()
	_label.width = width
	_label.alignment = HORIZONTAL_ALIGNMENT_CENTER
	_label.line_spacing = LINE_SPACING
	_label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_label.add_string(text, _style.font, font_size)
