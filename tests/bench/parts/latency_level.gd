extends Node3D
## One player among chests, the same on the server and on the client.

const Stash := preload("../stash.gd")
const BAG_SIZE := Vector2i(8, 4)
## Well beyond the radius of interest.
const FAR := Vector3(500, 0, 0)

var bag := NsBackpackGrid.new()
var agent := NsBackpackAgent.new()
var spawner := NsWorldItemSpawner.new()
var chests: Array[NsBackpack] = []


## The chests come first in the tree, so that the player gains nothing from the order.
func _init(parent: Node, near_chests := 0, far_chests := 0) -> void:
	if NsCatalog.find(&"coin") == null:
		Stash.define(&"coin", Vector2i.ONE, 99)
		Stash.define(&"key")
	name = "Level"
	for index in near_chests + far_chests:
		var place := _add(Node3D.new(), "Chest%d" % index, self)
		place.position = Vector3.ZERO if index < near_chests else FAR
		chests.append(_add(NsBackpack.new(), "Bag", place))
	_add(spawner, "Spawner", self)
	var body := _add(Node3D.new(), "Player", self)
	bag.grid_width = BAG_SIZE.x
	bag.slot_count = BAG_SIZE.x * BAG_SIZE.y
	_add(bag, "Bag", body)
	agent.backpacks = [bag]
	_add(agent, "Agent", body)
	parent.add_child(self)


static func cell(at: Vector2i) -> NsLocation:
	return NsLocation.on_grid(0, 0, at)


func fill() -> void:
	bag.inventory.add_at(NsCatalog.find(&"coin"), 64, cell(Vector2i(0, 0)))
	bag.inventory.add_at(NsCatalog.find(&"key"), 1, cell(Vector2i(0, 1)))
	for chest in chests:
		chest.add_item(NsCatalog.find(&"coin"), 50)
		chest.add_item(NsCatalog.find(&"key"), 7)


func get_key() -> NsItem:
	return bag.inventory.get_slot_item(bag.find_item(NsCatalog.find(&"key")))


## What lies in each cell of the bag, without ids.
func describe_bag() -> Dictionary:
	var cells := {}
	for item in bag.inventory.get_items():
		cells[item.location.position] = [item.definition.id, item.quantity]
	return cells


func _add(node: Node, node_name: String, parent: Node) -> Node:
	node.name = node_name
	parent.add_child(node)
	return node
