extends "res://support/town_case.gd"
## A vendor that is broken, whose nodes come and go, and whose level is saved.

var _ore := Town.offer("ore", {price = 3})


func test_each_mistake_is_logged_and_shuts_the_shop() -> void:
	var mistakes := {
		"Offer 1 is empty.": {offers = [_ore, null]},
		"result 0 is empty": {offers = [_ore, Town.offer("ore", {results = [null]})]},
		'have no stat "value"': {offers = [_ore, Town.offer("wood")]},
		'Two offers have the id "a".': {offers = [_ore, _named(&"a"), _named(&"a")]},
		"the vendor has no currency": {currency = []},
		"must be a whole number above 0": {currency = [Town.item("wood")]},
		"Coin 0 of its currency": {currency = [null]},
		"Its sell_rate is under 0": {sell_rate = NAN},
		"Its purse is under 0, too large": {purse = 1 << 62},
	}
	stock(bag, {silver = 20})
	for message: String in mistakes:
		expect_error(message)
		var shop := _open_shop(mistakes[message])
		await _check_shut(shop, shop.get_node("Vendor"))
		check_eq(shop.get_node("Vendor").get_price(_ore), -1)


func test_a_shop_that_is_mended_opens_again() -> void:
	expect_error("Offer 1 is empty.")
	var vendor: NsVendor = _open_shop({offers = [_ore, null]}).get_node("Vendor")
	stock(bag, {copper = 3})
	await frames(2)
	vendor.offers.pop_back()
	check_eq(await answer(agent.request_buy(vendor, _ore)), OK)


func test_a_request_that_is_under_way_when_the_shop_shuts_is_refused() -> void:
	var shop := _open_shop()
	stock(bag, {silver = 20})
	var request := agent.request_buy_item(shop.get_node("Vendor"), Town.find(shop.inventory, "gem"))
	shop.get_node("Vendor").free()
	check_eq(await answer(request), NsRefusal.NOT_ALLOWED)
	check_holds(bag, {silver = 20})


func test_a_shop_without_its_vendor_stays_shut_until_another_comes() -> void:
	var shop := _open_shop()
	stock(bag, {silver = 20})
	var vendor: NsVendor = shop.get_node("Vendor")
	shop.remove_child(vendor)
	await _check_shut(shop, vendor)
	shop.add_child(vendor)
	check_eq(await answer(agent.request_buy(vendor, _ore)), OK)
	var successor := vendor.duplicate()
	vendor.free()
	check_eq(NsVendor.of(shop.inventory), null)
	await _check_shut(shop, null)
	shop.add_child(successor)
	check_eq(await answer(agent.request_buy(successor, _ore)), OK)


func test_a_vendor_takes_the_place_of_one_that_is_queued_for_deletion() -> void:
	var shop := _open_shop()
	stock(bag, {copper = 3})
	var successor := shop.get_node("Vendor").duplicate()
	shop.get_node("Vendor").queue_free()
	shop.add_child(successor)
	await frames(2)
	check_eq(await answer(agent.request_buy(successor, _ore)), OK)


func test_a_backpack_is_a_shop_before_its_vendor_enters_the_tree() -> void:
	var shop := row()
	stock(shop.inventory, {gem = 1})
	build("NsVendor", {backpack = shop})
	agent.open(shop.inventory)
	await _check_shut(shop, null)


func test_a_vendor_that_is_given_another_backpack_leaves_a_plain_one() -> void:
	var first := _open_shop()
	var second := row()
	first.get_node("Vendor").backpack = second
	check_eq(NsVendor.of(second.inventory), first.get_node("Vendor"))
	check_eq(await answer(agent.request_transfer_all(first.inventory, bag)), OK)
	check_holds(bag, {gem = 1})


func test_a_vendor_may_be_the_child_of_a_loot_container() -> void:
	var stall := NsLootContainer2D.new()
	var vendor := build("NsVendor", {offers = [_ore], currency = [Town.item("copper")]})
	stall.add_child(vendor)
	stall.add_child(NsBackpack.new())
	add(stall)
	check_eq([NsVendor.of(stall.inventory), vendor.get_price(_ore)], [vendor, 3])


func test_a_vendor_outlives_its_backpack() -> void:
	var shop := row()
	var properties := {backpack = shop, offers = [_ore], currency = [Town.item("copper")]}
	var vendor: NsVendor = add(build("NsVendor", properties))
	agent.open(shop.inventory)
	shop.free()
	check_eq([vendor.inventory, vendor.get_price(_ore), vendor.get_money()], [null, -1, 0])
	check_eq(await answer(agent.request_buy(vendor, _ore)), NsRefusal.NOT_FOUND)


func test_a_handler_may_free_the_shop_in_the_middle_of_a_deal() -> void:
	var shop := _open_shop()
	stock(bag, {copper = 3})
	bag.changed.connect(shop.free, CONNECT_ONE_SHOT)
	check_eq(await answer(agent.request_buy(shop.get_node("Vendor"), _ore)), OK)
	check_holds(bag, {ore = 1})


func test_stock_limits_purse_and_prices_outlast_the_level_and_the_game() -> void:
	Items.fill(_ore, {stock = 5, limit_per_player = 3, restock_time = 100.0})
	var scene := SaveKit.pack(Town.shop({offers = [_ore], purse = 10}, "shop"))
	check(NsSaveGame.open(folder + "/game"))
	use(Town.player(6, "player"))
	var vendor: NsVendor = add(scene.instantiate()).get_node("Vendor")
	await frames(2)
	stock(bag, {silver = 1})
	agent.open(vendor.inventory)
	check_eq(await answer(agent.request_buy(vendor, _ore, 2)), OK)
	vendor.set_price(_ore, 4)
	vendor.price_scale = 2.0
	await frames()
	vendor.get_parent().free()
	agent.get_parent().free()
	pass_time(60.0)
	NsSaveGame.close()

	check(NsSaveGame.open(folder + "/game"))
	use(Town.player(6, "player"))
	vendor = add(scene.instantiate()).get_node("Vendor")
	await frames(2)

	check_eq([vendor.get_stock_left(_ore), vendor.get_stock_left(_ore, agent)], [3, 1])
	check_eq([vendor.get_price(_ore), vendor.get_money()], [8, 16])
	check_holds(bag, {copper = 4, ore = 2})
	vendor.get_parent().free()
	pass_time(41.0)
	vendor = add(scene.instantiate()).get_node("Vendor")
	await frames(2)
	check_eq(vendor.get_stock_left(_ore, agent), 3, "it was restocked while it was not loaded")


func test_loading_a_slot_takes_a_purchase_back_on_both_sides() -> void:
	_ore.stock = 1
	check(NsSaveGame.open(""))
	use(Town.player(6, "player"))
	var vendor: NsVendor = add(Town.shop({offers = [_ore]}, "shop")).get_node("Vendor")
	await frames(2)
	stock(bag, {copper = 3})
	check(NsSaveGame.save_slot(folder + "/slot"))
	agent.open(vendor.inventory)
	check_eq(await answer(agent.request_buy(vendor, _ore)), OK)
	var changes := record(vendor.changed)
	check(NsSaveGame.load_slot(folder + "/slot"))
	check_eq([Town.tally(bag), vendor.get_stock_left(_ore), changes.count], [{"copper": 3}, 1, 1])


func _named(id: StringName) -> NsOffer:
	return Town.offer("ore", {id = id})


## It has a gem in its backpack.
func _open_shop(properties := {}) -> NsBackpack:
	var shop: NsBackpack = add(Town.shop(properties.merged({offers = [_ore]})))
	stock(shop.inventory, {gem = 1})
	check_eq(agent.open(shop.inventory), OK)
	return shop


func _check_shut(shop: NsBackpack, vendor: NsVendor) -> void:
	var gem := Town.find(shop.inventory, "gem")
	var before := Town.tally(bag)
	check_eq(await answer(agent.request_transfer(shop.inventory, gem, bag)), NsRefusal.NOT_ALLOWED)
	check_ne(await answer(agent.request_transfer_all(shop.inventory, bag)), OK)
	check_ne(await answer(agent.request_pick_up(shop.inventory)), OK)
	check_ne(await answer(agent.request_buy(vendor, _ore)), OK)
	check_ne(await answer(agent.request_buy_item(vendor, gem, 0, 1_000)), OK)
	check_eq([Town.tally(bag), Town.tally(shop.inventory)], [before, {"gem": 1}])
