@tool
@icon("../icons/ns_grid_shape_fragment.svg")
class_name NsGridShapeFragment
extends ItemFragment
## The cells that an item covers on a grid. Without this fragment it covers one.

## The box around the shape, up to 64 × 64.
@export var size := Vector2i(1, 1):
	set(value):
		size = value
		emit_changed()

## The covered cells of the box, counted from its top left. If there are none, all are covered.
## Cells outside the box are dropped.
@export var cells: Array[Vector2i] = []:
	set(value):
		cells = value
		emit_changed()


func _init() -> void:
	resource_name = "Grid Shape"
