class_name FarmerHands
extends NsBackpackAgent
## What a click does. The server runs this, and checks all that the player has named.

const TIRED := 1000
const NEEDS_TOOL := 1001
const UNRIPE := 1002
const MAX_ENERGY := 40

## It is the bag's own data, and so is sent and saved with the items.
var energy: int:
	get:
		return bag.get_own_data().get("energy", MAX_ENERGY)
	set(value):
		bag.set_own_data({"energy": mini(value, MAX_ENERGY)})

@onready var bag := get_inventories()[0]


func _init() -> void:
	NsRefusal.register(TIRED, "You are too tired. Eat, or sleep in the house.")
	NsRefusal.register(NEEDS_TOOL, "That takes another tool.")
	NsRefusal.register(UNRIPE, "That needs more time.")


func _handle_action(action: StringName, item: NsItem, args: Dictionary) -> int:
	if item and item.inventory != bag:
		return NsRefusal.NOT_ALLOWED
	if action == &"work" and args.get("cell") is Vector2i:
		var cell: Vector2i = args["cell"]
		return _work(cell, item)
	return _eat(item) if action == &"use" else NsRefusal.INVALID


func _work(cell: Vector2i, item: NsItem) -> int:
	var farmer: Farmer = get_parent()
	if not farmer.level or farmer.position.distance_to(FarmLevel.to_place(cell)) > reach:
		return NsRefusal.NO_ACCESS
	var thing := farmer.level.find_thing(cell)
	if thing is FarmPatch:
		return (thing as FarmPatch).work(self, item)
	if thing is NsLootContainer2D:
		var chops := item and item.get_stat(&"chop") > 0.0 and thing.is_in_group(&"built")
		return farmer.level.demolish(thing, bag) if chops else open(NsInventory.of(thing))
	if thing and thing.is_in_group(&"bed"):
		NsClock.advance(FarmLevel.DAY - fmod(NsClock.get_time(), FarmLevel.DAY))
		energy = MAX_ENERGY
		return OK
	var builds := item and item.definition == FarmLevel.CHEST_ITEM and not thing
	return farmer.level.build(cell, item) if builds else _eat(item)


func _eat(item: NsItem) -> int:
	if not item or item.get_stat(&"energy") <= 0.0 or energy == MAX_ENERGY:
		return NsRefusal.CANCELLED
	energy += roundi(item.get_stat(&"energy"))
	return bag.remove_quantity(item.id, 1)
