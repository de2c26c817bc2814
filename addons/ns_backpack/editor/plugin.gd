@tool
extends EditorPlugin
## Puts the authoring tools into the editor. It loads no imported file, because on a project's
## first start plugins run before anything has been imported.

const BakeCommand := preload("baking/bake_command.gd")
const Baker := preload("baking/baker.gd")
const InspectorPlugin := preload("inspector/inspector_plugin.gd")
const ItemsDock := preload("dock/items_dock.gd")
const StudioPanel := preload("panel/studio_panel.gd")

var _baker: Baker
var _dock: ItemsDock
var _panel: StudioPanel
var _inspector_plugin: InspectorPlugin


func _enter_tree() -> void:
	_baker = Baker.new()
	add_child(_baker)
	_panel = StudioPanel.new(_baker)
	add_control_to_bottom_panel(_panel, "Icon Studio")
	_dock = ItemsDock.new()
	_dock.bake_requested.connect(_bake)
	add_control_to_dock(DOCK_SLOT_LEFT_UR, _dock)
	_inspector_plugin = InspectorPlugin.new()
	_inspector_plugin.studio_requested.connect(_open_studio)
	_inspector_plugin.bake_requested.connect(_bake)
	add_inspector_plugin(_inspector_plugin)
	if BakeCommand.is_requested():
		add_child(BakeCommand.new(_baker))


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
	_baker.bake(definitions)
