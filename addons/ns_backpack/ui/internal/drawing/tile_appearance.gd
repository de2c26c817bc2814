@tool
extends RefCounted
## How an item looks in one box and rotation. All items of a view that look alike share it.

const NsIconLayout := preload("icon_layout.gd")
const NsSilhouette := preload("silhouette.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsViewStyle := preload("../style/view_style.gd")

const MAX_GROWTH := 1.5


## What sets the look of one item apart from that of another.
class NsLooks:
	var item: NsItem
	var is_unknown: bool
	## Transparent for a plain item.
	var color := Color.TRANSPARENT
	## From icon_layout.gd.
	var icons: Array[Array] = []

	func _init(style: NsViewStyle, of: NsItem, holder: NsInventory) -> void:
		item = of
		is_unknown = item.is_unknown()
		if not is_unknown:
			color = style.get_name_color(item)
			icons = NsIconLayout.arrange(item, holder)

	func get_key(turns: int, box: Vector2) -> Array:
		if is_unknown:
			return [item.get_cells_at(turns), box]
		var key := [item.definition, turns, box, item.get_display_name(), color]
		if icons:
			key.append_array([icons, item.get_size_at(0), item.get_base_offset()])
		return key


var style: NsViewStyle
var size: Vector2
## The cell that shows the quantity.
var count_cell: Rect2
## The cell that shows a pin.
var first_cell: Rect2
## The row of cells that shows a price.
var top_run: Rect2
## The row of cells that shows wear or freshness.
var lowest_run: Rect2
## The color of its edge.
var border_color: Color
var name_color: Color
var has_name := false
var is_unknown: bool
var is_perishable: bool
## Whether it may have rounds or mounted parts.
var holds_parts: bool

var _tint: Color
var _silhouette: NsSilhouette
var _border: Array[Rect2]
var _fill: Array[Rect2]
# The size of a pixel that the fill was worked out for.
var _fill_pixel := 0.0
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
func _init(its_style: NsViewStyle, looks: NsLooks, turns: int, box: Vector2) -> void:
	var item := looks.item
	var upright := item.get_size_at(0)
	style = its_style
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
	top_run = _silhouette.get_highest_run()
	lowest_run = _silhouette.get_lowest_run()
	_border = _silhouette.get_rects(style.tile_margin)
	is_unknown = looks.is_unknown
	_choose_colors(looks)
	if not is_unknown:
		_fit_contents(looks)


## [param extent], as large as fits [param room] in its own proportions.
static func fit(extent: Vector2, room: Vector2) -> Vector2:
	var ratios := room / extent.max(Vector2.ONE)
	return extent * minf(ratios.x, ratios.y)


func draw_border(canvas: CanvasItem, at: Vector2) -> void:
	for rect in _border:
		canvas.draw_rect(Rect2(at + rect.position, rect.size), border_color)


func draw_fill(canvas: CanvasItem, at: Vector2) -> void:
	if _fill_pixel != style.pixel:
		_fill_pixel = style.pixel
		_fill = _silhouette.get_rects(style.tile_margin + style.to_whole_pixels(style.border_width))
	var texture := style.item_background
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
	if _icon and style.font is NsPixelFont:
		_label.draw(item, Vector2.ONE, style.outline_color)
	elif _icon and style.outline_size > 0:
		_label.draw_outline(item, Vector2.ZERO, style.outline_size, style.outline_color)
	_label.draw(item, Vector2.ZERO, name_color)
	canvas.draw_set_transform(Vector2.ZERO)


## The middle of its box, or of its widest row if it does not fill that.
func get_middle() -> Vector2:
	return _silhouette.get_widest_run().get_center()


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
	var width := style.highlight_width
	if _outline.is_empty():
		_outline = _silhouette.get_outline(style.tile_margin + width / 2.0, width)
	if width > 0.0:
		canvas.draw_multiline(Transform2D(0.0, at) * _outline, color, maxf(width, style.pixel))


func _choose_colors(looks: NsLooks) -> void:
	var is_colored := looks.color.a > 0.0
	if is_unknown:
		_tint = style.unknown_color
	elif is_colored:
		_tint = style.get_rarity_tint(looks.color)
	else:
		_tint = style.get_tint(looks.item.definition.category)
	border_color = looks.color if is_colored else _tint.lightened(0.14)
	name_color = looks.color if is_colored else style.font_color


func _fit_contents(looks: NsLooks) -> void:
	var definition := looks.item.definition
	var text := NsTextFormat.get_item_name(looks.item)
	var holds_rounds := [NsMagazineFragment, NsFirearmFragment].any(definition.find_fragment)
	holds_parts = holds_rounds or definition.find_fragment(NsMountsFragment) != null
	is_perishable = definition.find_fragment(NsPerishableFragment) != null
	_icon = definition.icon
	if not _icon:
		_fit_name(text, definition.max_stack > 1 or holds_rounds)
		return
	if style.shows_names:
		_fit_caption(text)
	_fit_icons(Vector2(looks.item.get_size_at(0)), looks.icons)


## In a large slot a small item's icon grows only a little.
func _fit_icons(cells: Vector2, icons: Array[Array]) -> void:
	var box := Rect2(Vector2.ZERO, size).grow(-style.icon_padding)
	if _label:
		box = box.grow_side(SIDE_TOP, -style.font_size)
	var room := box.size if _turns % 2 == 0 else Vector2(box.size.y, box.size.x)
	room = room.min(cells * style.cell_size * MAX_GROWTH).max(Vector2.ONE)
	_icon_center = box.get_center()
	if style.keeps_pixels or style.icon_scale > 0.0:
		_icon_center = _icon_center.floor()
	if icons.is_empty():
		_add_icon(_icon, Rect2(-room / 2.0, room))
	var cell := minf(room.x / cells.x, room.y / cells.y)
	for entry in icons:
		var texture: Texture2D = entry[0]
		var share: Rect2 = entry[1]
		_add_icon(texture, Rect2((share.position - cells / 2.0) * cell, share.size * cell))


## Pixel art may reach into the padding, rather than lose rows of pixels.
func _add_icon(texture: Texture2D, room: Rect2) -> void:
	var own := texture.get_size().max(Vector2.ONE)
	var fitted := fit(own, room.size)
	var times := style.icon_scale
	var unpadded := room.size + Vector2.ONE * 2.0 * style.icon_padding
	if times == 0.0 and style.keeps_pixels and fit(own, unpadded).x >= own.x:
		times = maxf(floorf(fitted.x / own.x), 1.0)
	var rect := Rect2(room.get_center() - fitted / 2.0, fitted)
	if times > 0.0:
		rect = Rect2((room.get_center() - own * times / 2.0).round(), own * times)
	_textures.append(texture)
	_texture_rects.append(rect)


## Beside an icon, only a large rectangle has room for the name.
func _fit_caption(text: String) -> void:
	var room := _silhouette.get_widest_run().grow(-style.text_padding)
	if minf(room.size.x, room.size.y) < style.cell_size:
		return
	_set_label(text, room.size.x - 1.0, style.font_size)
	_label.alignment = HORIZONTAL_ALIGNMENT_RIGHT
	_label.break_flags = TextServer.BREAK_NONE
	_label_transform.origin = room.position + Vector2.UP


## With no icon, the name fills the middle, as large as it can be uncut and clear of the count.
func _fit_name(text: String, has_count: bool) -> void:
	var room := _silhouette.get_widest_run().grow(-style.tile_margin - style.border_width)
	if has_count and room.intersects(count_cell) and room.size.y < 1.5 * style.cell_size:
		room.size.y -= style.count_font_size + 1.0
	var is_upright := (
		room.size.y > 1.5 * room.size.x and not _fits(text, room.size, style.font_size)
	)
	if is_upright and has_count:
		room.size.y -= style.count_font_size + 1.0
	var extent := Vector2(room.size.y, room.size.x) if is_upright else room.size
	var font_size := style.count_font_size if extent.x > style.cell_size else style.font_size
	while not _fits(text, extent, font_size) and font_size > NsViewStyle.SMALLEST_FONT:
		font_size = style.shrink(style.font, font_size)
	var line_height := maxf(style.font.get_height(font_size) + style.line_spacing, 1.0)
	_label.max_lines_visible = maxi(floori(extent.y / line_height), 1)
	var height := mini(_label.get_line_count(), _label.max_lines_visible) * line_height
	var corner := (-Vector2(extent.x, height - style.line_spacing) / 2.0).round()
	_label_transform = Transform2D(-PI / 2.0 if is_upright else 0.0, room.get_center().round())
	_label_transform = _label_transform.translated_local(corner)


## Sets the label in that size, and gives whether all of it can be read.
func _fits(text: String, extent: Vector2, font_size: int) -> bool:
	_set_label(text, extent.x, font_size)
	for word in text.split(" "):
		if style.measure(word, font_size) > extent.x:
			return false
	return (
		_label.get_line_count() * (style.font.get_height(font_size) + style.line_spacing)
		<= extent.y
	)


func _set_label(text: String, width: float, font_size: int) -> void:
	has_name = true
	_label = TextParagraph.new()
	_label.width = width
	_label.alignment = HORIZONTAL_ALIGNMENT_CENTER
	_label.line_spacing = style.line_spacing
	_label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_label.add_string(text, style.font, font_size)
