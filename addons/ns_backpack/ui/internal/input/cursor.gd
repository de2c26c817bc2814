extends Node
## The place that the player points at, with the mouse or with keys, and the shortcuts for it.

const NsCellArea := preload("../drawing/cell_area.gd")
const NsContainerWindow := preload("../popups/container_window.gd")
const NsEvents := preload("events.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsOverlay := preload("../overlay.gd")
const NsViewportSpace := preload("../viewport_space.gd")

## By the clock, which a game that slows or stops its time does not affect.
const REPEAT_DELAY_MSEC := 350
const REPEAT_INTERVAL_MSEC := 80
## How much worse it is for a neighbor to lie to the side than ahead.
const SIDEWAYS_COST := 3.0

var view: NsInventoryView:
	get:
		return view if is_instance_valid(view) else null
var location: NsLocation

var _overlay: NsOverlay
var _is_by_keys := false
var _prefers_pointer := false
var _item_id := 0
var _revision := 0
var _held_action := &""
var _repeat_at := 0


func _init(overlay: NsOverlay) -> void:
	_overlay = overlay


func _process(_delta: float) -> void:
	if not view or not NsOverlay.is_showing(view, view.inventory):
		_place(null, null)
		set_process(false)
		return
	if NsItemLayer.of(view).revision != _revision:
		_place(view, location)
	if _held_action and not (Input.is_action_pressed(_held_action) and is_shown()):
		_held_action = &""
	if _held_action and Time.get_ticks_msec() >= _repeat_at:
		_repeat_at = Time.get_ticks_msec() + REPEAT_INTERVAL_MSEC
		_step(NsEvents.DIRECTIONS[_held_action])


func _input(event: InputEvent) -> void:
	if NsEvents.is_pointer(event):
		_prefers_pointer = true
		if _is_by_keys:
			hover(null, null)
	elif NsEvents.is_from_pad(event) and event.is_pressed():
		_prefers_pointer = false


## Appears in a view that has got the focus, unless the player is using a pointer.
func follow_focus(focused: NsInventoryView) -> void:
	if not _prefers_pointer and not is_hovering(focused):
		enter(focused)


func is_in(asking: NsInventoryView) -> bool:
	return view == asking and location != null


## Whether keys put it where it is, so that it needs a frame.
func is_shown() -> bool:
	return _is_by_keys and view != null and view.has_focus()


func is_hovering(asking: NsInventoryView) -> bool:
	return is_in(asking) and not _is_by_keys


## Follows the mouse.
func hover(hovered: NsInventoryView, at: NsLocation) -> void:
	if not _is_by_keys and view == hovered and at and location and at.equals(location):
		return
	_is_by_keys = false
	_place(hovered, at)


## Gives the keys to [param entered], at [param at], or where the cursor was, or at its first place.
func enter(entered: NsInventoryView, at: NsLocation = null) -> void:
	var areas := NsItemLayer.of(entered).get_layout().areas
	if not at and is_in(entered):
		at = location
	if not at and not areas.is_empty():
		at = areas[0].get_location(Vector2i.ZERO)
	_is_by_keys = true
	_place(entered, at)
	if entered.focus_mode != Control.FOCUS_NONE:
		entered.grab_focus()


func rest_on(_control: Control) -> void:
	_place(null, null)


## The middle of its cell, in the viewport.
func get_point() -> Vector2:
	return NsViewportSpace.to_viewport(view, view.get_location_rect(location)).get_center()


## Handles a key or button that came to [param focused]. Returns whether it was used.
func handle(event: InputEvent, focused: NsInventoryView) -> bool:
	if run_direction(event, focused):
		return true
	var grabs := NsEvents.presses(event, NsInventoryInput.GRAB)
	if grabs or (NsEvents.is_from_pad(event) and event.is_pressed()):
		enter(view if location else focused)
	if not grabs:
		return run_shortcut(event)
	var item := _get_idle_item()
	if item and _overlay.can_lift(view):
		var takes_half := NsEvents.is_held(NsInventoryInput.SPLIT_MODIFIER, event)
		lift(item, _overlay.drag.get_quantity_to_lift(item, takes_half))
	return true


## Starts a drag that follows the cursor.
func lift(item: NsItem, quantity: int) -> void:
	_overlay.drag.begin(view, item, quantity, view.get_location_rect(location).get_center())
	_overlay.drag.follow_cursor()


## Returns false for other events, and at the last edge, where Godot may pass the focus on.
func run_direction(event: InputEvent, focused: NsInventoryView) -> bool:
	var is_used := false
	for action in NsEvents.DIRECTIONS:
		if event.is_action_released(action) and action == _held_action:
			_held_action = &""
		if not event.is_action_pressed(action, true):
			continue
		# A stick sends a stream of presses and a key echoes. Both repeat by the clock instead.
		var repeats := event.is_echo() or event is InputEventJoypadMotion
		if _held_action and repeats:
			return true
		_prefers_pointer = false
		_held_action = action
		_repeat_at = Time.get_ticks_msec() + REPEAT_DELAY_MSEC
		var had_place := location != null
		enter(view if had_place else focused)
		is_used = not had_place or _step(NsEvents.DIRECTIONS[action]) or _is_confined(view)
	return is_used


func run_shortcut(event: InputEvent) -> bool:
	if NsEvents.presses(event, NsInventoryInput.SORT) and location and not location.slot:
		if view and NsItemLayer.of(view).can_sort(location.parent_id):
			_overlay.open_sort_menu(view, location.parent_id, get_point())
			return true
	var item := _get_idle_item() if event.is_pressed() else null
	if not item:
		return false
	var commands := _overlay.get_commands(view, item)
	var shortcuts: Dictionary[StringName, Callable] = {
		NsInventoryInput.MENU: commands.open_menu.bind(get_point()),
		NsInventoryInput.TRANSFER: commands.transfer,
		NsInventoryInput.EQUIP: commands.toggle_equipped,
		NsInventoryInput.DROP: commands.drop,
	}
	for action in shortcuts:
		if NsEvents.presses(event, action):
			shortcuts[action].call()
			return true
	return false


func _get_idle_item() -> NsItem:
	return _overlay.get_idle_item(view, location) if view else null


func _place(new_view: NsInventoryView, at: NsLocation) -> void:
	if new_view and not new_view.get_location_rect(at).has_area():
		at = null
	var item := NsItemLayer.of(new_view).get_item_at(at) if at else null
	var id := item.id if item else 0
	var old_view := view
	var is_new_item := id != _item_id or new_view != old_view
	var is_stale := new_view != null and NsItemLayer.of(new_view).revision != _revision
	var had_item := _item_id != 0
	view = new_view
	location = at
	_item_id = id
	_revision = NsItemLayer.of(view).revision if view else 0
	set_process(view != null)
	_overlay.repaint()
	if is_new_item or is_stale:
		_overlay.popups.offer_tooltip(item)
	if is_new_item and had_item and old_view and (old_view != view or not item):
		old_view.item_hovered.emit(null)
	if is_new_item and item:
		view.item_hovered.emit(item)


## Goes one cell, or past the item that it is on. Returns whether there was anywhere to go.
func _step(direction: Vector2i) -> bool:
	var area := NsItemLayer.of(view).get_layout().find_area(location)
	if not area:
		return false
	var cell := area.get_cell(location) + direction
	while area.has_cell(cell) and _item_id and not _overlay.drag.is_active():
		var item := NsItemLayer.of(view).get_item_at(area.get_location(cell))
		if not item or item.id != _item_id:
			break
		cell += direction
	if Rect2i(Vector2i.ZERO, area.cells).has_point(cell) and (area.has_cell(cell) or direction.y):
		enter(view, area.get_location(cell))
	elif not _leave(area, area.get_cell_rect(cell - direction), Vector2(direction)):
		return false
	NsViewportSpace.reveal(
		view, view.get_location_rect(location).grow(NsItemLayer.of(view).get_style().cell_size)
	)
	return true


## Goes to the nearest other area in that direction, in any view.
func _leave(area: NsCellArea, cell: Rect2, direction: Vector2) -> bool:
	var from := NsViewportSpace.to_viewport(view, cell)
	var best_cost := INF
	var best_view: NsInventoryView = null
	var best_location: NsLocation = null
	for candidate in NsViewportSpace.get_views(self):
		if candidate.focus_mode == Control.FOCUS_NONE or not candidate.can_process():
			continue
		for other in NsItemLayer.of(candidate).get_layout().areas:
			var nearest := other.get_nearest_cell(
				NsViewportSpace.to_local(candidate, from.get_center())
			)
			var to := NsViewportSpace.to_viewport(candidate, other.get_cell_rect(nearest))
			var cost := _get_cost(from, to, direction)
			if other != area and cost < best_cost:
				best_cost = cost
				best_view = candidate
				best_location = other.get_location(nearest)
	if best_view:
		enter(best_view, best_location)
	return best_view != null


func _get_cost(from: Rect2, to: Rect2, direction: Vector2) -> float:
	var offset := to.get_center() - from.get_center()
	var gaps := offset.abs() - (from.size + to.size) / 2.0
	var side := direction.orthogonal().abs()
	var ahead := gaps.dot(direction.abs())
	if offset.dot(direction) <= 0.0 or ahead < -1.0:
		return INF
	return ahead + SIDEWAYS_COST * maxf(gaps.dot(side), 0.0) + 0.1 * offset.abs().dot(side)


## Whether the focus must stay among the views, as it must in a screen or a window.
func _is_confined(focused: NsInventoryView) -> bool:
	return NsContainerWindow.around(focused) != null or NsViewportSpace.find_screen(focused) != null
