@tool
extends EditorPlugin
## Runs the tests of one file inside the editor, once that has started up.

const BakeCommand := preload("res://addons/ns_backpack/editor/baking/bake_command.gd")
const Supervisor := preload("res://harness/supervisor.gd")


func _ready() -> void:
	# A test may start another editor on its project.
	if Supervisor.arguments("file").is_empty():
		return
	# The editor's own window would take most of the time of a render in software.
	RenderingServer.viewport_set_active(get_tree().root.get_viewport_rid(), false)
	var settings := EditorInterface.get_editor_settings()
	# With no window manager the editor never has the focus, and would idle at 10 frames a second.
	settings.set_setting("interface/editor/unfocused_low_processor_mode_sleep_usec", 5000)
	# Godot 4.6 leaks the buttons of an unfolded list's unused rows, so tests fill a short page. It is
	# set this early because the inspector is rebuilt a while after.
	settings.set_setting("interface/inspector/max_array_dictionary_items_per_page", 2)
	await EditorInterface.get_resource_filesystem().sources_changed
	await BakeCommand.wait_for_quiet(get_tree())
	var script: GDScript = load(Supervisor.arguments("file")[0])
	if script != null and script.can_instantiate():
		var tests := _plan(script)
		Supervisor.tell("plan", {"tests": tests})
		for test in tests:
			await _run(script.new(), test)
	get_tree().quit()


func _plan(script: GDScript) -> Array:
	var names := script.get_script_method_list().map(func(method): return method.name)
	return names.filter(_is_wanted)


func _is_wanted(test: String) -> bool:
	var filter := Supervisor.arguments("filter")[0]
	if test in Supervisor.arguments("done"):
		return false
	return test.begins_with("test_") and (filter.is_empty() or filter in test)


# Leaked nodes are not counted here, as the editor keeps many out of the tree. Godot reports them
# on exit.
func _run(case: Node, test: String) -> void:
	Supervisor.tell("begin", {"test": test})
	add_child(case)
	for step in ["before_each", test, "after_each", "_tear_down"]:
		await case.call(step)
	case.queue_free()
	await get_tree().process_frame
	Supervisor.tell("end")
