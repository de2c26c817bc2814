@tool
@icon("../icons/ns_attachment_fragment.svg")
class_name NsAttachmentFragment
extends ItemFragment
## Makes a mounted part change the size of the item that it is on, or exclude other parts.
##
## The part also needs an [NsEquipmentFragment] that names its slot.

## The cells that it adds to the left, top, right and bottom of the unrotated item. On each side,
## the largest among the parts counts.
@export var grow := Vector4i.ZERO:
	set(value):
		grow = value
		emit_changed()

## If [code]true[/code], [member grow] is added to that of the other parts, as a suppressor's is to
## a long barrel's.
@export var adds_up := false:
	set(value):
		adds_up = value
		emit_changed()

## The parts that cannot be on the same item, at any depth. It is enough for one of two parts to
## name the other. An empty filter names none.
@export var conflicts: NsItemFilter:
	set(value):
		conflicts = value
		emit_changed()


func _init() -> void:
	resource_name = "Attachment"
