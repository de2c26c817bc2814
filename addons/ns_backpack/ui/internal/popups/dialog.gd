extends Control
## A popup that takes all input until it is answered: a menu, or the choice of how many to split.

const NsEvents := preload("../input/events.gd")
const NsMenuEntries := preload("menu_entries.gd")
const NsOverlay := preload("../overlay.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsWidgets := preload("../style/widgets.gd")

const MENU_WIDTH := 140.0
const SPLIT_WIDTH := 220.0

var panel := PanelContainer.new()

var _view: NsInventoryView
var _inventory: NsInventory
var _item: NsItem
var _focusable: Array[Control] = []
var _confirm: Callable
var _previous_focus: Control


## It closes by itself if [param item], which may be null, leaves the view's inventory.
func _init(view: NsInventoryView, item: NsItem) -> void:
	_view = view
	_inventory = view.inventory
	_item = item
	add_child(panel)


func _ready() -> void:
	size = get_viewport_rect().size
	_previous_focus = get_viewport().gui_get_focus_owner()
	for index in _focusable.size():
		var control := _focusable[index]
		control.focus_next = _focusable[(index + 1) % _focusable.size()].get_path()
		control.focus_previous = _focusable[index - 1].get_path()
		control.focus_neighbor_bottom = control.focus_next
		control.focus_neighbor_top = control.focus_previous
		control.focus_neighbor_left = ^"."
		control.focus_neighbor_right = ^"."
	_focusable[0].grab_focus()


func _process(_delta: float) -> void:
	if not _is_current():
		close()


func _input(event: InputEvent) -> void:
	if NsEvents.presses(event, NsInventoryInput.CANCEL):
		accept_event()
		close()
	elif NsEvents.presses(event, NsInventoryInput.GRAB):
		accept_event()
		var button := get_viewport().gui_get_focus_owner() as Button
		if button in _focusable:
			button.pressed.emit()
		elif _confirm:
			_choose(_confirm)


func _shortcut_input(_event: InputEvent) -> void:
	accept_event()


# This control fills the viewport, behind its panel.
func _gui_input(event: InputEvent) -> void:
	if NsEvents.is_pointer(event) and event.is_pressed() and not NsEvents.is_emulated(event):
		accept_event()
		close()


func build_menu(menu: NsItemMenu) -> void:
	panel.theme_type_variation = &"NsMenu"
	panel.custom_minimum_size.x = MENU_WIDTH
	var rows := NsWidgets.add_box(panel, true, &"NsList")
	var entries := NsMenuEntries.of(menu)
	for id in entries.texts:
		var action := _choose.bind(entries.actions[id])
		var button := NsWidgets.add_button(rows, entries.texts[id], action, &"NsMenuButton")
		button.alignment = HORIZONTAL_ALIGNMENT_LEFT
		button.mouse_entered.connect(button.grab_focus)
		_focusable.append(button)


## [param on_chosen] is given the quantity.
func build_split(on_chosen: Callable) -> void:
	panel.theme_type_variation = &"NsPopup"
	panel.custom_minimum_size.x = SPLIT_WIDTH
	var rows := NsWidgets.add_box(panel, true)
	var header := NsWidgets.add_box(rows, false)
	NsWidgets.add_title(header, NsTextFormat.get_item_name(_item))
	var figure := NsWidgets.add_label(header, "")
	var slider := HSlider.new()
	slider.theme_type_variation = &"NsSlider"
	slider.min_value = 1
	slider.max_value = _item.quantity - 1
	slider.value = ceili(_item.quantity / 2.0)
	var total := _item.quantity
	var show_figure := func(value: float) -> void: figure.text = "%d / %d" % [value, total]
	slider.value_changed.connect(show_figure)
	show_figure.call(slider.value)
	rows.add_child(slider)
	_confirm = func() -> void: on_chosen.call(int(slider.value))
	_focusable = [slider, NsWidgets.add_button(rows, tr("Split"), _choose.bind(_confirm))]


func close() -> void:
	if is_queued_for_deletion():
		return
	hide()
	process_mode = PROCESS_MODE_DISABLED
	queue_free()
	if is_instance_valid(_previous_focus) and _previous_focus.is_visible_in_tree():
		_previous_focus.grab_focus()


func _is_current() -> bool:
	return NsOverlay.is_showing(_view, _inventory) and (not _item or _inventory.get_item(_item.id))


func _choose(action: Callable) -> void:
	close()
	if _is_current() and action.is_valid():
		action.call()
