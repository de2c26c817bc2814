@tool
extends RefCounted
## A view's theme items, read once.

const DEFAULT_THEME := preload("../../default_theme.tres")
const VIEW_TYPE := &"NsInventoryView"
const TEXT_OUTLINE := 4

var cell_size: float
var gap: float
var section_gap: float
var font: Font
var font_size: int
var count_font_size: int
var heading_font_size: int
var grid: StyleBox
var slot: StyleBox
var cursor: StyleBox
var item_background: Texture2D
var line_color: Color
var font_color: Color
var outline_color: Color
var caption_color: Color
var accent_color: Color
var hover_color: Color
var veil_color: Color
var fit_color: Color
var join_color: Color
var load_color: Color
var refusal_color: Color
var blocked_color: Color
var pin_color: Color
## From the edge of a tile. On a hotbar it leaves room for the key.
var pin_left: float
var pin_size: float
var bar_height: float
var durability_color: Color
var freshness_color: Color
var low_condition_color: Color
## The share of durability or freshness at which a bar takes [member low_condition_color].
var low_condition: float

var _view: Control


func _init(view: Control) -> void:
	_view = view
	cell_size = maxi(view.get_theme_constant(&"cell_size"), 8)
	gap = view.get_theme_constant(&"gap")
	section_gap = view.get_theme_constant(&"section_gap")
	font = view.get_theme_font(&"font")
	font_size = view.get_theme_font_size(&"font_size")
	count_font_size = view.get_theme_font_size(&"count_font_size")
	heading_font_size = view.get_theme_font_size(&"heading_font_size")
	grid = view.get_theme_stylebox(&"grid")
	slot = view.get_theme_stylebox(&"slot")
	cursor = view.get_theme_stylebox(&"cursor")
	item_background = view.get_theme_icon(&"item_background")
	line_color = view.get_theme_color(&"line_color")
	font_color = view.get_theme_color(&"font_color")
	outline_color = view.get_theme_color(&"font_outline_color")
	caption_color = view.get_theme_color(&"caption_color")
	accent_color = view.get_theme_color(&"accent_color")
	hover_color = view.get_theme_color(&"hover_color")
	veil_color = view.get_theme_color(&"veil_color")
	fit_color = view.get_theme_color(&"fit_color")
	join_color = view.get_theme_color(&"join_color")
	load_color = view.get_theme_color(&"load_color")
	refusal_color = view.get_theme_color(&"refusal_color")
	blocked_color = view.get_theme_color(&"blocked_color")
	pin_color = view.get_theme_color(&"pin_color")
	pin_left = view.get_theme_constant(&"pin_left")
	pin_size = view.get_theme_constant(&"pin_size")
	bar_height = view.get_theme_constant(&"bar_height")
	durability_color = view.get_theme_color(&"durability_color")
	freshness_color = view.get_theme_color(&"freshness_color")
	low_condition_color = view.get_theme_color(&"low_condition_color")
	low_condition = view.get_theme_constant(&"low_condition_percent") / 100.0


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


## The theme's color for a category, else one that follows from its name.
func get_tint(category: StringName) -> Color:
	var own_name := StringName("category_" + category)
	if _view.has_theme_color(own_name):
		return _view.get_theme_color(own_name)
	var plain := _view.get_theme_color(&"item_color")
	if category.is_empty():
		return plain
	var hue := String(category).md5_buffer()[0] / 256.0
	var saturation := _view.get_theme_constant(&"category_saturation") / 100.0
	return Color.from_ok_hsl(hue, saturation, plain.ok_hsl_l, plain.a)


## The plain color of a tile, with a share of the rarity's.
func get_rarity_tint(rarity: NsRarity) -> Color:
	var share := _view.get_theme_constant(&"rarity_percent") / 100.0
	return _view.get_theme_color(&"item_color").lerp(rarity.color, share)


## Outlined text that starts at [param baseline].
func draw_text(canvas: CanvasItem, baseline: Vector2, text: String, color: Color) -> void:
	var left := HORIZONTAL_ALIGNMENT_LEFT
	var size := font_size
	canvas.draw_string_outline(font, baseline, text, left, -1, size, TEXT_OUTLINE, outline_color)
	canvas.draw_string(font, baseline, text, left, -1, size, color)


func measure(text: String, size: int) -> float:
	return font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x
