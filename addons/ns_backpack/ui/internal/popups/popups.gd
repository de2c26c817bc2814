extends Control
## Opens and places container windows, dialogs, the tooltip and the toast.

const NsContainerWindow := preload("container_window.gd")
const NsDialog := preload("dialog.gd")
const NsEvents := preload("../input/events.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsKeyboardFocus := preload("../input/keyboard_focus.gd")
const NsMenuRows := preload("menu_rows.gd")
const NsOverlay := preload("../overlay.gd")
const NsPanelWidgets := preload("../panels/panel_widgets.gd")
const NsSplitRows := preload("split_rows.gd")
const NsStandIn := preload("../input/stand_in.gd")
const NsThemeLookup := preload("../style/theme_lookup.gd")
const NsTooltip := preload("tooltip.gd")
const NsViewportSpace := preload("../viewport_space.gd")
const NsWidgets := preload("../style/widgets.gd")

const TOOLTIP_DELAY := 0.45
const TOAST_SECONDS := 2.0
const GAP := 8.0

var _overlay: NsOverlay
var _windows := Control.new()
var _dialog: NsDialog
var _tooltip: NsTooltip
var _tooltip_timer := Timer.new()
var _tooltip_id := 0
# The view that stands in for a list, and the row, while the tooltip is for one.
var _row_view: NsInventoryView
var _row_rect: Rect2
var _toast: Label
var _toast_fade: Tween


func _init(overlay: NsOverlay) -> void:
	_overlay = overlay
	mouse_filter = MOUSE_FILTER_IGNORE
	# Places are worked out from the left, whatever the language.
	layout_direction = LAYOUT_DIRECTION_LTR
	_windows.mouse_filter = MOUSE_FILTER_IGNORE
	add_child(_windows)
	_tooltip_timer.one_shot = true
	_tooltip_timer.ignore_time_scale = true
	_tooltip_timer.timeout.connect(_show_tooltip)
	add_child(_tooltip_timer)


func _shortcut_input(event: InputEvent) -> void:
	if event is InputEventKey and NsKeyboardFocus.is_typing(self):
		return
	if NsEvents.is_for(event, _overlay.device) and NsEvents.presses(event, NsInventoryInput.CANCEL):
		var windows := _get_windows()
		if not windows.is_empty():
			accept_event()
			windows[-1].close()


## The themes above [param control], as one. They do not reach into another canvas layer.
func find_theme(control: Control) -> Theme:
	var merged: Theme = control.theme
	for ancestor in NsViewportSpace.get_ancestors(control):
		if ancestor.theme:
			var nearer := merged
			merged = ancestor.theme
			if nearer:
				merged = merged.duplicate()
				merged.merge_with(nearer)
	return merged


func show_menu(view: NsInventoryView, menu: NsItemMenu, point: Vector2) -> void:
	if not menu.get_entry_ids().is_empty():
		var dialog := NsDialog.new(view, menu.item)
		dialog.panel.add_child(NsMenuRows.new(dialog, menu))
		_show_dialog(dialog, view, Rect2(point, Vector2.ZERO))


func show_split(view: NsInventoryView, item: NsItem) -> void:
	var dialog := NsDialog.new(view, item)
	dialog.panel.add_child(NsSplitRows.new(dialog, item, _lift_part.bind(view, item.id)))
	_show_dialog(dialog, view, _get_item_rect(view, item.id))


func show_window(view: NsInventoryView, item: NsItem) -> void:
	hide_tooltip()
	var window: NsContainerWindow = null
	for open in _get_windows():
		if open.view.parent_id == item.id:
			window = open
	if not window:
		window = NsContainerWindow.new(view, item)
		_match_theme(window, view)
		_windows.add_child(window)
		_place(window, _get_item_rect(view, item.id), window.scale)
	window.move_to_front()
	if _overlay.cursor.is_shown():
		_overlay.cursor.enter(window.view)


## Says why something was refused, at the top of the viewport. [param source] may be null. The same
## words again only make the toast stay longer.
func show_toast(source: Control, text: String, type := &"NsToast") -> void:
	if is_instance_valid(_toast) and not _toast.is_queued_for_deletion():
		_toast_fade.kill()
	else:
		_toast = NsWidgets.add_label(self, "", &"NsToast")
		_toast.set_meta(NsViewportSpace.PASSING, true)
	_toast.text = text
	_toast.theme_type_variation = type
	_toast.modulate.a = 1.0
	_toast.move_to_front()
	if source:
		_match_theme(_toast, source)
	_toast.reset_size()
	var room := get_viewport_rect().size - _toast.size * _toast.scale
	_toast.position = (room * Vector2(0.5, 0.012)).round()
	_toast_fade = _toast.create_tween().set_ignore_time_scale()
	_toast_fade.tween_property(_toast, ^"modulate:a", 0.0, 0.3).set_delay(TOAST_SECONDS)
	_toast_fade.tween_callback(_toast.queue_free)


func has_dialog() -> bool:
	return is_instance_valid(_dialog) and _dialog.visible


## Describes [param item] if the cursor stays on it. One that is described already is updated.
func offer_tooltip(item: NsItem) -> void:
	var is_update := item != null and item.id == _tooltip_id and _tooltip != null
	hide_tooltip()
	if item:
		_tooltip_id = item.id
		if is_update:
			_show_tooltip()
		else:
			_tooltip_timer.start(TOOLTIP_DELAY)


## The same for the row of a list, which [param view] stands in for.
func offer_tooltip_beside(view: NsInventoryView, item: NsItem, row: Rect2) -> void:
	if item or _row_view == view:
		hide_tooltip()
	if item:
		offer_tooltip(item)
		_row_view = view
		_row_rect = row


## Shows the tooltip now, beside the menu that a finger has opened, and for as long as that. An item
## that has no menu is described until the next touch.
func describe_for_finger(view: NsInventoryView, item: NsItem, point: Vector2) -> void:
	if not has_dialog():
		_show_dialog(NsDialog.new(view, item), view, Rect2(point, Vector2.ZERO))
		_dialog.panel.hide()
	_add_tooltip(_dialog, view, item, NsViewportSpace.get_rect(_dialog.panel))


func hide_tooltip() -> void:
	_row_view = null
	_tooltip_timer.stop()
	if _tooltip:
		_tooltip.free()
		_tooltip = null


func _show_tooltip() -> void:
	var view := _row_view if is_instance_valid(_row_view) else _overlay.cursor.view
	if not view or not view.inventory or _overlay.drag.is_active() or has_dialog():
		return
	var item := _overlay.find_item(view, _tooltip_id)
	if item:
		var beside := _get_item_rect(view, item.id)
		_tooltip = _add_tooltip(self, view, item, beside, _get_small_grid_rect(view, item))


## Null if a handler has freed the view.
func _add_tooltip(
	parent: Control, view: NsInventoryView, item: NsItem, beside: Rect2, avoided := Rect2()
) -> NsTooltip:
	var lines: Array[String] = []
	for panel in NsPanelWidgets.get_panels_of(view):
		panel.extend_tooltip(item, lines)
	view.tooltip_opening.emit(item, lines)
	if not is_instance_valid(view):
		return null
	var tooltip := NsTooltip.new(item, lines, view)
	_match_theme(tooltip, view)
	parent.add_child(tooltip)
	var place := _place.bind(tooltip, beside, tooltip.scale, avoided)
	# Wrapped text finds its height a frame late.
	tooltip.minimum_size_changed.connect(place)
	place.call()
	return tooltip


func _show_dialog(dialog: NsDialog, view: NsInventoryView, beside: Rect2) -> void:
	hide_tooltip()
	if has_dialog():
		_dialog.close()
	_dialog = dialog
	_match_theme(dialog.panel, view)
	add_child(dialog)
	_place(dialog.panel, beside, dialog.panel.scale)


func _lift_part(quantity: int, view: NsInventoryView, id: int) -> void:
	var item := _overlay.find_item(view, id)
	if item and view.has_meta(NsViewportSpace.STANDS_IN):
		NsStandIn.carry(view, id, quantity, null)
	if not item or not view.get_item_rect(item.id).has_area():
		return
	var area := NsItemLayer.of(view).get_layout().find_area(item.location)
	var cell := area.get_cell(item.location)
	if area.is_shaped():
		cell += item.get_cells()[0]
	_overlay.cursor.enter(view, area.get_location(cell))
	_overlay.cursor.lift(item, mini(quantity, item.quantity))


func _get_windows() -> Array[NsContainerWindow]:
	var windows: Array[NsContainerWindow] = []
	for window: NsContainerWindow in _windows.get_children():
		if window.visible:
			windows.append(window)
	return windows


func _get_item_rect(view: NsInventoryView, id: int) -> Rect2:
	if view.has_meta(NsViewportSpace.STANDS_IN):
		return _row_rect
	return NsViewportSpace.to_viewport(view, view.get_item_rect(id))


## The grid that the item lies on, if its cells are so small that a tooltip would hide whole rows.
func _get_small_grid_rect(view: NsInventoryView, item: NsItem) -> Rect2:
	var items := NsItemLayer.of(view)
	var area := items.get_layout().find_area(item.location)
	if not area or not items.get_style().is_small or view.has_meta(NsViewportSpace.STANDS_IN):
		return Rect2()
	var rect := NsViewportSpace.to_viewport(view, area.rect)
	return rect.intersection(NsViewportSpace.get_visible_rect(view))


func _match_theme(popup: Control, like: Control) -> void:
	popup.theme = find_theme(like)
	popup.texture_filter = NsThemeLookup.get_filter(like)
	popup.scale = NsViewportSpace.get_scale(like)
	popup.layout_direction = LAYOUT_DIRECTION_RTL if like.is_layout_rtl() else LAYOUT_DIRECTION_LTR


## Next to [param beside], as clear of [param avoided] as it can be, and inside the viewport.
## It has [param full_scale], unless it would then not fit.
func _place(popup: Control, beside: Rect2, full_scale: Vector2, avoided := Rect2()) -> void:
	popup.reset_size()
	var room := get_viewport_rect().size / (popup.size * full_scale).maxf(1.0)
	popup.scale = full_scale * minf(minf(room.x, room.y), 1.0)
	var extent := popup.size * popup.scale
	var gap := GAP * popup.scale.x if beside.has_area() else 0.0
	var at := _find_corner(extent, beside.position, avoided.grow(gap))
	if not avoided.has_area() or Rect2(at, extent).intersects(beside):
		at = _find_corner(extent, beside.position, beside.grow(gap))
	popup.position = at.round()


## Where a box of [param extent] goes, in line with [param anchor]: right of [param rect], left,
## below or above. The first side with room wins, or else the one that lacks least.
func _find_corner(extent: Vector2, anchor: Vector2, rect: Rect2) -> Vector2:
	var last := (get_viewport_rect().size - extent).maxf(0.0)
	var best := anchor
	var least_lack := INF
	for axis: int in [Vector2.AXIS_X, Vector2.AXIS_Y]:
		for start: float in [rect.end[axis], rect.position[axis] - extent[axis]]:
			var lack := absf(start - clampf(start, 0.0, last[axis]))
			if lack < least_lack:
				least_lack = lack
				best = anchor
				best[axis] = start
	return best.clamp(Vector2.ZERO, last)
