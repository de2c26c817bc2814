@tool
extends Object
## The nodes of a scene that bear on items. A file is read without making its nodes, so none of the
## game's scripts run.

## Stands between a scene's path and a node's, in the subject of a problem or a use.
const SEPARATOR := " > "
const CLASSES: Array[StringName] = [
	&"NsBackpack",
	&"NsBackpackGrid",
	&"NsCraftingStation",
	&"NsVendor",
	&"NsWorldItem2D",
	&"NsWorldItem3D",
]


## Those that [param scene] adds or changes. The rest belong to the scenes that it instances.
static func read_file(scene: PackedScene) -> Array[NsStoredNode]:
	var own: Array[NsStoredNode] = []
	var nodes := _read_state(scene, {})
	for path in nodes:
		if nodes[path].is_own:
			nodes[path].subject = _join(scene.resource_path, path)
			own.append(nodes[path])
	return own


## The same for a scene that is open in the editor, with its unsaved edits.
static func read_open(root: Node) -> Array[NsStoredNode]:
	var own: Array[NsStoredNode] = []
	for node: Node in [root] + root.find_children("*"):
		var is_ours := node.get_class() in CLASSES
		var script: Script = node.get_script()
		if not is_ours and script == null:
			continue
		if node != root and node.owner != root and not root.is_editable_instance(node.owner):
			continue
		var stored := NsStoredNode.new()
		stored.subject = subject_of(node, root)
		stored.type = node.get_class()
		for property in node.get_property_list() if is_ours else script.get_script_property_list():
			var usage: int = property.usage
			if usage & PROPERTY_USAGE_STORAGE:
				stored.properties[property.name] = node.get(str(property.name))
		if is_ours or _names_items(stored.properties.values()):
			own.append(stored)
	return own


## What a review calls a node of the scene under [param root].
static func subject_of(node: Node, root: Node) -> String:
	var scene := root.scene_file_path if root.scene_file_path else "The unsaved scene"
	return _join(scene, str(root.get_path_to(node)))


static func _join(scene: String, path: String) -> String:
	return scene if path == "." else scene + SEPARATOR + path


static func _read_state(scene: PackedScene, known: Dictionary) -> Dictionary[String, NsStoredNode]:
	if scene in known:
		return known[scene]
	var nodes: Dictionary[String, NsStoredNode] = {}
	known[scene] = nodes
	var state := scene.get_state()
	for index in state.get_node_count():
		var path := str(state.get_node_path(index)).trim_prefix("./")
		if state.get_node_instance(index) != null:
			var inner := _read_state(state.get_node_instance(index), known)
			for inner_path in inner:
				var joined := path if inner_path == "." else path.path_join(inner_path)
				nodes[joined.trim_prefix("./")] = inner[inner_path].inherit()
		var node: NsStoredNode = nodes.get(path, NsStoredNode.new())
		if state.get_node_type(index):
			node.type = state.get_node_type(index)
			node.is_own = node.type in CLASSES
		for number in state.get_node_property_count(index):
			var property := state.get_node_property_name(index, number)
			var value: Variant = state.get_node_property_value(index, number)
			node.properties[property] = value
			node.is_own = node.is_own or _names_items(value) or _is_declared_by(node.type, property)
		if node.is_own:
			nodes[path] = node
	return nodes


static func _is_declared_by(type: StringName, property: StringName) -> bool:
	var is_it := func(info: Dictionary) -> bool: return info.name == property
	return type in CLASSES and ClassDB.class_get_property_list(type, true).any(is_it)


# As a game's own node does that exports a loot table.
static func _names_items(value: Variant) -> bool:
	if value is Array:
		var list: Array = value
		return list.any(_names_items)
	if value is Dictionary:
		var table: Dictionary = value
		return _names_items(table.keys()) or _names_items(table.values())
	if typeof(value) != TYPE_OBJECT or not is_instance_valid(value) or value is not Resource:
		return false
	var resource: Resource = value
	return resource is ItemDefinition or resource.get_class().begins_with("Ns")


## A node as its scene stores it.
class NsStoredNode:
	var subject := ""
	var type := &""
	var properties := {}
	var is_own := false

	func inherit() -> NsStoredNode:
		var copy := NsStoredNode.new()
		copy.type = type
		copy.properties = properties.duplicate()
		return copy
