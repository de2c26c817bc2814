@tool
extends "../live_panel.gd"
## The Icon Studio panel: poses the item that was inspected last, and bakes.

const NsBakeStatus := preload("bake_status.gd")
const NsBaker := preload("../baking/baker.gd")
const NsCatalogFiles := preload("../catalog_files.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsEdits := preload("../edits.gd")
const NsIconFile := preload("../baking/icon_file.gd")
const NsPoseFields := preload("pose_fields.gd")
const NsPoseView := preload("pose_view.gd")

var _baker: NsBaker
var _definition: ItemDefinition
var _title := NsEditorWidgets.caption()
var _view := NsPoseView.new()
var _fields := NsPoseFields.new()
var _picker := EditorResourcePicker.new()
var _status: NsBakeStatus
var _item_buttons: Array[Button] = []
var _bake_users: Button
var _bake_all: Button


func _init(baker: NsBaker) -> void:
	name = "IconStudio"
	_baker = baker
	_baker.progressed.connect(queue_refresh.unbind(2))
	_baker.finished.connect(queue_refresh.unbind(1))
	_status = NsBakeStatus.new(baker)
	_view.pose_edited.connect(_edit_pose)
	_view.model_loaded.connect(queue_refresh)
	_fields.pose_edited.connect(_edit_pose)
	_picker.base_type = "NsIconPose"
	_picker.size_flags_horizontal = SIZE_EXPAND_FILL
	_picker.resource_changed.connect(_assign_pose)
	var pose_row := _fields.add_row("Pose")
	pose_row.add_child(_picker)
	var tip := "Save the pose as a file, which other items can share."
	_item_buttons.append(NsEditorWidgets.button("Save Pose", &"Save", tip, _save_pose))
	pose_row.add_child(_item_buttons[-1])

	var side := VBoxContainer.new()
	side.custom_minimum_size.x = NsEditorWidgets.scaled(340)
	side.add_child(_fields)
	side.add_child(_status)
	var body := HBoxContainer.new()
	body.size_flags_vertical = SIZE_EXPAND_FILL
	body.add_child(_view)
	body.add_child(side)
	add_child(_make_toolbar())
	add_child(body)


func _ready() -> void:
	EditorInterface.get_inspector().edited_object_changed.connect(_follow_inspector)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_reload_model)
	visibility_changed.connect(_reload_model)
	_follow_inspector()


## Shows [param definition].
func edit(definition: ItemDefinition) -> void:
	_definition = definition
	queue_refresh()


func _refresh() -> void:
	# Not awaited: the view says when its model has loaded.
	_view.show_item.call(_definition)
	var pose := _definition.icon_pose if _definition != null else null
	_title.text = NsCatalogFiles.name_of(_definition) if _definition != null else ""
	_fields.show_pose(_view.get_pose() if _view.has_model() else null)
	_picker.edited_resource = pose
	_picker.editable = _definition != null
	for button in _item_buttons:
		button.disabled = _baker.is_busy() or not _view.has_model()
	var users := NsCatalogFiles.find_users(pose).size() if pose != null else 0
	_bake_users.text = "Re-bake Pose" + (" (%d)" % users if users > 0 else "")
	_bake_users.disabled = _baker.is_busy() or users == 0
	_bake_all.disabled = _baker.is_busy()


func _make_toolbar() -> Control:
	_title.size_flags_horizontal = SIZE_EXPAND_FILL
	_title.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	var bake := NsEditorWidgets.button(
		"Bake", &"Bake", "Write, import and assign this icon.", _bake
	)
	var tip := "Bake the icon of every item that uses this pose."
	_bake_users = NsEditorWidgets.button("Re-bake Pose", &"Bake", tip, _bake_pose)
	tip = "Bake the whole catalogue. Hand-made icons stay."
	_bake_all = NsEditorWidgets.button("Bake All", &"Bake", tip, _bake_catalogue)
	var export := NsEditorWidgets.button(
		"Export PNG", &"Image", "Save this picture anywhere.", _export
	)
	_item_buttons.append_array([bake, export])
	var toolbar := HBoxContainer.new()
	for control: Control in [_title, bake, _bake_users, _bake_all, export]:
		toolbar.add_child(control)
	return toolbar


func _follow_inspector() -> void:
	var definition := EditorInterface.get_inspector().get_edited_object() as ItemDefinition
	if definition != null:
		edit(definition)


func _reload_model() -> void:
	if not _baker.is_busy():
		_view.forget_model()
		queue_refresh()


func _edit_pose(property: StringName, value: Variant, merge: bool) -> void:
	var pose := _view.get_pose()
	if pose == _definition.icon_pose:
		NsEdits.set_property("Set Pose %s" % property.capitalize(), pose, property, value, merge)
	else:
		pose.set(property, value)
		_assign_pose(pose)


func _assign_pose(pose: Resource) -> void:
	NsEdits.set_property("Set Icon Pose", _definition, &"icon_pose", pose)


func _save_pose() -> void:
	var pose := _view.get_pose()
	if pose.is_built_in():
		var file := "pose_%s.tres" % _definition.get_resolved_id()
		_ask_for_file(
			"Save Pose", EditorFileDialog.ACCESS_RESOURCES, file, _save_pose_as.bind(pose)
		)
	elif NsEdits.save(pose) == OK:
		_status.say("Saved %s." % pose.resource_path)


func _save_pose_as(path: String, pose: NsIconPose) -> void:
	# Items that use a pose which is saved over must get the new values too.
	var shared: NsIconPose = null
	if ResourceLoader.exists(path):
		shared = load(path) as NsIconPose
		if shared == null:
			_status.say("%s is not a pose, and was left alone." % path)
			return
	else:
		shared = NsIconPose.new()
		shared.take_over_path(path)
	for property: StringName in [&"rotation", &"zoom", &"offset", &"flip_horizontal"]:
		shared.set(property, pose.get(property))
	if NsEdits.save(shared) == OK:
		_assign_pose(shared)
		_status.say("Saved %s." % path)


func _bake() -> void:
	var definitions: Array[ItemDefinition] = [_definition]
	var hand_made := NsIconFile.find_hand_made(_definition)
	if hand_made.is_empty():
		await _baker.bake(definitions)
		return
	var dialog := ConfirmationDialog.new()
	dialog.title = "Replace a Hand-made Icon?"
	dialog.dialog_text = "The studio did not bake %s, or it has been edited since." % hand_made
	dialog.ok_button_text = "Replace"
	dialog.confirmed.connect(func() -> void: await _baker.bake(definitions, true))
	_add_dialog(dialog)
	dialog.popup_centered()


func _bake_pose() -> void:
	await _baker.bake(NsCatalogFiles.find_users(_definition.icon_pose))


func _bake_catalogue() -> void:
	await _baker.bake(NsCatalogFiles.scan())


func _export() -> void:
	var file := "%s.png" % _definition.get_resolved_id()
	_ask_for_file("Export PNG", EditorFileDialog.ACCESS_FILESYSTEM, file, _export_to)


func _export_to(path: String) -> void:
	var image := await _baker.capture(_definition)
	var error := image.save_png(path) if image != null else ERR_UNAVAILABLE
	if error == OK:
		_status.say("Exported %s." % path)
	else:
		_status.say("Cannot export %s: %s." % [path, error_string(error)])


func _ask_for_file(title: String, access: int, file: String, then: Callable) -> void:
	var dialog := EditorFileDialog.new()
	dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	# The enum belongs to another class from Godot 4.6 on.
	dialog.set(&"access", access)
	dialog.title = title
	dialog.add_filter("*." + file.get_extension())
	dialog.file_selected.connect(then)
	_add_dialog(dialog)
	if not _definition.is_built_in():
		var folder := _definition.resource_path.get_base_dir()
		var is_local := access == EditorFileDialog.ACCESS_RESOURCES
		dialog.current_dir = folder if is_local else ProjectSettings.globalize_path(folder)
	dialog.current_file = file.validate_filename()
	dialog.popup_file_dialog()


# A native file dialog never becomes visible, so a dialog is freed when the next one is made.
func _add_dialog(dialog: AcceptDialog) -> void:
	for child in get_children():
		if child is AcceptDialog:
			child.queue_free()
	add_child(dialog)
