@icon("../icons/ns_inventory_screen.svg")
class_name NsInventoryScreen
extends Control
## The whole inventory screen of the local player: equipment, portrait, what is carried, and loot.
##
## Put it in a [CanvasLayer] and set [member agent]. It starts closed, fills its parent and scales
## with it. While it is open, no press reaches [method Node._unhandled_input].

## The screen has opened.
signal opened
## The screen has closed.
signal closed
## See [signal NsInventoryView.item_used].
signal item_used(item: NsItem)
## See [signal NsInventoryView.menu_opening].
signal menu_opening(menu: NsItemMenu)
## See [signal NsInventoryView.tooltip_opening].
signal tooltip_opening(item: NsItem, lines: Array[String])
## See [signal NsInventoryView.refused].
signal refused(code: int)

# gdlint: disable=load-constant-name
const _Column := preload("internal/screen/column.gd")
const _ControlHints := preload("internal/screen/control_hints.gd")
const _Events := preload("internal/input/events.gd")
const _Look := preload("internal/style/look.gd")
const _Overlay := preload("internal/overlay.gd")
const _SlotSizes := preload("internal/drawing/slot_sizes.gd")
const _StatusPanel := preload("internal/screen/status_panel.gd")
const _Widgets := preload("internal/style/widgets.gd")
const _Words := preload("internal/style/words.gd")
# gdlint: enable=load-constant-name

const _DESIGN_SIZE := Vector2(1280, 720)
const _CARRIED := (
	NsInventoryView.PART_MAIN_GRID | NsInventoryView.PART_EXTRA_GRIDS | NsInventoryView.PART_WORN
)

## The local player's agent.
@export var agent: NsBackpackAgent:
	set = _set_agent,
	get = _get_agent

## If [code]true[/code], [constant NsInventoryInput.TOGGLE] opens and closes the screen.
@export var handle_toggle := true

## If [code]true[/code], a captured or hidden mouse is set free while the screen is open.
@export var release_mouse := true

## See [member NsInventoryView.usable_tags].
@export var usable_tags: Array[StringName] = [&"usable"]:
	set(value):
		usable_tags = value
		_rebuild()

## See [member NsInventoryView.slot_sizes].
@export var slot_sizes: Dictionary[StringName, Vector2i] = {}:
	set(value):
		slot_sizes = value
		_rebuild()

## See [member NsInventoryView.audio_bus].
@export var audio_bus := &"Master":
	set(value):
		audio_bus = value
		_rebuild()

## The heading of the loot. If it is empty, the loot is named after its item or its node.
var loot_title := "":
	set(value):
		loot_title = value
		_update_texts()

var _is_open := false
var _mouse_mode := Input.MOUSE_MODE_VISIBLE
var _watched: Array[NsInventory] = []
var _canvas := PanelContainer.new()
var _equipment := _Column.new(0.0)
var _carried := _Column.new(320.0)
var _loot := _Column.new(300.0)
var _status := _StatusPanel.new()
var _hints := _ControlHints.new()
var _has_wearer := false
var _loot_view: NsInventoryView


func _init() -> void:
	_Look.install()
	NsInventoryInput.add_defaults()
	hide()
	set_anchors_preset(PRESET_FULL_RECT)
	mouse_force_pass_scroll_events = false
	_canvas.theme_type_variation = &"NsBackdrop"
	_canvas.mouse_filter = MOUSE_FILTER_IGNORE
	add_child(_canvas, false, INTERNAL_MODE_FRONT)
	var rows := _Widgets.add_box(_canvas, true, &"NsColumns")
	var columns := _Widgets.add_box(rows, false, &"NsColumns")
	columns.alignment = BoxContainer.ALIGNMENT_CENTER
	columns.size_flags_vertical = SIZE_EXPAND_FILL
	for column: Control in [_equipment, _carried, _loot]:
		_Widgets.add_box(columns, true, &"NsColumns").add_child(column)
	_carried.add_sibling(_status)
	rows.add_child(_hints)
	_hints.close_pressed.connect(close)
	_loot_view = _add_view(_loot.contents, null, _CARRIED | NsInventoryView.PART_SLOTS, 9)
	_canvas.minimum_size_changed.connect(_fit)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_READY:
			visible = _is_open
		NOTIFICATION_RESIZED:
			_fit()
		NOTIFICATION_TRANSLATION_CHANGED:
			_update_texts.call_deferred()
		NOTIFICATION_VISIBILITY_CHANGED:
			if is_node_ready() and visible != _is_open:
				toggle()
		NOTIFICATION_EXIT_TREE:
			_restore_mouse()


# Before the focused control, to which Tab would mean the next one.
func _input(event: InputEvent) -> void:
	var focused := get_viewport().gui_get_focus_owner()
	if _is_open and _toggles(event) and not (focused is LineEdit or focused is TextEdit):
		accept_event()
		close()


func _shortcut_input(event: InputEvent) -> void:
	if event is InputEventJoypadButton:
		_take_leftover(event)


func _unhandled_key_input(event: InputEvent) -> void:
	_take_leftover(event)


func _unhandled_input(event: InputEvent) -> void:
	_take_leftover(event)


## Shows the screen.
func open() -> void:
	if _is_open:
		return
	_is_open = true
	show()
	if release_mouse:
		_mouse_mode = Input.mouse_mode
		if _mouse_mode != Input.MOUSE_MODE_CONFINED:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_rebuild()
	opened.emit()


## Hides the screen, and closes the loot.
func close() -> void:
	if not _is_open:
		return
	_is_open = false
	hide()
	_restore_mouse()
	_rebuild()
	if agent and agent.get_loot():
		agent.request_close()
	closed.emit()


## Opens the screen if it is closed, and closes it if it is open.
func toggle() -> void:
	if _is_open:
		close()
	else:
		open()


## Whether the screen is open.
func is_open() -> bool:
	return _is_open


## Adds a line to the status panel, or changes the one that has this [param key].
func set_status(key: StringName, label: String, value: String) -> void:
	_status.set_line(key, [label, value])


## Removes a line from the status panel.
func clear_status(key: StringName) -> void:
	_status.set_line(key, [])


## The views on the screen now, without those of container windows.
func get_views() -> Array[NsInventoryView]:
	var views: Array[NsInventoryView] = []
	for node in _canvas.find_children("*", "Control", true, false):
		var view := node as NsInventoryView
		if view and view.is_visible_in_tree():
			views.append(view)
	return views


func _get_agent() -> NsBackpackAgent:
	return agent if is_instance_valid(agent) else null


func _set_agent(value: NsBackpackAgent) -> void:
	if agent:
		agent.loot_changed.disconnect(_on_loot_changed)
		agent.request_finished.disconnect(_on_request_finished)
		agent.tree_exiting.disconnect(_on_agent_leaving)
	agent = value
	if agent:
		agent.loot_changed.connect(_on_loot_changed)
		agent.request_finished.connect(_on_request_finished)
		agent.tree_exiting.connect(_on_agent_leaving)
	_rebuild()


func _toggles(event: InputEvent) -> bool:
	return handle_toggle and event.is_action_pressed(NsInventoryInput.TOGGLE, false, true)


## Releases pass, so that the game hears the end of a press that began before the screen opened.
func _take_leftover(event: InputEvent) -> void:
	if not _is_open:
		if agent and _toggles(event):
			get_viewport().set_input_as_handled()
			open()
	elif event.is_pressed():
		accept_event()
		if event.is_action_pressed(NsInventoryInput.CANCEL):
			close()
		elif not get_viewport().gui_get_focus_owner():
			_take_focus()


func _restore_mouse() -> void:
	if _mouse_mode != Input.MOUSE_MODE_VISIBLE:
		Input.mouse_mode = _mouse_mode
		_mouse_mode = Input.MOUSE_MODE_VISIBLE


func _on_agent_leaving() -> void:
	close.call_deferred()


func _on_loot_changed() -> void:
	if agent.get_loot() and not _is_open:
		open()
	elif _is_open:
		_show_loot()


func _on_request_finished(_request: int, result: int) -> void:
	if _is_open and result != OK and is_inside_tree():
		_Overlay.of(self).popups.show_toast(_canvas, tr(NsRefusal.describe(result)))


## A closed screen holds no views and no portrait, and so costs nothing.
func _rebuild() -> void:
	for inventory in _watched:
		inventory.changed.disconnect(_on_inventory_changed)
	_watched = []
	_Widgets.clear(_equipment.contents)
	_Widgets.clear(_carried.contents)
	if _is_open and agent:
		for inventory in agent.get_inventories():
			if inventory not in _watched:
				_watched.append(inventory)
				inventory.changed.connect(_on_inventory_changed)
	var wearer := _find_wearer()
	_has_wearer = wearer != null
	_build_equipment(wearer)
	for inventory in _watched:
		var slots := 0 if inventory == wearer else NsInventoryView.PART_SLOTS
		_add_view(_carried.contents, inventory, _CARRIED | slots, 7)
	_show_loot()


func _find_wearer() -> NsInventory:
	for inventory in _watched:
		if not inventory.get_slot_names(0).is_empty():
			return inventory
	return null


## Small slots stand on both sides of the portrait, and wide ones below it.
func _build_equipment(wearer: NsInventory) -> void:
	var body := agent.get_body() as Node3D if _is_open and agent else null
	var has_column := wearer != null or body != null
	var column: Control = _equipment.get_parent()
	column.visible = has_column
	var status_parent := column if has_column else _carried.get_parent()
	if _status.get_parent() != status_parent:
		_status.reparent(status_parent, false)
	var slots: Array[StringName] = []
	if wearer:
		slots = wearer.get_slot_names(0)
	if body:
		_SlotSizes.refresh()
		var small: Array[StringName] = slots.filter(_is_small).slice(0, 6)
		var half := ceili(small.size() / 2.0)
		var row := _Widgets.add_box(_equipment.contents, false)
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
	var cells: Vector2i = slot_sizes.get(slot, _SlotSizes.choose(slot, false, false))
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
	view.item_used.connect(item_used.emit)
	view.menu_opening.connect(menu_opening.emit)
	view.tooltip_opening.connect(tooltip_opening.emit)
	view.refused.connect(refused.emit)
	_configure(view)
	parent.add_child(view)
	return view


func _configure(view: NsInventoryView) -> void:
	view.agent = agent
	view.usable_tags = usable_tags
	view.slot_sizes = slot_sizes
	view.audio_bus = audio_bus


func _show_loot() -> void:
	_configure(_loot_view)
	_loot_view.inventory = agent.get_loot() if _is_open and agent else null
	var column: Control = _loot.get_parent()
	column.visible = _loot_view.inventory != null
	_update_texts()
	_take_focus.call_deferred()


func _take_focus() -> void:
	var views := get_views()
	views.reverse()
	for view in views:
		if view.get_minimum_size().x > 0.0:
			view.grab_focus()
			return


func _on_inventory_changed() -> void:
	_status.show_weight(_watched)
	# A client learns of its equipment slots only with its first state.
	if _find_wearer() and not _has_wearer:
		_rebuild()


func _update_texts() -> void:
	if not _is_open:
		return
	_equipment.title.text = tr("Equipment").to_upper()
	_carried.title.text = tr("Inventory").to_upper()
	_loot.title.text = (
		(loot_title if loot_title else _Words.name_loot(_loot_view.inventory)).to_upper()
	)
	_status.show_weight(_watched)
	_hints.refresh()


func _fit() -> void:
	var ratios := size / _DESIGN_SIZE.max(_canvas.get_combined_minimum_size())
	var factor := minf(ratios.x, ratios.y)
	if factor <= 0.0 or not is_inside_tree():
		return
	_canvas.scale = Vector2.ONE * factor
	_canvas.size = size / factor
	var stretch := get_viewport().get_final_transform().get_scale().y
	_Look.sharpen(0.0 if is_equal_approx(factor, 1.0) else factor * stretch)
