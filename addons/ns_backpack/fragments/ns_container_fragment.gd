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


func _init() -> void:
	resource_name = "Container"
