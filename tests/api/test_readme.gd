extends TestCase

const Manual := preload("res://support/manual.gd")


func test_the_example_shows_a_bag_of_turnips() -> void:
	var game: Node = add(Manual.make("../README", "NsInventoryView"))
	await frames(1)

	var bag: NsBackpackGrid = game.get_node("Bag")
	check_eq(bag.count_item(NsCatalog.find(&"turnip")), 7)
	check_eq(game.get_child(1).inventory, bag.inventory)
