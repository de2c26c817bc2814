@tool
extends Control
## Draws what is passing on top of a view: hover, cursor, drop preview and pending moves.
## The tiles beneath are not redrawn for any of it.

const NsCandidateLayer := preload("candidate_layer.gd")
const NsHighlightLayer := preload("highlight_layer.gd")
const NsItemLayer := preload("item_layer.gd")
const NsOverlay := preload("../overlay.gd")
const NsPlan := preload("../moves/plan.gd")
const NsProgressLayer := preload("progress_layer.gd")
const NsTile := preload("tile.gd")

const NODE := ^"NsHighlightLayer"
const FLASH_SECONDS := 0.25

var candidates: NsCandidateLayer
var progress: NsProgressLayer

var _view: NsInventoryView
var _items: NsItemLayer
var _flashing: NsPlan
# A drag moves one picture from cell to cell, so that is made once.
var _landing: NsTile
var _landing_inputs := []
var _glow := 0.0:
	set(value):
		_glow = value
		queue_redraw()


func _init(view: NsInventoryView, items: NsItemLayer) -> void:
	_view = view
	_items = items
	name = NODE.get_name(0)
	mouse_filter = MOUSE_FILTER_IGNORE
	set_anchors_preset(PRESET_FULL_RECT)
	items.invalidated.connect(queue_redraw)
	items.scrolled.connect(queue_redraw)
	candidates = NsCandidateLayer.new(items)
	add_child(candidates)
	progress = NsProgressLayer.new(view, items)
	add_child(progress)


func _draw() -> void:
	if not _view.highlights.is_empty():
		for id in _items.get_ids_on_screen():
			if id in _view.highlights:
				_highlight(_items.get_tile(id), _view.highlights[id], 0.12)
	var overlay := NsOverlay.find(_view)
	if not overlay:
		return
	for plan in overlay.requests.get_pending():
		_draw_pending(plan)
	if _glow > 0.0:
		_highlight(_find_landing(_flashing), Color(_items.get_style().hover_color, _glow), 0.4)
	if overlay.drag.is_active():
		_draw_drag(overlay)
	elif overlay.cursor.is_in(_view):
		_draw_cursor(overlay)


# Keys act on the item under the mouse, even if another control has the focus. Not so on a hotbar,
# which is there while the game needs its keys.
func _shortcut_input(event: InputEvent) -> void:
	if _items.is_hotbar:
		return
	var overlay := NsOverlay.find(_view)
	if overlay and overlay.cursor.is_hovering(_view) and overlay.cursor.run_shortcut(event):
		get_viewport().set_input_as_handled()


static func of(view: NsInventoryView) -> NsHighlightLayer:
	return view.get_node(NODE)


## Lets the place where a move has landed glow for a moment.
func flash(plan: NsPlan) -> void:
	if plan.target == _view.inventory and is_visible_in_tree():
		_flashing = plan
		var tween := create_tween().set_ignore_time_scale()
		tween.tween_property(self, ^"_glow", 0.0, FLASH_SECONDS).from(1.0)


func _draw_pending(plan: NsPlan) -> void:
	var style := _items.get_style()
	_dim(plan.item)
	var landing := _find_landing(plan)
	if landing and not plan.receiver_id:
		landing.draw_stock(self)
		landing.appearance.draw_tint(self, landing.rect.position, Color(style.veil_color, 0.4))
	_highlight(landing, Color(style.hover_color, 0.45), 0.0)


func _draw_drag(overlay: NsOverlay) -> void:
	_dim(overlay.drag.item)
	var plan := overlay.drag.plan
	if plan and overlay.drag.is_over(_view):
		_highlight(_find_landing(plan), plan.get_color(_items.get_style()), 0.3)


func _draw_cursor(overlay: NsOverlay) -> void:
	var style := _items.get_style()
	var item := _items.get_item_at(overlay.cursor.location)
	var tile := _items.get_tile(item.id) if item else null
	if not overlay.cursor.is_shown():
		_highlight(tile, style.hover_color, 0.08)
	elif tile:
		_highlight(tile, style.accent_color, 0.12)
	else:
		style.draw_box(self, style.cursor, _view.get_location_rect(overlay.cursor.location))


func _find_landing(plan: NsPlan) -> NsTile:
	if plan.target != _view.inventory:
		return null
	if plan.receiver_id:
		return _items.get_tile(plan.receiver_id)
	var area := _items.get_layout().find_area(plan.location)
	if not area:
		return null
	var inputs := [plan.item, plan.quantity, area, plan.location.rotation, _items.revision]
	var covered := area.get_covered(plan.item, plan.location)
	inputs.append(covered.size)
	if inputs != _landing_inputs:
		_landing_inputs = inputs
		_landing = _items.make_tile(plan.item, plan.quantity, plan.location)
	if not _landing:
		return null
	_landing.rect.position = area.get_cell_rect(covered.position).position
	return _landing


func _dim(item: NsItem) -> void:
	var tile := _items.get_tile(item.id)
	if tile and item.inventory == _view.inventory:
		tile.appearance.draw_tint(self, tile.rect.position, _items.get_style().veil_color)


func _highlight(tile: NsTile, color: Color, opacity: float) -> void:
	if tile:
		tile.appearance.draw_highlight(self, tile.rect.position, color, opacity)
