@tool
@icon("../icons/ns_container_fragment.svg")
class_name NsContainerFragment
extends ItemFragment
## Gives an item grids that hold other items, as a pack, a rig or a case has.

## The width and height of each grid.
@export var grids: Array[Vector2i] = []:
	set(value):
		grids = value
		emit_changed()

## If [code]true[/code], [method NsInventory.add] and transfers may put items in here.
@export var auto_place := true:
	set(value):
		auto_place = value
		emit_changed()

## The grids take only items that have one of these tags. If there are none, they take any.
@export var allowed_tags: Array[StringName] = []:
	set(value):
		allowed_tags = value
		emit_changed()

## The most that the contents may weigh. 0 is no limit.
@export_range(0.0, 100.0, 0.001, "or_greater") var max_weight := 0.0:
	set(value):
		max_weight = value
		emit_changed()

## Everything inside must match it, at any depth. That includes mounted parts and loaded rounds.
@export var filter: NsItemFilter:
	set(value):
		filter = value
		emit_changed()

## A filter for what lies directly on each grid, in the order of [member grids]. A grid without one
## takes any item.
@export var grid_filters: Array[NsItemFilter] = []:
	set(value):
		grid_filters = value
		emit_changed()

## If [code]true[/code], it can lie in another container only while its own grids are empty.
@export var nests_only_empty := false:
	set(value):
		nests_only_empty = value
		emit_changed()

## If [code]true[/code], nobody can loot it from a dead owner, and it goes to the next body with its
## contents.
@export var kept_on_death := false:
	set(value):
		kept_on_death = value
		emit_changed()

## Multiplies how fast its contents spoil. At 0.25 they last four times as long, and at 0 for ever.
@export_range(0.0, 2.0, 0.001, "or_greater") var spoil_rate := 1.0:
	set(value):
		spoil_rate = value
		emit_changed()


func _init() -> void:
	resource_name = "Container"
