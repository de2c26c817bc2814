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

## The magazines that it takes. Without a filter, it takes all of its caliber.
@export var magazine_filter: NsItemFilter:
	set(value):
		magazine_filter = value
		emit_changed()

## The containers that a reload may take a magazine from, such as a rig. Without a filter, any.
@export var reload_from: NsItemFilter:
	set(value):
		reload_from = value
		emit_changed()

## If [code]true[/code], a reload takes no magazine that lies outside every container.
@export var reloads_only_from_containers := false:
	set(value):
		reloads_only_from_containers = value
		emit_changed()


func _init() -> void:
	resource_name = "Firearm"
