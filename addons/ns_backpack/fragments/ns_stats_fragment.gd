@tool
@icon("../icons/ns_stats_fragment.svg")
class_name NsStatsFragment
extends ItemFragment
## Gives an item numbers, such as damage, which its parts and affixes change.

## The base value of each of its own stats. [method NsItem.get_stat] gives the changed value.
@export var stats: Dictionary[StringName, float] = {}:
	set(value):
		stats = value
		emit_changed()

## What it does to the stats of the item that it is mounted on, or of its wearer.
@export var modifiers: Array[NsStatModifier] = []:
	set(value):
		modifiers = value
		emit_changed()


func _init() -> void:
	resource_name = "Stats"
