@tool
extends RefCounted
## One item as it is drawn.

const NsTextFormat := preload("../style/text_format.gd")
const NsTileAppearance := preload("tile_appearance.gd")
const NsViewStyle := preload("../style/view_style.gd")

var appearance: NsTileAppearance
var rect: Rect2
## The quantity or the rounds, or "" for a single item.
var count := ""

var _is_out_of_rounds := false


func _init(
	item: NsItem, quantity: int, its_appearance: NsTileAppearance, at := Vector2.ZERO
) -> void:
	appearance = its_appearance
	rect = Rect2(at, appearance.size)
	var capacity := item.inventory.get_round_capacity(item.id)
	if capacity > 0:
		var rounds := item.inventory.get_round_count(item.id)
		# A gun with no magazine holds one round, and "0/1" would look like a fault.
		count = "%d/%d" % [rounds, capacity] if capacity > 1 else str(rounds)
		_is_out_of_rounds = rounds == 0
	elif quantity > 1:
		count = NsTextFormat.abbreviate(quantity)


func draw(canvas: CanvasItem, style: NsViewStyle) -> void:
	appearance.draw_border(canvas, rect.position)
	appearance.draw_fill(canvas, rect.position)
	appearance.draw_icon(canvas, rect.position)
	draw_text(canvas, style)


func draw_text(canvas: CanvasItem, style: NsViewStyle) -> void:
	appearance.draw_label(canvas, rect.position)
	if count.is_empty():
		return
	var font_size := style.count_font_size
	var width := style.measure(count, font_size)
	while (
		width > appearance.count_cell.size.x - 2.0 * NsTileAppearance.PADDING
		and font_size > NsTileAppearance.SMALLEST_FONT
	):
		font_size -= 1
		width = style.measure(count, font_size)
	var baseline := (
		rect.position + appearance.count_cell.end - Vector2(width + NsTileAppearance.PADDING, 5.0)
	)
	var color := style.refusal_color if _is_out_of_rounds else style.font_color
	var plate := Rect2(
		baseline + Vector2(-2.0, 1.0 - font_size), Vector2(width + 4.0, font_size + 2.0)
	)
	canvas.draw_rect(plate, style.outline_color)
	canvas.draw_string(style.font, baseline, count, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, color)
