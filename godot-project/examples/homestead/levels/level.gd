class_name FarmLevel
extends Area2D
## One screen of the world, with the chests that players have built on it.

const CELL := 16.0
const DAY := 240.0
const CHEST := preload("../things/chest.tscn")
const CHEST_ITEM := preload("../items/chest.tres")

## Its tint through a day.
@export var light: Gradient
## Where its door leads.
@export var exit: Marker2D

@onready var _builder: MultiplayerSpawner = $Builder


func _ready() -> void:
	_builder.spawn_function = _make_chest
	if multiplayer.is_server():
		restore_chests()


static func to_place(cell: Vector2i) -> Vector2:
	return (Vector2(cell) + Vector2(0.5, 0.5)) * CELL


func find_thing(cell: Vector2i) -> Node:
	var query := PhysicsPointQueryParameters2D.new()
	query.position = to_place(cell)
	query.collision_mask = 0b1001  # What is solid, and what is flat.
	var hits := get_world_2d().direct_space_state.intersect_point(query, 1)
	return hits[0]["collider"] if hits else $Chests.get_node_or_null(str(cell))


## A chest exists because its key does, and the key says where it stands.
func restore_chests() -> void:
	for chest in $Chests.get_children():
		chest.free()
	for key in NsSaveGame.get_keys("chest/%s/" % name):
		_builder.spawn(key.get_file())


func build(cell: Vector2i, item: NsItem) -> int:
	var chest := _builder.spawn(str(cell))
	# An empty chest is saved once it has data. The transaction writes it together with the bag.
	var pay := func() -> bool:
		var is_paid := item.inventory.remove_quantity(item.id, 1) == OK
		return is_paid and NsInventory.of(chest).set_own_data({"built": true}) == OK
	if NsInventory.transaction(pay):
		return OK
	chest.free()
	return NsRefusal.NOT_READY


func demolish(chest: Node, bag: NsInventory) -> int:
	if NsInventory.of(chest).get_items():
		return NsRefusal.HAS_CONTENTS
	if bag.add(CHEST_ITEM) > 0:
		return NsRefusal.NO_ROOM
	(chest.get_node(^"Backpack/Save") as NsBackpackSave).erase()
	chest.free()
	return OK


func _make_chest(cell: String) -> Node2D:
	var chest: Node2D = CHEST.instantiate()
	chest.name = cell
	var numbers := cell.split(",")
	chest.position = to_local(to_place(Vector2i(numbers[0].to_int(), numbers[1].to_int())))
	(chest.get_node(^"Backpack/Save") as NsBackpackSave).key = "chest/%s/%s" % [name, cell]
	return chest


func _on_farmer_entered(farmer: Farmer) -> void:
	farmer.level = self
	farmer.hands.level_node = self


func _on_door_entered(farmer: Farmer) -> void:
	if farmer.is_multiplayer_authority():
		farmer.position = exit.global_position
