extends Node
## The place that the player points at, with the mouse or with keys, and the shortcuts for it.

const NsCellArea := preload("../drawing/cell_area.gd")
const NsContainerWindow := preload("../popups/container_window.gd")
const NsDirectionKeys := preload("direction_keys.gd")
const NsEvents := preload("events.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsKeyboardFocus := preload("keyboard_focus.gd")
const NsNeighbor := preload("neighbor.gd")
const NsOverlay := preload("../overlay.gd")
const NsPadClaim := preload("pad_claim.gd")
const NsViewportSpace := preload("../viewport_space.gd")

var view: NsInventoryView:
	get:
		return view if is_instance_valid(view) else null
var location: NsLocation

var _overlay: NsOverlay
var _directions := NsDirectionKeys.new()
var _claim: NsPadClaim
# The drop target's control or the list that a carried item has stopped on, instead of a place.
var _stop: Control:
	get:
		return _stop if is_instance_valid(_stop) and _stop.is_visible_in_tree() else null
var _is_by_keys := false
var _prefers_pointer := false
var _item_id := 0
var _revision := 0


func _init(overlay: NsOverlay) -> void:
	_overlay = overlay
	_claim = NsPadClaim.new(overlay)


func _process(_delta: float) -> void:
	if not _is_by_keys and _overlay.drag.is_active():
		_directions.stop()
		return
	if not view or not NsOverlay.is_showing(view, view.inventory):
		_place(null, null)
	elif NsItemLayer.of(view).revision != _revision:
		_catch_up()
	var is_steered := is_shown() or (_is_by_keys and _overlay.drag.is_active())
	if not is_steered or _overlay.popups.has_dialog():
		_directions.stop()
	var direction := _directions.poll()
	if direction:
		_step(direction)


func _input(event: InputEvent) -> void:
	if NsEvents.is_pointer(event):
		_prefers_pointer = true
		if _is_by_keys:
			hover(null, null)
	elif not NsEvents.is_for(event, _overlay.device):
		_claim.yield_focus()
	elif NsEvents.is_from_pad(event):
		_prefers_pointer = _prefers_pointer and not event.is_pressed()
		if _claim.reads_without_focus() and handle(event, _claim.view):
			get_viewport().set_input_as_handled()
	elif NsDirectionKeys.is_pressed_by(event) and not NsKeyboardFocus.is_typing(self):
		_prefers_pointer = false


## Appears in a view that has got the focus, unless the player is using a pointer.
func follow_focus(focused: NsInventoryView) -> void:
	_claim.take(focused)
	if not _prefers_pointer and not is_hovering(focused):
		enter(focused)


func is_in(asking: NsInventoryView) -> bool:
	return view == asking and location != null


## Whether keys put it where it is, so that it needs a frame.
func is_shown() -> bool:
	return _is_by_keys and view != null and (view.has_focus() or _claim.holds_without_focus())


func is_hovering(asking: NsInventoryView) -> bool:
	return is_in(asking) and not _is_by_keys


## Follows the mouse.
func hover(hovered: NsInventoryView, at: NsLocation) -> void:
	if not _is_by_keys and view == hovered and at and location and at.equals(location):
		return
	_is_by_keys = false
	_stop = null
	_place(hovered, at)


## As [method hover], at a point of the viewport. [param hovered] may be null.
func hover_at(hovered: NsInventoryView, point: Vector2) -> void:
	if hovered and hovered.is_visible_in_tree() and is_inside_tree():
		hover(hovered, hovered.get_location_at(NsViewportSpace.to_local(hovered, point)))
	else:
		hover(null, null)


## Gives the keys to [param entered], at [param at], or where the cursor was, or at its first place.
func enter(entered: NsInventoryView, at: NsLocation = null) -> void:
	var areas := NsItemLayer.of(entered).get_layout().areas
	if not at and is_in(entered):
		at = location
	if not at and not areas.is_empty():
		at = areas[0].get_location(Vector2i.ZERO)
	_is_by_keys = true
	_stop = null
	if entered.focus_mode != Control.FOCUS_NONE:
		_claim.take(entered)
		if NsKeyboardFocus.is_free_for(entered):
			entered.grab_focus()
	_place(entered, at)


## Stops on a control that is no view, with the item that is being carried.
func rest_on(control: Control) -> void:
	_is_by_keys = true
	_stop = control
	set_process(true)


## Goes back to the last place in a view.
func leave_stop() -> void:
	_stop = null


## The view or the other control that it is on, or null.
func get_control() -> Control:
	if _stop:
		return _stop
	return view if location else null


## The middle of its cell, in the viewport.
func get_point() -> Vector2:
	if _stop:
		return NsViewportSpace.get_rect(_stop).get_center()
	return NsViewportSpace.to_viewport(view, view.get_location_rect(location)).get_center()


## Handles a key or button that came to [param focused]. Returns whether it was used.
func handle(event: InputEvent, focused: NsInventoryView) -> bool:
	if not _listens_to(event):
		return false
	if run_direction(event, focused):
		return true
	var was_placed := view != null and location != null
	var grabs := NsEvents.presses(event, NsInventoryInput.GRAB)
	if grabs or (NsEvents.is_from_pad(event) and event.is_pressed()):
		enter(view if was_placed else focused)
	if not grabs:
		# The player could not see which item that would drop.
		var is_blind := not was_placed and event.is_action(NsInventoryInput.DROP)
		return not is_blind and run_shortcut(event)
	var item := _get_item()
	if item and _overlay.check_lift(view, item):
		lift(item, NsEvents.count_lifted(item, event))
	return true


## Starts a drag that follows the cursor.
func lift(item: NsItem, quantity: int) -> void:
	_overlay.drag.begin(view, item, quantity, view.get_location_rect(location).get_center())
	_overlay.drag.follow_cursor()


## Returns false for other events, and at the last edge, where Godot may pass the focus on.
func run_direction(event: InputEvent, focused: NsInventoryView) -> bool:
	var direction := _directions.read(event)
	if not direction:
		return NsDirectionKeys.is_pressed_by(event)
	_prefers_pointer = false
	if not get_control():
		if focused.visible:
			enter(focused)
		else:
			rest_on(focused.get_parent_control())
		return true
	if not _stop:
		enter(view)
	return _step(direction) or _overlay.drag.is_active() or _is_confined()


func run_shortcut(event: InputEvent) -> bool:
	if not view or not location or not _listens_to(event):
		return false
	if NsEvents.presses(event, NsInventoryInput.SORT) and not location.slot:
		if NsItemLayer.of(view).can_sort(location.parent_id):
			_overlay.open_sort_menu(view, location.parent_id, get_point())
			return true
	var item := _get_item() if event.is_pressed() else null
	return item != null and _overlay.get_commands(view, item).run_shortcut(event, get_point())


func _listens_to(event: InputEvent) -> bool:
	if _overlay.drag.is_active() or _overlay.popups.has_dialog():
		return false
	if event is InputEventKey:
		return not NsKeyboardFocus.is_typing(self)
	return NsEvents.is_for(event, _overlay.device)


func _get_item() -> NsItem:
	return NsItemLayer.of(view).get_item_at(location) if view and location else null


## After a change of its view, which has repainted itself.
func _catch_up() -> void:
	if NsItemLayer.of(view).get_layout().has_place(location):
		_point_at(view, location)
	else:
		_place(view, null)


func _place(new_view: NsInventoryView, at: NsLocation) -> void:
	var is_there := new_view != null and NsItemLayer.of(new_view).get_layout().has_place(at)
	# A drag shows its preview instead, and repaints when that has changed.
	if not _overlay.drag.is_active():
		_overlay.repaint()
	_point_at(new_view, at if is_there else null)


func _point_at(new_view: NsInventoryView, at: NsLocation) -> void:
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
	set_process(view != null or _stop != null)
	if is_new_item or is_stale:
		_overlay.popups.offer_tooltip(item)
	if is_new_item and had_item and old_view and (old_view != view or not item):
		old_view.item_hovered.emit(null)
	if is_new_item and item and view:
		view.item_hovered.emit(item)


## Goes one cell, or past the item that it is on. Returns whether there was anywhere to go.
func _step(direction: Vector2i) -> bool:
	if _stop:
		return _leave(null, NsViewportSpace.get_rect(_stop), direction)
	var area := NsItemLayer.of(view).get_layout().find_area(location) if view else null
	if not area:
		return false
	var cell := area.get_cell(location) + direction
	while area.has_cell(cell) and _item_id and not _overlay.drag.is_active():
		var item := NsItemLayer.of(view).get_item_at(area.get_location(cell))
		if not item or item.id != _item_id:
			break
		cell += direction
	if Rect2i(Vector2i.ZERO, area.cells).has_point(cell) and (area.has_cell(cell) or direction.y):
		_enter_and_reveal(view, area.get_location(cell))
		return true
	var last := NsViewportSpace.to_viewport(view, area.get_cell_rect(cell - direction))
	return _leave(area, last, direction)


func _leave(area: NsCellArea, from: Rect2, direction: Vector2i) -> bool:
	var next := NsNeighbor.new(from, direction)
	var screen := NsViewportSpace.find_screen(get_control())
	next.consider_views(self, area)
	if _overlay.drag.is_active():
		next.consider_targets(self, screen)
	elif screen and NsKeyboardFocus.is_free_for(view):
		next.consider_focusable(screen)
	if next.location:
		_enter_and_reveal(next.control as NsInventoryView, next.location)
	elif next.control and _overlay.drag.is_active():
		rest_on(next.control)
	elif next.control:
		_overlay.popups.hide_tooltip()
		next.control.grab_focus()
	return next.control != null


func _enter_and_reveal(entered: NsInventoryView, at: NsLocation) -> void:
	var margin := NsItemLayer.of(entered).get_style().cell_size
	NsViewportSpace.reveal(entered, entered.get_location_rect(at).grow(margin))
	enter(entered, at)


## Whether the focus must not pass on by Godot's own rules, as in a screen or a window.
func _is_confined() -> bool:
	if not view:
		return false
	return NsContainerWindow.around(view) != null or NsViewportSpace.find_screen(view) != null
