@tool
extends Object
## The files and nodes that a review speaks of, as an author sees and reaches them.

const NsSceneNodes := preload("scene_nodes.gd")


## What a review calls a resource, or a node of the open scene.
static func of(object: Object) -> String:
	if object is Resource:
		return (object as Resource).resource_path
	var node := object as Node
	var root := EditorInterface.get_edited_scene_root()
	if node == null or root == null or not (node == root or root.is_ancestor_of(node)):
		return ""
	return NsSceneNodes.subject_of(node, root)


## Without its folders.
static func shorten(subject: String) -> String:
	var parts := subject.split(NsSceneNodes.SEPARATOR)
	parts[0] = parts[0].get_slice("::", 0).get_file()
	return NsSceneNodes.SEPARATOR.join(parts)


## Shows it in the inspector, opening its scene if it has one.
static func open(subject: String) -> void:
	var parts := subject.split(NsSceneNodes.SEPARATOR, true, 1)
	var path := parts[0].get_slice("::", 0)
	if not FileAccess.file_exists(path):
		return
	if not path.ends_with("scn"):
		var resource := load(path)
		if resource != null:
			EditorInterface.edit_resource(resource)
		return
	EditorInterface.open_scene_from_path(path)
	var root := EditorInterface.get_edited_scene_root()
	if root != null and root.scene_file_path == path:
		var node := root.get_node_or_null(parts[1]) if parts.size() > 1 else root
		if node != null:
			EditorInterface.edit_node(node)
