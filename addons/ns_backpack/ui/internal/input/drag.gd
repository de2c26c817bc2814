extends Control
## The item that the player carries: follows the pointer or the cursor, and previews its drop.
##
## Godot's own drag and drop is not used, because it follows only the mouse.

const NsCandidates := preload("candidates.gd")
const NsDragInput := preload("drag_input.gd")
const NsDragNote := preload("drag_note.gd")
const NsDragScroller := preload("drag_scroller.gd")
const NsDropSite := preload("drop_site.gd")
const NsHeldItem := preload("held_item.gd")
const NsInterfaceMap := preload("interface_map.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsOverlay := preload("../overlay.gd")
const NsPlan := preload("../moves/plan.gd")
const NsPutDown := preload("../moves/put_down.gd")
const NsThemeLookup := preload("../style/theme_lookup.gd")
const NsTile := preload("../drawing/tile.gd")
const NsViewportSpace := preload("../viewport_space.gd")

const OPACITY := 0.8
## With keys the item is drawn this far from its preview, as if lifted.
const LIFT := Vector2(7, -7)

## Null while there is no drag.
var held: NsHeldItem
## Null while there is no drag.
var item: NsItem:
	get:
		return held.item if held else null
## What a drop would do now. Null where it would do nothing.
var plan: NsPlan
var site := NsDropSite.new()

var _overlay: NsOverlay
var _controls: NsDragInput
var _map: NsInterfaceMap
var _candidates := NsCandidates.new()
var _scroller := NsDragScroller.new()
var _point: Vector2
var _follows_cursor := false
var _entered: NsDropTarget
# All that the plan was worked out from. While it stays the same, the core is not asked again.
var _plan_inputs := []
var _tile: NsTile
var _tile_inputs := []
# The item hides much of its own preview, so it takes that color too.
var _tint: Color
var _note := NsDragNote.new()


func _init(overlay: NsOverlay) -> void:
	_overlay = overlay
	_controls = NsDragInput.new(self, overlay)
	mouse_filter = MOUSE_FILTER_IGNORE
	layout_direction = LAYOUT_DIRECTION_LTR
	self_modulate.a = OPACITY
	set_meta(NsViewportSpace.PASSING, true)
	add_child(_note)


func _ready() -> void:
	_set_running(false)


func _notification(what: int) -> void:
	# The release would go to another window. Later, since no node can be added during this.
	if what in [NOTIFICATION_APPLICATION_FOCUS_OUT, NOTIFICATION_WM_WINDOW_FOCUS_OUT] and held:
		set_process_input(false)
		cancel.call_deferred()


func _process(_delta: float) -> void:
	# The game has taken the mouse back, and its next click is a shot.
	if _follows_mouse() and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED and check_item():
		cancel()
	update()
	if not held:
		return
	var views := NsViewportSpace.get_views(self)
	if not _follows_cursor and _controls.is_pointing():
		_scroller.follow_edge(_point, views)
	_candidates.refresh(held, views)


func _input(event: InputEvent) -> void:
	if held and event is InputEventMouseMotion:
		_controls.follow_mouse(event as InputEventMouseMotion)
	elif check_item() and _controls.handle(event) and is_inside_tree():
		accept_event()


func _draw() -> void:
	if _tile and held and _get_style_source():
		_tile.draw(self)
		_tile.appearance.draw_highlight(self, Vector2.ZERO, _tint, 0.1)


func is_active() -> bool:
	return held != null


func is_from(view: NsInventoryView) -> bool:
	return is_active() and held.view == view


func is_over(view: NsInventoryView) -> bool:
	return is_active() and site.view == view


func get_quantity() -> int:
	return held.quantity if held else 0


## Picks up [param quantity] of an item by [param grab_point], a point in the view. One of
## [method hold], [method follow_pointer] and [method follow_cursor] comes next.
func begin(view: NsInventoryView, lifted: NsItem, quantity: int, grab_point := Vector2.INF) -> void:
	if held:
		held.release()
	held = NsHeldItem.new(view, lifted, quantity, grab_point)
	_map = _map if _map else NsInterfaceMap.new(get_tree())
	texture_filter = NsThemeLookup.get_filter(view)
	_note.clear()
	theme = _overlay.popups.find_theme(view)
	_overlay.popups.hide_tooltip()
	_set_running(true)


## The item stays with a finger, or with -1 the mouse, until that lets go.
func hold(finger: int, point: Vector2) -> void:
	_controls.hold(finger, point)
	follow_pointer(point)


func follow_pointer(point: Vector2) -> void:
	point_at(point)
	update()


## As [method follow_pointer], but the plan waits for the frame.
func point_at(point: Vector2) -> void:
	_follows_cursor = false
	_point = point


func follow_cursor() -> void:
	_follows_cursor = true
	update()


## The cursor stays behind while the mouse carries an item, until it is needed again.
func bring_cursor() -> void:
	if _follows_mouse():
		_overlay.cursor.hover_at(site.view, _point)


func scroll(event: InputEvent) -> void:
	NsDragScroller.follow_event(event, _point, NsViewportSpace.get_views(self))


func rotate_item() -> void:
	held.rotate()
	update()


## Puts [param quantity] down where the item is. If [param may_go_on], what is refused or left over
## stays in hand.
func put_down(quantity: int, may_go_on: bool) -> void:
	update()
	if held and not held.awaited:
		NsPutDown.new(_overlay, held, site, may_go_on).run(quantity)
	update()


## Lets the item spring back.
func cancel() -> void:
	var carried := item
	end()
	if carried and is_inside_tree():
		_overlay.requests.spring_back(carried, position)


func end() -> void:
	if not held:
		return
	var pointed := site.view
	var had_mouse := _follows_mouse()
	held.release()
	held = null
	plan = null
	site = NsDropSite.new()
	_map = null
	_tile = null
	_plan_inputs = []
	_controls.let_go()
	_candidates.clear()
	_note.clear()
	_set_running(false)
	_overlay.cursor.leave_stop()
	_enter(null)
	if had_mouse and not held:
		_overlay.cursor.hover_at(pointed if is_instance_valid(pointed) else null, _point)


## Ends the drag if the item has been taken, moved or has spoiled, and returns whether it goes on.
func check_item() -> bool:
	if held and not held.refresh(_entered != null):
		end()
	return is_active()


## Works out what the item is over, and what would come of putting it down.
func update() -> void:
	if not check_item():
		return
	site = _find_site()
	# Each of these steps runs the game's code, which may end the drag.
	_enter(site.target)
	if not check_item():
		return
	var inputs := site.get_key() + [held, held.revision, held.turns, held.quantity]
	if inputs != _plan_inputs and not (held.awaited and _tile):
		_plan_inputs = inputs
		var previewed := NsPutDown.new(_overlay, held, site, _controls.may_go_on()).preview()
		if not check_item():
			return
		plan = previewed
		_restyle()
	var source := _get_style_source()
	scale = NsViewportSpace.get_scale(source)
	var grip := held.grab_offset * NsItemLayer.of(source).get_style().cell_size
	position = _point + ((LIFT if _follows_cursor else Vector2.ZERO) - grip) * scale
	_note.place(_tile.rect.size.x, Rect2(-position / scale, get_viewport_rect().size / scale))


func _follows_mouse() -> bool:
	return _controls.has_mouse() and not _follows_cursor


func _find_site() -> NsDropSite:
	var found := NsDropSite.new()
	var control: Control
	if _follows_cursor:
		control = _overlay.cursor.get_control()
		_point = _overlay.cursor.get_point() if control else _point
	else:
		control = _map.pick(get_viewport(), _point)
	if control:
		found.aim(control, _point, held)
	if not _follows_cursor and found.is_other_interface() and not found.view:
		found.is_world = _map.is_world(get_viewport(), _point)
	return found


func _enter(target: NsDropTarget) -> void:
	var left := _entered if is_instance_valid(_entered) else null
	_entered = target
	if left == target:
		return
	if target:
		held.outlast_view(target.get_parent() as Control)
	if left:
		left.drag_exited.emit()
	if is_instance_valid(target):
		target.drag_entered.emit()


func _set_running(is_running: bool) -> void:
	visible = is_running
	set_process(is_running)
	set_process_input(is_running)
	_overlay.repaint()


## The view whose cells the carried item is drawn to match.
func _get_style_source() -> NsInventoryView:
	return site.view if site.view else held.view


func _restyle() -> void:
	var items := NsItemLayer.of(_get_style_source())
	var style := items.get_style()
	var inputs := [style, held.item, held.turns, held.quantity]
	if not _tile or _tile_inputs != inputs:
		_tile_inputs = inputs
		_tile = NsTile.new(item, held.quantity, items.get_appearance(item, held.turns))
		queue_redraw()
	var tint := plan.get_color(style) if plan else style.hover_color
	if tint != _tint:
		_tint = tint
		_note.modulate = tint
		queue_redraw()
	_note.show_text(plan.describe() if plan else "")
	_overlay.repaint()
