@tool
extends RefCounted
## One item as it is drawn.

const NsLook := preload("../style/look.gd")
const NsTileFace := preload("tile_face.gd")
const NsWords := preload("../style/words.gd")

var face: NsTileFace
var rect: Rect2
## The quantity or the rounds, or "" for a single item.
var count := ""

var _is_out_of_rounds := false


func _init(item: NsItem, quantity: int, its_face: NsTileFace, at := Vector2.ZERO) -> void:
	face = its_face
	rect = Rect2(at, face.size)
	var capacity := item.inventory.get_round_capacity(item.id)
	if capacity > 0:
		var rounds := item.inventory.get_round_count(item.id)
		# A gun with no magazine holds one round, and "0/1" would look like a fault.
		count = "%d/%d" % [rounds, capacity] if capacity > 1 else str(rounds)
		_is_out_of_rounds = rounds == 0
	elif quantity > 1:
		count = NsWords.abbreviate(quantity)


func draw(canvas: CanvasItem, look: NsLook) -> void:
	face.draw_rim(canvas, rect.position)
	face.draw_fill(canvas, rect.position)
	face.draw_icon(canvas, rect.position)
	draw_text(canvas, look)


func draw_text(canvas: CanvasItem, look: NsLook) -> void:
	face.draw_label(canvas, rect.position)
	if count.is_empty():
		return
	var font_size := look.count_font_size
	var width := look.measure(count, font_size)
	while (
		width > face.count_cell.size.x - 2.0 * NsTileFace.PADDING
		and font_size > NsTileFace.SMALLEST_FONT
	):
		font_size -= 1
		width = look.measure(count, font_size)
	var baseline := rect.position + face.count_cell.end - Vector2(width + NsTileFace.PADDING, 5.0)
	var color := look.refusal_color if _is_out_of_rounds else look.font_color
	var plate := Rect2(
		baseline + Vector2(-2.0, 1.0 - font_size), Vector2(width + 4.0, font_size + 2.0)
	)
	canvas.draw_rect(plate, look.outline_color)
	canvas.draw_string(look.font, baseline, count, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, color)
