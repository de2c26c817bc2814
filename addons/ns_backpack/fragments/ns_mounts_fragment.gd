@tool
@icon("../icons/ns_mounts_fragment.svg")
class_name NsMountsFragment
extends ItemFragment
## Gives an item named slots, such as a weapon mount on a pack or a sight rail on a gun.

## Each holds one item whose [NsEquipmentFragment] names it.
@export var slots: Array[StringName] = []:
	set(value):
		slots = value
		emit_changed()

## What each slot takes, by the slot's name. A slot without a filter takes any item that names it.
@export var slot_filters: Dictionary[StringName, NsItemFilter] = {}:
	set(value):
		slot_filters = value
		emit_changed()


func _init() -> void:
	resource_name = "Mounts"
