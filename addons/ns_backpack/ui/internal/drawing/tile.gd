@tool
extends RefCounted
## One item as it is drawn.

const NsIconLayout := preload("icon_layout.gd")
const NsItemLayer := preload("item_layer.gd")
const NsScenePool := preload("scene_pool.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsTileAppearance := preload("tile_appearance.gd")
const NsViewStyle := preload("../style/view_style.gd")

## The [member condition] of an item that neither wears out nor spoils.
const NO_CONDITION := -1.0
## The bar is redrawn when it has changed by this share.
const CONDITION_STEP := 0.01
const OWN_SCENES := ^"NsTileScenes"

## Its quantity is that of the tile, which may be a part of the stack.
var item: NsItem
var appearance: NsTileAppearance
var rect: Rect2
## The quantity or the rounds, or "" for a single item.
var count := ""
var price := ""
## What is left of its durability or its freshness, whichever is less, from 0 to 1.
var condition := NO_CONDITION
## The icons of the fitted parts that do not stand beside its own.
var badges: Array[Texture2D] = []
var is_pinned: bool
## Whether its [member condition] falls with time, of which no signal tells.
var is_perishable: bool
## Whether the player has yet to find out what it is.
var is_unknown: bool
## Whether the view's search passes it over.
var is_unmatched := false
## False if the game draws it instead.
var has_stock_look := true
## Which chunk of its field draws it.
var chunk: Vector2i

var _style: NsViewStyle
var _is_out_of_rounds := false


func _init(
	shown: NsItem, quantity: int, its_appearance: NsTileAppearance, at := Vector2.ZERO
) -> void:
	item = shown
	appearance = its_appearance
	rect = Rect2(at, appearance.size)
	_style = appearance.style
	is_unknown = appearance.is_unknown
	if is_unknown:
		return
	if quantity != item.quantity:
		_take_part(quantity)
	var view := _style.view
	has_stock_look = view.keep_stock_tile or not (_style.tile_scene or view.draw_tile.is_valid())
	is_pinned = item.pinned
	is_perishable = appearance.is_perishable
	price = _style.get_price(item)
	update_condition()
	if quantity > 1:
		count = NsTextFormat.abbreviate(quantity, _style.is_small)
	if appearance.holds_parts:
		_read_parts()


## Takes away the game's scene that [method draw] may have left on [param canvas].
static func erase_from(canvas: CanvasItem) -> void:
	var scenes := canvas.get_node_or_null(OWN_SCENES) as NsScenePool
	if scenes:
		scenes.keep_only({})


## Draws it on a control that shows nothing else, such as the item in the player's hand.
func draw(canvas: CanvasItem) -> void:
	if has_stock_look:
		draw_stock(canvas)
	draw_on_top(canvas)
	var scenes := canvas.get_node_or_null(OWN_SCENES) as NsScenePool
	if not scenes and _style.tile_scene:
		scenes = NsScenePool.new()
		scenes.name = OWN_SCENES.get_name(0)
		canvas.add_child(scenes, false, Node.INTERNAL_MODE_FRONT)
	if not scenes:
		return
	scenes.use(null if is_unknown else _style.tile_scene)
	scenes.modulate = canvas.self_modulate
	scenes.show_behind_parent = not has_stock_look
	var is_new := not scenes.has(get_instance_id())
	if _style.tile_scene and not is_unknown:
		scenes.keep_only({get_instance_id(): true})
		var root := scenes.place(get_instance_id(), rect)
		if is_new:
			fill_scene(root)


func draw_stock(canvas: CanvasItem) -> void:
	appearance.draw_border(canvas, rect.position)
	appearance.draw_fill(canvas, rect.position)
	appearance.draw_icon(canvas, rect.position)
	draw_text(canvas)
	draw_marks(canvas)


## What the game's hook draws, and the veil of a search.
func draw_on_top(canvas: CanvasItem) -> void:
	if not is_unknown and is_instance_valid(_style.view) and _style.view.draw_tile.is_valid():
		_style.view.draw_tile.call(canvas, item, rect)
		canvas.draw_set_transform(Vector2.ZERO)
	if is_unmatched:
		appearance.draw_tint(canvas, rect.position, _style.unmatched_color)


func fill_scene(root: Control) -> void:
	# The veil lies beneath a scene, so that fades by as much.
	root.modulate.a = 1.0 - _style.unmatched_color.a if is_unmatched else 1.0
	var view := _style.view if is_instance_valid(_style.view) else null
	NsScenePool.fill(root, item, {&"view": view, &"location": item.location, &"price": price})


## Returns whether the bar has changed.
func update_condition() -> bool:
	var before := condition
	var most := item.get_max_durability()
	if most > 0.0 or is_perishable:
		var sound := item.get_durability() / most if most > 0.0 else 1.0
		condition = snappedf(minf(sound, item.get_freshness()), CONDITION_STEP)
	return condition != before


func draw_marks(canvas: CanvasItem) -> void:
	if condition != NO_CONDITION:
		_draw_bar(canvas)
	if not badges.is_empty():
		_draw_badges(canvas)
	if is_pinned:
		_draw_pin(canvas)


func draw_text(canvas: CanvasItem) -> void:
	appearance.draw_label(canvas, rect.position)
	if count:
		var color := _style.refusal_color if _is_out_of_rounds else _style.font_color
		_draw_figure(canvas, count, _style.count_font_size, color, false)
	if price:
		var size := mini(_style.font_size, _style.count_font_size)
		_draw_figure(canvas, price, size, _style.price_color, true)


# The caller's own copy must keep its quantity.
func _take_part(quantity: int) -> void:
	var part := NsItemLayer.of(_style.view).get_holder(item).get_item(item.id)
	if part:
		part.quantity = quantity
		item = part


func _read_parts() -> void:
	var holder := NsItemLayer.of(_style.view).get_holder(item)
	if _style.part_size > 0.0:
		badges = NsIconLayout.get_badges(item, holder)
	var capacity := holder.get_round_capacity(item.id)
	if capacity > 0:
		var rounds := holder.get_round_count(item.id)
		# A gun with no magazine holds one round, and "0/1" would look like a fault.
		var has_limit := capacity > 1 and not (_style.is_small and rect.size.x <= _style.cell_size)
		count = "%d/%d" % [rounds, capacity] if has_limit else str(rounds)
		_is_out_of_rounds = rounds == 0


## A count stands at the bottom right. A price stands at the top right, or above the count if the
## name is there.
func _draw_figure(
	canvas: CanvasItem, text: String, font_size: int, color: Color, is_price: bool
) -> void:
	var is_on_top := is_price and not appearance.has_name
	var cell := appearance.top_run if is_on_top else appearance.count_cell
	var ink := _style.measure_count(text, font_size)
	var room := cell.size.x - 2.0 * _style.text_padding
	while ink.size.x > room and font_size > NsViewStyle.SMALLEST_FONT:
		font_size = _style.shrink(_style.count_font, font_size)
		ink = _style.measure_count(text, font_size)
	var baseline := cell.end - Vector2(ink.size.x + _style.text_padding, _get_floor())
	if is_on_top:
		baseline.y = cell.position.y + _style.text_padding + ink.size.y - 1.0
	elif is_price and count:
		var below := _style.measure_count(count, _style.count_font_size)
		baseline.y -= below.size.y + _style.plate.get_minimum_size().y
	baseline += rect.position
	_style.draw_plate(canvas, Rect2(baseline + ink.position, ink.size))
	var left := HORIZONTAL_ALIGNMENT_LEFT
	canvas.draw_string(_style.count_font, baseline, text, left, -1, font_size, color)


## How far above the lower edge text stands, clear of the bar.
func _get_floor() -> float:
	if condition == NO_CONDITION:
		return _style.text_bottom
	return maxf(_style.text_bottom, _get_inset() + _style.bar_height + 1.0)


func _get_inset() -> float:
	return _style.tile_margin + _style.border_width


func _draw_bar(canvas: CanvasItem) -> void:
	var row := appearance.lowest_run.grow(-_get_inset())
	var corner := rect.position + Vector2(row.position.x, row.end.y - _style.bar_height)
	var color := _style.freshness_color if is_perishable else _style.durability_color
	if condition <= _style.low_condition:
		color = _style.low_condition_color
	var filled := ceilf(row.size.x * condition)
	canvas.draw_rect(Rect2(corner, Vector2(row.size.x, _style.bar_height)), _style.outline_color)
	canvas.draw_rect(Rect2(corner, Vector2(filled, _style.bar_height)), color)


## From the bottom left, as many as leave room for the count.
func _draw_badges(canvas: CanvasItem) -> void:
	var row := appearance.lowest_run.grow(-_get_inset() - 1.0)
	var side := Vector2.ONE * _style.part_size
	var lift := 0.0 if condition == NO_CONDITION else _style.bar_height
	var box := Rect2(rect.position + Vector2(row.position.x, row.end.y - side.y - lift), side)
	var taken := _style.measure_count(count, _style.count_font_size).size.x + _style.text_padding
	for icon in badges:
		if box.end.x > rect.position.x + row.end.x - taken:
			return
		canvas.draw_rect(box, _style.outline_color)
		var fitted := NsTileAppearance.fit(icon.get_size(), side)
		canvas.draw_texture_rect(icon, Rect2(box.get_center() - fitted / 2.0, fitted), false)
		box.position.x += side.x + 1.0


func _draw_pin(canvas: CanvasItem) -> void:
	# A small cell has no room for it beside a hotbar's key.
	if _style.is_small:
		var row := appearance.lowest_run
		var at := Vector2(
			row.position.x + _style.pin_left, row.end.y - _get_floor() - _style.pin_size
		)
		var square := Rect2(rect.position + at, Vector2.ONE * _style.pin_size)
		canvas.draw_rect(square.grow(1.0), _style.outline_color)
		canvas.draw_rect(square, _style.pin_color)
		return
	var corner := rect.position + appearance.first_cell.position
	corner += Vector2(_style.pin_left, _style.text_padding)
	var radius := _style.pin_size / 3.0
	var head := corner + Vector2.ONE * radius
	canvas.draw_line(head, head + Vector2.ONE * radius * 2.0, _style.font_color, 1.0, true)
	canvas.draw_circle(head, radius + 1.0, _style.outline_color, true, -1.0, true)
	canvas.draw_circle(head, radius, _style.pin_color, true, -1.0, true)
