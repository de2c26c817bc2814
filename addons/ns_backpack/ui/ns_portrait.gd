@icon("../icons/ns_portrait.svg")
class_name NsPortrait
extends Control
## A live view of a 3D body that follows its pose and its gear.
##
## The body's meshes are shown again in a small world with its own camera and lights, so the
## portrait looks the same in a dark cellar and the game's nodes, layers and cameras stay as they
## are. Skinned meshes share the body's skeleton. A hidden portrait costs nothing.

const _FIELD_OF_VIEW := 20.0
const _TURN_PER_PIXEL := 0.012
const _MAX_PIXELS := 2048
const _EASING := 4.0

## The node whose [MeshInstance3D] and [CSGShape3D] descendants are shown. Its own visibility is
## ignored, so a first-person game may hide it. A hidden descendant is hidden here too.
@export var body: Node3D:
	set(value):
		body = value
		_is_framed = false

## How far the body is turned. At 0 its -Z side, Godot's forward, faces the viewer.
@export_range(-180.0, 180.0, 0.1, "radians_as_degrees") var yaw := -0.45

## At 1 the whole body fits. Larger values move closer.
@export_range(0.25, 8.0, 0.01) var zoom := 1.0

## The height that is in the middle of the picture, from 0 at the feet to 1 at the head.
@export_range(0.0, 1.0, 0.01) var focus_height := 0.5

## If [code]true[/code], dragging sideways changes [member yaw].
@export var turnable := true

## Meshes that are on none of these layers are left out, such as first-person arms.
@export_flags_3d_render var cull_mask := 0xFFFFF

var _viewport := SubViewport.new()
var _camera := Camera3D.new()
var _copies: Dictionary[int, MeshInstance3D] = {}
var _eye := Vector3.ZERO
var _is_framed := false


func _init() -> void:
	_viewport.own_world_3d = true
	_viewport.transparent_bg = true
	_viewport.msaa_3d = Viewport.MSAA_4X
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	_viewport.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	add_child(_viewport, false, Node.INTERNAL_MODE_FRONT)

	_camera.fov = _FIELD_OF_VIEW
	_camera.environment = Environment.new()
	_camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_camera.environment.ambient_light_color = Color(0.6, 0.63, 0.7)
	_viewport.add_child(_camera)
	_add_light(Vector3(-0.6, -0.5, 0.0), Color(1.0, 0.96, 0.9))
	_add_light(Vector3(-0.3, 2.3, 0.0), Color(0.45, 0.55, 0.7))
	# After the body's own scripts and animations.
	process_priority = 1000


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_READY, NOTIFICATION_VISIBILITY_CHANGED:
			var is_shown := is_visible_in_tree()
			set_process(is_shown)
			_viewport.render_target_update_mode = (
				SubViewport.UPDATE_ALWAYS if is_shown else SubViewport.UPDATE_DISABLED
			)
			_is_framed = false
		NOTIFICATION_PROCESS:
			# A skeleton moves its bone attachments in a deferred call, and this one follows it.
			_follow_body.call_deferred()
		NOTIFICATION_DRAW:
			draw_texture_rect(_viewport.get_texture(), Rect2(Vector2.ZERO, size), false)


func _gui_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if turnable and motion and motion.button_mask & MOUSE_BUTTON_MASK_LEFT:
		if not get_viewport().gui_is_dragging():
			yaw = wrapf(yaw + motion.relative.x * _TURN_PER_PIXEL, -PI, PI)


## The camera of the portrait's world. Change its environment, or the lights that are its
## children, for another look. The portrait sets its transform.
func get_camera() -> Camera3D:
	return _camera


func _add_light(angles: Vector3, color: Color) -> void:
	var light := DirectionalLight3D.new()
	light.rotation = angles
	light.light_color = color
	_camera.add_child(light)


func _follow_body() -> void:
	if not is_inside_tree():
		return
	var stale := _copies.duplicate()
	if is_instance_valid(body) and body.is_inside_tree():
		var to_body := body.global_transform.orthonormalized().affine_inverse()
		_copy_branch(body, to_body, stale)
	for id: int in stale:
		_copies[id].free()
		_copies.erase(id)
	_fit_viewport()
	_aim_camera()


func _copy_branch(node: Node, to_body: Transform3D, stale: Dictionary) -> void:
	var mesh := _find_mesh(node)
	if mesh:
		var source := node as GeometryInstance3D
		if source.layers & cull_mask:
			stale.erase(source.get_instance_id())
			_copy(source, mesh).transform = to_body * source.global_transform
	for child in node.get_children(true):
		var spatial := child as Node3D
		if child is not Viewport and (spatial == null or spatial.visible):
			_copy_branch(child, to_body, stale)


func _find_mesh(node: Node) -> Mesh:
	if node is MeshInstance3D:
		return (node as MeshInstance3D).mesh
	# CSG is a module that an engine build may lack, so its class is not named in code.
	if node.is_class("CSGShape3D"):
		var transform_and_mesh: Array = node.call(&"get_meshes")
		if not transform_and_mesh.is_empty():
			return transform_and_mesh[1]
	return null


func _copy(source: GeometryInstance3D, mesh: Mesh) -> MeshInstance3D:
	var copy: MeshInstance3D = _copies.get(source.get_instance_id())
	if copy == null:
		copy = MeshInstance3D.new()
		_viewport.add_child(copy)
		_copies[source.get_instance_id()] = copy
	if copy.mesh != mesh:
		copy.mesh = mesh
	if copy.material_override != source.material_override:
		copy.material_override = source.material_override
	if copy.material_overlay != source.material_overlay:
		copy.material_overlay = source.material_overlay
	if source is MeshInstance3D:
		_copy_surfaces_and_pose(source as MeshInstance3D, copy)
	return copy


func _copy_surfaces_and_pose(source: MeshInstance3D, copy: MeshInstance3D) -> void:
	for surface in source.get_surface_override_material_count():
		var wanted := source.get_surface_override_material(surface)
		if copy.get_surface_override_material(surface) != wanted:
			copy.set_surface_override_material(surface, wanted)
	for shape in source.get_blend_shape_count():
		copy.set_blend_shape_value(shape, source.get_blend_shape_value(shape))
	var skin := source.get_skin_reference()
	RenderingServer.instance_attach_skeleton(
		copy.get_instance(), skin.get_skeleton() if skin else RID()
	)


func _fit_viewport() -> void:
	var to_screen := get_viewport().get_final_transform() * get_global_transform_with_canvas()
	var pixels := Vector2i((size * to_screen.get_scale().abs()).round()).clampi(2, _MAX_PIXELS)
	if _viewport.size != pixels:
		_viewport.size = pixels
		_is_framed = false


# The box around all meshes, along the axes of a camera that is turned by `facing`.
func _measure(facing: Basis) -> AABB:
	var to_camera := Transform3D(facing.inverse(), Vector3.ZERO)
	var bounds := AABB()
	for copy: MeshInstance3D in _copies.values():
		var box := to_camera * copy.transform * copy.get_aabb()
		bounds = bounds.merge(box) if bounds.has_surface() else box
	return bounds


func _aim_camera() -> void:
	var facing := Basis(Vector3.UP, PI - yaw)
	var bounds := _measure(facing)
	var height := maxf(bounds.size.y, bounds.size.x / _viewport.size.aspect()) / maxf(zoom, 0.01)
	var distance := maxf(height / 2.0 / tan(deg_to_rad(_FIELD_OF_VIEW / 2.0)), 0.1)
	var wanted := bounds.position + bounds.size * Vector3(0.5, focus_height, 1.0)
	wanted.z += distance
	# Eased, so that the frame does not shake with every step.
	var weight := 1.0 - exp(-_EASING * get_process_delta_time()) if _is_framed else 1.0
	_eye = _eye.lerp(wanted, weight)
	_is_framed = bounds.has_surface()
	_camera.transform = Transform3D(facing, facing * _eye)
	_camera.near = distance * 0.05
	_camera.far = (distance + bounds.size.z) * 4.0
