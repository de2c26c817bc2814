@tool
@icon("../icons/ns_firearm_fragment.svg")
class_name NsFirearmFragment
extends ItemFragment
## Makes an item a gun, with a chamber and a slot for a magazine.

## It takes rounds and magazines of this caliber.
@export var caliber := &"":
	set(value):
		caliber = value
		emit_changed()

## The name of the slot that holds its magazine.
@export var magazine_slot := &"magazine":
	set(value):
		magazine_slot = value
		emit_changed()


func _init() -> void:
	resource_name = "Firearm"
