@tool
@icon("../icons/ns_folding_fragment.svg")
class_name NsFoldingFragment
extends ItemFragment
## Lets an item be folded, with [method NsInventory.set_folded].
##
## On a part, such as a stock, it shortens the item that the part is mounted on.

## The cells of width that folding saves.
@export_range(0, 63) var shrink := 1:
	set(value):
		shrink = value
		emit_changed()


func _init() -> void:
	resource_name = "Folding"
