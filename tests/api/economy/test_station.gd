extends "res://support/town_case.gd"
## A furnace that works by itself, and a bench that works off orders.

var _nails := Town.recipe("nails")
var _sword := Town.recipe("sword")


func test_a_furnace_that_a_player_has_filled_works_while_it_is_closed() -> void:
	var furnace := _station_of(Town.furnace())
	var crafts := record(furnace.crafted)
	stock(bag, {coal = 1, ore = 2})
	check_eq(agent.open(furnace.inventory), OK)
	check_eq(await answer(agent.request_transfer_all(bag, furnace.inventory)), OK)
	agent.close()

	pass_time(5.0)
	check_eq([furnace.is_working(), furnace.get_recipe()], [true, Town.recipe("ingot")])
	check_eq([furnace.get_progress(), furnace.get_fuel_left()], [0.5, 20.0])
	check_near(furnace.get_fuel_share(), 0.8)
	check_holds(furnace.inventory, {ore = 2}, "the ore stays until the ingot appears")
	pass_time(100.0)

	check_holds(furnace.inventory, {ingot = 2})
	check_eq(crafts.calls, [[Town.recipe("ingot")], [Town.recipe("ingot")]])
	check_eq([furnace.is_working(), furnace.get_recipe()], [false, null])
	check_eq(furnace.get_fuel_left(), 5.0, "fuel burns only while it works")


func test_it_waits_for_fuel_and_for_room_and_gains_no_time_by_that() -> void:
	var furnace := _station_of(Town.furnace())
	stock(furnace.inventory, {ore = 10, coal = 1})
	pass_time(1_000.0)
	check_holds(furnace.inventory, {ore = 8, ingot = 2})
	check_eq([furnace.is_working(), furnace.get_progress()], [false, 0.5])
	stock(furnace.inventory, {coal = 9})
	pass_time(4.0)
	check_holds(furnace.inventory, {ore = 8, ingot = 2, coal = 8})
	pass_time(1_000.0)
	check_holds(furnace.inventory, {ore = 5, ingot = 5, coal = 7}, "the output is full")

	furnace.inventory.transfer(Town.find(furnace.inventory, "ingot"), bag)
	pass_time(9.0)

	check_holds(furnace.inventory, {ore = 4, ingot = 1, coal = 7})


func test_the_fuel_grid_takes_only_fuel_and_the_output_nothing() -> void:
	var furnace := _station_of(Town.furnace()).inventory
	stock(bag, {ore = 1})
	for grid_index in [1, 2]:
		var place := NsLocation.on_grid(0, grid_index, Vector2i.ZERO)
		check_stays(bag, Town.find(bag, "ore"), furnace, place, NsRefusal.NOT_ALLOWED)


func test_looting_it_in_mid_craft_gives_the_ore_and_no_ingot() -> void:
	var furnace := _station_of(Town.furnace())
	stock(furnace.inventory, {ore = 1, coal = 1})
	pass_time(9.0)
	agent.open(furnace.inventory)
	check_eq(await answer(agent.request_transfer_all(furnace.inventory, bag)), OK)
	pass_time(100.0)
	check_eq([bag, furnace.inventory].map(Town.tally), [{"ore": 1}, {}])

	bag.transfer_all(furnace.inventory)
	pass_time(1.0)
	check_near(furnace.get_progress(), 0.1)


func test_a_paused_tree_stops_it_and_still_answers_requests() -> void:
	var bench := _open_bench()
	stock(bag, {ingot = 1})
	get_tree().paused = true
	await frames(2)
	NsClock.set_speed(10_000.0)
	check_eq(await answer(agent.request_order(bench, _nails)), OK)
	await frames(3)
	check_eq([bench.get_progress(), bench.get_orders().size()], [0.0, 1])
	get_tree().paused = false
	await bench.crafted
	check_holds(bench.inventory, {nail = 4})


func test_orders_are_made_in_turn() -> void:
	var bench := _open_bench()
	var changes := record(bench.changed)
	stock(bag, {ingot = 5})
	check_idle([bag, bench.inventory], agent.check_order.bind(bench, _nails, 2), OK)
	check_eq(await answer(agent.request_order(bench, _nails, 2)), OK)
	check_eq(await answer(agent.request_order(bench, _sword)), OK)
	check_eq(await answer(agent.request_order(bench, _sword)), NsRefusal.MISSING_ITEMS)
	check_holds(bag, {ingot = 1})
	changes.clear()

	pass_time(5.0)
	var orders := [{"id": 1, "recipe": _nails, "times": 1}, {"id": 2, "recipe": _sword, "times": 1}]
	check_eq([[] + bench.get_orders(), changes.count], [orders, 1])
	pass_time(25.0)

	check_holds(bench.inventory, {nail = 8, sword = 1})
	check_eq(bench.get_orders().size(), 0)


func test_a_cancelled_order_gives_back_what_it_has_not_spent() -> void:
	var bench := _open_bench()
	stock(bag, {ingot = 5})
	await answer(agent.request_order(bench, _nails, 3))
	await answer(agent.request_order(bench, _sword))
	pass_time(7.0)

	check_eq(await answer(agent.request_cancel_order(bench, 1)), OK)

	check_eq(await answer(agent.request_cancel_order(bench, 1)), NsRefusal.NOT_FOUND)
	check_holds(bag, {ingot = 2})
	pass_time(19.0)
	check_holds(bench.inventory, {nail = 4, ingot = 2}, "the next order starts from nothing")


func test_a_refund_that_finds_no_room_stays_in_the_input() -> void:
	use(Town.player(1))
	var bench := _open_bench()
	stock(bag, {ingot = 2})
	await answer(agent.request_order(bench, _sword))
	stock(bag, {gem = 1})
	check_eq(await answer(agent.request_cancel_order(bench, 1)), OK)
	pass_time(100.0)
	check_holds(bench.inventory, {ingot = 2})


func test_an_order_needs_an_open_station_of_its_kind_that_takes_orders() -> void:
	var bench := _station_of(Town.bench())
	var furnace := _station_of(Town.furnace())
	var ingot := Town.recipe("ingot")
	stock(bag, {ingot = 2, ore = 1})
	check_eq(await answer(agent.request_order(bench, _nails)), NsRefusal.NO_ACCESS)
	for station: NsCraftingStation in [bench, furnace]:
		agent.open(station.inventory)
		check_eq(await answer(agent.request_order(station, ingot)), NsRefusal.NOT_ALLOWED)
	check_eq(await answer(agent.request_order(null, ingot)), NsRefusal.INVALID)
	check_holds(bag, {ingot = 2, ore = 1})
	check_eq([] + furnace.get_recipes(), [ingot])


func test_a_transaction_undoes_an_order_and_a_cancellation() -> void:
	var bench := _station_of(Town.bench())
	stock(bag, {ingot = 3})
	check_eq(bench.order(_nails, 1, [bag]), OK)
	pass_time(2.0)
	var changes := record(bench.changed)
	var undone := func():
		check_eq([bench.order(_sword, 1, [bag]), bench.cancel(1, bag)], [OK, OK])
		return false

	check_idle([bag, bench.inventory], func(): return NsInventory.transaction(undone), false)

	check_eq([bench.get_orders().size(), bench.get_progress(), changes.count], [1, 0.4, 0])
	pass_time(3.0)
	check_holds(bench.inventory, {nail = 4})


func test_a_player_may_carry_a_station() -> void:
	var bench := _station_of(Town.bench())
	bench.get_parent().auto_place = false
	agent.backpacks = [bag.backpack, bench.get_parent()]
	stock(bag, {ingot = 1})
	check_eq(await answer(agent.request_order(bench, _nails)), OK)
	pass_time(5.0)
	check_holds(bench.inventory, {nail = 4})


func test_it_follows_an_edit_of_its_fuels() -> void:
	var furnace := _station_of(Town.furnace())
	var logs := Town.coal_fuel()
	furnace.fuels.append(logs)
	logs.ingredients[0].filter.definitions[0] = Town.item("wood")
	logs.results.append(Town.preset("ingot"))
	stock(furnace.inventory, {ore = 1, wood = 1})
	logs.duration = 4.0
	pass_time(100.0)
	check_holds(furnace.inventory, {ore = 1, ingot = 1})
	check_eq(furnace.get_progress(), 0.4)


func _station_of(backpack: NsBackpack) -> NsCraftingStation:
	return NsCraftingStation.of(add(backpack).inventory)


func _open_bench() -> NsCraftingStation:
	var bench := _station_of(Town.bench())
	check_eq(agent.open(bench.inventory), OK)
	return bench
