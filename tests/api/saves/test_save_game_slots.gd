extends "res://support/save_case.gd"
## The slots of a saved game have every key, loaded or not.

var game := folder + "/game"
var slot := folder + "/slot"


func test_a_slot_has_the_levels_that_are_not_loaded() -> void:
	for store: String in ["", game]:
		check(NsSaveGame.open(store))
		var farm := add_manual_chest("farm")
		farm.add_item(coin, 50)
		check(NsBackpackSave.save_all(slot))
		farm.free()
		var mine := add_manual_chest("mine")
		check(NsBackpackSave.save_all(slot))
		mine.free()
		farm = add_manual_chest("farm")
		check_eq(Kit.count(farm), 50, "it was kept meanwhile")
		farm.remove_item(coin, 20)

		check(NsBackpackSave.load_all(slot))

		check_eq(Kit.count(farm), 50)
		farm.free()


func test_a_slot_puts_back_the_levels_that_are_not_loaded() -> void:
	check(NsSaveGame.open(game))
	var bag := add_chest("bag", 50)
	var chest := add_chest("chest")
	check(NsSaveGame.save_slot(slot))
	check(hand_over(bag, chest))
	chest.free()

	check(NsSaveGame.load_slot(slot))

	check_eq([Kit.count(bag), Kit.count(add_chest("chest"))], [50, 0])
	check_eq([Kit.count_stored("bag", "coin"), Kit.count_stored("chest", "coin")], [50, 0])


func test_a_slot_lacks_a_chest_that_was_erased_and_is_about_to_be_freed() -> void:
	check(NsSaveGame.open(game))
	add_chest("bag", 5)
	var chest := add_chest("chest", 50)
	check(NsSaveGame.erase_key("chest"))
	chest.queue_free()
	check(NsSaveGame.save_slot(slot))
	await frames(2)

	check(NsSaveGame.load_slot(slot))

	check_eq(Array(NsSaveGame.get_keys()), ["bag"])
	check_eq(Kit.count(add_chest("chest")), 0)


func test_without_a_game_a_slot_warns_of_a_key_that_is_no_longer_loaded() -> void:
	add_chest("bag")
	var farm := add_chest("farm", 5)
	check(NsBackpackSave.save_all(slot))
	farm.free()

	expect_warning('load_all() has not restored the key "farm"')
	check(NsBackpackSave.load_all(slot))
	expect_warning('save_all() has left out the key "farm"')
	check(NsBackpackSave.save_all(slot))


func test_a_key_that_the_slot_lacks_has_its_start_items_again() -> void:
	check(NsSaveGame.open(game))
	var bag := add_chest("bag")
	check(NsSaveGame.save_slot(slot))
	var chest := add_chest("chest", 7)
	var grid := NsBackpackGrid.new()
	grid.start_items = chest.start_items
	grid.add_child(Kit.make_save("grid"))
	add(grid)
	var pile: NsWorldItem2D = add(Kit.make_placed_coins("pile", 5))
	var ground: NsWorldItemSpawner = add(Kit.make_ground("ground"))
	await frames(2)
	check(hand_over(chest, bag))
	grid.add_item(gem)
	chest.inventory.set_own_data({"label": "mine"})
	pile.inventory.transfer(pile.get_item().id, bag.inventory)
	ground.drop_item(bag.inventory, bag.get_slot(0).id, 2, Vector2(200, 0))
	await until(func(): return not pile.visible)
	var loads := record(chest.get_node("Save").loaded)

	check(NsSaveGame.load_slot(slot))

	check_eq([bag, chest, grid, pile, ground].map(Kit.count), [0, 7, 7, 5, 0])
	check_eq([grid.count_item(gem), chest.inventory.get_own_data()], [0, {}])
	check(loads.calls[0][0].is_new)
	await until(func(): return pile.visible and pile.collision_layer != 0)


func test_start_items_that_came_back_are_given_once() -> void:
	check(NsSaveGame.open(game))
	var bag := add_chest("bag")
	check(NsSaveGame.save_slot(slot))
	var chest := add_chest("chest", 7)
	check(NsSaveGame.load_slot(slot))
	check(hand_over(chest, bag))
	chest.free()
	check_eq([Kit.count(bag), Kit.count(add_chest("chest", 7))], [7, 0])


func test_a_handler_may_free_a_node_while_a_slot_loads() -> void:
	check(NsSaveGame.open(game))
	var chests := [add_chest("a", 1), add_chest("b", 2)]
	check(NsSaveGame.save_slot(slot))
	check(hand_over(chests[1], chests[0]))
	chests[0].changed.connect(func(): chests[1].free(), CONNECT_ONE_SHOT)

	check(NsSaveGame.load_slot(slot))

	check_eq([Kit.count(chests[0]), Kit.count(add_chest("b"))], [1, 2])


func test_a_save_node_that_has_outlived_its_backpack_is_no_obstacle_to_slots() -> void:
	check(NsSaveGame.open(game))
	var chest: NsBackpack = add(NsBackpack.new())
	var save := Kit.make_save("a")
	save.backpack = chest
	add(save)
	chest.add_item(coin, 3)
	chest.free()

	check(NsSaveGame.save_slot(slot) and NsSaveGame.load_slot(slot))

	check_eq(Kit.count(add_chest("a")), 3)


func test_a_slot_brings_a_dead_body_back_into_the_game() -> void:
	check(NsSaveGame.open(game))
	var body := add_body("a")
	body.add_item(coin, 4)
	check(NsSaveGame.save_slot(slot))
	body.get_node("Agent").alive = false
	body.remove_item(coin, 5)

	check(NsSaveGame.load_slot(slot))
	body.get_node("Agent").alive = true
	body.add_item(coin)

	body.free()
	check_eq(Kit.count(add_body("a")), 6)


func test_a_corpse_from_after_the_slot_does_not_keep_what_the_slot_has_put_back() -> void:
	check(NsSaveGame.open(game))
	var chest := add_chest("chest", 7)
	check(NsSaveGame.save_slot(slot))
	var body := add_body("a")
	check(hand_over(chest, body))
	body.get_node("Agent").alive = false

	check(NsSaveGame.load_slot(slot))

	check_eq([Kit.count(chest), Kit.count(body)], [7, 1])
	check(add_body("a").get_node("Save").save_now(), "its key is still free")
