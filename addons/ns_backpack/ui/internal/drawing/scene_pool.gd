@tool
extends Control
## The instances of a game's scene that stand for tiles or empty slots. Those that leave the screen
## are used again.

const NsScriptMembers := preload("../script_members.gd")

## No more than this many wait to be used again.
const MAX_SPARE := 128

var _scene: PackedScene
var _in_use: Dictionary[Variant, Control] = {}
var _spare: Array[Control] = []


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	layout_direction = LAYOUT_DIRECTION_LTR


## [param scene] if its root is a [Control]. Otherwise null, with an error that names the property.
static func check(scene: PackedScene, property: String) -> PackedScene:
	if not scene:
		return null
	var root := scene.instantiate() if scene.can_instantiate() else null
	var is_usable := root is Control
	if root:
		root.free()
	if not is_usable:
		push_error("NsInventoryView: the root of %s must be a Control." % property)
	return scene if is_usable else null


## Adds an instance that leaves the mouse to the view. Only its buttons keep theirs.
static func add_instance(parent: Node, scene: PackedScene) -> Control:
	var root: Control = scene.instantiate()
	root.set_anchors_preset(PRESET_TOP_LEFT)
	parent.add_child(root)
	for control: Control in [root] + root.find_children("*", "Control", true, false):
		if control == root or control is not BaseButton:
			control.mouse_filter = MOUSE_FILTER_IGNORE
			control.focus_mode = FOCUS_NONE
	return root


## Sets those of [param values] that [param root] has variables for, and then gives it the item.
static func fill(root: Control, item: NsItem, values: Dictionary[StringName, Variant]) -> void:
	var script: Script = root.get_script()
	if not script or (Engine.is_editor_hint() and not script.is_tool()):
		return
	for property in values:
		_give(root, property, values[property])
	var setter := NsScriptMembers.find_method(root, &"set_item")
	if setter:
		root.call(setter, item)
	else:
		_give(root, &"item", item)


static func _give(root: Control, property: StringName, value: Variant) -> void:
	var found := NsScriptMembers.find_property(root, property)
	if found:
		root.set(found, value)


## Another scene than before frees all instances.
func use(scene: PackedScene) -> void:
	if scene == _scene:
		return
	_scene = scene
	_in_use.clear()
	_spare.clear()
	for root: Control in get_children():
		root.hide()
		root.queue_free()


func has(key: Variant) -> bool:
	return key in _in_use


## The instance for [param key], which is the same one for as long as it is kept.
func place(key: Variant, rect: Rect2) -> Control:
	if key not in _in_use:
		_in_use[key] = _spare.pop_back() if _spare else add_instance(self, _scene)
		_in_use[key].process_mode = PROCESS_MODE_INHERIT
		_in_use[key].show()
	var root := _in_use[key]
	root.position = rect.position
	root.size = rect.size
	return root


func keep_only(keys: Dictionary) -> void:
	for key: Variant in _in_use.keys():
		if key in keys:
			continue
		var root := _in_use[key]
		_in_use.erase(key)
		root.hide()
		root.process_mode = PROCESS_MODE_DISABLED
		if _spare.size() < MAX_SPARE:
			_spare.append(root)
		else:
			root.queue_free()
