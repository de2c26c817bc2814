extends TestCase

const Soldier := preload("res://support/soldier.gd")

var soldier: Soldier
var torso: MeshInstance3D
var portrait: NsPortrait


func before_each() -> void:
	soldier = add(Soldier.new())
	torso = MeshInstance3D.new()
	torso.mesh = CapsuleMesh.new()
	soldier.add_child(torso)
	portrait = add(NsPortrait.new())
	portrait.size = Vector2(200, 300)
	portrait.body = soldier
	await frames(2)


func test_it_follows_the_pose_but_not_where_the_body_stands() -> void:
	soldier.position = Vector3(40, 2, -7)
	soldier.rotation.y = 1.0
	torso.position.y = 0.25
	await frames(2)
	check(find_copies()[0].transform.is_equal_approx(torso.transform))


func test_gear_comes_and_goes() -> void:
	var helmet := soldier.wear("helmet", &"head")
	await frames(2)
	check_eq(find_meshes(), [torso.mesh, Soldier.item("helmet").world_mesh])
	soldier.inventory.remove(helmet)
	await frames(2)
	check_eq(find_meshes(), [torso.mesh])


func test_the_whole_body_is_in_the_picture_at_any_shape_and_yaw() -> void:
	for size in [Vector2(60, 400), Vector2(400, 60)]:
		for yaw in [0.0, 0.8, PI]:
			portrait.size = size
			portrait.yaw = yaw
			await frames(2)
			for point in [Vector3.UP, Vector3.DOWN, Vector3.LEFT / 2.0, Vector3.FORWARD / 2.0]:
				check(portrait.get_camera().is_position_in_frustum(point), str([size, yaw, point]))


func test_the_frame_widens_for_a_part_that_moves_out() -> void:
	var lance := MeshInstance3D.new()
	lance.mesh = BoxMesh.new()
	soldier.add_child(lance)
	await frames(2)
	lance.position.x = 3.0
	check_false(portrait.get_camera().is_position_in_frustum(lance.position))
	await until(portrait.get_camera().is_position_in_frustum.bind(lance.position))


func test_at_no_yaw_it_shows_the_front() -> void:
	portrait.yaw = 0.0
	await frames(2)
	check(portrait.get_camera().position.normalized().dot(Vector3.FORWARD) > 0.999)


func test_dragging_turns_it() -> void:
	var yaw := portrait.yaw
	var motion := InputEventMouseMotion.new()
	motion.position = Vector2(20, 20)
	motion.relative = Vector2(10, 0)
	motion.button_mask = MOUSE_BUTTON_MASK_LEFT
	get_viewport().push_input(motion, true)
	check(portrait.yaw > yaw)


func test_a_hidden_body_is_shown_but_not_a_hidden_or_masked_part() -> void:
	soldier.hide()
	await frames(2)
	check_eq(find_meshes(), [torso.mesh])
	torso.hide()
	await frames(2)
	check_eq(find_meshes(), [])
	torso.show()
	portrait.cull_mask = 2
	await frames(2)
	check_eq(find_meshes(), [])


func test_materials_and_csg_shapes_are_shown() -> void:
	torso.set_surface_override_material(0, StandardMaterial3D.new())
	soldier.add_child(OptionalClass.make(&"CSGBox3D"))
	await until(func() -> bool: return find_copies().size() == 2)
	check_eq(find_copies()[0].get_active_material(0), torso.get_active_material(0))


func test_a_hidden_portrait_neither_processes_nor_renders() -> void:
	portrait.hide()
	check_false(portrait.is_processing())
	var viewport := portrait.get_camera().get_viewport()
	check_eq(viewport.render_target_update_mode, SubViewport.UPDATE_DISABLED)


func test_a_freed_body_leaves_it_empty() -> void:
	soldier.free()
	await frames(2)
	check_eq(find_meshes(), [])


func find_copies() -> Array[Node]:
	return portrait.get_camera().get_viewport().find_children("*", "MeshInstance3D", true, false)


func find_meshes() -> Array:
	return find_copies().map(func(copy: MeshInstance3D) -> Mesh: return copy.mesh)
