@tool
@icon("../icons/ns_ammo_fragment.svg")
class_name NsAmmoFragment
extends ItemFragment
## Makes an item a round. Loose rounds stack up to [member ItemDefinition.max_stack].

## It goes into magazines and guns of this caliber.
@export var caliber := &"":
	set(value):
		caliber = value
		emit_changed()


func _init() -> void:
	resource_name = "Ammo"
