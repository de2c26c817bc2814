extends Node
## A game that saves a gem in the editor's binary, and looks for it in an export.


func _ready() -> void:
	var backpack := NsBackpack.new()
	add_child(backpack)
	var save := NsBackpackSave.new()
	save.backpack = backpack
	save.key = "player"
	add_child(save)
	await get_tree().process_frame
	if OS.has_feature("editor"):
		backpack.add_item(load("res://items/gem.tres"), 3)
	var slot := backpack.get_slot(0)
	if not slot.is_empty():
		print("HOLDS %d of %s" % [slot.quantity, slot.item.resource_path])
	get_tree().quit()
