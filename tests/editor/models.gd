@tool
extends Object
## Items with simple meshes, and measures of their pictures.


static func item(mesh: Mesh, footprint := Vector2i.ONE) -> ItemDefinition:
	var definition := ItemDefinition.new()
	var shape := NsGridShapeFragment.new()
	shape.size = footprint
	definition.fragments = [shape]
	definition.world_mesh = mesh
	return definition


## A box in one flat colour, whatever the light.
static func box(size := Vector3.ONE, color := Color.RED) -> BoxMesh:
	var mesh := BoxMesh.new()
	mesh.size = size
	mesh.material = StandardMaterial3D.new()
	mesh.material.albedo_color = color
	mesh.material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	return mesh


## One mesh with a surface for each of [param parts], which maps meshes to places.
static func join(parts: Dictionary) -> ArrayMesh:
	var joined := ArrayMesh.new()
	for part: PrimitiveMesh in parts:
		var arrays := part.get_mesh_arrays()
		var place := Transform3D(Basis.IDENTITY, parts[part])
		arrays[Mesh.ARRAY_VERTEX] = place * arrays[Mesh.ARRAY_VERTEX]
		joined.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		joined.surface_set_material(joined.get_surface_count() - 1, part.material)
	return joined


static func instance(mesh: Mesh, position := Vector3.ZERO) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = mesh
	node.position = position
	return node


## Packs the nodes under one root, and frees them.
static func scene(children: Array) -> PackedScene:
	var root := Node3D.new()
	root.name = "Root"
	for child: Node in children:
		root.add_child(child)
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var packed := PackedScene.new()
	packed.pack(root)
	root.free()
	return packed


## The middle of the pixels that are near [param color], as a share of the image. NAN if none are.
static func find_color(image: Image, color: Color) -> Vector2:
	var sum := Vector2.ZERO
	var count := 0.0
	for y in image.get_height():
		for x in image.get_width():
			var off := image.get_pixel(x, y) - color
			if Vector4(off.r, off.g, off.b, off.a).length() < 0.2:
				sum += Vector2(x + 0.5, y + 0.5)
				count += 1.0
	return sum / count / Vector2(image.get_size())
