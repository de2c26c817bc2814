@tool
extends Control
## Draws what is passing on top of a view: hover, cursor, drop preview and pending moves.
## The tiles beneath are not redrawn for any of it.

const NsMove := preload("../moves/move.gd")
const NsOverlay := preload("../overlay.gd")
const NsTile := preload("tile.gd")

const SETTLE_SECONDS := 0.25

var _view: NsInventoryView
var _settled: NsMove
var _glow := 0.0:
	set(value):
		_glow = value
		queue_redraw()


func _init(view: NsInventoryView) -> void:
	_view = view
	mouse_filter = MOUSE_FILTER_IGNORE
	set_anchors_preset(PRESET_FULL_RECT)


func _draw() -> void:
	for id in _view.highlights:
		_mark(_view._board.get_tile(id), _view.highlights[id], 0.12)
	var overlay := NsOverlay.find(_view)
	if not overlay:
		return
	for move in overlay.mover.get_pending():
		_draw_pending(move)
	if _glow > 0.0:
		_mark(_find_landing(_settled), Color(_view._board.get_look().hover_color, _glow), 0.4)
	if overlay.drag.is_active():
		_draw_drag(overlay)
	elif overlay.cursor.is_in(_view):
		_draw_cursor(overlay)


# Keys act on the item under the mouse, even if another control has the focus. Not so on a hotbar,
# which is there while the game needs its keys.
func _shortcut_input(event: InputEvent) -> void:
	if _view._board.is_hotbar:
		return
	var overlay := NsOverlay.find(_view)
	if overlay and overlay.cursor.is_hovering(_view) and overlay.cursor.run_shortcut(event):
		get_viewport().set_input_as_handled()


## Lets the place where a move has landed glow for a moment.
func settle(move: NsMove) -> void:
	if move.target == _view.inventory and is_visible_in_tree():
		_settled = move
		var tween := create_tween().set_ignore_time_scale()
		tween.tween_property(self, ^"_glow", 0.0, SETTLE_SECONDS).from(1.0)


func _draw_pending(move: NsMove) -> void:
	var look := _view._board.get_look()
	_veil(move.item)
	var landing := _find_landing(move)
	if landing and not move.receiver:
		landing.draw(self, look)
		landing.face.draw_cover(self, landing.rect.position, Color(look.veil_color, 0.4))
	_mark(landing, Color(look.hover_color, 0.45), 0.0)


func _draw_drag(overlay: NsOverlay) -> void:
	_veil(overlay.drag.item)
	var move := overlay.drag.move
	if move and overlay.drag.is_over(_view):
		_mark(_find_landing(move), move.get_color(_view._board.get_look()), 0.3)


func _draw_cursor(overlay: NsOverlay) -> void:
	var look := _view._board.get_look()
	var item := _view._board.get_item_at(overlay.cursor.location)
	var tile := _view._board.get_tile(item.id) if item else null
	if not overlay.cursor.is_shown():
		_mark(tile, look.hover_color, 0.08)
	elif tile:
		_mark(tile, look.accent_color, 0.12)
	else:
		draw_style_box(look.cursor, _view.get_location_rect(overlay.cursor.location))


func _find_landing(move: NsMove) -> NsTile:
	if move.target != _view.inventory:
		return null
	if move.receiver:
		return _view._board.get_tile(move.receiver.id)
	return _view._board.make_tile(move.item, move.quantity, move.location)


func _veil(item: NsItem) -> void:
	var tile := _view._board.get_tile(item.id)
	if tile and item.inventory == _view.inventory:
		tile.face.draw_cover(self, tile.rect.position, _view._board.get_look().veil_color)


func _mark(tile: NsTile, color: Color, opacity: float) -> void:
	if tile:
		tile.face.draw_mark(self, tile.rect.position, color, opacity)
