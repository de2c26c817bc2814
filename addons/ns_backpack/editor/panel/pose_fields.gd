@tool
extends GridContainer
## A pose as numbers.

## The author has changed a property of the pose.
signal pose_edited(property: StringName, value: Variant, merge: bool)

const NsEditorWidgets := preload("../editor_widgets.gd")

var _pose: NsIconPose
var _angles: Array[EditorSpinSlider] = []
var _offsets: Array[EditorSpinSlider] = []
var _zoom: EditorSpinSlider
var _flip := CheckBox.new()


func _init() -> void:
	columns = 2
	var row := add_row("Rotation")
	for axis in 3:
		_angles.append(_add_number(row, "xyz"[axis], Vector2(-180, 180), 0.1))
		_angles[axis].suffix = "°"
		_angles[axis].value_changed.connect(_on_angle_changed.bind(axis))
	row = add_row("Offset")
	for axis in 2:
		_offsets.append(_add_number(row, "xy"[axis], Vector2(-1, 1), 0.005))
		_offsets[axis].value_changed.connect(_on_offset_changed.bind(axis))
	row = add_row("Zoom")
	_zoom = _add_number(row, "", Vector2(0.1, 10), 0.01)
	_zoom.exp_edit = true
	_zoom.value_changed.connect(func(zoom: float) -> void: pose_edited.emit(&"zoom", zoom, true))
	_flip.text = "Flip"
	_flip.toggled.connect(func(on: bool) -> void: pose_edited.emit(&"flip_horizontal", on, false))
	row.add_child(_flip)


## Shows [param pose]. With [code]null[/code], the fields cannot be edited.
func show_pose(pose: NsIconPose) -> void:
	_pose = pose if pose != null else NsIconPose.new()
	for axis in 3:
		_show_number(_angles[axis], wrapf(rad_to_deg(_pose.rotation[axis]), -180, 180), pose)
	for axis in 2:
		_show_number(_offsets[axis], _pose.offset[axis], pose)
	_show_number(_zoom, _pose.zoom, pose)
	_flip.set_pressed_no_signal(_pose.flip_horizontal)
	_flip.disabled = pose == null


## Adds a titled row, and returns the place for its controls.
func add_row(title: String) -> HBoxContainer:
	add_child(NsEditorWidgets.caption(title))
	var row := HBoxContainer.new()
	row.size_flags_horizontal = SIZE_EXPAND_FILL
	add_child(row)
	return row


func _add_number(row: Control, label: String, limits: Vector2, step: float) -> EditorSpinSlider:
	var field := EditorSpinSlider.new()
	field.label = label
	field.min_value = limits.x
	field.max_value = limits.y
	field.step = step
	field.size_flags_horizontal = SIZE_EXPAND_FILL
	row.add_child(field)
	return field


func _show_number(field: EditorSpinSlider, value: float, pose: NsIconPose) -> void:
	field.set_value_no_signal(value)
	field.read_only = pose == null
	field.queue_redraw()


func _on_angle_changed(degrees: float, axis: int) -> void:
	var angles := _pose.rotation
	angles[axis] = deg_to_rad(degrees)
	pose_edited.emit(&"rotation", angles, true)


func _on_offset_changed(value: float, axis: int) -> void:
	var offset := _pose.offset
	offset[axis] = value
	pose_edited.emit(&"offset", offset, true)
