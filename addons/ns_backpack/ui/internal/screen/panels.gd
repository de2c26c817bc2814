extends PanelContainer
## What a screen shows, scaled to fit it: equipment, what is carried, loot, status and hints.
## While the screen is closed its views are empty and it has no portrait, and so it costs nothing.

const NsColumn := preload("column.gd")
const NsControlHints := preload("control_hints.gd")
const NsFocusLoan := preload("focus_loan.gd")
const NsGear := preload("gear.gd")
const NsKeptViews := preload("kept_views.gd")
const NsNative := preload("../native.gd")
const NsOverlay := preload("../overlay.gd")
const NsPanelWidgets := preload("../panels/panel_widgets.gd")
const NsRowList := preload("../panels/row_list.gd")
const NsSideColumn := preload("side_column.gd")
const NsStatusPanel := preload("status_panel.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsViewStyle := preload("../style/view_style.gd")
const NsViewportSpace := preload("../viewport_space.gd")
const NsWidgets := preload("../style/widgets.gd")

## In a narrower parent, the row of hints would make everything shrink.
const WIDTH_FOR_HINTS := 900.0
## With less room than this and small cells, there are two columns and no portrait. To shrink
## instead would blur pixel art.
const COMPACT_BELOW := Vector2(720.0, 400.0)
const SMALL_CELL := 32
const CARRIED_WIDTH := 320.0
const LOOT_WIDTH := 300.0
const COMPACT_WIDTH := 220.0
## Wider contents scroll sideways.
const WIDEST := 620.0
const CARRIED := NsInventoryView.PART_ALL & ~NsInventoryView.PART_SLOTS

var status := NsStatusPanel.new()
var side: NsSideColumn
var focus: NsFocusLoan

var _screen: NsInventoryScreen
var _views: NsKeptViews
var _columns: BoxContainer
var _equipment := NsColumn.new()
var _carried := NsColumn.new()
var _gear: NsGear
var _backpacks: BoxContainer
# The boxes that hold a game's own controls.
var _places: Dictionary[int, BoxContainer] = {}
var _gap := Control.new()
var _hints := NsControlHints.new()
# It stands in for the hints where there is no room for them.
var _close: Button
var _watched: Array[NsInventory] = []
var _has_wearer := false
# What the columns were last laid out for: the compact width, or 0, and the size of a cell.
var _measures := Vector2.ZERO


func _init(screen: NsInventoryScreen) -> void:
	NsViewStyle.install()
	_screen = screen
	_views = NsKeptViews.new(screen)
	_gear = NsGear.new(screen, _views)
	side = NsSideColumn.new(screen, _views)
	focus = NsFocusLoan.new(screen, _choose_focus)
	theme_type_variation = &"NsBackdrop"
	mouse_filter = MOUSE_FILTER_IGNORE
	process_mode = PROCESS_MODE_ALWAYS
	var rows := NsWidgets.add_box(self, true)
	rows.add_theme_constant_override(&"separation", 0)
	_add_columns(rows)
	rows.add_child(_gap)
	rows.add_child(_hints)
	_gap.mouse_filter = MOUSE_FILTER_IGNORE
	_columns.get_parent().add_to_group(NsViewportSpace.SURFACES)
	_close = NsPanelWidgets.add_button(_carried.header, "", screen.close)
	_close.hide()
	_hints.close_pressed.connect(screen.close)
	side.page_changed.connect(_on_page_changed)
	minimum_size_changed.connect(fit)
	screen.resized.connect(fit)


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSLATION_CHANGED:
		update_texts.call_deferred()
	if what == NOTIFICATION_TRANSLATION_CHANGED or what == NOTIFICATION_THEME_CHANGED:
		fit.call_deferred()


func rebuild() -> void:
	_views.hand_down()
	for inventory in _watched:
		inventory.changed.disconnect(_on_inventory_changed)
	_watched = []
	if _get_agent():
		for inventory in _get_agent().get_inventories():
			if inventory not in _watched:
				_watched.append(inventory)
				inventory.changed.connect(_on_inventory_changed)
	_has_wearer = _find_wearer() != null
	_measures = _measure()
	_set_spacing()
	_show_equipment()
	_show_carried()
	side.loot_columns = _fit_columns(9)
	side.follow_loot()
	update_texts()


func add_panel(control: Control, place: NsInventoryScreen.NsPlace, title: String) -> void:
	if place not in _places:
		side.add_page(control, title)
		return
	_places[place].add_child(control)
	var panel := control as NsInventoryPanel
	if panel:
		if place != NsInventoryScreen.NsPlace.BOTTOM:
			NsPanelWidgets.remove_frame(panel)
		_views.adopt(panel)
	rebuild()


func show_toast(text: String) -> void:
	if is_inside_tree():
		NsOverlay.of(self).popups.show_toast(self, text)


func update_texts() -> void:
	if not _screen.is_open():
		return
	_equipment.title.text = NsTextFormat.to_upper(tr("Equipment"))
	_carried.title.text = NsTextFormat.to_upper(tr("Inventory"))
	side.update_texts()
	status.is_wanted = _has(NsInventoryScreen.PART_STATUS)
	status.show_weight(_watched)
	var loot := side.get_loot()
	var can_loot := loot != null and not NsNative.is_for_show(_screen.agent, loot)
	_hints.visible = _has(NsInventoryScreen.PART_HINTS) and not _is_compact()
	_close.visible = _has(NsInventoryScreen.PART_HINTS) and _is_compact()
	_close.text = tr("Close")
	_hints.carries_by_click = _screen.carry_mode == NsInventoryView.CARRY_CLICK
	_hints.has_transfer = can_loot or _watched.size() > 1
	_hints.has_equip = _has_wearer
	_hints.has_drop = _screen.agent != null and _screen.agent.can_drop()
	_hints.refresh()


func fit() -> void:
	var room := _screen.size
	if room.x <= 0.0 or room.y <= 0.0 or not is_inside_tree():
		return
	if _screen.is_open() and _measure() != _measures:
		rebuild()
	var factor := _get_magnification()
	_hints.pairs.visible = room.x / factor >= WIDTH_FOR_HINTS
	var fitting := room / get_combined_minimum_size().maxf(1.0)
	factor = minf(factor, minf(fitting.x, fitting.y))
	scale = Vector2.ONE * factor
	size = room / factor
	# In a right-to-left language it would keep to its parent's right edge.
	position = Vector2.ZERO
	NsViewStyle.set_font_oversampling(
		0.0 if is_equal_approx(factor, 1.0) else factor * _get_stretch()
	)


func get_views() -> Array[NsInventoryView]:
	var views: Array[NsInventoryView] = []
	for node in find_children("*", "Control", true, false):
		var view := node as NsInventoryView
		if view and view.is_visible_in_tree():
			views.append(view)
	return views


func _add_columns(rows: BoxContainer) -> void:
	# No wider than its columns, so that the gaps between them belong to it and the sides do not.
	var middle := NsWidgets.add_box(rows, true)
	middle.size_flags_horizontal = SIZE_SHRINK_CENTER
	middle.size_flags_vertical = SIZE_EXPAND_FILL
	_columns = NsWidgets.add_box(middle, false)
	_columns.alignment = BoxContainer.ALIGNMENT_CENTER
	_columns.size_flags_vertical = SIZE_EXPAND_FILL
	for column: Control in [_equipment, _carried]:
		NsWidgets.add_box(_columns, true).add_child(column)
	_columns.add_child(side)
	_carried.add_sibling(status)
	_equipment.contents.add_child(_gear)
	_backpacks = NsWidgets.add_box(_carried.contents, true, &"NsColumns")
	_places = {
		NsInventoryScreen.NsPlace.EQUIPMENT: NsWidgets.add_box(_equipment.contents, true),
		NsInventoryScreen.NsPlace.CARRIED: NsWidgets.add_box(_carried.contents, true),
		NsInventoryScreen.NsPlace.BOTTOM: NsWidgets.add_box(middle, false),
	}
	_places[NsInventoryScreen.NsPlace.BOTTOM].alignment = BoxContainer.ALIGNMENT_CENTER


## The panel of the loot or of a tab that was asked for, else the last view that shows anything.
func _choose_focus(needs_view: bool) -> Control:
	var page := side.get_shown()
	var first := NsPanelWidgets.find_focusable(page) if page and not needs_view else null
	if first and side.is_page_wanted():
		if first is NsRowList:
			(first as NsRowList).is_unasked = side.get_loot() != null
		return first
	var views := get_views()
	views.reverse()
	for view in views:
		var is_in_panel := page != null and page.is_ancestor_of(view)
		if view.get_minimum_size().x > 0.0 and view.focus_mode != FOCUS_NONE and not is_in_panel:
			return view
	return null if needs_view else NsPanelWidgets.find_focusable(self)


func _get_magnification() -> float:
	var wanted := _screen.size / Vector2(_screen.reference_size)
	return maxf(minf(wanted.x, wanted.y), 1.0)


func _measure() -> Vector2:
	var cell_size := get_theme_constant(&"cell_size", NsViewStyle.VIEW_TYPE)
	var room := _screen.size / _get_magnification()
	var is_tight := room.x < COMPACT_BELOW.x or room.y < COMPACT_BELOW.y
	return Vector2(room.x if is_tight and cell_size <= SMALL_CELL else 0.0, cell_size)


func _is_compact() -> bool:
	return _measures.x > 0.0


## The width that the contents of a column may take.
func _get_widest() -> float:
	if not _is_compact():
		return WIDEST
	var backdrop := get_theme_stylebox(&"panel").get_minimum_size().x
	var room := _measures.x - backdrop - _columns.get_theme_constant(&"separation")
	# From a panel, since a lookup by the type's name misses what a theme sets on its base type.
	var frame := status.get_theme_stylebox(&"panel").get_minimum_size().x
	return floorf(room / 2.0 - frame)


## As many of [param wanted] cells as fit side by side.
func _fit_columns(wanted: int) -> int:
	if not _is_compact():
		return wanted
	var gap := get_theme_constant(&"gap", NsViewStyle.VIEW_TYPE)
	var room := _get_widest() - NsColumn.SCROLL_BAR_ROOM + gap
	return clampi(floori(room / (_measures.y + gap)), 1, wanted)


func _set_spacing() -> void:
	theme_type_variation = &"NsCompactBackdrop" if _is_compact() else &"NsBackdrop"
	status.theme_type_variation = &"NsCompactPanel" if _is_compact() else &"NsPanel"
	for box: Control in _columns.get_children() + [_columns, _columns.get_parent()]:
		box.theme_type_variation = &"NsList" if _is_compact() else &"NsColumns"
	_gap.custom_minimum_size.y = _columns.get_theme_constant(&"separation")
	side.is_compact = _is_compact()
	_equipment.set_widths(0.0, _get_widest(), _is_compact())
	_carried.set_widths(
		COMPACT_WIDTH if _is_compact() else CARRIED_WIDTH, _get_widest(), _is_compact()
	)
	side.column.set_widths(
		COMPACT_WIDTH if _is_compact() else LOOT_WIDTH, _get_widest(), _is_compact()
	)
	for place: Control in _places.values():
		place.visible = place.get_child_count() > 0


func _show_equipment() -> void:
	var wearer := _find_wearer() if _has(NsInventoryScreen.PART_EQUIPMENT) else null
	var has_portrait := _get_agent() and _has(NsInventoryScreen.PART_PORTRAIT) and not _is_compact()
	var body := _get_agent().get_body() as Node3D if has_portrait else null
	_gear.show_gear(wearer, body, _fit_columns(8 if body else 6), _measures.y)
	var own := _places[NsInventoryScreen.NsPlace.EQUIPMENT]
	var home := _carried.contents if _is_compact() else _equipment.contents
	if _gear.get_parent() != home:
		_gear.reparent(home, false)
		own.reparent(home, false)
	var column := _equipment.get_parent_control()
	column.visible = not _is_compact() and (_gear.visible or own.visible)
	var status_parent := column if column.visible else _carried.get_parent_control()
	if status.get_parent() != status_parent:
		status.reparent(status_parent, false)


func _show_carried() -> void:
	var roles: Array[String] = []
	for inventory in _watched:
		if (
			_has(NsInventoryScreen.PART_CARRIED)
			and inventory.backpack != side.stock.get_crafting_grid()
		):
			var parts := CARRIED if inventory == _find_wearer() else NsInventoryView.PART_ALL
			roles.append("carried %d" % _watched.find(inventory))
			var settings := {&"parts": parts, &"columns": _fit_columns(7)}
			_views.show(roles[-1], _backpacks, inventory, settings)
	_views.rest_all("carried", roles)
	_backpacks.visible = not roles.is_empty()
	_carried.visible = _carried.contents.get_children().any(
		func(child: Control) -> bool: return child.visible
	)


## How much larger than its canvas the window draws text.
func _get_stretch() -> float:
	var window := get_viewport() as Window
	if window and window.content_scale_mode == Window.CONTENT_SCALE_MODE_VIEWPORT:
		return 1.0
	return get_viewport().get_final_transform().get_scale().y


## Null while the screen is closed.
func _get_agent() -> NsBackpackAgent:
	return _screen.agent if _screen.is_open() else null


func _has(part: int) -> bool:
	return _screen.parts & part != 0


func _find_wearer() -> NsInventory:
	for inventory in _watched:
		if not inventory.get_slot_names(0).is_empty():
			return inventory
	return null


func _on_page_changed() -> void:
	update_texts()
	focus.move.call_deferred()


func _on_inventory_changed() -> void:
	status.show_weight(_watched)
	# A client learns of its equipment slots only with its first state.
	if _find_wearer() and not _has_wearer:
		rebuild()
