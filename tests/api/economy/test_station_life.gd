extends "res://support/town_case.gd"
## A station whose nodes come and go, and whose level is saved.


func test_it_catches_up_after_its_level_was_unloaded_whatever_the_order_of_its_nodes() -> void:
	check(NsSaveGame.open(folder + "/game"))
	for order: Array in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]:
		var scene := _pack_level(order)
		var level: Node = add(scene.instantiate())
		await frames(2)
		stock(level.get_node("Bag").inventory, {ore = 4, coal = 2})
		pass_time(5.0)
		level.free()
		pass_time(30.0)

		level = add(scene.instantiate())
		await frames(2)

		check_holds(level.get_node("Bag").inventory, {ore = 1, ingot = 3}, str(order))
		check_near(level.get_node("Station").get_progress(), 0.5)
		level.free()


func test_a_furnace_that_is_filled_as_its_level_is_left_works_meanwhile() -> void:
	check(NsSaveGame.open(folder + "/game"))
	for order: Array in [[0, 1, 2], [2, 1, 0], [2, 0, 1]]:
		var scene := _pack_level(order)
		var level: Node = add(scene.instantiate())
		await frames(2)
		pass_time(500.0)
		stock(level.get_node("Bag").inventory, {ore = 4, coal = 2})
		level.free()
		pass_time(20.0)

		level = add(scene.instantiate())
		await frames(2)

		check_holds(level.get_node("Bag").inventory, {ore = 2, ingot = 2, coal = 1}, str(order))
		level.free()


func test_a_station_that_is_added_after_the_save_has_loaded_catches_up() -> void:
	check(NsSaveGame.open(""))
	var first: NsBackpack = add(Town.furnace("late"))
	await frames(2)
	stock(first.inventory, {ore = 2, coal = 1})
	pass_time(1.0)
	first.free()
	pass_time(100.0)
	var second := Town.furnace("late")
	var station := second.get_node("Station")
	second.remove_child(station)
	add(second)
	await frames(2)
	check_holds(second.inventory, {ore = 2})

	second.add_child(station)
	await frames(2)

	check_holds(second.inventory, {ingot = 2})


func test_a_slot_that_was_saved_in_mid_craft_goes_on_from_there() -> void:
	check(NsSaveGame.open(""))
	use(Town.player(6, "player"))
	var bench: NsCraftingStation = add(Town.bench("bench")).get_node("Station")
	await frames(2)
	stock(bag, {ingot = 3})
	check_eq(bench.order(Town.recipe("nails"), 2, [bag]), OK)
	pass_time(7.0)
	check(NsSaveGame.save_slot(folder + "/slot"))
	pass_time(100.0)
	bench.inventory.transfer_all(bag)

	check(NsSaveGame.load_slot(folder + "/slot"))

	await frames(2)
	check_eq([bag, bench.inventory].map(Town.tally), [{"ingot": 1}, {"ingot": 1, "nail": 4}])
	check_near(bench.get_progress(), 0.4)
	pass_time(3.0)
	check_holds(bench.inventory, {nail = 8})


func test_no_time_passes_while_the_game_is_shut() -> void:
	check(NsSaveGame.open(folder + "/game"))
	var furnace: NsBackpack = add(Town.furnace("furnace"))
	await frames(2)
	stock(furnace.inventory, {ore = 2, coal = 1})
	pass_time(13.0)
	NsSaveGame.close()
	furnace.free()
	pass_time(1_000.0)

	check(NsSaveGame.open(folder + "/game"))
	furnace = add(Town.furnace("furnace"))
	await frames(2)

	check_holds(furnace.inventory, {ore = 1, ingot = 1})
	check_near(furnace.get_node("Station").get_progress(), 0.3)


func test_a_station_that_is_broken_in_mid_craft_leaves_a_plain_backpack_with_its_items() -> void:
	for is_in_tree: bool in [true, false]:
		var furnace := _working_furnace()
		if not is_in_tree:
			remove_child(furnace)
		furnace.get_node("Station").free()
		pass_time(100.0)
		check_holds(furnace.inventory, {ore = 2})
		check_eq(NsCraftingStation.of(furnace.inventory), null)
		put(furnace.inventory, Town.item("gem"), NsLocation.on_grid(0, 2, Vector2i.ZERO))


func test_a_station_outlives_its_backpack() -> void:
	var furnace := _working_furnace()
	var station: NsCraftingStation = furnace.get_node("Station")
	station.backpack = furnace
	station.reparent(self)
	own(station)
	check_eq(station.get_progress(), 0.5)
	furnace.free()
	pass_time(100.0)
	check_eq([station.inventory, station.is_working(), station.get_progress()], [null, false, 0.0])
	check_eq(await answer(agent.request_order(station, Town.recipe("ingot"))), NsRefusal.NOT_FOUND)


func test_a_station_that_is_moved_to_another_backpack_works_there_alone() -> void:
	var first := _working_furnace()
	var second: NsBackpack = add(Town.furnace())
	second.get_node("Station").free()
	first.get_node("Station").reparent(second)
	stock(second.inventory, {ore = 1, coal = 1})
	pass_time(100.0)
	check_eq([first.inventory, second.inventory].map(Town.tally), [{"ore": 2}, {"ingot": 1}])


func test_a_station_takes_over_the_work_of_one_that_is_queued_for_deletion() -> void:
	var furnace := _working_furnace()
	var successor := furnace.get_node("Station").duplicate()
	var crafts := record(successor.crafted)
	furnace.get_node("Station").queue_free()
	furnace.add_child(successor)
	await frames(2)
	pass_time(5.0)
	check_eq([Town.tally(furnace.inventory), crafts.count], [{"ore": 1, "ingot": 1}, 1])


func test_a_level_that_is_moved_or_kept_outside_the_tree_goes_on() -> void:
	var furnace := _working_furnace()
	furnace.reparent(add(Node.new()))
	pass_time(5.0)
	check_holds(furnace.inventory, {ore = 1, ingot = 1})
	furnace.get_parent().remove_child(furnace)
	pass_time(10.0)
	check_holds(furnace.inventory, {ingot = 2})


func test_a_handler_may_free_the_furnace_while_it_catches_up() -> void:
	var furnace := _working_furnace()
	var crafts := record(furnace.get_node("Station").crafted)
	furnace.changed.connect(func(): furnace.get_node("Station").free(), CONNECT_ONE_SHOT)
	pass_time(100.0)
	check_eq([Town.tally(furnace.inventory), crafts.count], [{"ingot": 2}, 0])


func test_a_furnace_that_was_built_on_another_thread_works() -> void:
	var scene := SaveKit.pack(Town.furnace())
	var thread := Thread.new()
	var fill := func():
		var made: NsBackpack = scene.instantiate()
		stock(made.inventory, {ore = 1, coal = 1})
		return made
	await frames(2)
	thread.start(fill)
	var furnace: NsBackpack = add(thread.wait_to_finish())
	pass_time(10.0)
	check_holds(furnace.inventory, {ingot = 1})


func test_a_mistake_is_logged_and_stops_it_until_it_is_mended() -> void:
	expect_error("It cannot work: its backpack has no grid 7.")
	var furnace := _working_furnace()
	var station: NsCraftingStation = furnace.get_node("Station")
	station.output_grid = 7
	pass_time(100.0)
	await frames(2)
	check_holds(furnace.inventory, {ore = 2})
	station.output_grid = 2
	pass_time(5.0)
	check_holds(furnace.inventory, {ore = 1, ingot = 1})


func test_a_script_may_set_it_up_after_adding_it() -> void:
	var backpack := row(3, "", {extra_grids = [Vector2i.ONE]})
	var station: NsCraftingStation = add(NsCraftingStation.new())
	station.kind = &"furnace"
	station.automatic = true
	station.backpack = backpack
	stock(backpack.inventory, {ore = 1})
	await frames(2)
	pass_time(10.0)
	check_holds(backpack.inventory, {ingot = 1})


func test_a_backpack_has_one_station_and_a_station_needs_a_backpack() -> void:
	expect_error("Its backpack has another station or vendor already.")
	expect_error("It has no backpack.")
	var furnace := _working_furnace()
	var second := build("NsCraftingStation", {kind = &"bench"})
	furnace.add_child(second)
	add(build("NsCraftingStation", {kind = &"bench"}))
	await frames(2)
	check_eq(second.inventory, null)
	second.free()
	check_eq(NsCraftingStation.of(furnace.inventory), furnace.get_node("Station"))


## It is half way through the first of two ingots.
func _working_furnace() -> NsBackpack:
	var furnace: NsBackpack = add(Town.furnace())
	stock(furnace.inventory, {ore = 2, coal = 1})
	pass_time(5.0)
	return furnace


## A furnace whose Bag, Save and Station are siblings, in this order.
func _pack_level(order: Array) -> PackedScene:
	var level := Node.new()
	var furnace := Town.furnace(str(order))
	furnace.name = "Bag"
	var nodes := [furnace, furnace.get_node("Save"), furnace.get_node("Station")]
	for node: Node in nodes.slice(1):
		furnace.remove_child(node)
		node.backpack = furnace
	for index: int in order:
		level.add_child(nodes[index])
	return SaveKit.pack(level)
