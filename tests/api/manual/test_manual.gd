extends "res://support/backpack_case.gd"
## Runs the samples of the pages on items, backpacks, containers and guns.

const Manual := preload("res://support/manual.gd")


func test_the_items_page() -> void:
	var food := Manual.compile("items", "FoodFragment")
	await Manual.run(self, "items", {"backpack": row(), "FoodFragment": food})


func test_the_backpacks_page() -> void:
	await Manual.run(self, "backpacks", {"backpack": row(), "grid": grid()})


func test_the_page_on_slot_calls_and_tree_calls() -> void:
	await Manual.run(self, "slots-or-tree", {"backpack": row()})


func test_the_page_on_moving_from_other_addons() -> void:
	var inventory: NsInventory = row().inventory
	await Manual.run(self, "migrating", {"inventory": inventory})
	check_eq(inventory.count(NsCatalog.find(&"turnip")), 12)


func test_the_containers_page() -> void:
	var body: NsInventory = row(0, "", {"equipment_slots": [&"pack"]}).inventory
	await Manual.run(self, "containers", {"body": body, "chest": grid().inventory})


func test_the_guns_page() -> void:
	await Manual.run(self, "guns", {"body": grid().inventory})


func test_the_hook_sample_keeps_the_first_slot_for_food() -> void:
	var node: NsBackpack = add(Manual.make("backpacks", "_can_accept"))
	var turnip := NsCatalog.find(&"turnip")
	node.add_item(key)
	node.add_item(turnip)
	check_eq([node.find_item(key), node.find_item(turnip)], [1, 0])


func test_the_curse_sample_says_why_an_item_stays() -> void:
	var bag: NsInventory = add(Manual.make("backpacks", "cursed")).inventory
	var cursed := put(bag, key, at(0))
	bag.set_data(cursed, {cursed = true})
	check_eq([bag.remove(cursed), bag.remove(put(bag, key, at(1)))], [NsRefusal.LOCKED, OK])


func test_the_override_sample_caps_a_kind() -> void:
	var node: NsBackpack = add(Manual.make("backpacks", "_add_item"))
	check_eq([node.add_item(coin, 12), node.add_item(coin, 5), node.add_item(coin)], [0, 2, 1])
