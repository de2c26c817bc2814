@tool
extends Node2D
## Lights up the places and items that would take what the player carries. There may be many, so
## they are not redrawn with the preview.

const NsItemLayer := preload("item_layer.gd")

const OPACITY := 0.16

var places: Array[NsLocation] = []
var ids := PackedInt64Array()

var _items: NsItemLayer


func _init(items: NsItemLayer) -> void:
	_items = items
	show_behind_parent = true


func _draw() -> void:
	for place in places:
		var occupant := _items.get_item_at(place)
		if not occupant or occupant.id not in ids:
			_draw_place(_items.get_layout().rect_of(place))
	for id in ids:
		var tile := _items.get_tile(id)
		if tile:
			var color := _items.get_style().candidate_color
			tile.appearance.draw_highlight(self, tile.rect.position, color, OPACITY)


## Empty arrays end it.
func light_up(its_places: Array[NsLocation], its_ids: PackedInt64Array) -> void:
	places = its_places
	ids = its_ids
	queue_redraw()


func _draw_place(rect: Rect2) -> void:
	var style := _items.get_style()
	var color := style.candidate_color
	var width := maxf(style.highlight_width / 2.0, style.pixel)
	if rect.has_area():
		draw_rect(rect, Color(color, color.a * OPACITY))
		draw_rect(rect.grow(-width / 2.0), color, false, width)
