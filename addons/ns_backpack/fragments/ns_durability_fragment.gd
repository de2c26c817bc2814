@tool
@icon("../icons/ns_durability_fragment.svg")
class_name NsDurabilityFragment
extends ItemFragment
## Makes an item wear out, with [method NsInventory.wear]. Such an item never stacks.

## Its durability when new. At 0 it breaks.
@export_range(0.0, 1000.0, 0.001, "or_greater") var max_durability := 100.0:
	set(value):
		max_durability = value
		emit_changed()

## What it becomes when it breaks. Without this it is gone. Its contents are never lost.
@export var breaks_into: ItemDefinition:
	set(value):
		breaks_into = value
		emit_changed()


func _init() -> void:
	resource_name = "Durability"
