@tool
extends TestCase
## The mouse and keyboard of a test in the real editor.


## Presses at the first of the control's points, and lets go at the last.
func drag(control: Control, points: Array, with_shift := false) -> void:
	if EditorInterface.get_inspector().is_ancestor_of(control):
		EditorInterface.get_inspector().ensure_control_visible(control)
		await frames(2)
	var places := points.map(func(point): return _to_window(control, point))
	_move(places[0], Vector2.ZERO, 0)
	_set_button(places[0], MOUSE_BUTTON_LEFT, true, with_shift)
	for index in range(1, places.size()):
		_move(places[index], places[index] - places[index - 1], MOUSE_BUTTON_MASK_LEFT)
	_set_button(places[-1], MOUSE_BUTTON_LEFT, false, with_shift)
	await frames(2)


## Moves to its middle. False while something in the main window covers it, such as a toast.
func point_at(control: Control) -> bool:
	var root := get_tree().root
	if control.get_viewport() != root or EditorInterface.get_inspector().is_ancestor_of(control):
		return true
	_move(_to_window(control, control.size / 2.0), Vector2.ZERO, 0)
	return root.gui_get_hovered_control() == control


## Drags files as the FileSystem dock does, and lets go at a point of [param target].
func drop(resources: Array, target: Control, point := Vector2.INF) -> void:
	EditorInterface.get_inspector().ensure_control_visible(target)
	await frames(2)
	var place := _to_window(target, point if point.is_finite() else target.size / 2.0)
	var files := PackedStringArray(resources.map(func(resource): return resource.resource_path))
	EditorInterface.get_base_control().force_drag({"type": "files", "files": files}, null)
	_move(place, Vector2.ONE, MOUSE_BUTTON_MASK_LEFT)
	_set_button(place, MOUSE_BUTTON_LEFT, false)
	await frames(3)


## Drags from a point of one control to the middle of another.
func carry(source: Control, point: Vector2, target: Control) -> void:
	EditorInterface.get_inspector().ensure_control_visible(target)
	await frames(2)
	var end := target.get_global_rect().get_center() - source.global_position
	await drag(source, [point, point + Vector2(20, 0), end - Vector2.ONE, end])


## Picks the entry of an open menu whose text begins with [param words].
func choose(words: String, menu: PopupMenu) -> void:
	for index in menu.item_count:
		if menu.visible and menu.get_item_text(index).begins_with(words):
			menu.set_focused_item(index)
			hit(KEY_ENTER)
			await frames(2)
			return
	fail("no open menu has " + words)


func scroll_up(control: Control) -> void:
	for is_pressed in [true, false]:
		_set_button(_to_window(control, control.size / 2.0), MOUSE_BUTTON_WHEEL_UP, is_pressed)
	await frames(2)


## Types over the text of a field.
func type(field: LineEdit, text: String) -> void:
	field.grab_focus()
	field.edit()
	field.select_all()
	hit(KEY_BACKSPACE)
	await write(text)


## Types wherever the focus is.
func write(text: String) -> void:
	for letter in text:
		hit(KEY_NONE, letter.unicode_at(0))
	await frames(2)


func hit(key: int, unicode := 0) -> void:
	for is_pressed in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key & KEY_CODE_MASK
		event.unicode = unicode
		event.command_or_control_autoremap = key & KEY_MASK_CMD_OR_CTRL != 0
		event.shift_pressed = key & KEY_MASK_SHIFT != 0
		event.pressed = is_pressed
		_send(event)


func undo() -> void:
	await shortcut(KEY_Z)


func redo() -> void:
	await shortcut(KEY_Z | KEY_MASK_SHIFT)


## Hits a key with Ctrl, away from any text field that would take it.
func shortcut(key: int) -> void:
	get_tree().root.gui_release_focus()
	hit(key | KEY_MASK_CMD_OR_CTRL)
	await frames(2)


func _to_window(control: Control, point: Vector2) -> Vector2:
	var window := control.get_window()
	var corner := Vector2(window.position) if window.is_embedded() else Vector2.ZERO
	return corner + control.get_global_transform() * point


func _move(place: Vector2, relative: Vector2, buttons: int) -> void:
	var event := InputEventMouseMotion.new()
	event.position = place
	event.relative = relative
	event.button_mask = buttons
	_send(event)


func _set_button(place: Vector2, button: MouseButton, is_pressed: bool, shift := false) -> void:
	var event := InputEventMouseButton.new()
	event.position = place
	event.button_index = button
	event.pressed = is_pressed
	event.shift_pressed = shift
	_send(event)


func _send(event: InputEvent) -> void:
	if event is InputEventMouse:
		event.global_position = event.position
	Input.parse_input_event(event)
	Input.flush_buffered_events()
