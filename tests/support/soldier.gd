extends Node3D
## A body with a backpack, an agent, gear sockets and a magazine fit, and the items for them.

const SLOTS: Array[StringName] = [&"head", &"hands", &"back"]

var backpack := NsBackpackGrid.new()
var agent := NsBackpackAgent.new()
var gear := NsGearSockets.new()
var fit := NsMagazineFit.new()
var animations := AnimationPlayer.new()
var ik := SkeletonModifier3D.new()
var inventory: NsInventory = backpack.inventory


## An animation advances only when a test says so.
func _init() -> void:
	name = "Soldier"
	backpack.name = "Backpack"
	backpack.equipment_slots = SLOTS
	agent.name = "Agent"
	agent.backpacks = [backpack]
	gear.backpack = backpack
	for slot in SLOTS:
		var socket := Marker3D.new()
		socket.name = slot
		add_child(socket)
		gear.sockets[slot] = socket
	var library := AnimationLibrary.new()
	library.add_animation(&"fit_magazine", Animation.new())
	library.add_animation(&"wave", Animation.new())
	animations.add_animation_library(&"", library)
	animations.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	fit.agent = agent
	fit.animation_player = animations
	fit.hand_ik = [ik]
	for child in [backpack, agent, gear, fit, animations, ik]:
		add_child(child)


## The definition of a helmet, pack, rifle, sight, magazine or round.
static func item(kind: String) -> ItemDefinition:
	if NsCatalog.find("soldier_" + kind) == null:
		var definition := ItemDefinition.new()
		definition.id = "soldier_" + kind
		definition.world_mesh = BoxMesh.new()
		_describe(definition, kind)
		NsCatalog.register(definition)
	return NsCatalog.find("soldier_" + kind)


## Makes every kind known in this process.
static func register_items() -> void:
	for kind in ["helmet", "pack", "rifle", "sight", "magazine", "round"]:
		item(kind)


## Adds an item to a named slot of the body or of [param host], and returns its id.
func wear(kind: String, slot: StringName, host := 0) -> int:
	return inventory.add_at(item(kind), 1, NsLocation.in_slot(host, slot))


## Adds an item to the top row of the grid, and returns its id. A magazine comes with rounds.
func stow(kind: String, column: int) -> int:
	var location := NsLocation.on_grid(0, 0, Vector2i(column, 0))
	var id := inventory.add_at(item(kind), 1, location)
	if kind == "magazine":
		inventory.add_at(item("round"), 5, location)
	return id


## The path from the body to the socket of an item's model, with models as *. Empty if not shown.
func find_socket(id: int) -> String:
	var names := PackedStringArray()
	var node: Node = gear.get_model(id)
	while node and node.get_parent() != self:
		node = node.get_parent()
		names.insert(0, node.name if node is Marker3D else "*")
	return "/".join(names)


## Plays the animation to its end.
func finish_animation() -> void:
	animations.advance(0.0)
	animations.advance(2.0)


static func _describe(definition: ItemDefinition, kind: String) -> void:
	var worn := NsEquipmentFragment.new()
	var mounts := NsMountsFragment.new()
	match kind:
		"helmet":
			worn.slots = [&"head"]
			definition.fragments = [worn]
		"sight":
			worn.slots = [&"sight"]
			definition.fragments = [worn]
		"pack":
			worn.slots = [&"back"]
			mounts.slots = [&"sling"]
			definition.fragments = [worn, mounts]
			definition.world_scene = _make_scene(["sling"])
		"rifle":
			worn.slots = [&"hands", &"sling"]
			mounts.slots = [&"sight"]
			definition.fragments = [worn, mounts, _of_caliber(NsFirearmFragment.new())]
			definition.world_scene = _make_scene(["magazine", "sight"])
		"magazine":
			definition.fragments = [_of_caliber(NsMagazineFragment.new())]
		"round":
			definition.max_stack = 30
			definition.fragments = [_of_caliber(NsAmmoFragment.new())]


static func _of_caliber(fragment: ItemFragment) -> ItemFragment:
	fragment.caliber = &"5.56"
	return fragment


static func _make_scene(markers: Array[String]) -> PackedScene:
	var root := StaticBody3D.new()
	for marker_name in markers:
		var marker := Marker3D.new()
		marker.name = marker_name
		root.add_child(marker)
		marker.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene
