extends RefCounted
## Lets the rows of a list be used as the tiles of a view are: tooltips, menus, shortcuts, carrying.

const NsEvents := preload("../input/events.gd")
const NsOverlay := preload("../overlay.gd")
const NsPress := preload("../input/press.gd")
const NsRowList := preload("row_list.gd")
const NsStandIn := preload("../input/stand_in.gd")
const NsViewportSpace := preload("../viewport_space.gd")

var is_read_only := false

var _rows: NsRowList
var _view: NsInventoryView
# Gives the item of a row, or null.
var _item_at: Callable
var _press: NsPress
var _pointed_id := 0


## [param view] stands in for the rows.
func _init(rows: NsRowList, view: NsInventoryView, item_at: Callable) -> void:
	_rows = rows
	_view = view
	_item_at = item_at
	rows.gui_input.connect(_on_gui_input)
	rows.pointed.connect(_point_at)


func activate(item: NsItem) -> void:
	if not is_read_only:
		NsOverlay.of(_view).get_commands(_view, item).run(&"activate")


## For keys and fingers, which have no other way to lift a row.
func add_move_entry(menu: NsItemMenu) -> void:
	if NsOverlay.of(_view).can_lift(_view):
		menu.add_entry(&"move", tr("Move"), NsStandIn.carry.bind(_view, menu.item.id, 0, null))


func _point_at(index: int) -> void:
	var item := _get_item(index)
	var id := item.id if item else 0
	if id == _pointed_id or not _view.is_inside_tree():
		return
	_pointed_id = id
	var beside := NsViewportSpace.to_viewport(_rows, _rows.get_row_rect(index))
	NsOverlay.of(_view).popups.offer_tooltip_beside(_view, item, beside)
	_view.item_hovered.emit(item)


func _get_item(index: int) -> NsItem:
	return _item_at.call(index)


func _on_gui_input(event: InputEvent) -> void:
	var is_for_it := NsEvents.is_for(event, NsViewportSpace.get_device(_rows))
	if is_read_only or NsEvents.is_emulated(event) or not is_for_it:
		return
	if NsOverlay.find_carrying(_view):
		_press = null
	elif _use_pointer(event) if NsEvents.is_pointer(event) else _use_key(event):
		_rows.accept_event()


func _use_pointer(event: InputEvent) -> bool:
	var at := NsEvents.get_position(event)
	var item := _get_item(_rows.get_row_at(at))
	if _press and _press.has_become_drag(event):
		var start := _press.position
		var way := (at - start).abs()
		_press = null
		# A finger that goes up or down scrolls.
		return (not NsEvents.is_touch(event) or way.x > way.y) and _lift(start, event)
	if NsEvents.presses(event, NsInventoryInput.MENU) and item:
		_open_menu(at, event)
		return true
	if not NsEvents.is_primary(event):
		return false
	var was_pressed := _press != null and NsPress.is_click_end(event)
	_press = null
	if event.is_pressed():
		return item != null and _push(item, event)
	return was_pressed and item != null and _click(at, event)


func _push(item: NsItem, event: InputEvent) -> bool:
	if not NsOverlay.of(_view).get_commands(_view, item).run_modified_click(event):
		_press = NsPress.new(event)
	return _press == null


func _click(at: Vector2, event: InputEvent) -> bool:
	if NsEvents.is_touch(event):
		_open_menu(at, event)
		return true
	return _view.carry_mode == NsInventoryView.CARRY_CLICK and _lift(at, event)


func _use_key(event: InputEvent) -> bool:
	var index := _rows.hovered if _rows.hovered >= 0 else _rows.selected
	var item := _get_item(index)
	if not item or not event.is_pressed():
		return false
	var point := NsViewportSpace.to_viewport(_rows, _rows.get_row_rect(index)).get_center()
	return NsOverlay.of(_view).get_commands(_view, item).run_shortcut(event, point)


func _lift(at: Vector2, event: InputEvent) -> bool:
	var item := _get_item(_rows.get_row_at(at))
	return (
		item != null and NsStandIn.carry(_view, item.id, NsEvents.count_lifted(item, event), event)
	)


func _open_menu(at: Vector2, event: InputEvent) -> void:
	var index := _rows.get_row_at(at)
	var commands := NsOverlay.of(_view).get_commands(_view, _get_item(index))
	var point := _rows.get_global_transform_with_canvas() * at
	_rows.select(index)
	commands.open_menu(point, NsEvents.is_touch(event))
