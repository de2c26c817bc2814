extends "../support/town_peers.gd"
## Two real clients craft, and shop.

const ANN := ^"Ann/Agent"
const BOB := ^"Bob/Agent"
const GEM := {offer = 0}
const ORE := {offer = 1}

var _ann: TestPeer
var _bob: TestPeer


func test_two_clients_in_a_town() -> void:
	_ann = await admit("Ann")
	_bob = await admit("Bob")
	await _a_client_crafts_from_a_nearby_chest()
	await _a_client_follows_a_furnace_that_sends_nothing_meanwhile()
	await _two_players_take_one_output()
	await _a_client_orders_and_cancels()
	await _two_buyers_want_the_last_one()
	await _each_client_knows_its_own_limit()
	await _a_price_rises_under_a_client()
	await _a_client_sells_and_changes_nothing_itself()
	await _a_client_previews_with_backpacks_that_the_server_saves()


## As in a scene that both peers load, where the node has no key on a client.
func add_saves() -> void:
	for path: NodePath in [^"Ann/Bag", SHOP]:
		node(path).add_child(NsBackpackSave.new())
	await frames(3)


func try_server_calls() -> Array:
	expect_warning("only the server")
	var vendor: NsVendor = node(VENDOR)
	vendor.price_scale = 0.0
	var bench: NsCraftingStation = node(^"Bench/Bag/Station")
	var order := bench.order(Town.recipe("nails"), 1, [node(^"Ann/Bag").inventory])
	return [vendor.set_price(vendor.offers[0], 0), vendor.restock(), order, vendor.price_scale]


func _a_client_crafts_from_a_nearby_chest() -> void:
	stock(^"Ann/Bag", {wood = 1})
	stock(CHEST, {wood = 3})
	listen(ANN, ["crafted"])
	await _ann.run("catch_up", ["Ann"])
	check_eq(await _ann.run("invoke", [ANN, "get_nearby_chests"]), [{}, {}, {"wood": 3}])
	check_eq(await _ann.run("invoke", [ANN, "get_craftable", [[CHEST]]]), [&"town_coal"])
	check_eq(await _ann.run("invoke", [ANN, "check_craft", [&"coal", 2, [CHEST]]]), OK)
	check_eq(await _ann.run("tally", [CHEST]), {"wood": 3}, "a preview changes nothing")

	node(^"Chest").position.x = 900.0
	check_eq(await _ann.run("ask", [ANN, "craft", [&"coal", 2, [CHEST]]]), NsRefusal.NO_ACCESS)
	node(^"Chest").position.x = 100.0
	check_eq(await _ann.run("ask", [ANN, "craft", [&"coal", 2, [CHEST]]]), OK)

	check_eq([await _ann.run("tally", [^"Ann/Bag"]), tally(CHEST)], [{"coal": 2}, {}])
	check_eq(take_heard(), [["crafted", &"town_coal", 2]])


func _a_client_follows_a_furnace_that_sends_nothing_meanwhile() -> void:
	var station := ^"Furnace/Bag/Station"
	stock(FURNACE, {ore = 1})
	check_eq(await _ann.run("ask", [ANN, "open", [FURNACE]]), OK)
	check_eq(await _ann.run("ask", [ANN, "transfer_all", [^"Ann/Bag", FURNACE]]), OK)
	await _ann.until("invoke", [station, "is_working"])
	await _ann.run("listen", [station, ["changed", "crafted"]])
	NsClock.advance(4.0)
	await _ann.until("invoke", [station, "get_progress"], 0.4)
	check_eq(await _ann.run("invoke", [station, "get_fuel_left"]), 21.0)
	check_eq(await _ann.run("invoke", [station, "get_recipe"]), &"town_ingot")
	check_eq(await _ann.run("take_heard"), [])
	NsClock.advance(6.0)
	await _ann.until("tally", [FURNACE], {"ingot": 1, "coal": 1})
	check_eq(await _ann.run("take_heard"), [["changed"]])


func _two_players_take_one_output() -> void:
	check_eq(await _bob.run("ask", [BOB, "open", [FURNACE]]), OK)
	var ingot := find(FURNACE, "ingot")
	var answers := await _race(
		"transfer", [FURNACE, ingot, ^"Ann/Bag"], [FURNACE, ingot, ^"Bob/Bag"]
	)
	check_eq(answers, [OK, NsRefusal.NO_ACCESS])
	check_eq(tally(^"Ann/Bag").get("ingot", 0) + tally(^"Bob/Bag").get("ingot", 0), 1)
	_empty_bags()


func _a_client_orders_and_cancels() -> void:
	var station := ^"Bench/Bag/Station"
	stock(^"Ann/Bag", {ingot = 3})
	check_eq(await _ann.run("ask", [ANN, "open", [BENCH]]), OK)
	check_eq(await _ann.run("invoke", [ANN, "check_order", [station, &"nails", 3]]), OK)
	check_eq(await _ann.run("ask", [ANN, "order", [station, &"nails", 3]]), OK)
	await frames(2)
	NsClock.advance(6.0)
	check_eq(await _bob.run("ask", [BOB, "cancel_order", [station, 1]]), NsRefusal.NO_ACCESS)
	check_eq(await _ann.run("ask", [ANN, "cancel_order", [station, 1]]), OK)
	check_eq(await _ann.run("tally", [^"Ann/Bag"]), {"ingot": 2})
	check_eq(await _ann.run("tally", [BENCH]), {"nail": 4})
	_empty_bags()


func _two_buyers_want_the_last_one() -> void:
	for path: NodePath in [^"Ann/Bag", ^"Bob/Bag"]:
		stock(path, {silver = 3})
	check_eq(await _ann.run("ask", [ANN, "open", [SHOP]]), OK)
	check_eq(await _bob.run("ask", [BOB, "open", [SHOP]]), OK)
	check_eq(await _race("buy", [VENDOR, GEM], [VENDOR, GEM]), [OK, NsRefusal.SOLD_OUT])
	check_eq(invoke(VENDOR, "get_money_of", [ANN]) + invoke(VENDOR, "get_money_of", [BOB]), 55)
	for peer: TestPeer in [_ann, _bob]:
		await peer.until("invoke", [VENDOR, "get_stock_left", [GEM]], 0)
		check_eq(await peer.run("invoke", [VENDOR, "get_money"]), 105)


func _each_client_knows_its_own_limit() -> void:
	check_eq(await _ann.run("ask", [ANN, "buy", [VENDOR, ORE, 2]]), OK)
	check_eq(await _ann.run("invoke", [ANN, "check_buy", [VENDOR, ORE]]), NsRefusal.SOLD_OUT)
	await _bob.run("catch_up", ["Bob"])
	check_eq(await _bob.run("invoke", [VENDOR, "get_stock_left", [ORE, BOB]]), 2)
	check_eq(
		await _bob.run("invoke", [VENDOR, "get_stock_left", [ORE, ANN]]), 2, "not his business"
	)

	check_eq(await _ann.run("ask", [ANN, "close"]), OK)
	await _ann.run("listen", [VENDOR, ["changed"]])
	check_eq(await _ann.run("ask", [ANN, "open", [SHOP]]), OK)
	check_eq(await _ann.run("take_heard"), [["changed"]], "only her purchases are news")
	check_eq(await _ann.run("invoke", [VENDOR, "get_stock_left", [ORE, ANN]]), 0)


func _a_price_rises_under_a_client() -> void:
	var seen: int = await _bob.run("invoke", [VENDOR, "get_price", [ORE, BOB]])
	node(VENDOR).price_scale = 2.0
	check_eq(await _bob.run("ask", [BOB, "buy", [VENDOR, ORE, 1, seen]]), NsRefusal.DEAL_CHANGED)
	check_eq([seen, await _bob.run("invoke", [VENDOR, "get_price", [ORE, BOB]])], [4, 8])
	check_eq(await _bob.run("ask", [BOB, "buy", [VENDOR, ORE]]), OK)


func _a_client_sells_and_changes_nothing_itself() -> void:
	_empty_bags()
	stock(^"Ann/Bag", {pelt = 2, ingot = 1})
	var pelts := find(^"Ann/Bag", "pelt")
	await _ann.run("catch_up", ["Ann"])
	var greedy := [VENDOR, ^"Ann/Bag", pelts, 0, 13]
	check_eq(await _ann.run("ask", [ANN, "sell", greedy]), NsRefusal.DEAL_CHANGED)
	check_eq(await _ann.run("ask", [ANN, "sell", [VENDOR, ^"Ann/Bag", pelts]]), OK)
	check_eq(await _ann.run("invoke", [VENDOR, "get_money_of", [ANN]]), 12)
	var refused := NsRefusal.NOT_AUTHORITY
	check_eq(await _ann.run("try_server_calls"), [refused, refused, refused, 2.0])


func _a_client_previews_with_backpacks_that_the_server_saves() -> void:
	stock(^"Ann/Bag", {wood = 2, pelt = 1})
	await _ann.run("catch_up", ["Ann"])
	await _ann.run("add_saves")
	check_eq(await _ann.run("invoke", [ANN, "check_craft", [&"coal"]]), OK)
	var sale := [VENDOR, ^"Ann/Bag", find(^"Ann/Bag", "pelt")]
	check_eq(await _ann.run("invoke", [ANN, "check_sell", sale]), OK)


## Both ask before the server hears either. Gives the answers in rising order.
func _race(request: String, anns: Array, bobs: Array) -> Array:
	get_tree().multiplayer_poll = false
	var first: int = await _ann.run("send", [ANN, request, anns])
	var second: int = await _bob.run("send", [BOB, request, bobs])
	get_tree().multiplayer_poll = true
	var answers := [await _ann.run("answer", [first]), await _bob.run("answer", [second])]
	answers.sort()
	return answers


func _empty_bags() -> void:
	for path: NodePath in [^"Ann/Bag", ^"Bob/Bag"]:
		for held: NsItem in node(path).inventory.get_children(0):
			node(path).inventory.remove(held.id)
