extends NsBackpack
## Three slots that turn ore and coal into ingots. Players may take ingots out but not put any in.

enum Slot { ORE, FUEL, OUTPUT }

const ORE := preload("res://examples/items/ore.tres")
const COAL := preload("res://examples/items/coal.tres")
const INGOT := preload("res://examples/items/ingot.tres")
const SECONDS_PER_INGOT := 1.5

## The player who stands at it.
@export var smith: NsBackpackAgent
## Shows how far the next ingot is.
@export var progress: ProgressBar


func _ready() -> void:
	smith.request_open(inventory)


func _process(delta: float) -> void:
	var has_room := get_slot(Slot.OUTPUT).quantity < INGOT.max_stack
	var is_burning := has_room and count_item(ORE) > 0 and count_item(COAL) > 0
	progress.value = progress.value + delta / SECONDS_PER_INGOT if is_burning else 0.0
	if progress.value >= 1.0:
		progress.value = 0.0
		NsInventory.transaction(_smelt)


# If any step fails, the transaction undoes the others.
func _smelt() -> bool:
	return remove_item(ORE) and remove_item(COAL) and add_item(INGOT) == 0


func _can_accept(item: ItemDefinition, slot_index: int) -> bool:
	return item == [ORE, COAL, INGOT][slot_index]


# Asked of players only, so the furnace itself may still add ingots.
func _can_request(
	_agent: NsBackpackAgent, _action: StringName, item: NsItem, _to: NsLocation
) -> bool:
	return item == null or item.definition != INGOT or item.inventory == inventory
