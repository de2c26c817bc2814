extends Object
## A level with a spawner, a private chest and two players, in 3D or 2D, and its items.

const PIXELS_PER_METER := 50.0


## Like a game's own, it defines [code]_ready()[/code].
class Hand:
	extends NsBackpackAgent

	var forbidden: NsInventory
	var actions := []
	var is_ready := false

	func _ready() -> void:
		is_ready = true

	func _can_access(inventory: NsInventory) -> bool:
		return inventory != forbidden

	func _handle_action(action: StringName, item: NsItem, args: Dictionary) -> int:
		if action != &"ping":
			actions.append([action, item.id if item else 0, args])
		return args.get("answer", OK)


class Bag:
	extends NsBackpackGrid

	var is_guarded := false
	var asked := []

	func _can_request(
		_agent: NsBackpackAgent, action: StringName, _item: NsItem, _location: NsLocation
	) -> bool:
		asked.append(action)
		return not is_guarded


static func item(id: StringName) -> ItemDefinition:
	return NsCatalog.find(id)


static func define_items() -> void:
	if item(&"nail"):
		return
	define(&"nail", 10).weight = 1.0
	define(&"gem")
	define(&"bullet", 50, [_fragment(NsAmmoFragment, {caliber = &"9mm"})])
	define(&"clip", 1, [_fragment(NsMagazineFragment, {caliber = &"9mm", capacity = 8})])
	var firearm := _fragment(NsFirearmFragment, {caliber = &"9mm"})
	define(&"gun", 1, [firearm, _fragment(NsEquipmentFragment, {slots = [&"hand"]})])
	var container := _fragment(NsContainerFragment, {grids = [Vector2i(3, 3)], auto_place = false})
	define(&"sack", 1, [container, _fragment(NsEquipmentFragment, {slots = [&"back"]})])
	define(&"plank", 1, [_fragment(NsGridShapeFragment, {size = Vector2i(2, 1)})])


static func define(id: StringName, max_stack := 1, fragments := []) -> ItemDefinition:
	var definition := ItemDefinition.new()
	definition.id = id
	definition.display_name = id.capitalize()
	definition.max_stack = max_stack
	definition.fragments.assign(fragments)
	NsCatalog.register(definition)
	return definition


## A place on the ground, this many metres from the chest.
static func spot(meters: float, is_flat: bool) -> Variant:
	if is_flat:
		return Vector2(meters * PIXELS_PER_METER, 0)
	return Vector3(meters, 0, 0)


## It has one world item of its own, "Placed", and a backpack that all can see, "Shelf".
static func level(is_flat: bool) -> Node:
	define_items()
	var root := _named(Node2D.new() if is_flat else Node3D.new(), "Level")
	if not is_flat:
		var shape := CollisionShape3D.new()
		shape.shape = WorldBoundaryShape3D.new()
		_named(StaticBody3D.new(), "Floor", root).add_child(shape)
	_named(NsWorldItemSpawner.new(), "Spawner", root)
	_named(Bag.new(), "Shelf", root)
	var chest = NsLootContainer2D.new() if is_flat else NsLootContainer3D.new()
	_add_bag(_named(chest, "Chest", root))
	var placed = _named(NsWorldItem2D.new() if is_flat else NsWorldItem3D.new(), "Placed", root)
	placed.definition = item(&"nail")
	placed.quantity = 3
	placed.position = spot(-1.5, true) if is_flat else Vector3(-1.5, 0.15, 0)
	for player_name in ["Ann", "Bob"]:
		root.add_child(player(player_name, is_flat))
	return root


static func player(player_name: String, is_flat := false) -> Node:
	var body := _named(Node2D.new() if is_flat else Node3D.new(), player_name)
	var backpacks: Array[Node] = [_add_bag(body)]
	backpacks[0].equipment_slots = [&"hand", &"back"] as Array[StringName]
	_named(Hand.new(), "Agent", body).backpacks = backpacks
	return body


## All that a peer knows of an inventory, by id, in plain values.
static func describe(inventory: NsInventory) -> Dictionary:
	var items := {}
	for held in inventory.get_items():
		var at := held.location
		items[held.id] = {
			item = held.definition.id,
			quantity = held.quantity,
			data = held.data,
			rounds = inventory.get_round_count(held.id),
			place = [at.parent_id, at.slot, at.grid, at.position, at.rotation],
		}
	return items


static func _add_bag(parent: Node) -> Node:
	var bag := _named(Bag.new(), "Bag", parent)
	bag.visibility = NsInventory.VISIBLE_TO_VIEWERS
	return bag


static func _named(node: Node, node_name: String, parent: Node = null) -> Node:
	node.name = node_name
	if parent:
		parent.add_child(node)
	return node


static func _fragment(type: GDScript, properties: Dictionary) -> ItemFragment:
	var fragment: ItemFragment = type.new()
	for property: String in properties:
		if properties[property] is Array:
			var list: Array = fragment.get(property).duplicate()
			list.assign(properties[property])
			fragment.set(property, list)
		else:
			fragment.set(property, properties[property])
	return fragment
