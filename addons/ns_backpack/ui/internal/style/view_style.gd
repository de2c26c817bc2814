@tool
extends RefCounted
## A view's theme items, read once, and the drawing that depends on them.

const NsScenePool := preload("../drawing/scene_pool.gd")
const NsThemeLookup := preload("theme_lookup.gd")

const DEFAULT_THEME := preload("../../default_theme.tres")
const VIEW_TYPE := &"NsInventoryView"
const SMALLEST_FONT := 8

const COLORS: Array[StringName] = [
	&"accent_color",
	&"blocked_color",
	&"candidate_color",
	&"caption_color",
	&"durability_color",
	&"fit_color",
	&"font_color",
	&"freshness_color",
	&"hover_color",
	&"join_color",
	&"line_color",
	&"load_color",
	&"low_condition_color",
	&"pin_color",
	&"price_color",
	&"progress_color",
	&"refusal_color",
	&"unknown_color",
	&"unmatched_color",
	&"veil_color",
]
const LENGTHS: Array[StringName] = [
	&"bar_height",
	&"border_width",
	&"caption_gap",
	&"gap",
	&"heading_gap",
	&"heading_height",
	&"highlight_width",
	&"icon_padding",
	&"icon_scale",
	&"key_left",
	&"key_top",
	&"line_width",
	&"part_size",
	&"pin_left",
	&"pin_size",
	&"progress_radius",
	&"progress_width",
	&"rule_gap",
	&"section_gap",
	&"text_bottom",
	&"text_padding",
	&"tile_margin",
]

var view: NsInventoryView
## Null unless the game has set one that can be used.
var tile_scene: PackedScene
var empty_slot_scene: PackedScene
## The width of one pixel of the screen, in the view's coordinates.
var pixel := 1.0
## Whether the cells are of the size that pixel art has.
var is_small: bool
## Whether icons are enlarged by whole numbers only, and shrunk only if they must be.
var keeps_pixels: bool
var shows_names: bool
var shows_keys: bool

var cell_size: float
var bar_height: float
var border_width: float
var caption_gap: float
var gap: float
var heading_gap: float
var heading_height: float
var highlight_width: float
var icon_padding: float
var icon_scale: float
var key_left: float
var key_top: float
var line_width: float
var part_size: float
## From the edge of a tile. On a hotbar it leaves room for the key.
var pin_left: float
var pin_size: float
var progress_radius: float
var progress_width: float
var rule_gap: float
var section_gap: float
var text_bottom: float
var text_padding: float
var tile_margin: float
var outline_size: int
var line_spacing: int
## The share of durability or freshness at which a bar takes [member low_condition_color].
var low_condition: float

var font: Font
var font_size: int
var count_font: Font
var count_font_size: int
var heading_font_size: int

var grid: StyleBox
var slot: StyleBox
var cursor: StyleBox
var plate: StyleBox
## The frame around the selected slot of a hotbar.
var selected: StyleBox
var item_background: Texture2D

var accent_color: Color
var blocked_color: Color
var candidate_color: Color
var caption_color: Color
var durability_color: Color
var fit_color: Color
var font_color: Color
var freshness_color: Color
var hover_color: Color
var join_color: Color
var line_color: Color
var load_color: Color
var low_condition_color: Color
var outline_color: Color
var pin_color: Color
var price_color: Color
var progress_color: Color
var refusal_color: Color
var unknown_color: Color
var unmatched_color: Color
var veil_color: Color

var _has_stock_plate: bool


func _init(styled: NsInventoryView) -> void:
	view = styled
	tile_scene = NsScenePool.check(view.tile_scene, "tile_scene")
	empty_slot_scene = NsScenePool.check(view.empty_slot_scene, "empty_slot_scene")
	var lookup := NsThemeLookup.new(view)
	cell_size = maxi(view.get_theme_constant(&"cell_size"), 8)
	is_small = lookup.is_small
	keeps_pixels = is_small or NsThemeLookup.get_filter(view) == CanvasItem.TEXTURE_FILTER_NEAREST
	for color in COLORS:
		set(color, view.get_theme_color(color))
	for length in LENGTHS:
		set(length, maxf(lookup.get_constant(length), 0.0))
	outline_color = view.get_theme_color(&"font_outline_color")
	outline_size = lookup.get_constant(&"outline_size")
	line_spacing = lookup.get_constant(&"line_spacing")
	shows_names = lookup.get_constant(&"show_names") != 0
	shows_keys = lookup.get_constant(&"show_keys") != 0
	low_condition = lookup.get_constant(&"low_condition_percent") / 100.0
	grid = lookup.get_stylebox(&"grid")
	slot = lookup.get_stylebox(&"slot")
	cursor = lookup.get_stylebox(&"cursor")
	selected = lookup.get_stylebox(&"selected")
	plate = lookup.get_stylebox(&"plate")
	_has_stock_plate = not lookup.is_set(Theme.DATA_TYPE_STYLEBOX, &"plate")
	item_background = view.get_theme_icon(&"item_background")
	_read_fonts(lookup)


## Adds the addon's theme types to the engine's default theme. That one is asked last, so any theme
## of the game overrides single items and inherits the rest.
static func install() -> void:
	var fallback := ThemeDB.get_default_theme()
	if fallback.has_constant(&"cell_size", VIEW_TYPE):
		return
	var additions := Theme.new()
	additions.merge_with(DEFAULT_THEME)
	# A copy, so that sharpening it leaves the game's own text alone.
	var own_font := ThemeDB.fallback_font.duplicate() as Font
	for type in additions.get_type_list():
		additions.set_font(&"font", type, own_font)
	fallback.merge_with(additions)


## Renders the default font for a screen that magnifies itself. Godot allows only for the window's
## own stretch, which 0 goes back to.
static func set_font_oversampling(magnification: float) -> void:
	var own_font := ThemeDB.get_default_theme().get_font(&"font", VIEW_TYPE) as FontFile
	if own_font and not is_equal_approx(own_font.oversampling, magnification):
		own_font.oversampling = magnification


## The color of the item's name and edge: the game's own, else its rarity's. Transparent for none.
func get_name_color(item: NsItem) -> Color:
	var chosen: Variant = view.color_of.call(item) if view.color_of.is_valid() else null
	if chosen is Color:
		return chosen
	var rarity := item.get_rarity()
	return rarity.color if rarity else Color.TRANSPARENT


## Empty if it has none.
func get_price(item: NsItem) -> String:
	var price: Variant = view.price_of.call(item) if view.price_of.is_valid() else null
	return "" if price == null else str(price)


## The theme's color for a category, else one that follows from its name.
func get_tint(category: StringName) -> Color:
	var own_name := StringName("category_" + category)
	if view.has_theme_color(own_name):
		return view.get_theme_color(own_name)
	var plain := view.get_theme_color(&"item_color")
	if category.is_empty():
		return plain
	var hue := String(category).md5_buffer()[0] / 256.0
	var saturation := view.get_theme_constant(&"category_saturation") / 100.0
	return Color.from_ok_hsl(hue, saturation, plain.ok_hsl_l, plain.a)


## The plain color of a tile, with a share of a rarity's. That is darkened, since the name stands on
## it in the same color.
func get_rarity_tint(rarity_color: Color) -> Color:
	var share := view.get_theme_constant(&"rarity_percent") / 100.0
	return view.get_theme_color(&"item_color").lerp(rarity_color.darkened(0.5), share)


## A width that is a whole number of the screen's pixels, so that no line falls between two.
func to_whole_pixels(width: float) -> float:
	return maxf(floorf(width / pixel + 0.01), 1.0) * pixel if width > 0.0 else 0.0


## In a view that is shrunk, a flat box keeps the width of its borders, which would else vanish.
func draw_box(canvas: CanvasItem, box: StyleBox, rect: Rect2) -> void:
	if pixel <= 1.0 or box is not StyleBoxFlat:
		canvas.draw_style_box(box, rect)
		return
	canvas.draw_set_transform(rect.position, 0.0, Vector2(pixel, pixel))
	canvas.draw_style_box(box, Rect2(Vector2.ZERO, rect.size / pixel))
	canvas.draw_set_transform(Vector2.ZERO)


## The plate behind a count or a price, around [param text].
func draw_plate(canvas: CanvasItem, text: Rect2) -> void:
	var rect := Rect2(text.position - plate.get_offset(), text.size + plate.get_minimum_size())
	# Unlike style boxes, rectangles are drawn in one batch.
	if _has_stock_plate:
		canvas.draw_rect(rect, outline_color)
	else:
		canvas.draw_style_box(plate, rect)


## The name of a key, in the corner of its slot.
func draw_key(canvas: CanvasItem, corner: Vector2, text: String, color: Color) -> void:
	if not shows_keys:
		return
	var height := float(font_size)
	if font is NsPixelFont:
		height *= float(NsPixelFont.CAPITAL_HEIGHT) / NsPixelFont.SIZE
	draw_text(canvas, corner + Vector2(key_left, key_top + height), text, color)


## Outlined text that starts at [param baseline].
func draw_text(canvas: CanvasItem, baseline: Vector2, text: String, color: Color) -> void:
	var left := HORIZONTAL_ALIGNMENT_LEFT
	var size := font_size
	if font is NsPixelFont:
		canvas.draw_string(font, baseline + Vector2.ONE, text, left, -1, size, outline_color)
	elif outline_size > 0:
		var width := outline_size
		canvas.draw_string_outline(font, baseline, text, left, -1, size, width, outline_color)
	canvas.draw_string(font, baseline, text, left, -1, size, color)


## The next size down. Pixels come only in whole multiples.
func shrink(of: Font, size: int) -> int:
	return maxi(size - (NsPixelFont.SIZE if of is NsPixelFont else 1), SMALLEST_FONT)


func measure(text: String, size: int) -> float:
	return font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x


## Where a count's ink lies, from the start of its baseline.
func measure_count(text: String, size: int) -> Rect2:
	var width := count_font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x
	if count_font is not NsPixelFont:
		return Rect2(0.0, 1.0 - size, width, size - 1.0)
	var dot := float(size) / NsPixelFont.SIZE
	var height := NsPixelFont.CAPITAL_HEIGHT * dot
	return Rect2(0.0, -height, width - dot, height)


# In small cells the stock font is a blur, so text that the game has not styled is in pixels.
func _read_fonts(lookup: NsThemeLookup) -> void:
	font = view.get_theme_font(&"font")
	count_font = font
	font_size = view.get_theme_font_size(&"font_size")
	count_font_size = view.get_theme_font_size(&"count_font_size")
	heading_font_size = view.get_theme_font_size(&"heading_font_size")
	if lookup.wants_pixel_font([&"count_font_size"]):
		count_font = NsPixelFont.new()
		count_font_size = NsPixelFont.SIZE
	if lookup.wants_pixel_font([&"font_size", &"heading_font_size"]):
		font = NsPixelFont.new()
		font_size = NsPixelFont.SIZE
		heading_font_size = NsPixelFont.SIZE
	if heading_height == 0.0:
		heading_height = ceilf(heading_font_size * 2.3)
