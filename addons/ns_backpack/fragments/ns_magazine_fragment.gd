@tool
@icon("../icons/ns_magazine_fragment.svg")
class_name NsMagazineFragment
extends ItemFragment
## Makes an item a magazine. The last round in is the first one out.

## It takes rounds of this caliber, and fits guns of it.
@export var caliber := &"":
	set(value):
		caliber = value
		emit_changed()

## The most rounds that it holds.
@export_range(1, 200, 1, "or_greater") var capacity := 30:
	set(value):
		capacity = value
		emit_changed()

## How long a player's request takes for each round that goes in. Your own calls take no time.
@export_range(0.0, 10.0, 0.01, "or_greater", "suffix:s") var load_seconds := 0.0:
	set(value):
		load_seconds = value
		emit_changed()

## The same for each round that comes out.
@export_range(0.0, 10.0, 0.01, "or_greater", "suffix:s") var unload_seconds := 0.0:
	set(value):
		unload_seconds = value
		emit_changed()


func _init() -> void:
	resource_name = "Magazine"
