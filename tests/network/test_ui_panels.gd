extends "res://support/panel_case.gd"
## The screen's panels and tabs on Ann's client. Bob plays on the server, which is another process.

var server: TestPeer


func before_each() -> void:
	await super()
	server = await start_peer()
	var peer_id := await join(start_relay(await server.run("host"), 0.03).port)
	await server.run("serve", [peer_id])
	_add_town()
	add_screen()
	await until(func(): return agent.is_local() and count(mine, "copper") == 9)


func serve(peer_id: int) -> void:
	NsClock.set_speed(0.0)
	_add_town()
	agent.peer_id = peer_id
	stock(mine, {copper = 9, wood = 2, pelt = 2, ingot = 1})
	stock($Bob/Bag.inventory, {sword = 1})
	stock($Chest/Bag.inventory, {gem = 1})


func tally(holder: String) -> Dictionary:
	return Town.tally(get_node(holder + "/Bag").inventory)


func invite() -> void:
	NsTrade.of($Bob/Agent).request_invite(agent)


func offer_sword() -> void:
	var bag: NsInventory = $Bob/Bag.inventory
	NsTrade.of($Bob/Agent).request_offer(bag, Town.find(bag, "sword"))


func accept() -> void:
	NsTrade.of($Bob/Agent).request_accept()


func test_a_client_crafts_orders_buys_and_sells() -> void:
	screen.open()
	await frames(4)
	await click_button("Craft")
	await until(func(): return count(mine, "coal") == 1)
	await open($Bench/Bag.inventory)
	await player.double_click(row("4 × nail"))
	await until(func(): return "4 × nail (1 left)" in read_screen())
	await open($Shop/Bag.inventory)
	await player.drag(point_at(mine, "pelt"), row("gem"))
	await until(func(): return count(mine, "copper") == 15)
	await click_button("Buy")
	await until(func(): return read_rows() == ["gem|Sold out"])
	await click_button("Buy")
	await check_refused(NsRefusal.SOLD_OUT)
	await server.until("tally", ["Ann"], {"copper": 10, "coal": 1, "gem": 1})


func test_a_client_trades_with_the_host() -> void:
	screen.get_trade_panel().accept_delay = 0.0
	screen.open()
	await server.run("invite")
	await until(func(): return find_button("Trade") != null)
	await frames(2)
	await click_button("Trade")
	await click_button("Accept")
	await until(func(): return "Bob offers" in read_screen())
	await frames(2)
	await player.drag(point_at(mine, "pelt"), get_middle(screen.get_trade_panel()))
	await server.run("offer_sword")
	var trade := NsTrade.of(agent)
	await until(func(): return count(trade.get_own_offer(), "pelt") == 2)
	await until(func(): return count(trade.get_partner_offer(), "sword") == 1)
	await server.run("accept")
	await until(func(): return "Accepted" in read_screen())
	await click_button("Accept")
	await server.until("tally", ["Bob"], {"pelt": 2})
	await until(func(): return count(mine, "sword") == 1 and not find_button("Trade"))


func test_tabs_and_a_list_follow_the_player_before_the_server_has_answered() -> void:
	var list := NsItemList.new()
	screen.parts &= ~NsInventoryScreen.PART_CARRIED
	screen.add_panel(list, NsInventoryScreen.NsPlace.CARRIED)
	chest = $Chest/Bag.inventory
	await open(chest)
	await open($Bench/Bag.inventory)
	get_tree().multiplayer_poll = false
	await click_button("Chest")
	await player.drag(point_at(chest, "gem"), row("wood"))
	check_has(read_rows(), "gem|1")
	get_tree().multiplayer_poll = true
	await server.until("tally", ["Chest"], {})
	await until(func(): return agent.get_loot() == chest and count(mine, "gem") == 1)
	check_ne(find_view(chest, cell(0, 0)), null)


func _add_town() -> void:
	add_player("Ann").max_open = 3
	add_player("Bob")
	add_place("Chest", NsBackpack.new()).backpack.visibility = NsInventory.VISIBLE_TO_VIEWERS
	add_place("Bench", Town.bench())
	var offers := [Town.offer("gem", {price = 5, stock = 1})]
	add_place("Shop", Town.shop({offers = offers, buys = NsItemFilter.new()}))
