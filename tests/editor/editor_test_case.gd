@tool
extends TestCase
## The base of the tests in `plugin/`, which drive the real editor by mouse and keyboard.
##
## The tests of a file share one editor and one project, which is new when the file starts.

const Models := preload("models.gd")

const ITEMS := "res://items"
const SCENE := "res://scene.tscn"


func after_each() -> void:
	EditorInterface.inspect_object(null)
	await frames(1)
	EditorInterface.get_editor_undo_redo().clear_history()
	for file in DirAccess.get_files_at(ITEMS) if DirAccess.dir_exists_absolute(ITEMS) else []:
		DirAccess.remove_absolute(ITEMS.path_join(file))
		EditorInterface.get_resource_filesystem().update_file(ITEMS.path_join(file))
	NsCatalog.rescan()


## Gives [param resource] a file in the item folder.
func save(resource: Resource, base_name: String) -> Resource:
	DirAccess.make_dir_absolute(ITEMS)
	resource.take_over_path(ITEMS.path_join(base_name + ".tres"))
	ResourceSaver.save(resource, "", ResourceSaver.FLAG_REPLACE_SUBRESOURCE_PATHS)
	NsCatalog.rescan()
	return resource


## What the file of [param resource] holds now.
func on_disk(resource: Resource) -> Resource:
	return ResourceLoader.load(resource.resource_path, "", ResourceLoader.CACHE_MODE_IGNORE)


## Puts a node into the open scene for one test.
func add_to_scene(node: Node) -> Node:
	if EditorInterface.get_edited_scene_root() == null:
		ResourceSaver.save(Models.scene([]), SCENE)
		EditorInterface.open_scene_from_path(SCENE)
		await frames(2)
	EditorInterface.get_edited_scene_root().add_child(node, true)
	node.owner = node.get_parent()
	return own(node)


func inspect(object: Object) -> void:
	EditorInterface.inspect_object(object)
	await frames(3)


## The nodes of the editor that have the script of this name.
func find_all(script_name: String, under: Node = get_tree().root) -> Array:
	var has_script := func(node: Node) -> bool:
		var script: Script = node.get_script()
		return script != null and script.resource_path.get_file() == script_name + ".gd"
	return under.find_children("*", "", true, false).filter(has_script)


func find(script_name: String) -> Node:
	return find_all(script_name).front()


## The visible nodes of a class.
func find_shown(type: String, under: Node) -> Array:
	var is_shown := func(node): return node.visible if node is Window else node.is_visible_in_tree()
	return under.find_children("*", type, true, false).filter(is_shown)


## The inspector's editor of a property.
func find_property(property: StringName) -> EditorProperty:
	var editors := find_shown("EditorProperty", EditorInterface.get_inspector())
	return editors.filter(func(editor): return editor.get_edited_property() == property).front()


## All that the labels under a node say.
func read(under: Node) -> String:
	var lines := find_shown("Label", under).map(func(label): return label.text)
	lines += find_shown("RichTextLabel", under).map(func(label): return label.get_parsed_text())
	return "\n".join(lines)


## Clicks the button whose text, or else whose tooltip, begins with [param words].
func press(words: String, under: Node) -> void:
	await frames(2)
	for button: Button in find_shown("Button", under):
		if (button.text if button.text else button.tooltip_text).begins_with(words):
			await drag(button, [button.size / 2.0])
			return
	fail("there is no button for " + words)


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


## Runs another Godot on this project. Gives its exit code and its log.
func run_godot(arguments: Array) -> Dictionary:
	var output := []
	# It would rather end by itself than outlive a test that has timed out.
	var common := ["--path", ProjectSettings.globalize_path("res://"), "--quit-after", "5000"]
	var code := OS.execute(OS.get_executable_path(), common + arguments, output, true)
	# In this log, its errors and warnings are judged as the test's own.
	printerr(output[0])
	return {"code": code, "log": output[0]}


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
