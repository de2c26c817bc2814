@tool
extends SubViewport
## The lights and the camera. Its texture is the finished icon, for the preview and for baking.
##
## The model stays where it is, and the camera carries the lights and the sky around it.

const NsAssembly := preload("assembly.gd")
const NsDefaultPose := preload("default_pose.gd")
const NsModel := preload("model.gd")
const DOWNSAMPLE := preload("downsample.gdshader")

## The clear border, in cells.
const MARGIN := 0.07
const MAX_SIDE := 4096
const MAX_SAMPLES := 4
const MIN_ZOOM := 0.01
## Key, fill and rim: where each shines from as the camera sees it, its colour and its energy.
const LIGHTS: Array[Array] = [
	[Vector3(-0.55, 0.7, 0.6), Color(1.0, 0.96, 0.9), 1.25],
	[Vector3(0.8, -0.1, 0.55), Color(0.82, 0.89, 1.0), 0.25],
	[Vector3(0.55, 0.6, -0.6), Color(0.9, 0.95, 1.0), 1.4],
]

var _scene_viewport := SubViewport.new()
var _camera := Camera3D.new()
var _lights: Array[DirectionalLight3D] = []
# A unit square. Unlike a new size, a new scale needs no redraw, which would wait for a frame.
var _quad := Polygon2D.new()
var _downsampler := ShaderMaterial.new()
var _model: Node
var _points := PackedVector3Array()


func _init() -> void:
	disable_3d = true
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	for viewport: SubViewport in [self, _scene_viewport]:
		viewport.transparent_bg = true
		viewport.render_target_update_mode = UPDATE_DISABLED
	_scene_viewport.own_world_3d = true
	_scene_viewport.mesh_lod_threshold = 0.0
	add_child(_scene_viewport)
	_camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	_camera.attributes = CameraAttributesPractical.new()
	_scene_viewport.add_child(_camera)
	for setting in LIGHTS:
		var light := DirectionalLight3D.new()
		light.light_color = setting[1]
		light.light_energy = setting[2]
		light.sky_mode = DirectionalLight3D.SKY_MODE_LIGHT_ONLY
		_camera.add_child(light)
		_lights.append(light)
	_downsampler.shader = DOWNSAMPLE
	_quad.material = _downsampler
	_quad.polygon = [Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN]
	add_child(_quad)


func _ready() -> void:
	_downsampler.set_shader_parameter(&"render", _scene_viewport.get_texture())


## Replaces the model. Await it. Returns whether there is anything to see.
func load_model(definition: ItemDefinition) -> bool:
	for source: Resource in [definition.world_scene, definition.world_mesh]:
		_clear_model()
		var model := NsModel.instantiate(source)
		if model == null:
			continue
		NsAssembly.add_parts(model, definition)
		_model = model
		_scene_viewport.add_child(model)
		# CSG shapes, labels and skeletons build themselves at the end of a frame.
		await get_tree().process_frame
		if not is_inside_tree() or not is_instance_valid(model) or model != _model:
			return false
		_points = NsModel.find_points(model)
		if NsModel.measure(_points).get_longest_axis_size() > 0.0:
			return true
	_clear_model()
	return false


## The pose that the model gets if its item has none.
func get_default_pose(footprint: Vector2i) -> NsIconPose:
	return NsDefaultPose.choose(NsModel.measure(_points).size, footprint)


## Aims at the middle of the model's outline, fits it, applies the pose and asks for a render.
func frame(footprint: Vector2i, pixels_per_cell: int, pose: NsIconPose) -> void:
	if pose == null:
		pose = get_default_pose(footprint)
	_resize(footprint, pixels_per_cell)
	var turn := Basis.from_euler(pose.rotation if pose.rotation.is_finite() else Vector3.ZERO)
	var outline := NsModel.measure(Transform3D(turn) * _points)
	var reach := outline.size.length()
	var room := Vector2(footprint) - Vector2.ONE * 2.0 * MARGIN
	var cell := maxf(maxf(outline.size.x / room.x, outline.size.y / room.y), reach * 0.0001)
	var view := Vector2(footprint) * cell / (pose.zoom if pose.zoom > MIN_ZOOM else MIN_ZOOM)
	# The quad is what gets flipped, so the lights and the offset are mirrored beforehand.
	var mirror := Vector3(-1.0 if pose.flip_horizontal else 1.0, 1.0, 1.0)
	var shift := pose.offset * view if pose.offset.is_finite() else Vector2.ZERO
	# From far away, highlights fall alike on every part of the model.
	var eye := outline.get_center() + Vector3(-shift.x, shift.y, reach * 8.0) * mirror
	_camera.transform = Transform3D(turn.inverse()) * Transform3D(Basis.IDENTITY, eye)
	_camera.set_orthogonal(maxf(view.y, 0.0001), reach * 7.0, reach * 9.0)
	_camera.make_current()
	_camera.force_update_transform()
	_light(mirror)
	_downsampler.set_shader_parameter(&"flip", pose.flip_horizontal)
	_scene_viewport.render_target_update_mode = UPDATE_ONCE
	render_target_update_mode = UPDATE_ONCE


## Renders at once. Waiting for the next frame would hang while the window is minimised.
func capture() -> Image:
	RenderingServer.force_draw(false)
	var image := get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	image.fix_alpha_edges()
	return image


func _clear_model() -> void:
	_points = PackedVector3Array()
	if _model != null:
		_model.free()
		_model = null


func _resize(footprint: Vector2i, pixels_per_cell: int) -> void:
	var cells := maxi(footprint.x, footprint.y)
	var cell := clampi(pixels_per_cell, 2, floori(float(MAX_SIDE) / cells))
	var samples := mini(MAX_SAMPLES, floori(float(MAX_SIDE) / (cells * cell)))
	size = footprint * cell
	_scene_viewport.size = size * samples
	_quad.scale = size
	_downsampler.set_shader_parameter(&"samples", samples)


func _light(mirror: Vector3) -> void:
	# Made late, because the Compatibility renderer leaks a sky that it has never drawn.
	if _camera.environment == null:
		_camera.environment = _make_environment()
	_camera.environment.sky_rotation = _camera.rotation
	for index in _lights.size():
		var source: Vector3 = LIGHTS[index][0]
		_lights[index].basis = Basis.looking_at(-source * mirror)
		_lights[index].force_update_transform()


# The sky is never seen, but metal with nothing to reflect would be black.
func _make_environment() -> Environment:
	var dome := ProceduralSkyMaterial.new()
	dome.sky_top_color = Color(0.95, 0.96, 1.0)
	dome.sky_horizon_color = Color(0.7, 0.71, 0.74)
	dome.ground_horizon_color = dome.sky_horizon_color
	dome.ground_bottom_color = Color(0.4, 0.39, 0.38)
	dome.sky_curve = 0.5
	dome.ground_curve = 0.5
	var environment := Environment.new()
	environment.sky = Sky.new()
	environment.sky.sky_material = dome
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_64
	environment.sky.process_mode = Sky.PROCESS_MODE_QUALITY
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = Color(0.0, 0.0, 0.0, 0.0)
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color(0.93, 0.95, 1.0)
	environment.ambient_light_energy = 0.25
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_SKY
	return environment
