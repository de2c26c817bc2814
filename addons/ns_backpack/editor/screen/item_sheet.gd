@tool
extends "sheet_canvas.gd"
## The table's mouse and keyboard: selecting, sorting, resizing and dragging.

signal selection_changed
## The author has gone to one item alone.
signal item_chosen(item: ItemDefinition)
signal sort_requested(column: NsSheetColumn)
signal column_resized
## The cell under the cursor is to be edited. [param typed] is the letter that began it, if any.
signal edit_requested(typed: String)
signal menu_requested(at: Vector2)
signal scrolled

const WHEEL: Dictionary[MouseButton, Vector2] = {
	MOUSE_BUTTON_WHEEL_UP: Vector2.UP,
	MOUSE_BUTTON_WHEEL_DOWN: Vector2.DOWN,
	MOUSE_BUTTON_WHEEL_LEFT: Vector2.LEFT,
	MOUSE_BUTTON_WHEEL_RIGHT: Vector2.RIGHT,
}
const WHEEL_ROWS := 3.0

# The row from which Shift selects.
var _anchor := 0
var _resized: NsSheetColumn
# A click counts on release, since it may turn into a drag to what the inspector shows.
var _is_click_pending := false


func _init() -> void:
	super()
	focus_mode = FOCUS_ALL
	size_flags_vertical = SIZE_EXPAND_FILL


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		_on_button(event as InputEventMouseButton)
	elif event is InputEventMouseMotion:
		_on_motion(event as InputEventMouseMotion)
	elif event is InputEventPanGesture:
		scroll((event as InputEventPanGesture).delta)
		scrolled.emit()
	elif event is InputEventKey and event.is_pressed() and not items.is_empty():
		if _on_key(event as InputEventKey):
			accept_event()


func _get_drag_data(_at_position: Vector2) -> Variant:
	if not _is_click_pending:
		return null
	_is_click_pending = false
	var dragged := get_selection()
	var label := NsCatalogFiles.count(dragged.size(), "item")
	set_drag_preview(
		NsEditorWidgets.caption(label if dragged.size() > 1 else NsCatalogFiles.name_of(dragged[0]))
	)
	if dragged[0].is_built_in():
		return {"type": "resource", "resource": dragged[0]}
	var files := PackedStringArray()
	for item in dragged:
		files.append(item.resource_path)
	return {"type": "files", "files": files}


## Replaces the rows. The cursor stays on its item, and what is no longer shown is not selected.
func show_items(new_items: Array[ItemDefinition]) -> void:
	var row := new_items.find(items[cursor.y]) if cursor.y < items.size() else -1
	cursor.y = row if row >= 0 else cursor.y
	items = new_items
	update_layout()
	_anchor = cursor.y
	_set_selection(get_selection())


## In the order of the rows.
func get_selection() -> Array[ItemDefinition]:
	var found: Array[ItemDefinition] = []
	for item in items:
		if item in selected:
			found.append(item)
	return found


## Selects one item alone and scrolls to it, if it has a row.
func go_to(item: ItemDefinition) -> void:
	if item in items:
		_move_to(Vector2i(cursor.x, items.find(item)), false)


func _set_selection(chosen: Array[ItemDefinition]) -> void:
	selected.clear()
	for item in chosen:
		selected[item] = true
	queue_redraw()
	selection_changed.emit()


func _move_to(cell: Vector2i, extends_selection: bool) -> void:
	cursor = cell.clamp(Vector2i.ZERO, Vector2i(columns.size(), items.size()) - Vector2i.ONE)
	_anchor = _anchor if extends_selection else cursor.y
	_set_selection(items.slice(mini(_anchor, cursor.y), maxi(_anchor, cursor.y) + 1))
	reveal_cursor()


func _on_button(event: InputEventMouseButton) -> void:
	var cell := get_cell_at(event.position)
	if event.button_index in WHEEL:
		var step := WHEEL[event.button_index] * WHEEL_ROWS * (event.factor if event.factor else 1.0)
		if event.pressed:
			scroll(Vector2(step.y, step.x) if event.shift_pressed else step)
			scrolled.emit()
	elif not event.pressed:
		_on_release(event.position)
	elif cell.y == HEADER and event.button_index == MOUSE_BUTTON_LEFT:
		_resized = _find_edge(event.position)
		if _resized == null and cell.x < columns.size():
			sort_requested.emit(columns[cell.x])
	elif cell.y != HEADER and cell.y < items.size():
		_on_press(Vector2i(mini(cell.x, columns.size() - 1), cell.y), event)


func _on_press(cell: Vector2i, event: InputEventMouseButton) -> void:
	var item := items[cell.y]
	if event.shift_pressed or item not in selected and not event.is_command_or_control_pressed():
		_move_to(cell, event.shift_pressed)
	cursor = cell
	queue_redraw()
	if event.button_index == MOUSE_BUTTON_RIGHT:
		menu_requested.emit(event.position)
	elif event.is_command_or_control_pressed():
		_anchor = cell.y
		if not selected.erase(item):
			selected[item] = true
		selection_changed.emit()
	elif event.double_click and columns[cell.x].type != TYPE_BOOL:
		edit_requested.emit("")
	else:
		_is_click_pending = event.button_index == MOUSE_BUTTON_LEFT and not event.shift_pressed


func _on_release(point: Vector2) -> void:
	if _resized != null:
		_resized = null
		column_resized.emit()
	elif _is_click_pending and not items.is_empty():
		var area := get_cell_rect(cursor)
		var is_on_tick := absf(point.x - area.get_center().x) < area.size.y / 2.0
		if is_on_tick and columns[cursor.x].read(items[cursor.y]) is bool:
			edit_requested.emit("")
		else:
			_move_to(cursor, false)
			item_chosen.emit(items[cursor.y])
	_is_click_pending = false


func _on_motion(event: InputEventMouseMotion) -> void:
	if _resized != null:
		var left := get_cell_rect(Vector2i(columns.find(_resized), HEADER)).position.x
		_resized.width = maxf(event.position.x - left, NsEditorWidgets.scaled(40))
		update_layout()
	var is_on_edge := _resized != null or _find_edge(event.position) != null
	mouse_default_cursor_shape = CURSOR_HSPLIT if is_on_edge else CURSOR_ARROW


func _find_edge(point: Vector2) -> NsSheetColumn:
	for index in columns.size():
		var area := get_cell_rect(Vector2i(index, HEADER))
		if point.y < area.end.y and absf(point.x - area.end.x) <= NsEditorWidgets.scaled(4):
			return columns[index]
	return null


# Returns whether the key was used.
func _on_key(event: InputEventKey) -> bool:
	var rows: Dictionary[Key, int] = {
		KEY_UP: -1,
		KEY_DOWN: 1,
		KEY_PAGEUP: -get_page_rows(),
		KEY_PAGEDOWN: get_page_rows(),
		KEY_HOME: -items.size(),
		KEY_END: items.size(),
	}
	var is_command := event.is_command_or_control_pressed()
	if event.keycode in rows:
		_move_to(cursor + Vector2i(0, rows[event.keycode]), event.shift_pressed)
		if not event.shift_pressed:
			item_chosen.emit(items[cursor.y])
	elif event.keycode in [KEY_LEFT, KEY_RIGHT]:
		cursor.x = clampi(
			cursor.x + (1 if event.keycode == KEY_RIGHT else -1), 0, columns.size() - 1
		)
		reveal_cursor()
	elif is_command and event.keycode == KEY_A:
		_set_selection(items)
	elif event.keycode in [KEY_ENTER, KEY_KP_ENTER, KEY_SPACE]:
		edit_requested.emit("")
	elif event.unicode > KEY_SPACE and event.keycode != KEY_DELETE and not is_command:
		edit_requested.emit(char(event.unicode))
	else:
		return false
	return true
