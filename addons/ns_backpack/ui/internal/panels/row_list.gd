extends Control
## Rows with an icon and columns, of which one is selected. It asks only for the rows that can be
## seen, which the engine's ItemList and Tree cannot do.

signal selection_changed
## By a double click, or by the key that lifts an item.
signal activated(index: int)
signal title_pressed(column: int)
## The mouse or the keys have come to a row, or with -1 have left.
signal pointed(index: int)
signal language_changed

const NsDirectionKeys := preload("../input/direction_keys.gd")
const NsEvents := preload("../input/events.gd")
const NsFocusSteps := preload("focus_steps.gd")
const NsListColumns := preload("list_columns.gd")
const NsListRow := preload("list_row.gd")
const NsPanelWidgets := preload("panel_widgets.gd")
const NsViewportSpace := preload("../viewport_space.gd")
const NsWheelSteps := preload("../input/wheel_steps.gd")

const WHEEL_ROWS := 2.0
const TAP_SLACK := 10.0
## It asks for room for so many rows and so many cells across at most, and takes what is spare.
const MOST_ROWS := 3
const MOST_CELLS := 10

## Gives the [code]NsListRow[/code] of an index.
var row_of: Callable
## The columns' headings. With none, there is no row of headings.
var titles := PackedStringArray()
## The column whose title has an arrow, or -1.
var sorted_column := -1
var is_descending := false
var empty_text := ""
var count := 0
var selected := -1
## The row under the mouse, or -1.
var hovered := -1
## Whether it got the keys as a shop or a station opened, and the player has yet to choose a row.
var is_unasked := false

var _body := Control.new()
var _bar := VScrollBar.new()
var _columns := NsListColumns.new(self)
var _measured_titles := PackedStringArray()
var _slid := 0.0
var _keys := NsDirectionKeys.new()


func _init() -> void:
	theme_type_variation = &"NsItemList"
	focus_mode = FOCUS_ALL
	size_flags_vertical = SIZE_EXPAND_FILL
	layout_direction = LAYOUT_DIRECTION_LTR
	NsPanelWidgets.smooth_icons(self)
	_body.clip_contents = true
	_body.mouse_filter = MOUSE_FILTER_IGNORE
	_body.draw.connect(_draw_rows)
	add_child(_body)
	_bar.theme_type_variation = &"NsScrollBar"
	_bar.step = 0.0
	_bar.value_changed.connect(redraw.unbind(1))
	add_child(_bar)
	focus_entered.connect(NsFocusSteps.note_arrival.bind(self))
	focus_exited.connect(func() -> void: is_unasked = false)
	mouse_exited.connect(_hover.bind(-1))


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_THEME_CHANGED, NOTIFICATION_TRANSLATION_CHANGED:
			_columns.reset()
			_arrange.call_deferred()
			language_changed.emit()
		NOTIFICATION_RESIZED:
			_arrange()
		NOTIFICATION_FOCUS_ENTER, NOTIFICATION_FOCUS_EXIT, NOTIFICATION_VISIBILITY_CHANGED:
			redraw()
			pointed.emit(hovered if has_focus() else -1)


func _process(_delta: float) -> void:
	if not has_focus():
		_keys.stop()
		set_process(false)
	var direction := _keys.poll()
	if direction.y:
		_go_to(selected + direction.y)


func _gui_input(event: InputEvent) -> void:
	if NsPanelWidgets.is_foreign(self, event):
		return
	if NsEvents.is_emulated(event):
		# A ScrollContainer around it pans by these.
		if _bar.visible:
			accept_event()
	elif _scroll_by(event) or _point(event) or _step(event):
		accept_event()


func _get_minimum_size() -> Vector2:
	var height := clampi(count, 1, MOST_ROWS) * _get_row_height() + _get_title_height()
	var width := 5.0 * _get_row_height() + _columns.get_wanted_width()
	return Vector2(minf(width, MOST_CELLS * get_theme_constant(&"cell_size")), height + 2.0)


func _draw() -> void:
	draw_style_box(get_theme_stylebox(&"panel"), Rect2(Vector2.ZERO, size))
	_measure()
	var row := Rect2(_body.position.x, 1.0, _body.size.x, _get_title_height())
	for column in titles.size():
		_columns.draw_cell(self, titles[column], row, column, get_theme_color(&"caption_color"))
		if column == sorted_column:
			_columns.draw_arrow(self, row, column, is_descending, get_theme_color(&"accent_color"))


## Shows [param rows] rows from now on, with the one at [param index] selected.
func show_rows(rows: int, index: int) -> void:
	if titles != _measured_titles:
		_measured_titles = titles
		_columns.reset()
	count = rows
	selected = index
	hovered = hovered if hovered < count else -1
	_arrange()


func select(index: int) -> void:
	is_unasked = false
	if index >= 0:
		var top := index * _get_row_height()
		_bar.value = minf(maxf(_bar.value, top + _get_row_height() - _body.size.y), top)
		if has_focus():
			NsViewportSpace.reveal(self, get_row_rect(index))
	if index != selected:
		selected = index
		redraw()
		selection_changed.emit()


func redraw() -> void:
	queue_redraw()
	_body.queue_redraw()


func get_row_rect(index: int) -> Rect2:
	var top := index * _get_row_height() - roundf(_bar.value)
	return Rect2(_body.position + Vector2(0.0, top), Vector2(_body.size.x, _get_row_height()))


## -1 if there is none.
func get_row_at(point: Vector2) -> int:
	var index := floori((point.y - get_row_rect(0).position.y) / _get_row_height())
	return index if _body.get_rect().has_point(point) and index < count else -1


## Empty if the row is scrolled out of sight.
func get_visible_rect(index: int) -> Rect2:
	return get_row_rect(index).intersection(_body.get_rect()) if index >= 0 else Rect2()


func _get_row_height() -> float:
	var wanted := mini(get_theme_constant(&"row_height"), get_theme_constant(&"cell_size"))
	return maxf(wanted, _columns.get_text_height())


func _get_title_height() -> float:
	return 0.0 if titles.is_empty() else _columns.get_text_height() + get_theme_constant(&"padding")


func _arrange() -> void:
	var room := (size - Vector2(2.0, 2.0 + _get_title_height())).maxf(0.0)
	_bar.max_value = count * _get_row_height()
	_bar.page = room.y
	_bar.visible = _bar.max_value > room.y
	var bar_width := _bar.get_combined_minimum_size().x if _bar.visible else 0.0
	_body.position = Vector2(1.0, 1.0 + _get_title_height())
	_body.size = room - Vector2(bar_width, 0.0)
	_columns.width = _body.size.x
	_bar.position = _body.position + Vector2(_body.size.x, 0.0)
	_bar.size = Vector2(bar_width, room.y)
	update_minimum_size()
	redraw()


func _get_visible_rows() -> Array:
	var last := ceili((_bar.value + _body.size.y) / _get_row_height())
	return range(floori(_bar.value / _get_row_height()), mini(last, count))


func _measure() -> void:
	var before := _columns.get_wanted_width()
	_columns.make_room(titles)
	for index: int in _get_visible_rows():
		var row: NsListRow = row_of.call(index)
		_columns.make_room(row.texts, row.icon, _get_row_height())
	if _columns.get_wanted_width() != before:
		update_minimum_size()


func _draw_rows() -> void:
	_measure()
	if count == 0:
		var line := Rect2(0.0, 0.0, _body.size.x, _get_row_height())
		_columns.draw_cell(_body, empty_text, line, 0, get_theme_color(&"caption_color"))
	for index: int in _get_visible_rows():
		var rect := get_row_rect(index)
		rect.position -= _body.position
		if index == selected:
			_body.draw_style_box(
				get_theme_stylebox(&"cursor" if has_focus() else &"selected"), rect
			)
		elif index == hovered:
			_body.draw_style_box(get_theme_stylebox(&"hover"), rect)
		var row: NsListRow = row_of.call(index)
		_columns.draw_row(_body, row, rect)


func _hover(index: int) -> void:
	if index != hovered:
		hovered = index
		_body.queue_redraw()
		pointed.emit(index)


## False at either end, where a ScrollContainer around the list takes over.
func _scroll_by(event: InputEvent) -> bool:
	var before := _bar.value
	if event is InputEventScreenDrag:
		_slid += (event as InputEventScreenDrag).relative.length()
		_bar.value -= (event as InputEventScreenDrag).relative.y
	else:
		_bar.value += NsWheelSteps.measure(event).y * WHEEL_ROWS * _get_row_height()
	if _bar.value != before:
		_hover(-1)
	return _bar.value != before


func _point(event: InputEvent) -> bool:
	if event is InputEventMouseMotion:
		_hover(get_row_at(NsEvents.get_position(event)))
	if not NsEvents.is_primary(event):
		return false
	var button := event as InputEventMouseButton
	if event.is_pressed():
		_slid = 0.0
	# A finger may have come to scroll, so it chooses only as it leaves.
	if event.is_pressed() if button else event.is_released() and _slid < TAP_SLACK:
		_click(NsEvents.get_position(event), button != null and button.double_click)
	return true


func _click(point: Vector2, is_double: bool) -> void:
	var index := get_row_at(point)
	if index >= 0 and is_double and index == selected:
		activated.emit(index)
	elif index >= 0:
		select(index)
	elif point.y < _body.position.y:
		for column in titles.size():
			if point.x < _columns.get_span(column).y:
				title_pressed.emit(column)
				return


func _step(event: InputEvent) -> bool:
	if NsEvents.presses(event, NsInventoryInput.GRAB) and selected >= 0:
		activated.emit(selected)
		return true
	var page := maxi(floori(_body.size.y / _get_row_height()), 1)
	var jumps := {&"ui_page_up": -page, &"ui_page_down": page, &"ui_home": -count, &"ui_end": count}
	for action: StringName in jumps:
		var jump: int = jumps[action]
		if event.is_action_pressed(action, true) and count > 0:
			_go_to(selected + jump)
			return true
	var direction := NsFocusSteps.read(self, _keys, event)
	if not direction:
		return NsDirectionKeys.is_pressed_by(event)
	var next := selected + direction.y if selected >= 0 else 0
	if direction.y and next >= 0 and next < count:
		_go_to(selected + direction.y)
		set_process(true)
		return true
	var is_beside := direction.x != 0 and get_visible_rect(selected).has_area()
	var from := get_row_rect(selected) if is_beside else Rect2(Vector2.ZERO, size)
	return NsFocusSteps.leave(self, from, direction)


func _go_to(index: int) -> void:
	hovered = -1
	select(mini(maxi(index, 0), count - 1))
	pointed.emit(selected)
