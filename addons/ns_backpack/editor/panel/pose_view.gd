@tool
extends Control
## The live icon on its footprint. Drag to turn it, Shift-drag to move it, and scroll to zoom.

## The author has changed a property of the pose.
signal pose_edited(property: StringName, value: Variant, merge: bool)
## A model has been loaded, or found missing.
signal model_loaded

const NsAssembly := preload("../studio/assembly.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsIconViewport := preload("../studio/icon_viewport.gd")

const RADIANS_PER_PIXEL := 0.01
const ZOOM_STEP := 1.05
const ZOOM_RANGE := Vector2(0.1, 10.0)
## The longer side of the render. More would slow a drag down, and the panel is seldom larger.
const MAX_PIXELS := 512.0

var _definition: ItemDefinition
var _icon_viewport := NsIconViewport.new()
var _sources: Array[Resource] = []
var _has_model := false
# A copy that follows the mouse, so that the whole drag is one undo step.
var _dragged: NsIconPose
var _dragged_property := &""
var _framed := []


func _init() -> void:
	custom_minimum_size = Vector2.ONE * NsEditorWidgets.scaled(160)
	size_flags_horizontal = SIZE_EXPAND_FILL
	mouse_default_cursor_shape = CURSOR_DRAG
	mouse_force_pass_scroll_events = false
	add_child(_icon_viewport)
	resized.connect(_render)


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Color(0, 0, 0, 0.2))
	var roll_key := "Cmd" if OS.has_feature("macos") else "Ctrl"
	var hint := "Drag: turn    %s: roll    Shift: move    Wheel: zoom" % roll_key
	var baseline := size.y - NsEditorWidgets.scaled(7)
	if _has_model:
		var area := _get_icon_area()
		var side := area.size.x / _definition.get_size().x
		for cell: Vector2i in _definition.get_cells():
			var square := Rect2(area.position + Vector2(cell) * side, Vector2.ONE * side)
			draw_rect(square.grow(-1.0), Color(NsEditorWidgets.color(&"font_color"), 0.12))
		draw_texture_rect(_icon_viewport.get_texture(), area, false)
	else:
		baseline = size.y / 2.0
		hint = "Give this item a World Scene or a World Mesh."
		if _definition == null:
			hint = "Select an item on the Items screen."
	var font := get_theme_font(&"font", &"Label")
	var ink := Color(NsEditorWidgets.color(&"font_color"), 0.6)
	var font_size := int(NsEditorWidgets.scaled(12))
	draw_string(
		font, Vector2(0, baseline), hint, HORIZONTAL_ALIGNMENT_CENTER, size.x, font_size, ink
	)


func _gui_input(event: InputEvent) -> void:
	if not _has_model:
		return
	if event is InputEventMouseButton:
		_on_button(event as InputEventMouseButton)
	elif event is InputEventMouseMotion and _dragged != null:
		_drag(event as InputEventMouseMotion)
	elif event is InputEventMagnifyGesture:
		_zoom((event as InputEventMagnifyGesture).factor)
	elif event is InputEventPanGesture:
		_zoom(pow(ZOOM_STEP, -(event as InputEventPanGesture).delta.y))


## Shows an item as it is now, or nothing for [code]null[/code].
func show_item(definition: ItemDefinition) -> void:
	_definition = definition
	var sources: Array[Resource] = []
	if definition != null and NsIconStudio.has_display():
		sources = [definition.world_scene, definition.world_mesh, NsAssembly.get_preset(definition)]
	if sources != _sources:
		_sources = sources
		_has_model = false
		_dragged = null
		_framed = []
		var is_loaded := not sources.is_empty() and await _icon_viewport.load_model(definition)
		if not is_same(sources, _sources):
			return
		_has_model = is_loaded
		model_loaded.emit()
	_render()


## Makes the next [method show_item] load the model again, as its file may have changed.
func forget_model() -> void:
	_sources = [null]


## Whether the item has something to render.
func has_model() -> bool:
	return _has_model


## The item's own pose, or else a new one with the default values for its model.
func get_pose() -> NsIconPose:
	if _definition.icon_pose != null:
		return _definition.icon_pose
	return _icon_viewport.get_default_pose(_definition.get_size())


func _render() -> void:
	queue_redraw()
	if not _has_model:
		return
	var pose := _dragged if _dragged != null else get_pose()
	var footprint := _definition.get_size()
	var area := _get_icon_area().size
	var longest := minf(maxf(area.x, area.y), NsEditorWidgets.scaled(MAX_PIXELS))
	var cell := ceili(longest / maxi(footprint.x, footprint.y))
	var wanted := [footprint, cell, pose.rotation, pose.zoom, pose.offset, pose.flip_horizontal]
	if wanted != _framed:
		_framed = wanted
		_icon_viewport.frame(footprint, cell, pose)


func _get_icon_area() -> Rect2:
	var edge := NsEditorWidgets.scaled(8)
	var room := Rect2(Vector2.ZERO, size).grow_individual(-edge, -edge, -edge, -3.0 * edge)
	var footprint := Vector2(_definition.get_size())
	var fitted := footprint * minf(room.size.x / footprint.x, room.size.y / footprint.y)
	return Rect2(room.get_center() - fitted / 2.0, fitted)


func _on_button(event: InputEventMouseButton) -> void:
	match event.button_index:
		MOUSE_BUTTON_WHEEL_UP when event.pressed:
			_zoom(ZOOM_STEP)
		MOUSE_BUTTON_WHEEL_DOWN when event.pressed:
			_zoom(1.0 / ZOOM_STEP)
		MOUSE_BUTTON_LEFT when event.pressed:
			_dragged = get_pose().duplicate()
			_dragged_property = &"offset" if event.shift_pressed else &"rotation"
		MOUSE_BUTTON_LEFT when _dragged != null:
			var value: Variant = _dragged.get(_dragged_property)
			_dragged = null
			if value != get_pose().get(_dragged_property):
				pose_edited.emit(_dragged_property, value, false)


func _drag(motion: InputEventMouseMotion) -> void:
	if _dragged_property == &"offset":
		_dragged.offset += motion.relative / _get_icon_area().size
	else:
		var angles := motion.relative * RADIANS_PER_PIXEL / EditorInterface.get_editor_scale()
		if _dragged.flip_horizontal:
			angles.x = -angles.x
		var turn := Basis(Vector3.RIGHT, angles.y) * Basis(Vector3.UP, angles.x)
		if motion.is_command_or_control_pressed():
			turn = Basis(Vector3.FORWARD, angles.x)
		_dragged.rotation = (turn * Basis.from_euler(_dragged.rotation)).get_euler()
	_render()


func _zoom(factor: float) -> void:
	if _dragged == null:
		pose_edited.emit(
			&"zoom", clampf(get_pose().zoom * factor, ZOOM_RANGE.x, ZOOM_RANGE.y), true
		)
