@tool
extends RefCounted
## One item as it is drawn.

const NsTextFormat := preload("../style/text_format.gd")
const NsTileAppearance := preload("tile_appearance.gd")
const NsViewStyle := preload("../style/view_style.gd")

## The [member condition] of an item that neither wears out nor spoils.
const NO_CONDITION := -1.0
## The bar is redrawn when it has changed by this share.
const CONDITION_STEP := 0.01

var appearance: NsTileAppearance
var rect: Rect2
## The quantity or the rounds, or "" for a single item.
var count := ""
## What is left of its durability or its freshness, whichever is less, from 0 to 1.
var condition := NO_CONDITION
var is_pinned: bool
## Whether its [member condition] falls with time, of which no signal tells.
var is_perishable: bool

var _item: NsItem
var _is_out_of_rounds := false


func _init(
	item: NsItem, quantity: int, its_appearance: NsTileAppearance, at := Vector2.ZERO
) -> void:
	appearance = its_appearance
	rect = Rect2(at, appearance.size)
	_item = item
	is_pinned = item.pinned
	is_perishable = item.definition.find_fragment(NsPerishableFragment) != null
	update_condition()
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
	draw_marks(canvas, style)


## Returns whether the bar has changed.
func update_condition() -> bool:
	var before := condition
	var most := _item.get_max_durability()
	if most > 0.0 or is_perishable:
		var sound := _item.get_durability() / most if most > 0.0 else 1.0
		condition = snappedf(minf(sound, _item.get_freshness()), CONDITION_STEP)
	return condition != before


func draw_marks(canvas: CanvasItem, style: NsViewStyle) -> void:
	if condition != NO_CONDITION:
		_draw_bar(canvas, style)
	if is_pinned:
		_draw_pin(canvas, style)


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


func _draw_bar(canvas: CanvasItem, style: NsViewStyle) -> void:
	var row := appearance.lowest_run.grow(-NsTileAppearance.MARGIN - 1.0)
	var corner := rect.position + Vector2(row.position.x, row.end.y - style.bar_height)
	var color := style.freshness_color if is_perishable else style.durability_color
	if condition <= style.low_condition:
		color = style.low_condition_color
	canvas.draw_rect(Rect2(corner, Vector2(row.size.x, style.bar_height)), style.outline_color)
	canvas.draw_rect(Rect2(corner, Vector2(row.size.x * condition, style.bar_height)), color)


func _draw_pin(canvas: CanvasItem, style: NsViewStyle) -> void:
	var corner := rect.position + appearance.first_cell.position
	var radius := style.pin_size / 3.0
	var head := corner + Vector2(style.pin_left, NsTileAppearance.PADDING) + Vector2.ONE * radius
	canvas.draw_line(head, head + Vector2.ONE * radius * 2.0, style.font_color, 1.0, true)
	canvas.draw_circle(head, radius + 1.0, style.outline_color, true, -1.0, true)
	canvas.draw_circle(head, radius, style.pin_color, true, -1.0, true)
