extends Control
## A single-player hotbar: one [NsBackpack], and one [NsHotbar] that points at it.

## What foraging finds, in turn.
@export var finds: Array[NsStartItem] = []

var _forays := 0

@onready var _backpack: NsBackpack = $Backpack
@onready var _hotbar: NsHotbar = %Hotbar
@onready var _message: Label = %Message


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"interact"):
		_forage()
	elif event.is_action_pressed(&"use"):
		_hotbar.use_selected()


func _forage() -> void:
	var find := finds[_forays % finds.size()]
	_forays += 1
	var left_over := _backpack.add_item(find.item, find.quantity)
	_message.text = "Found %d × %s." % [find.quantity, find.item.display_name]
	if left_over > 0:
		_message.text += " No room for %d." % left_over


func _on_item_used(item: NsItem) -> void:
	if item.definition.category == &"food":
		_backpack.remove_from_slot(item.location.position.x)
		_message.text = item.definition.description


func _on_selected_item_changed(item: NsItem) -> void:
	(%Held as Label).text = item.definition.display_name if item else "Empty hand"
