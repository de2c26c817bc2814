@tool
extends Object
## Makes an item's scene or mesh hold still for a picture, and finds the points of its outline.


## Null for a null [param source].
static func instantiate(source: Resource) -> Node:
	if source is Mesh:
		var instance := MeshInstance3D.new()
		instance.mesh = source as Mesh
		return instance
	var scene := source as PackedScene
	if scene == null or not scene.can_instantiate():
		return null
	var model := scene.instantiate()
	if model != null:
		for node in _list_nodes(model):
			_freeze(node)
	return model


## The vertices of all that can be seen of a model in the tree, in its world's space.
static func find_points(model: Node) -> PackedVector3Array:
	var points := PackedVector3Array()
	for node in _list_nodes(model):
		var shape := node as GeometryInstance3D
		if shape == null or not shape.is_visible_in_tree():
			continue
		if shape.cast_shadow != GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY:
			points.append_array(shape.global_transform * _find_own_points(shape))
	return points


## The box around [param points].
static func measure(points: PackedVector3Array) -> AABB:
	if points.is_empty():
		return AABB()
	var low := points[0]
	var high := low
	for point in points:
		low = low.min(point)
		high = high.max(point)
	return AABB(low, high - low)


static func _list_nodes(model: Node) -> Array[Node]:
	var nodes := model.find_children("*", "", true, false)
	nodes.append(model)
	return nodes


static func _freeze(node: Node) -> void:
	# Only tool scripts run in the editor, and the picture must be the same outside it.
	var script: Script = node.get_script()
	if script != null and not script.is_tool():
		node.set_script(null)
	node.process_mode = Node.PROCESS_MODE_DISABLED
	if node is AudioStreamPlayer or node is AudioStreamPlayer3D:
		node.set(&"autoplay", false)
	elif node is Light3D:
		(node as Light3D).light_energy = 0.0
	elif node is GPUParticles3D or node is CPUParticles3D or node is ReflectionProbe:
		(node as VisualInstance3D).layers = 0
	elif node is CanvasItem or node is CanvasLayer:
		node.set(&"visible", false)


static func _find_own_points(shape: GeometryInstance3D) -> PackedVector3Array:
	var points := PackedVector3Array()
	if shape is MeshInstance3D:
		points = _list_vertices(_get_posed_mesh(shape as MeshInstance3D))
	elif shape is MultiMeshInstance3D:
		points = _list_copies((shape as MultiMeshInstance3D).multimesh)
	elif shape.is_class("CSGShape3D"):
		# By name, since an engine may be built without CSG. Only the root of a tree has a mesh.
		var parts: Array = shape.call(&"get_meshes")
		if not parts.is_empty():
			var mesh: Mesh = parts[1]
			points = _list_vertices(mesh)
	elif shape is SpriteBase3D or shape is Label3D:
		for corner in 8:
			points.append(shape.get_aabb().get_endpoint(corner))
	return points


static func _get_posed_mesh(instance: MeshInstance3D) -> Mesh:
	var mesh := instance.mesh as ArrayMesh
	if mesh == null or instance.get_skin_reference() == null:
		return instance.mesh
	for surface in mesh.get_surface_count():
		if not mesh.surface_get_format(surface) & Mesh.ARRAY_FORMAT_BONES:
			return mesh
	return instance.bake_mesh_from_current_skeleton_pose()


static func _list_copies(copies: MultiMesh) -> PackedVector3Array:
	var points := PackedVector3Array()
	if copies != null and copies.transform_format == MultiMesh.TRANSFORM_3D:
		var vertices := _list_vertices(copies.mesh)
		var shown := copies.visible_instance_count
		for index in copies.instance_count if shown < 0 else shown:
			points.append_array(copies.get_instance_transform(index) * vertices)
	return points


static func _list_vertices(mesh: Mesh) -> PackedVector3Array:
	var points := PackedVector3Array()
	if mesh == null:
		return points
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		if arrays.is_empty() or arrays[Mesh.ARRAY_VERTEX] is not PackedVector3Array:
			continue
		var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		if arrays[Mesh.ARRAY_INDEX] == null:
			points.append_array(vertices)
			continue
		# Surfaces may share one list of vertices, of which each draws only some.
		var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
		var is_listed := PackedByteArray()
		is_listed.resize(vertices.size())
		for index in indices:
			if not is_listed[index]:
				is_listed[index] = 1
				points.append(vertices[index])
	return points
