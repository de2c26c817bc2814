extends Control
## The item that the player carries: follows the pointer or the cursor, and previews its drop.
##
## Godot's own drag and drop is not used, because it follows only the mouse.

const NsCellArea := preload("../drawing/cell_area.gd")
const NsDragScroller := preload("drag_scroller.gd")
const NsEvents := preload("events.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsNative := preload("../native.gd")
const NsOverlay := preload("../overlay.gd")
const NsPlan := preload("../moves/plan.gd")
const NsTile := preload("../drawing/tile.gd")
const NsViewportSpace := preload("../viewport_space.gd")

## Stands for a finger while no button or finger holds the item.
const NOTHING := -2
const OPACITY := 0.8
## With keys the item is drawn this far from its preview, as if lifted.
const LIFT := Vector2(7, -7)

## Null while there is no drag.
var item: NsItem
## What a drop would do now. Null where it would do nothing.
var plan: NsPlan

var _overlay: NsOverlay
var _source: NsInventoryView
var _over: NsInventoryView
var _quantity: int
var _turns: int
# The point of the item that is held, in cells from its corner.
var _grab_offset: Vector2
var _point: Vector2
var _finger := NOTHING
var _follows_cursor := false
# All that the plan was worked out from. While it stays the same, the core is not asked again.
var _plan_inputs := []
var _source_revision: int
var _tile: NsTile
var _tile_inputs := []
var _note := Label.new()
var _scroller := NsDragScroller.new(self)


func _init(overlay: NsOverlay) -> void:
	_overlay = overlay
	mouse_filter = MOUSE_FILTER_IGNORE
	layout_direction = LAYOUT_DIRECTION_LTR
	self_modulate.a = OPACITY
	_note.theme_type_variation = &"NsNote"
	_note.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	add_child(_note)


func _ready() -> void:
	_end()


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_OUT and is_active():
		cancel()


func _process(_delta: float) -> void:
	if not _check_item():
		return
	if not _follows_cursor:
		_scroller.follow_edge(_point)
	_update()


func _input(event: InputEvent) -> void:
	if not _check_item():
		return
	if NsEvents.is_emulated(event):
		if event.is_pressed():
			accept_event()
	elif NsEvents.presses(event, NsInventoryInput.ROTATE):
		accept_event()
		_rotate()
	elif _cancels(event):
		accept_event()
		cancel()
	elif NsEvents.is_pointer(event):
		_handle_pointer(event)
	elif event is InputEventPanGesture:
		accept_event()
		_scroller.follow_event(event, _point)
	elif not event.is_action(NsInventoryInput.TOGGLE):
		accept_event()
		if NsEvents.presses(event, NsInventoryInput.GRAB):
			_drop()
		elif _finger == NOTHING and _overlay.cursor.run_direction(event, _source):
			follow_cursor()


func _draw() -> void:
	if _check_item() and _tile:
		var style := NsItemLayer.of(_get_style_source()).get_style()
		_tile.draw(self, style)
		# It hides much of its own preview, so it takes that color too.
		_tile.appearance.draw_highlight(
			self, Vector2.ZERO, plan.get_color(style) if plan else style.hover_color, 0.1
		)


func is_active() -> bool:
	return item != null


func is_from(view: NsInventoryView) -> bool:
	return is_active() and _source == view


func is_over(view: NsInventoryView) -> bool:
	return is_active() and _over == view


func get_quantity() -> int:
	return _quantity


func follow_pointer(point: Vector2) -> void:
	hold(NOTHING, point)


func get_quantity_to_lift(of: NsItem, takes_half: bool) -> int:
	return ceili(of.quantity / 2.0) if takes_half else of.quantity


## Picks up [param quantity] of an item by [param grab_point], a point in the view.
func begin(view: NsInventoryView, lifted: NsItem, quantity: int, grab_point := Vector2.ZERO) -> void:
	item = lifted
	_source = view
	_source_revision = NsItemLayer.of(view).revision
	_quantity = quantity
	_turns = item.location.rotation
	_point = view.get_global_transform_with_canvas() * grab_point
	if NsItemLayer.of(view).get_layout().find_area(item.location).is_shaped():
		_grab_offset = (
			(grab_point - view.get_item_rect(item.id).position)
			/ NsItemLayer.of(view).get_style().cell_size
		)
	else:
		_grab_offset = ((Vector2(item.get_size_at(_turns)) - Vector2.ONE) / 2.0).floor()
		_grab_offset += Vector2(0.5, 0.5)
	texture_filter = view.texture_filter
	theme = _overlay.popups.find_theme(view)
	_overlay.popups.hide_tooltip()
	_set_running(true)


## The item stays with a finger, or with -1 the mouse, until that lets go.
func hold(finger: int, point: Vector2) -> void:
	_finger = finger
	_follows_cursor = false
	_point = point
	_update()


func follow_cursor() -> void:
	_follows_cursor = true
	_update()


func cancel() -> void:
	var carried := item
	_end()
	_overlay.requests.spring_back(carried, position)


func _cancels(event: InputEvent) -> bool:
	var right_click := event is InputEventMouse and NsEvents.presses(event, NsInventoryInput.MENU)
	return right_click or NsEvents.presses(event, NsInventoryInput.CANCEL) or event.is_canceled()


# A release is never consumed: the viewport must see it, or it thinks the button is still down.
func _handle_pointer(event: InputEvent) -> void:
	var finger := NsEvents.get_finger(event)
	if _finger != NOTHING and finger != _finger:
		if event is InputEventScreenTouch and event.is_pressed():
			accept_event()
			_rotate()
		return
	_point = NsEvents.get_position(event)
	_follows_cursor = false
	if event.is_pressed():
		accept_event()
		if NsEvents.is_primary(event):
			_finger = finger
		else:
			_scroller.follow_event(event, _point)
	elif NsEvents.is_primary(event) and _finger != NOTHING:
		_drop()


func _rotate() -> void:
	_grab_offset = Vector2(item.get_size_at(_turns).y - _grab_offset.y, _grab_offset.x)
	_turns = (_turns + 1) % 4
	_update()


func _drop() -> void:
	_update()
	var chosen := plan
	var source := _source
	# With keys there is no button to let go of, so the player may try another place.
	if chosen and chosen.result != OK and _follows_cursor:
		_overlay.requests.refuse(source, chosen.result)
		return
	if chosen and chosen.result == OK:
		_end()
	else:
		cancel()
	_overlay.requests.submit(source, chosen)


func _end() -> void:
	item = null
	plan = null
	_tile = null
	_note.text = ""
	_over = null
	_plan_inputs = []
	_finger = NOTHING
	_set_running(false)


func _set_running(is_running: bool) -> void:
	visible = is_running
	set_process(is_running)
	set_process_input(is_running)
	_overlay.repaint()


## Ends the drag if the item has been taken, moved or has spoiled, and returns whether it goes on.
func _check_item() -> bool:
	if not is_active():
		return false
	if not NsOverlay.is_showing(_source, item.inventory):
		_end()
		return false
	if NsItemLayer.of(_source).revision == _source_revision:
		return true
	_source_revision = NsItemLayer.of(_source).revision
	var now := item.inventory.get_item(item.id)
	if not now or not now.location.equals(item.location):
		_end()
		return false
	_quantity = now.quantity if _quantity == item.quantity else mini(_quantity, now.quantity)
	item = now
	_grab_offset = _grab_offset.min(Vector2(item.get_size_at(_turns)))
	_tile = null
	return true


func _update() -> void:
	var cursor := _overlay.cursor
	var has_cursor := _follows_cursor and cursor.view != null and cursor.location != null
	if has_cursor:
		_point = cursor.get_point()
	var picked := cursor.view if has_cursor else NsViewportSpace.pick(self, _point)
	_over = picked as NsInventoryView
	var inputs := [picked, _turns, _source_revision]
	var area: NsCellArea = null
	var corner := Vector2i.ZERO
	var cell := Vector2i.ZERO
	if _over:
		var local := NsViewportSpace.to_local(_over, _point)
		area = NsItemLayer.of(_over).get_layout().area_at(local)
		if area:
			cell = area.get_nearest_cell(local)
			corner = _snap(area, local) if area.is_shaped() else cell
		inputs.append_array([area, cell, corner])
	if inputs != _plan_inputs:
		_plan_inputs = inputs
		plan = _make_plan(picked, area, corner, cell)
		_restyle()
	scale = NsViewportSpace.get_scale(_get_style_source())
	var held := _grab_offset * NsItemLayer.of(_get_style_source()).get_style().cell_size
	position = _point + ((LIFT if _follows_cursor else Vector2.ZERO) - held) * scale
	_place_note()


## The corner nearest to the item's own that keeps it on the grid.
func _snap(area: NsCellArea, local: Vector2) -> Vector2i:
	var exact := (local - area.rect.position) / area.cell_size - _grab_offset
	var last := (area.cells - item.get_size_at(_turns)).max(Vector2i.ZERO)
	return Vector2i(exact.round()).clamp(Vector2i.ZERO, last)


func _make_plan(picked: Control, area: NsCellArea, corner: Vector2i, cell: Vector2i) -> NsPlan:
	var agent := _source.agent if _source.agent or not _over else _over.agent
	if area:
		var location := area.get_location(corner, _turns)
		var pointed := area.get_location(cell)
		return NsNative.plan_drop_on(agent, item, _quantity, _over.inventory, location, pointed)
	return null if picked else NsNative.plan_drop_to_world(agent, item, _quantity)


## The view whose cells the carried item is drawn to match.
func _get_style_source() -> NsInventoryView:
	return _over if is_instance_valid(_over) else _source


func _restyle() -> void:
	var items := NsItemLayer.of(_get_style_source())
	if not _tile or _tile_inputs != [items.get_style(), _turns]:
		_tile_inputs = [items.get_style(), _turns]
		_tile = NsTile.new(item, _quantity, items.get_appearance(item, _turns))
	queue_redraw()
	var text := plan.describe() if plan else ""
	_note.visible = not text.is_empty()
	if _note.visible and text != _note.text:
		_note.text = text
		_note.self_modulate = plan.get_color(items.get_style())
		_note.reset_size()
	_overlay.repaint()


## Above the item, where neither pointer nor finger hides it, and inside the viewport.
func _place_note() -> void:
	var wanted := Vector2((_tile.rect.size.x - _note.size.x) / 2.0, -_note.size.y - 8.0)
	var lowest := (get_viewport_rect().size - position) / scale - _note.size
	_note.position = wanted.min(lowest).max(-position / scale).round()
