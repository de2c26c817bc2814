extends "res://support/agent_case.gd"
## What an answer tells beside its code, and several open inventories.

const Town := preload("res://support/town_kit.gd")

var _agent: NsBackpackAgent


func before_each() -> void:
	load_level()
	_agent = node(AGENT)


func test_ten_nails_with_room_for_three_answer_that_three_moved() -> void:
	node(BAG).reset_grid(1, 1)
	put(BAG, &"nail", 7)
	var nails := put(CHEST, &"nail", 10)
	_agent.open(inventory(CHEST))
	var told := []
	_agent.request_finished.connect(func(it, _code): told.append(_agent.get_request_details(it)))

	var first := send("Ann", "transfer", [CHEST, nails, BAG])
	var second := send("Ann", "transfer", [CHEST, nails, BAG])

	check_eq(_agent.get_request_details(first), {})
	check_eq(await answers([first, second]), [OK, NsRefusal.NO_ROOM])
	check_eq(told, [{"moved": 3}, {}])
	check_eq([0, -1, second + 1].map(_agent.get_request_details), [{}, {}, {}])


func test_a_purchase_tells_its_price_and_an_order_its_id() -> void:
	var offer := Town.offer("ore", {price = 4})
	var shop: NsBackpack = add(Town.shop({offers = [offer]}))
	var bench: NsBackpack = add(Town.bench())
	inventory(BAG).add(Town.item("copper"), 20)
	inventory(BAG).add(Town.item("ingot"))
	_agent.max_open = 2
	_agent.open(shop.inventory)
	_agent.open(bench.inventory)
	var station := NsCraftingStation.of(bench.inventory)

	var buy := _agent.request_buy(NsVendor.of(shop.inventory), offer, 3)
	var order := _agent.request_order(station, Town.recipe("nails"))

	check_eq(await answers([buy, order]), [OK, OK])
	check_eq(_agent.get_request_details(buy), {"price": 12})
	check_eq(_agent.get_request_details(order), {"order_id": station.get_orders()[0].id})


func test_by_default_opening_one_closes_the_other() -> void:
	await answers([send("Ann", "open", [CHEST]), send("Ann", "open", [SHELF])])
	check_eq(invoke(AGENT, "get_open_inventories"), [SHELF])


func test_an_agent_with_two_views_moves_between_them_and_a_third_closes_the_oldest() -> void:
	_agent.max_open = 2
	var gem := put(CHEST, &"gem")
	await answers([send("Ann", "open", [CHEST]), send("Ann", "open", [SHELF])])
	check_eq(
		[invoke(AGENT, "get_open_inventories"), invoke(AGENT, "get_loot")], [[CHEST, SHELF], SHELF]
	)
	check_eq(await answer(send("Ann", "transfer", [CHEST, gem, SHELF])), OK)

	await answers([send("Ann", "open", [CHEST]), send("Ann", "open", [^"Placed"])])

	check_eq(invoke(AGENT, "get_open_inventories"), [CHEST, ^"Placed"])
	check_eq(await answer(send("Ann", "transfer", [SHELF, gem, BAG])), NsRefusal.NO_ACCESS)


func test_views_close_one_at_a_time_or_all_at_once() -> void:
	_agent.max_open = 4
	var extra: NsBackpack = add(NsBackpack.new())
	for target in [extra.inventory, inventory(CHEST), inventory(SHELF), inventory(^"Placed")]:
		_agent.open(target)

	await answer(_agent.request_close_one(seen(^"Placed")))
	_agent.close_one(seen(SHELF))
	check_eq(_agent.get_loot(), inventory(CHEST))
	node(^"Chest").position.x = 50.0
	await until(func(): return _agent.get_loot() == extra.inventory, "out of reach")
	_agent.open(inventory(SHELF))
	await answer(_agent.request_close())
	check_eq(invoke(AGENT, "get_open_inventories"), [])


func test_a_second_vendor_closes_the_first() -> void:
	_agent.max_open = 3
	var shops := [add(Town.shop()).inventory, add(Town.shop()).inventory]
	for target in [shops[0], inventory(CHEST), shops[1]]:
		_agent.open(target)
	check_eq([] + _agent.get_open_inventories(), [inventory(CHEST), shops[1]])


func test_max_open_stays_between_1_and_32() -> void:
	for row in [[0, 1], [-5, 1], [1 << 40, 32]]:
		_agent.max_open = row[0]
		check_eq(_agent.max_open, row[1])
