@tool
extends Object
## Changes that go through the editor's undo history.


## Sets a property in one step. With [param merge], a quick run of such steps becomes one.
static func set_property(
	action: String, target: Object, property: StringName, value: Variant, merge := false
) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(action, UndoRedo.MERGE_ENDS if merge else UndoRedo.MERGE_DISABLE, target)
	history.add_do_property(target, property, value)
	history.add_undo_property(target, property, target.get(property))
	history.commit_action()


## Sets properties of [param subject], of its parts or of its like in one step. Each of
## [param changes] is an object, the name of a property and its new value.
static func set_properties(action: String, subject: Object, changes: Array[Array]) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(action, UndoRedo.MERGE_DISABLE, subject)
	# A part that has not been saved yet would be taken for one of the open scene.
	history.force_fixed_history()
	for change in changes:
		var target: Object = change[0]
		var property: StringName = change[1]
		history.add_do_property(target, property, change[2])
		history.add_undo_property(target, property, target.get(property))
	history.commit_action()


## Calls [code]apply()[/code] on [param change], and [code]revert()[/code] on undo. The history
## keeps it alive, so the step still works after the plugin is switched off.
static func commit(action: String, change: RefCounted) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(action, UndoRedo.MERGE_DISABLE, change)
	history.add_do_method(change, &"apply")
	history.add_undo_method(change, &"revert")
	history.commit_action()


## Writes a resource to its file, with the resources that are embedded in it.
static func save(resource: Resource) -> Error:
	var path := resource.resource_path
	var error := ResourceSaver.save(resource, path, ResourceSaver.FLAG_REPLACE_SUBRESOURCE_PATHS)
	if error != OK:
		push_error("Cannot write %s: %s." % [path, error_string(error)])
	return error
