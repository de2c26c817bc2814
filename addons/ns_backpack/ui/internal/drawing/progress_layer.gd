@tool
extends Node2D
## Draws a ring on the item that is being searched, and on those that timed requests work on. It
## runs only while it has a ring to draw.

const NsItemLayer := preload("item_layer.gd")
const NsOverlay := preload("../overlay.gd")

const SEGMENTS := 32

var _view: NsInventoryView
var _items: NsItemLayer


func _init(view: NsInventoryView, items: NsItemLayer) -> void:
	_view = view
	_items = items
	for change: Signal in [items.invalidated, items.scrolled, items.work_changed]:
		change.connect(queue_redraw)


func _ready() -> void:
	set_process(false)


# Drawing switches it on again, which a view that is hidden never does.
func _process(_delta: float) -> void:
	set_process(false)
	queue_redraw()


func _draw() -> void:
	var rings := get_rings()
	for id in rings:
		var tile := _items.get_tile(id)
		_draw_ring(tile.rect.position + tile.appearance.get_middle(), rings[id])
	if not rings.is_empty():
		set_process(true)


## How far each of this view's items has got, from 0 to 1. One that waits for its turn has 0.
func get_rings() -> Dictionary[int, float]:
	var rings: Dictionary[int, float] = {}
	if Engine.is_editor_hint():
		return rings
	var overlay := NsOverlay.find(_view)
	if overlay:
		for plan in overlay.requests.get_timed():
			var id := plan.agent.resolve_id(plan.subject_id)
			var furthest: float = rings.get(id, 0.0)
			rings[id] = maxf(plan.agent.get_request_progress(plan.number), furthest)
	if _view.agent and _view.agent.get_searched_id():
		rings[_view.agent.get_searched_id()] = _view.agent.get_search_progress()
	for id: int in rings.keys():
		if not _items.get_tile(id):
			rings.erase(id)
	return rings


func _draw_ring(center: Vector2, progress: float) -> void:
	var style := _items.get_style()
	var radius := style.progress_radius
	var width := style.progress_width
	var is_smooth := not style.is_small
	if radius == 0.0 or width == 0.0:
		return
	draw_circle(center, radius + width, style.veil_color, true, -1.0, is_smooth)
	draw_circle(center, radius, Color(style.progress_color, 0.25), false, width, is_smooth)
	if progress > 0.0:
		var start := -PI / 2.0
		var end := start + TAU * progress
		draw_arc(center, radius, start, end, SEGMENTS, style.progress_color, width, is_smooth)
