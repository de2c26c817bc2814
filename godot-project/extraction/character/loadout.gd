extends NsBackpack
## What a character wears, and four pockets. It begins with a kit, which a save then replaces.

const PISTOL := preload("res://items/pistol.tres")
const MAGAZINE := preload("res://items/pistol_magazine.tres")
const ROUND := preload("res://items/pistol_round.tres")

## Worn or stowed, in this order, beside a pistol with two full magazines.
@export var kit: Array[NsStartItem] = []


func _ready() -> void:
	if not can_change():
		return
	for entry in kit:
		inventory.add(entry.item, entry.quantity)
	var pistol := inventory.add_at(PISTOL, 1, NsLocation.in_slot(0, &"sidearm"))
	for spot: NsLocation in [
		NsLocation.in_slot(pistol, &"magazine"), NsLocation.on_grid(0, 0, Vector2i(3, 0))
	]:
		var magazine := inventory.add_at(MAGAZINE, 1, spot)
		inventory.add_at(ROUND, inventory.get_round_capacity(magazine), spot)


# A plain backpack would give a rifle one slot too.
func _can_accept(item: ItemDefinition, _slot_index: int) -> bool:
	return item.get_size() == Vector2i.ONE
