extends TestCase

const Manual := preload("res://support/manual.gd")


func test_the_example_shows_a_bag_of_turnips() -> void:
	var game: Node = add(Manual.make("../README", "NsInventoryView"))
	await frames(1)

	var bag: NsBackpackGrid = game.get_node("Bag")
	check_eq(bag.count_item(NsCatalog.find(&"turnip")), 7)
	check_eq(game.get_child(1).inventory, bag.inventory)


func test_the_contributors_samples_are_tests_that_run() -> void:
	var files := ["res://api/manual/test_sample.gd", "res://network/test_sample.gd"]
	check_eq(Array(Manual.samples("contributing")), files.map(FileAccess.get_file_as_string))
