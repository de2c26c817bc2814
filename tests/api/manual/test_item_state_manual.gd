extends "res://support/state_case.gd"
## Runs the samples of the page on item state.

const Manual := preload("res://support/manual.gd")


func test_the_item_state_page() -> void:
	var body: NsInventory = row(4, "", {equipment_slots = [&"hand", &"finger"]}).inventory
	var given := {body = body, rare = Kit.rare()}
	given.merge({keen = Kit.affixes()[0], of_the_bear = Kit.affixes()[1]})
	for id: String in ["sword", "hilt", "fish", "rot", "ring"]:
		given[id] = Kit.item(id)
	await Manual.run(self, "item-state", given)
