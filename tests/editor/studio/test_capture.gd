extends TestCase
## Real renders of the icon studio, measured.

const Models := preload("../models.gd")

const CELL := 48
## The studio's clear border, in pixels.
const MARGIN := 0.07 * CELL

var studio: NsIconStudio


func before_each() -> void:
	studio = add(NsIconStudio.new())
	studio.pixels_per_cell = CELL


func test_an_icon_has_the_proportions_of_the_footprint_on_a_clear_background() -> void:
	var image := await studio.capture(Models.item(Models.box(), Vector2i(3, 2)))

	check_eq(image.get_size(), Vector2i(3, 2) * CELL)
	check_eq(image.get_pixel(0, 0).a, 0.0)
	check_eq(image.get_pixel(72, 48), Color.RED)
	_check_framed(image)


func test_a_mesh_far_from_its_origin_is_centred() -> void:
	var item := Models.item(Models.join({Models.box(): Vector3(40, -25, 90)}))
	_check_framed(await studio.capture(item))


func test_tiny_and_huge_meshes_fill_the_icon_alike() -> void:
	for side in [0.002, 500.0]:
		_check_framed(await studio.capture(Models.item(Models.box(Vector3.ONE * side))), str(side))


func test_the_outline_is_fitted_and_not_the_box_around_it() -> void:
	var cone := CylinderMesh.new()
	cone.top_radius = 0.0
	for mesh in [cone, SphereMesh.new()]:
		_check_framed(await _shoot(Models.item(mesh), Vector3(0.5, 0.8, 0.7)), mesh.get_class())


func test_a_thin_mesh_lies_along_its_footprint_whichever_way_it_was_modelled() -> void:
	for axis in 3:
		for footprint in [Vector2i(4, 1), Vector2i(1, 4)]:
			var size := Vector3.ONE * 0.02
			size[axis] = 1.0
			var image := await studio.capture(Models.item(Models.box(size), footprint))
			var note := "%s in %s" % [size, footprint]
			_check_framed(image, note)
			check(image.get_used_rect().size[footprint.max_axis_index()] > 3.7 * CELL, note)


func test_a_flat_mesh_shows_its_face() -> void:
	for mesh in [PlaneMesh.new(), QuadMesh.new()]:
		var image := await studio.capture(Models.item(mesh))
		_check_framed(image)
		check(image.get_used_rect().get_area() > 0.5 * CELL * CELL, mesh.get_class())


func test_every_surface_is_framed() -> void:
	_check_red_and_blue(await _shoot(Models.item(_red_and_blue(), Vector2i(2, 1))))


func test_every_mesh_of_a_scene_is_framed_through_its_parents() -> void:
	var arm := Node3D.new()
	arm.transform = Transform3D(Basis(Vector3.UP, PI).scaled(Vector3.ONE * 2.0), Vector3(5, 0, 0))
	arm.add_child(Models.instance(Models.box(Vector3.ONE / 2.0, Color.BLUE), Vector3(-1, 0, 0)))
	var hidden := Models.instance(Models.box(), Vector3(0, 50, 0))
	hidden.hide()
	var item := Models.item(SphereMesh.new(), Vector2i(2, 1))
	item.world_scene = Models.scene([Models.instance(Models.box(), Vector3(3, 0, 0)), arm, hidden])

	_check_red_and_blue(await _shoot(item))


func test_csg_shapes_and_multimeshes_are_framed() -> void:
	var solid := CSGBox3D.new()
	solid.material = Models.box().material
	solid.position.x = -3.0
	var copies := MultiMeshInstance3D.new()
	copies.multimesh = MultiMesh.new()
	copies.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	copies.multimesh.mesh = Models.box(Vector3.ONE, Color.BLUE)
	copies.multimesh.instance_count = 1
	copies.multimesh.set_instance_transform(0, Transform3D(Basis.IDENTITY, Vector3(2, 1, 0)))
	var item := Models.item(null, Vector2i(2, 1))
	item.world_scene = Models.scene([solid, copies])

	_check_red_and_blue(await _shoot(item))


func test_a_skinned_mesh_is_framed_where_its_bones_put_it() -> void:
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for vertex in BoxMesh.new().get_faces():
		tool.set_bones([0, 0, 0, 0])
		tool.set_weights([1.0, 0.0, 0.0, 0.0])
		tool.add_vertex(vertex)
	var skinned := Models.instance(tool.commit())
	skinned.skeleton = ^".."
	var skeleton := Skeleton3D.new()
	skeleton.set_bone_pose_position(skeleton.add_bone("root"), Vector3(3, 0, 0))
	skeleton.add_child(skinned)
	var item := Models.item(null)
	item.world_scene = Models.scene([skeleton])

	_check_framed(await _shoot(item))


func test_a_pose_turns_zooms_moves_and_flips() -> void:
	var item := Models.item(_red_and_blue(), Vector2i(2, 1))
	var turned := await _shoot(item, Vector3(0, 0, PI / 2))
	_check_framed(turned, "fitted after it is turned")
	check(Models.find_color(turned, Color.RED).y > 0.7, "the left end is now the bottom")

	item.icon_pose = NsIconPose.new()
	item.icon_pose.zoom = 0.5
	item.icon_pose.offset = Vector2(0.25, -0.125)
	for is_flipped in [false, true]:
		item.icon_pose.flip_horizontal = is_flipped
		var image := await studio.capture(item)
		var used := Rect2(image.get_used_rect())
		check_near(used.size.x, CELL - MARGIN, "half as wide", 2.0)
		check_at_most(used.get_center().distance_to(Vector2(1.5, 0.375) * CELL), 1.0)
		check_eq(Models.find_color(image, Color.RED).x > 0.75, is_flipped)


func test_edges_are_smooth_and_keep_their_colour() -> void:
	var image := await _shoot(Models.item(Models.box(Vector3.ONE, Color.WHITE)), Vector3(0, 0, 0.3))
	var levels := {}
	var darkest := 1.0
	for index in CELL * CELL:
		var pixel := image.get_pixel(index % CELL, floori(float(index) / CELL))
		if pixel.a > 0.0:
			levels[pixel.a8] = true
			darkest = minf(darkest, pixel.r)
	check(levels.size() > 8, "levels of coverage")
	check_near(darkest, 1.0, "no dark fringe", 0.02)


func test_the_light_comes_from_the_top_left_in_any_pose_and_scene() -> void:
	var item := Models.item(SphereMesh.new())
	item.world_mesh.material = StandardMaterial3D.new()
	item.world_mesh.material.albedo_color = Color(0.4, 0.4, 0.4)
	var plain := await _shoot(item)
	check(plain.get_pixel(16, 16).v > plain.get_pixel(32, 32).v + 0.1)

	var lamp := DirectionalLight3D.new()
	lamp.light_color = Color.GREEN
	add(lamp.duplicate())
	var camera := Camera3D.new()
	camera.current = true
	item.world_scene = Models.scene([Models.instance(item.world_mesh), lamp, camera])
	item.icon_pose.rotation = Vector3(1.0, 2.0, 0.5)
	item.icon_pose.flip_horizontal = true
	var posed := await studio.capture(item)

	check_at_most(posed.compute_image_metrics(plain, false).mean, 2.0)


func test_metal_is_not_black() -> void:
	var mesh := BoxMesh.new()
	mesh.material = StandardMaterial3D.new()
	mesh.material.metallic = 1.0
	mesh.material.roughness = 0.1
	check((await _shoot(Models.item(mesh))).get_pixel(24, 24).v > 0.4)


func test_captures_at_the_same_time_do_not_mix() -> void:
	var found := {}
	var take := func(color: Color) -> void:
		var image := await studio.capture(Models.item(Models.box(Vector3.ONE, color)))
		found[color] = image.get_pixel(24, 24)
	take.call(Color.RED)
	take.call(Color.BLUE)
	await until(func(): return found.size() == 2)
	check_eq(found, {Color.RED: Color.RED, Color.BLUE: Color.BLUE})


func test_an_item_with_nothing_to_see_has_no_picture() -> void:
	var item := Models.item(null)
	check_eq(await studio.capture(item), null)
	item.world_mesh = ArrayMesh.new()
	item.world_scene = Models.scene([Node3D.new()])
	check_eq(await studio.capture(item), null)
	item.world_mesh = Models.box()
	_check_framed(await studio.capture(item), "the mesh stands in for an empty scene")


func test_misuse_is_an_error_and_no_hang() -> void:
	expect_error("null definition")
	check_eq(await studio.capture(null), null)
	expect_error("must be in the scene tree")
	check_eq(await own(NsIconStudio.new()).capture(Models.item(Models.box())), null)


func _shoot(item: ItemDefinition, rotation := Vector3.ZERO) -> Image:
	item.icon_pose = NsIconPose.new()
	item.icon_pose.rotation = rotation
	return await studio.capture(item)


func _red_and_blue() -> Mesh:
	var blue := Models.box(Vector3.ONE, Color.BLUE)
	return Models.join({Models.box(): Vector3(1, 2, 0), blue: Vector3(5, 2, -3)})


## The picture is centred, and reaches the border on one axis without crossing it on the other.
func _check_framed(image: Image, note := "") -> void:
	var used := Rect2(image.get_used_rect())
	var spare := (Vector2(image.get_size()) - used.size) / 2.0
	check_at_most(used.position.distance_to(spare), 1.5, "centred " + note)
	check_near(minf(spare.x, spare.y), MARGIN, "fitted " + note, 1.5)


func _check_red_and_blue(image: Image) -> void:
	_check_framed(image)
	check(Models.find_color(image, Color.RED).x < 0.25, "red on the left")
	check(Models.find_color(image, Color.BLUE).x > 0.75, "blue on the right")
