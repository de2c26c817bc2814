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
const NsListRow := preload("list_row.gd")
const NsPanelWidgets := preload("panel_widgets.gd")
const NsViewportSpace := preload("../viewport_space.gd")

const WHEEL_ROWS := 2.0
const TAP_SLACK := 10.0
const DIMMED := 0.45
## The first column keeps at least this share of the width.
const NAME_SHARE := 0.45

## Gives the [code]NsListRow[/code] of an index.
var row_of: Callable
## The columns' headings. With none, there is no row of headings.
var titles := PackedStringArray()
## It asks for room for all of its rows, but for no more than this many.
var most_rows := 4
var empty_text := ""
var count := 0
var selected := -1
## The row under the mouse, or -1.
var hovered := -1

var _body := Control.new()
var _bar := VScrollBar.new()
# Columns only grow, so that they stand still while the list scrolls.
var _widths := PackedFloat32Array()
var _icon_width := 0.0
var _slid := 0.0
var _keys := NsDirectionKeys.new()


func _init() -> void:
	theme_type_variation = &"NsItemList"
	focus_mode = FOCUS_ALL
	size_flags_vertical = SIZE_EXPAND_FILL
	layout_direction = LAYOUT_DIRECTION_LTR
	_body.clip_contents = true
	_body.mouse_filter = MOUSE_FILTER_IGNORE
	_body.draw.connect(_draw_rows)
	add_child(_body)
	_bar.theme_type_variation = &"NsScrollBar"
	_bar.step = 0.0
	_bar.value_changed.connect(redraw.unbind(1))
	add_child(_bar)
	focus_entered.connect(NsFocusSteps.note_arrival.bind(self))
	mouse_exited.connect(_hover.bind(-1))


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_THEME_CHANGED, NOTIFICATION_TRANSLATION_CHANGED:
			_widths.clear()
			_icon_width = 0.0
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
	var height := clampi(count, 1, most_rows) * _get_row_height() + _get_title_height()
	return Vector2(5.0 * _get_row_height(), height + 2.0)


func _draw() -> void:
	draw_style_box(get_theme_stylebox(&"panel"), Rect2(Vector2.ZERO, size))
	_measure()
	var row := Rect2(_body.position.x, 1.0, _body.size.x, _get_title_height())
	for column in titles.size():
		_draw_cell(self, titles[column], row, column, get_theme_color(&"caption_color"))


## Shows [param rows] rows from now on, with the one at [param index] selected.
func show_rows(rows: int, index: int) -> void:
	count = rows
	selected = index
	hovered = hovered if hovered < count else -1
	_arrange()


func select(index: int) -> void:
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
	return maxf(wanted, _get_text_height())


func _get_text_height() -> float:
	return ceilf(get_theme_font(&"font").get_height(get_theme_font_size(&"font_size")))


func _get_title_height() -> float:
	return 0.0 if titles.is_empty() else _get_text_height() + get_theme_constant(&"padding")


func _arrange() -> void:
	var room := (size - Vector2(2.0, 2.0 + _get_title_height())).maxf(0.0)
	_bar.max_value = count * _get_row_height()
	_bar.page = room.y
	_bar.visible = _bar.max_value > room.y
	var bar_width := _bar.get_combined_minimum_size().x if _bar.visible else 0.0
	_body.position = Vector2(1.0, 1.0 + _get_title_height())
	_body.size = room - Vector2(bar_width, 0.0)
	_bar.position = _body.position + Vector2(_body.size.x, 0.0)
	_bar.size = Vector2(bar_width, room.y)
	update_minimum_size()
	redraw()


func _get_visible_rows() -> Array:
	var last := ceili((_bar.value + _body.size.y) / _get_row_height())
	return range(floori(_bar.value / _get_row_height()), mini(last, count))


func _measure() -> void:
	_widen(titles)
	var box := _get_row_height() - 2.0
	for index: int in _get_visible_rows():
		var row: NsListRow = row_of.call(index)
		_widen(row.texts)
		if row.icon:
			_icon_width = maxf(_icon_width, _fit(row.icon, Vector2(2.0 * box, box)).x)


func _widen(texts: PackedStringArray) -> void:
	_widths.resize(maxi(_widths.size(), texts.size()))
	var font := get_theme_font(&"font")
	var font_size := get_theme_font_size(&"font_size")
	for column in range(1, texts.size()):
		if texts[column]:
			var text := font.get_string_size(
				texts[column], HORIZONTAL_ALIGNMENT_LEFT, -1, font_size
			)
			var width := ceilf(text.x) + 2.0 * get_theme_constant(&"padding")
			_widths[column] = maxf(_widths[column], width)


## Where a column begins and ends, in the body.
func _get_span(column: int) -> Vector2:
	var wanted := 0.0
	var after := 0.0
	for index in range(1, _widths.size()):
		wanted += _widths[index]
		after += _widths[index] if index > column else 0.0
	var share := minf(1.0, _body.size.x * (1.0 - NAME_SHARE) / maxf(wanted, 1.0))
	var end := floorf(_body.size.x - after * share)
	if column > 0:
		return Vector2(end - ceilf(_widths[column] * share), end)
	return Vector2(_icon_width + get_theme_constant(&"padding") if _icon_width else 0.0, end)


## Pixel art is magnified only by whole numbers.
func _fit(icon: Texture2D, box: Vector2) -> Vector2:
	var ratio := box / icon.get_size().maxf(1.0)
	var factor := minf(ratio.x, ratio.y)
	return (icon.get_size() * (floorf(factor) if factor >= 1.0 else factor)).round()


func _draw_rows() -> void:
	_measure()
	if count == 0:
		var line := Rect2(0.0, 0.0, _body.size.x, _get_row_height())
		_draw_cell(_body, empty_text, line, 0, get_theme_color(&"caption_color"))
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
		_draw_row(row, rect)


func _draw_row(row: NsListRow, rect: Rect2) -> void:
	var tint := Color(Color.WHITE, DIMMED if row.is_dimmed else 1.0)
	if row.icon:
		var box := Vector2(_icon_width, rect.size.y - 2.0)
		var extent := _fit(row.icon, box)
		var inset := Vector2(get_theme_constant(&"padding"), 1.0) + ((box - extent) / 2.0).floor()
		_body.draw_texture_rect(row.icon, Rect2(rect.position + inset, extent), false, tint)
	for column in row.texts.size():
		var color := row.color if column == 0 and row.color.a else get_theme_color(&"font_color")
		_draw_cell(_body, row.texts[column], rect, column, color * tint)


func _draw_cell(canvas: Control, text: String, row: Rect2, column: int, color: Color) -> void:
	var span := _get_span(column)
	var padding := get_theme_constant(&"padding")
	var line := TextLine.new()
	line.add_string(text, get_theme_font(&"font"), get_theme_font_size(&"font_size"))
	line.width = maxf(span.y - span.x - 2.0 * padding, 1.0)
	line.alignment = HORIZONTAL_ALIGNMENT_RIGHT if column > 0 else HORIZONTAL_ALIGNMENT_LEFT
	var inset := Vector2(span.x + padding, (row.size.y - _get_text_height()) / 2.0)
	line.draw(canvas.get_canvas_item(), (row.position + inset).floor(), color)


func _hover(index: int) -> void:
	if index != hovered:
		hovered = index
		_body.queue_redraw()
		pointed.emit(index)


## False at either end, where a ScrollContainer around the list takes over.
func _scroll_by(event: InputEvent) -> bool:
	var button := event as InputEventMouseButton
	var before := _bar.value
	if event is InputEventScreenDrag:
		_slid += (event as InputEventScreenDrag).relative.length()
		_bar.value -= (event as InputEventScreenDrag).relative.y
	elif event is InputEventPanGesture:
		_bar.value += (event as InputEventPanGesture).delta.y * _get_row_height()
	elif button and button.pressed:
		var down := int(button.button_index == MOUSE_BUTTON_WHEEL_DOWN)
		var up := int(button.button_index == MOUSE_BUTTON_WHEEL_UP)
		var notches := (down - up) * (button.factor if button.factor else 1.0)
		_bar.value += notches * WHEEL_ROWS * _get_row_height()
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
			if point.x < _get_span(column).y:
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
