@tool
extends RefCounted
## The problems, names and uses of a whole project at one moment. It uses no editor class.

const NsCatalogFiles := preload("../catalog_files.gd")
const NsNative := preload("../../ui/internal/native.gd")
const NsProjectFiles := preload("project_files.gd")
const NsSceneNodes := preload("scene_nodes.gd")

const ACCEPTED_SETTING := "ns_backpack/accepted_problems"

## The items of the catalogue, and those in its folders whose id another has taken.
var items: Array[ItemDefinition] = []
## All that have not been accepted as meant.
var problems: Array[NsProblem] = []

var _native := NsNative.start_review()
var _by_subject: Dictionary[String, PackedStringArray] = {}


## The keys of the problems that the author has accepted as meant.
static func get_accepted() -> PackedStringArray:
	return ProjectSettings.get_setting(ACCEPTED_SETTING, PackedStringArray())


## The small steps that make the review, to be called in their order. [param open_scene] takes the
## place of its file.
func plan(files: NsProjectFiles, open_scene: Node = null) -> Array[Callable]:
	# First, because outside the editor the catalogue learns the items that a backpack names.
	var steps: Array[Callable] = [_gather_items.bind(files.resources)]
	var scenes := files.scenes.duplicate()
	if open_scene != null:
		scenes[open_scene.scene_file_path] = NsSceneNodes.read_open(open_scene)
	for resource: Resource in files.resources + Array(NsCatalog.get_all()):
		steps.append(_add_resource.bind(resource))
	for nodes: Array in scenes.values():
		for node: NsSceneNodes.NsStoredNode in nodes:
			steps.append(_add_node.bind(node))
	steps.append(_gather_problems.bind(files.unreadable))
	return steps


## What is wrong with one file or node.
func get_problems_of(subject: String) -> PackedStringArray:
	return _by_subject.get(subject, PackedStringArray())


## How often each name of a kind, such as [code]"tag"[/code], is used.
func get_names(kind: String) -> Dictionary:
	return _native.call(&"get_names", kind)


## Where [param item] comes from, and then what it is used for.
func get_uses(item: ItemDefinition) -> Array[NsUse]:
	var uses: Array[NsUse] = []
	for fields: Dictionary in _native.call(&"get_uses", item):
		var use := NsUse.new()
		use.subject = fields.subject
		use.relation = fields.relation
		use.is_source = fields.is_source
		use.is_direct = fields.is_direct
		uses.append(use)
	return uses


func _add_resource(resource: Resource) -> void:
	_native.call(&"add_resource", resource)


func _add_node(node: NsSceneNodes.NsStoredNode) -> void:
	_native.call(&"add_node", node.subject, String(node.type), node.properties)


func _gather_problems(unreadable: PackedStringArray) -> void:
	var found: Array[Dictionary] = _native.call(&"get_problems")
	for path in unreadable:
		var message := "it cannot be loaded"
		var text := "%s: %s" % [path, message]
		found.append({"text": text, "message": message, "subjects": [path], "key": ""})
	var accepted := get_accepted()
	var seen: Dictionary[String, bool] = {}
	for fields in found:
		var problem := NsProblem.new()
		problem.text = fields.text
		problem.subjects = fields.subjects
		problem.key = fields.key
		if problem.text in seen or problem.key and problem.key in accepted:
			continue
		seen[problem.text] = true
		problems.append(problem)
		for subject in problem.subjects:
			_by_subject[subject] = get_problems_of(subject) + PackedStringArray([fields.message])


func _gather_items(resources: Array[Resource]) -> void:
	var has_file: Dictionary[ItemDefinition, bool] = {}
	for resource in resources:
		if resource is ItemDefinition:
			has_file[resource as ItemDefinition] = true
	# The catalogue keeps a deleted item for as long as another breaks or spoils into it.
	for item: ItemDefinition in NsCatalog.get_all():
		if has_file.erase(item) or item.is_built_in() or FileAccess.file_exists(item.resource_path):
			items.append(item)
	for item in has_file:
		if NsCatalogFiles.is_in_folders(item.resource_path):
			items.append(item)


## One line of the report.
class NsProblem:
	var text := ""
	## The files or nodes that it is about.
	var subjects := PackedStringArray()
	## Empty if it cannot be accepted as meant.
	var key := ""


## What one file or node does with an item.
class NsUse:
	var subject := ""
	## Such as "Crafted by".
	var relation := ""
	var is_source := false
	## It names the item itself, and would miss it. Else it goes by a tag, or through another file.
	var is_direct := false
