extends PanelContainer
## What a screen shows, scaled to fit it: equipment, what is carried, loot, status and hints.
## While the screen is closed it holds no views and no portrait, and so costs nothing.

const NsColumn := preload("column.gd")
const NsControlHints := preload("control_hints.gd")
const NsNative := preload("../native.gd")
const NsOverlay := preload("../overlay.gd")
const NsSlotSizes := preload("../drawing/slot_sizes.gd")
const NsStatusPanel := preload("status_panel.gd")
const NsTakeAllButton := preload("take_all_button.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsViewSignals := preload("../view_signals.gd")
const NsViewStyle := preload("../style/view_style.gd")
const NsWidgets := preload("../style/widgets.gd")

## In a narrower parent, the row of hints would make everything shrink.
const WIDTH_FOR_HINTS := 900.0
const CARRIED := NsInventoryView.PART_ALL & ~NsInventoryView.PART_SLOTS

var status := NsStatusPanel.new()
var take_all_button := NsTakeAllButton.new()

var _screen: NsInventoryScreen
var _equipment := NsColumn.new(0.0)
var _carried := NsColumn.new(320.0)
var _loot := NsColumn.new(300.0)
var _loot_view: NsInventoryView
var _hints := NsControlHints.new()
var _watched: Array[NsInventory] = []
var _has_wearer := false


func _init(screen: NsInventoryScreen) -> void:
	NsViewStyle.install()
	_screen = screen
	theme_type_variation = &"NsBackdrop"
	mouse_filter = MOUSE_FILTER_IGNORE
	process_mode = PROCESS_MODE_ALWAYS
	var rows := NsWidgets.add_box(self, true, &"NsColumns")
	var columns := NsWidgets.add_box(rows, false, &"NsColumns")
	columns.alignment = BoxContainer.ALIGNMENT_CENTER
	columns.size_flags_vertical = SIZE_EXPAND_FILL
	for column: Control in [_equipment, _carried, _loot]:
		NsWidgets.add_box(columns, true, &"NsColumns").add_child(column)
	_carried.add_sibling(status)
	_loot.header.add_child(take_all_button)
	rows.add_child(_hints)
	_hints.close_pressed.connect(screen.close)
	_loot_view = _add_view(_loot.contents, null, NsInventoryView.PART_ALL, 9)
	minimum_size_changed.connect(fit)
	screen.resized.connect(fit)


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSLATION_CHANGED:
		update_texts.call_deferred()
		fit.call_deferred()


func rebuild() -> void:
	for inventory in _watched:
		inventory.changed.disconnect(_on_inventory_changed)
	_watched = []
	NsWidgets.clear(_equipment.contents)
	NsWidgets.clear(_carried.contents)
	if _get_agent():
		for inventory in _get_agent().get_inventories():
			if inventory not in _watched:
				_watched.append(inventory)
				inventory.changed.connect(_on_inventory_changed)
	var wearer := _find_wearer()
	_has_wearer = wearer != null
	_build_equipment(wearer)
	for inventory in _watched:
		var parts := CARRIED if inventory == wearer else NsInventoryView.PART_ALL
		_add_view(_carried.contents, inventory, parts, 7)
	show_loot()


func show_loot() -> void:
	_configure(_loot_view)
	_loot_view.inventory = _get_agent().get_loot() if _get_agent() else null
	_loot.get_parent_control().visible = _loot_view.inventory != null
	take_all_button.follow(_get_agent(), _loot_view.inventory)
	update_texts()
	take_focus.call_deferred()


func show_refusal(code: int) -> void:
	NsOverlay.of(self).popups.show_toast(self, NsRefusal.describe(code))


func update_texts() -> void:
	if not _screen.is_open():
		return
	var loot := _loot_view.inventory
	_equipment.title.text = NsTextFormat.to_upper(tr("Equipment"))
	_carried.title.text = NsTextFormat.to_upper(tr("Inventory"))
	_loot.title.text = NsTextFormat.to_upper(
		_screen.loot_title if _screen.loot_title else NsTextFormat.get_loot_name(loot)
	)
	take_all_button.refresh()
	status.show_weight(_watched)
	var can_loot := loot != null and not NsNative.is_for_show(_screen.agent, loot)
	_hints.has_transfer = can_loot or _watched.size() > 1
	_hints.has_equip = _has_wearer
	_hints.has_drop = _screen.agent != null and _screen.agent.can_drop()
	_hints.refresh()


func fit() -> void:
	var room := _screen.size
	if room.x <= 0.0 or room.y <= 0.0 or not is_inside_tree():
		return
	var wanted := room / Vector2(_screen.reference_size)
	var factor := maxf(minf(wanted.x, wanted.y), 1.0)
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


## Gives the keys to the last view that shows anything, which is the loot if there is some.
func take_focus() -> void:
	var views := get_views()
	views.reverse()
	for view in views:
		if view.get_minimum_size().x > 0.0:
			view.grab_focus()
			return


## How much larger than its canvas the window draws text.
func _get_stretch() -> float:
	var window := get_viewport() as Window
	if window and window.content_scale_mode == Window.CONTENT_SCALE_MODE_VIEWPORT:
		return 1.0
	return get_viewport().get_final_transform().get_scale().y


## Null while the screen is closed.
func _get_agent() -> NsBackpackAgent:
	return _screen.agent if _screen.is_open() else null


func _find_wearer() -> NsInventory:
	for inventory in _watched:
		if not inventory.get_slot_names(0).is_empty():
			return inventory
	return null


## Small slots stand on both sides of the portrait, and wide ones below it.
func _build_equipment(wearer: NsInventory) -> void:
	var body := _get_agent().get_body() as Node3D if _get_agent() else null
	var column := _equipment.get_parent_control()
	column.visible = wearer != null or body != null
	var status_parent := column if column.visible else _carried.get_parent_control()
	if status.get_parent() != status_parent:
		status.reparent(status_parent, false)
	var slots: Array[StringName] = []
	if wearer:
		slots = wearer.get_slot_names(0)
	if body:
		NsSlotSizes.refresh()
		var small: Array[StringName] = slots.filter(_is_small).slice(0, 6)
		var half := ceili(small.size() / 2.0)
		var row := NsWidgets.add_box(_equipment.contents, false)
		row.size_flags_vertical = SIZE_EXPAND_FILL
		_add_slots(row, wearer, small.slice(0, half), 2)
		var portrait := NsPortrait.new()
		portrait.body = body
		portrait.custom_minimum_size = Vector2(166, 240)
		portrait.size_flags_horizontal = SIZE_EXPAND_FILL
		row.add_child(portrait)
		_add_slots(row, wearer, small.slice(half), 2)
		slots = slots.filter(func(slot: StringName) -> bool: return slot not in small)
	_add_slots(_equipment.contents, wearer, slots, 8 if body else 6)


func _is_small(slot: StringName) -> bool:
	var cells: Vector2i = _screen.slot_sizes.get(slot, NsSlotSizes.choose(slot, false, false))
	return cells.x <= 2


func _add_slots(parent: Node, wearer: NsInventory, slots: Array[StringName], columns: int) -> void:
	if not slots.is_empty():
		var view := _add_view(parent, wearer, NsInventoryView.PART_SLOTS, columns)
		view.slot_names = slots


func _add_view(parent: Node, inventory: NsInventory, parts: int, columns: int) -> NsInventoryView:
	var view := NsInventoryView.new()
	view.inventory = inventory
	view.parts = parts
	view.columns = columns
	view.show_sort_buttons = true
	NsViewSignals.forward(view, _screen)
	_configure(view)
	parent.add_child(view)
	return view


func _configure(view: NsInventoryView) -> void:
	view.agent = _screen.agent
	view.usable_tags = _screen.usable_tags
	view.slot_sizes = _screen.slot_sizes
	view.audio_bus = _screen.audio_bus


func _on_inventory_changed() -> void:
	status.show_weight(_watched)
	# A client learns of its equipment slots only with its first state.
	if _find_wearer() and not _has_wearer:
		rebuild()
