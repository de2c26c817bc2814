extends "res://support/town_case.gd"
## Buying from a vendor, and selling to it.

const HAGGLER := """
var factor = 0.5
var banned
func _get_price_factor(_agent, is_sale):
	return 1 if is_sale else factor
func _can_buy(_agent, offer):
	return offer != banned or NsRefusal.refuse(NsRefusal.LOCKED)
"""

var _ore := Town.offer("ore", {price = 3})
var _anything := NsItemFilter.new()


func test_a_purchase_takes_coins_and_gives_change() -> void:
	var vendor := _open({offers = [_ore]})
	var deals := record(vendor.bought)
	stock(bag, {silver = 2})
	check_idle([bag], agent.check_buy.bind(vendor, _ore, 2), OK)

	check_eq(await answer(agent.request_buy(vendor, _ore, 2)), OK)

	check_holds(bag, {silver = 1, copper = 4, ore = 2})
	check_eq([vendor.get_money_of(agent), vendor.get_money()], [14, -1])
	check_eq(deals.calls, [[agent, _ore, null, 2, 6]])


func test_a_purchase_that_cannot_be_made_changes_nothing() -> void:
	use(Town.player(2))
	var dear := Town.offer("gem", {price = 1_000_000_000_000_000})
	var vendor := _open({offers = [_ore, dear]})
	stock(bag, {silver = 2})
	for case: Array in [
		[_ore, 1, NsRefusal.NO_ROOM],
		[_ore, 7, NsRefusal.CANNOT_AFFORD],
		[dear, 1 << 30, NsRefusal.CANNOT_AFFORD],
		[_ore, -1, NsRefusal.INVALID],
		[Town.offer("ore"), 1, NsRefusal.NOT_FOUND],
	]:
		check_eq(agent.check_buy(vendor, case[0], case[1]), case[2], str(case))
		check_eq(await answer(agent.request_buy(vendor, case[0], case[1])), case[2], str(case))
	agent.close()
	check_eq(await answer(agent.request_buy(vendor, _ore)), NsRefusal.NO_ACCESS)
	check_holds(bag, {silver = 2})


func test_goods_may_take_the_room_of_the_last_coins() -> void:
	use(Town.player(1))
	var vendor := _open({offers = [_ore]})
	stock(bag, {copper = 3})
	check_eq(await answer(agent.request_buy(vendor, _ore)), OK)
	check_holds(bag, {ore = 1})


func test_barter_needs_no_currency_and_two_offers_may_give_the_same() -> void:
	var for_pelts := Town.offer("gem", {ingredients = [Town.ingredient("pelt", 3)]})
	var for_ore := Town.offer("gem", {ingredients = [Town.ingredient("ore", 5)]})
	var vendor := _open({offers = [for_pelts, for_ore], currency = []})
	stock(bag, {pelt = 4, ore = 5})
	check_eq(await answer(agent.request_buy(vendor, for_pelts, 2)), NsRefusal.MISSING_ITEMS)
	check_eq(await answer(agent.request_buy(vendor, for_ore)), OK)
	check_holds(bag, {pelt = 4, gem = 1})


func test_a_smith_repairs_for_money() -> void:
	var service := NsOffer.new()
	Items.fill(service, {price = 5, ingredients = [Town.ingredient("sword", 1, {repair = 99.0})]})
	var vendor := _open({offers = [service]})
	stock(bag, {sword = 1, silver = 1})
	bag.wear(Town.find(bag, "sword"), 7.0)
	check_eq(await answer(agent.request_buy(vendor, service)), OK)
	check_eq(bag.get_item(Town.find(bag, "sword")).get_durability(), 10.0)
	check_holds(bag, {sword = 1, copper = 5})


func test_stock_runs_out_and_comes_back() -> void:
	Items.fill(_ore, {stock = 3, restock_time = 60.0})
	var vendor := _open({offers = [_ore]})
	stock(bag, {silver = 5})
	check_eq(vendor.get_restock_time(_ore), -1.0)
	check_eq(await answer(agent.request_buy(vendor, _ore, 2)), OK)
	check_eq(await answer(agent.request_buy(vendor, _ore, 2)), NsRefusal.SOLD_OUT)
	var changes := record(vendor.changed)
	pass_time(45.0)
	check_eq([vendor.get_stock_left(_ore, agent), changes.count], [1, 0])
	check_near(vendor.get_restock_time(_ore), 15.0)
	pass_time(15.0)
	check_eq([vendor.get_stock_left(_ore, agent), changes.count], [3, 1])


func test_a_limit_follows_the_player_id_to_a_new_body() -> void:
	_ore.limit_per_player = 1
	var vendor := _open({offers = [_ore]})
	var answers := []
	for player_id in ["ann", "bob", "ann"]:
		use(Town.player())
		agent.player_id = player_id
		agent.open(vendor.inventory)
		stock(bag, {copper = 3})
		answers.append(await answer(agent.request_buy(vendor, _ore)))
	check_eq(answers, [OK, OK, NsRefusal.SOLD_OUT])
	check_eq([vendor.get_stock_left(_ore, agent), vendor.get_stock_left(_ore)], [0, 1])
	check_eq([vendor.restock(), vendor.get_stock_left(_ore, agent)], [OK, 1])


func test_a_price_that_has_risen_is_refused_and_one_that_has_fallen_is_paid() -> void:
	var vendor := _open({offers = [_ore]})
	stock(bag, {copper = 10})
	var request := agent.request_buy(vendor, _ore)
	check_eq(vendor.set_price(_ore, 4), OK)
	check_eq(await answer(request), NsRefusal.DEAL_CHANGED)
	vendor.price_scale = 0.5
	check_eq(await answer(agent.request_buy(vendor, _ore, 1, 3)), OK)
	check_holds(bag, {copper = 8, ore = 1})
	vendor.price_scale = 1.0
	check_eq([vendor.set_price(_ore, -1), vendor.get_price(_ore)], [OK, 3])


func test_an_offer_that_is_edited_sells_as_edited_but_not_to_an_earlier_request() -> void:
	_ore.results[0].quantity = 5
	var vendor := _open({offers = [_ore]})
	stock(bag, {copper = 10})
	await frames(2)
	var request := agent.request_buy(vendor, _ore)
	var changes := record(vendor.changed)
	_ore.results[0].quantity = 2
	check_eq(await answer(request), NsRefusal.DEAL_CHANGED)
	check_eq(await answer(agent.request_buy(vendor, _ore)), OK)
	check_holds(bag, {copper = 7, ore = 2})
	var gem := Town.offer("gem")
	await frames(2)
	changes.clear()
	vendor.offers.append(gem)
	await frames(2)
	check_eq([changes.count, vendor.get_price(gem)], [1, 100])


func test_hooks_change_one_players_price_and_veto_an_offer() -> void:
	var gem := Town.offer("gem")
	var vendor := _open({offers = [gem, _ore]}, build("NsVendor", {}, HAGGLER))
	vendor.banned = _ore
	stock(bag, {silver = 6})
	check_eq([vendor.get_price(gem), vendor.get_price(gem, agent)], [100, 50])
	check_eq(await answer(agent.request_buy(vendor, _ore)), NsRefusal.LOCKED)
	check_eq(await answer(agent.request_buy(vendor, gem)), OK)
	check_holds(bag, {silver = 1, gem = 1})


func test_a_price_hook_that_fails_gives_nothing_away() -> void:
	expect_error("_get_price_factor() must return float")
	var vendor := _open({offers = [_ore]}, build("NsVendor", {}, HAGGLER))
	stock(bag, {silver = 1})
	for factor: Variant in [-1.0, NAN, "cheap"]:
		vendor.factor = factor
		check_eq(await answer(agent.request_buy(vendor, _ore)), NsRefusal.INVALID, str(factor))
	check_holds(bag, {silver = 1})


func test_a_price_hook_that_dies_gives_nothing_away() -> void:
	if not OS.has_method("add_logger"):
		return check(Engine.get_version_info().minor < 5, "only Godot 4.4 hides script errors")
	expect_script_error("")
	var source := "var none\nfunc _get_price_factor(_a, _s) -> float: return none.factor"
	var vendor := _open({offers = [_ore]}, build("NsVendor", {}, source))
	check_eq(await answer(agent.request_buy(vendor, _ore)), NsRefusal.INVALID)


func test_a_sale_pays_by_value_and_condition() -> void:
	var vendor := _open({buys = _anything})
	var sales := record(vendor.sold)
	stock(bag, {sword = 1, pelt = 5})
	var sword := Town.find(bag, "sword")
	var pelts := Town.find(bag, "pelt")
	bag.wear(sword, 4.0)
	check_eq(vendor.get_bid(bag.get_item(sword), agent), 12)
	check_eq(vendor.get_bid(bag.get_item(pelts), agent, 2), 6)
	check_idle([bag], agent.check_sell.bind(vendor, bag, sword), OK)
	check_eq(await answer(agent.request_sell(vendor, bag, pelts, 2, 7)), NsRefusal.DEAL_CHANGED)

	check_eq(await answer(agent.request_sell(vendor, bag, sword)), OK)
	check_eq(await answer(agent.request_sell(vendor, bag, pelts, 2)), OK)

	check_eq([vendor.get_money_of(agent), bag.count(Town.item("pelt"))], [18, 3])
	var told := sales.calls.map(func(it): return [it[0], it[1].definition, it[1].quantity, it[2]])
	check_eq(told, [[agent, Town.item("sword"), 1, 12], [agent, Town.item("pelt"), 2, 6]])
	check_holds(vendor.inventory, {})


func test_it_does_not_buy_a_full_bag_a_pinned_item_money_or_junk() -> void:
	var vendor := _open({buys = _anything})
	stock(bag, {pouch = 1, gem = 1, silver = 1, wood = 1})
	put(bag, Town.item("nail"), at(0, 0, Town.find(bag, "pouch")))
	bag.set_pinned(Town.find(bag, "gem"), true)
	var refusals := {
		pouch = NsRefusal.HAS_CONTENTS,
		gem = NsRefusal.PINNED,
		silver = NsRefusal.NOT_ALLOWED,
		wood = NsRefusal.NOT_ALLOWED,
	}
	for kind: String in refusals:
		var id := Town.find(bag, kind)
		check_eq(vendor.get_bid(bag.get_item(id), agent), 0, kind)
		check_eq(await answer(agent.request_sell(vendor, bag, id)), refusals[kind], kind)
		check_eq(await answer(agent.request_sell(vendor, bag, id, 0, 0)), refusals[kind], kind)


func test_a_sale_whose_coins_find_no_room_is_not_made() -> void:
	use(Town.player(1))
	var vendor := _open({buys = _anything, resells = true})
	stock(bag, {pelt = 2})
	check_eq(
		await answer(agent.request_sell(vendor, bag, Town.find(bag, "pelt"), 1)), NsRefusal.NO_ROOM
	)
	check_eq([bag, vendor.inventory].map(Town.tally), [{"pelt": 2}, {}])


func test_a_purse_runs_out_and_fills_by_purchases_and_with_time() -> void:
	var vendor := _open({offers = [_ore], buys = _anything, purse = 60, purse_refill_time = 30.0})
	stock(bag, {gem = 2})
	check_eq(await answer(agent.request_sell(vendor, bag, Town.find(bag, "gem"))), OK)
	var second := Town.find(bag, "gem")
	check_eq(await answer(agent.request_sell(vendor, bag, second)), NsRefusal.VENDOR_CANNOT_AFFORD)
	check_eq([await answer(agent.request_buy(vendor, _ore)), vendor.get_money()], [OK, 13])
	pass_time(30.0)
	check_eq([await answer(agent.request_sell(vendor, bag, second)), vendor.get_money()], [OK, 10])


func test_what_it_resells_can_be_bought_back_and_not_taken() -> void:
	var vendor := _open({buys = _anything, resells = true})
	var deals := record(vendor.bought)
	stock(bag, {pelt = 4})
	check_eq(await answer(agent.request_sell(vendor, bag, Town.find(bag, "pelt"))), OK)
	var pelts := Town.find(vendor.inventory, "pelt")
	check_eq(
		[vendor.get_asking_price(pelts, agent), vendor.get_asking_price(pelts, agent, 1)], [24, 6]
	)
	check_eq(
		await answer(agent.request_transfer(vendor.inventory, pelts, bag)), NsRefusal.NOT_ALLOWED
	)
	check_eq(agent.check_buy_item(vendor, pelts), NsRefusal.CANNOT_AFFORD)
	check_eq(await answer(agent.request_buy_item(vendor, pelts, 2, 11)), NsRefusal.DEAL_CHANGED)

	check_eq(await answer(agent.request_buy_item(vendor, pelts, 2)), OK)

	check_eq([bag, vendor.inventory].map(Town.tally), [{"pelt": 2}, {"pelt": 2}])
	var told := deals.calls.map(func(it): return [it[1], it[2].definition, it[3], it[4]])
	check_eq(told, [[null, Town.item("pelt"), 2, 12]])


func test_a_transaction_undoes_prices_and_restocking() -> void:
	_ore.stock = 1
	var vendor := _open({offers = [_ore]})
	stock(bag, {copper = 3})
	await answer(agent.request_buy(vendor, _ore))
	var undone := func():
		vendor.price_scale = 2.0
		check_eq(
			[vendor.set_price(_ore, 9), vendor.restock(), vendor.get_price(_ore)], [OK, OK, 18]
		)
		return false
	check_false(NsInventory.transaction(undone))
	check_eq([vendor.get_price(_ore), vendor.get_stock_left(_ore), vendor.price_scale], [3, 0, 1.0])


func _open(properties: Dictionary, vendor := NsVendor.new()) -> NsVendor:
	check_eq(agent.open(add(Town.shop(properties, "", vendor)).inventory), OK)
	return NsVendor.of(agent.get_loot())
