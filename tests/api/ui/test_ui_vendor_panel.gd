extends "res://support/panel_case.gd"
## The vendor panel, alone and in the screen.

var panel: NsVendorPanel
var vendor: NsVendor


func before_each() -> void:
	await super()
	add_player("Ann")
	var offers := [
		Town.offer("ore"),
		Town.offer("gem", {price = 5, stock = 1, restock_time = 90.0}),
		Town.offer("sword", {price = 0, ingredients = [Town.ingredient("pelt", 2)]}),
	]
	var properties := {offers = offers, buys = NsItemFilter.new(), purse = 100, resells = true}
	chest = add_place("Stall", Town.shop(properties))
	vendor = NsVendor.of(chest)
	stock(mine, {copper = 14, pelt = 3})
	panel = add_lone(NsVendorPanel.new())
	panel.price_format = "{0}g"
	await open(chest)


func test_it_lists_offers_with_prices_and_shows_only_while_a_vendor_is_open() -> void:
	check_eq(read_rows(), ["ore|4g", "gem|5g", "sword|Barter"])
	check_has(read_screen(), "14g")
	check_has(read_screen(), "100g")
	vendor.set_price(vendor.offers[0], 6)
	await until(func(): return read_rows()[0] == "ore|6g")
	agent.request_close()
	await until(func(): return not panel.visible)


func test_an_offer_names_the_rarity_that_it_rolls() -> void:
	var rarity := NsRarity.new()
	rarity.id = &"gamble"
	rarity.display_name = "Rare"
	vendor.offers[2].results[0].rarity = rarity
	panel.queue_refresh()
	await until(func(): return read_rows()[2] == "sword (Rare)|Barter")


func test_it_buys_as_many_as_the_player_can_pay_for() -> void:
	await click_button("Max")
	check_has(read_screen(), "12g")
	await click_button("Buy")
	check_eq([count(mine, "ore"), count(mine, "copper")], [3, 2])
	await click_button("Buy")
	await check_refused(NsRefusal.CANNOT_AFFORD)


func test_an_offer_sells_out_and_counts_down_to_its_restock() -> void:
	await player.double_click(row("gem"))
	await until(func(): return read_rows()[1] == "gem|Sold out")
	NsClock.advance(25.0)
	await until(func(): return "1:05" in read_screen())


func test_a_price_that_rose_since_it_was_drawn_is_not_paid() -> void:
	await player.move_to(get_middle(find_button("Buy")))
	await player.press()
	vendor.set_price(vendor.offers[0], 9)
	await player.release()
	await check_refused(NsRefusal.DEAL_CHANGED)
	check_eq(count(mine, "copper"), 14)


func test_a_drop_on_it_sells_and_its_preview_names_the_price() -> void:
	await player.carry(point_at(mine, "pelt"), point(chest, cell(1, 0)))
	check_has(read_screen(), "Sell for 9g")
	await player.release()
	check_eq([count(chest, "pelt"), vendor.get_money_of(agent)], [3, 23])


func test_a_drop_is_not_sold_for_less_than_its_preview_named() -> void:
	await player.carry(point_at(mine, "pelt"), row("ore"))
	vendor.buy_rate /= 3.0
	await player.release()
	await check_refused(NsRefusal.DEAL_CHANGED)
	check_eq(count(mine, "pelt"), 3)


func test_the_price_follows_what_is_left_in_hand() -> void:
	find_view(mine, cell(0, 0)).carry_mode = NsInventoryView.CARRY_CLICK
	await player.click(point_at(mine, "pelt"))
	await player.click(row("ore"), MOUSE_BUTTON_RIGHT)
	await until(func(): return "Sell for 6g" in read_screen())
	await player.click(row("ore"))
	await until(func(): return vendor.get_money_of(agent) == 23)


func test_what_it_does_not_buy_is_refused_with_the_reason() -> void:
	mine.set_pinned(Town.find(mine, "pelt"), true)
	await player.drag(point_at(mine, "pelt"), row("ore"))
	await check_refused(NsRefusal.PINNED)
	check_eq(count(mine, "pelt"), 3)


func test_menus_sell_and_buy_one_or_all_and_tooltips_name_the_bid() -> void:
	await player.move_to(point_at(mine, "pelt"))
	await until(func(): return "Sell for 9g" in read_screen())
	await choose(mine, cell(1, 0), "Sell one for 3g")
	await choose(mine, cell(1, 0), "Sell for 6g")
	await tap(point_at(chest, "pelt"))
	await tap(get_middle(find_button("Buy one for 6g")))
	check_eq([count(mine, "pelt"), vendor.get_money_of(agent)], [1, 17])


func test_one_stray_key_buys_nothing() -> void:
	panel.free()
	add_screen()
	screen.open()
	await frames(4)
	await player.type([KEY_SPACE])
	check_eq([count(mine, "ore"), get_focused()], [0, find_button("Buy")])
	await player.type([KEY_SPACE])
	check_eq(count(mine, "ore"), 1)
	stock(chest, {pelt = 1})
	await frames(3)
	await player.click(point_at(chest, "pelt"), MOUSE_BUTTON_RIGHT)
	await player.type([KEY_ENTER])
	check_eq([count(chest, "pelt"), find_button("Buy for 6") != null], [1, true])


func test_in_the_screen_a_gamepad_barters_and_carries_an_item_over_to_sell_it() -> void:
	panel.free()
	add_screen()
	screen.open()
	await frames(4)
	await player.push([JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_A])
	check_eq([count(mine, "sword"), count(mine, "pelt")], [1, 1])
	var bag := find_view(mine, cell(0, 0))
	Overlay.of(bag).cursor.enter(bag, cell(1, 0))
	await player.push([JOY_BUTTON_A])
	for step in 6:
		await player.push([JOY_BUTTON_DPAD_RIGHT])
	check_has(read_screen(), "Sell for 3")
	await player.push([JOY_BUTTON_A])
	check_eq(count(chest, "pelt"), 1)
