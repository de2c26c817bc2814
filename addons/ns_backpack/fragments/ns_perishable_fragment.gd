@tool
@icon("../icons/ns_perishable_fragment.svg")
class_name NsPerishableFragment
extends ItemFragment
## Makes an item spoil as [NsClock] runs. Stacks of different ages still join.

## The seconds of game time in which its freshness falls from 1 to 0.
@export_range(0.0, 3600.0, 0.001, "or_greater", "suffix:s") var lifetime := 600.0:
	set(value):
		lifetime = value
		emit_changed()

## What it becomes when it spoils. Without this it is gone.
@export var turns_into: ItemDefinition:
	set(value):
		turns_into = value
		emit_changed()


func _init() -> void:
	resource_name = "Perishable"
