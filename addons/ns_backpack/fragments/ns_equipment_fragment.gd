@tool
@icon("../icons/ns_equipment_fragment.svg")
class_name NsEquipmentFragment
extends ItemFragment
## Lets an item be worn in an equipment slot, or mounted on another item.

## The slots that it may sit in. Automatic placement tries them in this order.
@export var slots: Array[StringName] = []:
	set(value):
		slots = value
		emit_changed()

## If [code]false[/code], it cannot be moved, swapped or dropped once it is in such a slot.
@export var removable := true:
	set(value):
		removable = value
		emit_changed()

## The slots beside its own that it takes up as well, as a two-handed sword takes the off hand.
@export var blocks: Array[StringName] = []:
	set(value):
		blocks = value
		emit_changed()

## How long a player's request takes that puts it into such a slot. Your own calls take no time.
@export_range(0.0, 10.0, 0.01, "or_greater", "suffix:s") var equip_seconds := 0.0:
	set(value):
		equip_seconds = value
		emit_changed()


func _init() -> void:
	resource_name = "Equipment"
