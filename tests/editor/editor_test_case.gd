@tool
extends "editor_input.gd"
## The base of the tests in `plugin/`, which drive the real editor by mouse and keyboard.
##
## The tests of a file share one editor and one project, which is new when the file starts.

const Models := preload("models.gd")

const ITEMS := "res://items"
const SCENE := "res://scene.tscn"


func after_each() -> void:
	EditorInterface.inspect_object(null)
	await scanned()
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
	EditorInterface.get_resource_filesystem().update_file(resource.resource_path)
	return resource


## Waits until the editor's scan has ended. It logs an error for a file that is removed meanwhile.
func scanned() -> void:
	while EditorInterface.get_resource_filesystem().is_scanning():
		await frames(1)
	# What the scan has found is read in the frame after it.
	await frames(2)


## Waits until the tools that can be seen show the project as it is now.
func reviewed() -> void:
	var files := EditorInterface.get_resource_filesystem()
	# The test has made the folder behind the editor's back.
	if files.get_filesystem_path(ITEMS) == null and DirAccess.dir_exists_absolute(ITEMS):
		files.scan()
		await files.sources_changed
	await frames(2)
	await until(find("reviewer").is_current, "the review", 30.0)
	await frames(2)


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
			await until(point_at.bind(button), "nothing to cover the button " + words, 30.0)
			await drag(button, [button.size / 2.0])
			return
	fail("there is no button for " + words)


## The cells of each row of a tree, at any depth.
func read_rows(tree: Tree) -> Array:
	var rows := []
	var row := tree.get_root().get_next_in_tree() if tree.get_root() else null
	while row != null:
		rows.append(" | ".join(range(tree.columns).map(row.get_text)))
		row = row.get_next_in_tree()
	return rows


## Runs another Godot on this project. Gives its exit code and its log.
func run_godot(arguments: Array) -> Dictionary:
	var output := []
	# It would rather end by itself than outlive a test that has timed out.
	var common := ["--path", ProjectSettings.globalize_path("res://"), "--quit-after", "5000"]
	var code := OS.execute(OS.get_executable_path(), common + arguments, output, true)
	# In this log, its errors and warnings are judged as the test's own.
	printerr(output[0])
	return {"code": code, "log": output[0]}
