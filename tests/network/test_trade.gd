extends "../support/town_peers.gd"
## Two real clients trade, while a third looks on.

const ANN := ^"Ann/Agent/Trade"
const BOB := ^"Bob/Agent/Trade"
const SIGNALS := ["invited", "began", "ended"]

var _ann: TestPeer
var _bob: TestPeer
var _cid: TestPeer


func test_three_clients_in_a_town() -> void:
	_ann = await admit("Ann")
	_bob = await admit("Bob")
	_cid = await admit("Cid")
	stock(^"Ann/Bag", {ore = 5, gem = 1})
	stock(^"Bob/Bag", {sword = 1, silver = 9})
	await _ann.run("listen", [ANN, SIGNALS])
	await _bob.run("listen", [BOB, SIGNALS])
	await _cid.run("listen", [ANN, SIGNALS + ["changed"]])
	await _each_sees_the_offer_and_nothing_else()
	await _a_changed_offer_is_not_exchanged()
	await _the_items_change_hands()
	await _a_death_ends_it()
	await _a_disconnect_ends_it()
	await _losing_the_server_ends_it()


func _each_sees_the_offer_and_nothing_else() -> void:
	await _begin()
	check_eq(await _bob.run("take_heard"), [["invited", ^"Ann/Agent"], ["began"]])
	check_eq(await _ann.run("take_heard"), [["began"]])
	check_eq(await _ann.run("ask", [ANN, "offer", [^"Ann/Bag", find(^"Ann/Bag", "ore"), 3]]), OK)
	check_eq(await _bob.run("ask", [BOB, "offer", [^"Bob/Bag", find(^"Bob/Bag", "sword")]]), OK)
	check_eq(await _bob.run("invoke", [BOB, "get_partner_offer"]), {"ore": 3})
	check_eq(await _bob.run("invoke", [BOB, "get_partner"]), ^"Ann/Agent")
	check_eq(await _bob.run("tally", [^"Ann/Bag"]), {})
	check_eq(await _bob.run("invoke", [ANN, "is_trading"]), false)

	await _cid.run("catch_up", ["Cid"])
	for method in ["get_own_offer", "get_partner_offer"]:
		check_eq(await _cid.run("invoke", [ANN, method]), {})
	check_eq([await _cid.run("take_heard"), await _cid.run("tally", [^"Bob/Bag"])], [[], {}])
	var intruder := [^"Cid/Agent/Trade", "invite", [^"Ann/Agent"]]
	check_eq(await _cid.run("ask", intruder), NsRefusal.NOT_ALLOWED)
	await _cid.run("expect_warning", ["its requests from this peer are refused"])
	check_eq(
		await _cid.run("ask", [ANN, "accept", [node(ANN).get_revision()]]), NsRefusal.NO_ACCESS
	)


func _a_changed_offer_is_not_exchanged() -> void:
	await _ann.run("catch_up", ["Ann"])
	var seen: int = await _ann.run("invoke", [ANN, "get_revision"])
	check_eq(await _bob.run("ask", [BOB, "accept"]), OK)
	await _ann.until("invoke", [ANN, "has_partner_accepted"])
	node(^"Bob/Bag").inventory.wear(find(^"Bob/Bag", "sword"), 9.0)
	check_eq(await _ann.run("ask", [ANN, "accept", [seen]]), NsRefusal.DEAL_CHANGED)
	await _bob.until("invoke", [BOB, "has_accepted"], false)
	check_eq(tally(^"Ann/Bag"), {"ore": 5, "gem": 1})


func _the_items_change_hands() -> void:
	check_eq(await _ann.run("ask", [ANN, "accept"]), OK)
	check_eq(await _bob.run("ask", [BOB, "accept"]), OK)
	check_eq(await _bob.run("tally", [^"Bob/Bag"]), {"ore": 3, "silver": 9})
	await _ann.until("tally", [^"Ann/Bag"], {"ore": 2, "gem": 1, "sword": 1})
	await _check_ended(OK)


func _a_death_ends_it() -> void:
	await _begin_and_offer_the_gem()
	node(^"Ann/Agent").alive = false
	check_ne(await _bob.run("ask", [BOB, "accept"]), OK)
	await _check_ended(NsRefusal.NO_ACCESS)
	check_eq(tally(^"Bob/Bag"), {"ore": 3, "silver": 9})
	node(^"Ann/Agent").alive = true


func _a_disconnect_ends_it() -> void:
	await _begin_and_offer_the_gem()
	await _ann.run("leave")
	await _check_ended(NsRefusal.DISCONNECTED)
	check_eq(await _bob.run("ask", [BOB, "accept"]), NsRefusal.NOT_FOUND)
	check_eq(tally(^"Ann/Bag"), {"ore": 2, "gem": 1, "sword": 1})
	check_eq(await _cid.run("take_heard"), [])


func _losing_the_server_ends_it() -> void:
	node(^"Ann/Agent").peer_id = 1
	check_eq(await _bob.run("ask", [BOB, "invite", [^"Ann/Agent"]]), OK)
	check_eq(await ask(ANN, "invite", [^"Bob/Agent"]), OK)
	await _bob.until("take_heard", [], [["began"]])
	await leave()
	await _bob.until("take_heard", [], [["ended", NsRefusal.DISCONNECTED]])


func _begin() -> void:
	check_eq(await _ann.run("ask", [ANN, "invite", [^"Bob/Agent"]]), OK)
	await _bob.until("invoke", [BOB, "get_inviters"], [^"Ann/Agent"])
	check_eq(await _bob.run("ask", [BOB, "invite", [^"Ann/Agent"]]), OK)
	await _ann.until("invoke", [ANN, "is_trading"])


## Ann has accepted to give it away.
func _begin_and_offer_the_gem() -> void:
	await _begin()
	check_eq(await _ann.run("ask", [ANN, "offer", [^"Ann/Bag", find(^"Ann/Bag", "gem")]]), OK)
	check_eq(await _ann.run("ask", [ANN, "accept"]), OK)
	await _bob.until("invoke", [BOB, "has_partner_accepted"])
	for peer: TestPeer in [_ann, _bob]:
		await peer.run("take_heard")


func _check_ended(result: int) -> void:
	for side: Array in [[_ann, ANN], [_bob, BOB]]:
		await side[0].until("take_heard", [], [["ended", result]])
		check_eq(await side[0].run("invoke", [side[1], "get_partner_offer"]), {})
