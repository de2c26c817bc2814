@tool
extends EditorPlugin
## Puts the authoring tools into the editor. It loads no imported file, because on a project's
## first start plugins run before anything has been imported.

const NsBakeCommand := preload("baking/bake_command.gd")
const NsBaker := preload("baking/baker.gd")
const NsInspectorPlugin := preload("inspector/inspector_plugin.gd")
const NsItemsDock := preload("dock/items_dock.gd")
const NsStudioPanel := preload("panel/studio_panel.gd")

var _baker: NsBaker
var _dock: NsItemsDock
var _panel: NsStudioPanel
var _inspector_plugin: NsInspectorPlugin


func _enter_tree() -> void:
	_baker = NsBaker.new()
	add_child(_baker)
	_panel = NsStudioPanel.new(_baker)
	add_control_to_bottom_panel(_panel, "Icon Studio")
	_dock = NsItemsDock.new()
	_dock.bake_requested.connect(_bake)
	add_control_to_dock(DOCK_SLOT_LEFT_UR, _dock)
	_inspector_plugin = NsInspectorPlugin.new()
	_inspector_plugin.studio_requested.connect(_open_studio)
	_inspector_plugin.bake_requested.connect(_bake)
	add_inspector_plugin(_inspector_plugin)
	if NsBakeCommand.is_requested():
		add_child(NsBakeCommand.new(_baker))


func _exit_tree() -> void:
	remove_inspector_plugin(_inspector_plugin)
	remove_control_from_docks(_dock)
	remove_control_from_bottom_panel(_panel)
	for node: Node in [_dock, _panel, _baker]:
		node.queue_free()


func _enable_plugin() -> void:
	_rebuild_inspector()


func _disable_plugin() -> void:
	_rebuild_inspector()


# The inspector does so at the end of the frame, when the tools have come or gone.
func _rebuild_inspector() -> void:
	var inspected := EditorInterface.get_inspector().get_edited_object()
	if inspected != null:
		inspected.notify_property_list_changed()


func _open_studio(definition: ItemDefinition) -> void:
	_panel.edit(definition)
	make_bottom_panel_item_visible(_panel)


func _bake(definitions: Array[ItemDefinition]) -> void:
	make_bottom_panel_item_visible(_panel)
	await _baker.bake(definitions)
