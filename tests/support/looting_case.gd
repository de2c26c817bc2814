extends "ui_case.gd"
## The base of the tests that begin with the screen open on a chest.

const StateItems := preload("res://support/ui_state_items.gd")


func before_each() -> void:
	await super()
	StateItems.register_all()
	add_level()
	add_screen()
	await open_chest()


func get_tile(inventory: NsInventory, id: int) -> RefCounted:
	return find_view(inventory, inventory.get_item(id).location)._item_layer.get_tile(id)
