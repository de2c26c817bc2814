@tool
extends EditorPlugin
## Puts the authoring tools into the editor. It loads no imported file, because on a project's
## first start plugins run before anything has been imported.

const NsBakeCommand := preload("baking/bake_command.gd")
const NsBaker := preload("baking/baker.gd")
const NsDebuggerPlugin := preload("debugger/debugger_plugin.gd")
const NsInspectorPlugin := preload("inspector/inspector_plugin.gd")
const NsItemsScreen := preload("screen/items_screen.gd")
const NsReviewer := preload("review/reviewer.gd")
const NsStudioPanel := preload("panel/studio_panel.gd")

var _baker: NsBaker
var _reviewer: NsReviewer
var _screen: NsItemsScreen
var _panel: NsStudioPanel
var _inspector_plugin: NsInspectorPlugin
var _debugger_plugin: NsDebuggerPlugin


func _enter_tree() -> void:
	_baker = NsBaker.new()
	add_child(_baker)
	_panel = NsStudioPanel.new(_baker)
	add_control_to_bottom_panel(_panel, "Icon Studio")
	_reviewer = NsReviewer.new()
	add_child(_reviewer)
	scene_changed.connect(_reviewer.note_edit.unbind(1))
	_screen = NsItemsScreen.new(_reviewer)
	_screen.bake_requested.connect(_bake)
	_screen.hide()
	EditorInterface.get_editor_main_screen().add_child(_screen)
	_inspector_plugin = NsInspectorPlugin.new(_reviewer)
	_inspector_plugin.studio_requested.connect(_open_studio)
	_inspector_plugin.bake_requested.connect(_bake)
	add_inspector_plugin(_inspector_plugin)
	_debugger_plugin = NsDebuggerPlugin.new()
	add_debugger_plugin(_debugger_plugin)
	if NsBakeCommand.is_requested():
		add_child(NsBakeCommand.new(_baker))


func _exit_tree() -> void:
	remove_debugger_plugin(_debugger_plugin)
	remove_inspector_plugin(_inspector_plugin)
	remove_control_from_bottom_panel(_panel)
	for node: Node in [_screen, _panel, _baker, _reviewer]:
		node.queue_free()


func _has_main_screen() -> bool:
	return true


func _get_plugin_name() -> String:
	return "Items"


func _get_plugin_icon() -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(&"FileList", &"EditorIcons")


func _make_visible(is_visible: bool) -> void:
	if is_instance_valid(_screen):
		_screen.visible = is_visible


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
