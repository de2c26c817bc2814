extends "res://support/town_case.gd"
## Two players of one process trade.

var _ann: NsTrade
var _bob: NsTrade
var _bobs_agent: NsBackpackAgent
var _bobs_bag: NsInventory
var _endings: SignalRecorder


func before_each() -> void:
	super()
	_meet(Town.player(), Town.player(2))


func test_a_trade_begins_once_each_has_invited_the_other() -> void:
	var heard := record(_bob.invited).also(_bob.began)
	check_eq(_ann.check_invite(_bobs_agent), OK)
	check_eq(await _ask(_ann, "invite", [_bobs_agent]), OK)
	check_eq([_ann.get_invitee(), [] + _bob.get_inviters()], [_bobs_agent, [agent]])
	check_false(_ann.is_trading())
	check_eq(await _ask(_bob, "invite", [agent]), OK)
	check_eq([_ann.get_partner(), _bob.get_partner()], [_bobs_agent, agent])
	check_eq(heard.calls, [[agent], []])


func test_offers_stay_in_place_until_both_have_accepted() -> void:
	var shown := record(_bob.get_partner_offer().changed)
	await _offer_both()
	check_eq(
		[_ann.get_own_offer(), _bob.get_partner_offer()].map(Town.tally), [{"ore": 3}, {"ore": 3}]
	)
	check_eq([Town.tally(_ann.get_partner_offer()), shown.count], [{"sword": 1}, 1])
	check_eq(await _ask(_ann, "accept"), OK)
	check_eq(
		[_ann.has_accepted(), _bob.has_accepted(), _bob.has_partner_accepted()], [true, false, true]
	)
	_check_nothing_moved()

	check_eq(await _ask(_bob, "accept"), OK)

	check_holds(bag, {ore = 2, sword = 1})
	check_holds(_bobs_bag, {ore = 3})
	check_eq([_endings.calls, _ann.is_trading(), _ann.get_revision()], [[[OK], [OK]], false, 0])
	check_holds(_bob.get_partner_offer(), {})


func test_an_offer_that_is_changed_after_the_other_side_accepted_is_not_exchanged() -> void:
	await _offer_both()
	var changes := {
		"worn down": func(): _bobs_bag.wear(Town.find(_bobs_bag, "sword"), 9.0),
		"spent": func(): bag.consume(Town.item("ore"), 3),
		"changed": func(): await _ask(_ann, "offer", [bag, Town.find(bag, "ore"), 1]),
		"swapped": _swap_the_sword,
		"withdrawn": func(): await _ask(_ann, "withdraw", [Town.find(bag, "ore")]),
	}
	for change: String in changes:
		await frames()
		var seen := _bob.get_revision()
		check_eq(await _ask(_ann, "accept"), OK, change)
		await changes[change].call()
		check_eq(await _ask(_bob, "accept", [seen]), NsRefusal.DEAL_CHANGED, change)
		check_eq(
			[_ann.has_accepted(), _bob.has_accepted(), _endings.count], [false, false, 0], change
		)


func test_a_change_that_a_transaction_undid_leaves_the_acceptance() -> void:
	await _offer_both()
	await _ask(_ann, "accept")
	check_false(NsInventory.transaction(func(): return not bag.consume(Town.item("ore"), 5)))
	check_eq(await _ask(_bob, "accept"), OK)
	check_holds(_bobs_bag, {ore = 3})


func test_a_full_bag_is_an_obstacle_and_the_trade_goes_on() -> void:
	await _offer_both()
	stock(bag, {gem = 1})
	stock(_bobs_bag, {wood = 1})
	await _ask(_ann, "offer", [bag, Town.find(bag, "gem")])
	await _ask(_ann, "accept")
	check_eq(await _ask(_bob, "accept"), NsRefusal.NO_ROOM)
	check_eq([_ann.get_obstacle(), _ann.has_accepted()], [NsRefusal.NO_ROOM, false])
	check_holds(_bobs_bag, {sword = 1, wood = 1})
	_bobs_bag.consume(Town.item("wood"), 1)
	check_eq([await _ask(_ann, "accept"), await _ask(_bob, "accept")], [OK, OK])
	check_holds(_bobs_bag, {ore = 3, gem = 1})


func test_nobody_can_take_from_or_change_a_shown_offer() -> void:
	await _offer_both()
	var shown := _ann.get_partner_offer()
	var sword := Town.find(shown, "sword")
	check_eq(await answer(agent.request_transfer(shown, sword, bag)), NsRefusal.NO_ACCESS)
	check_eq(await answer(agent.request_open(shown)), NsRefusal.NO_ACCESS)
	check_eq(await _ask(_ann, "offer", [_bobs_bag, sword]), NsRefusal.NO_ACCESS)
	check_eq([shown.transfer(sword, bag), shown.add(Town.item("gem"))], [1, 1])
	_check_nothing_moved()


func test_whatever_ends_a_trade_early_leaves_every_item_in_its_place() -> void:
	var endings := [
		[func(): _bob.request_cancel(), NsRefusal.CANCELLED],
		[func(): _bobs_agent.alive = false, NsRefusal.NO_ACCESS],
		[func(): _bobs_agent.get_parent().position.x = 500, NsRefusal.NO_ACCESS],
		[func(): _bobs_agent.peer_id = 7, NsRefusal.DISCONNECTED],
		[func(): _bob.free(), NsRefusal.DISCONNECTED],
		[func(): _bobs_agent.remove_child(own(_bob)), NsRefusal.DISCONNECTED],
		[func(): _bobs_agent.free(), NsRefusal.DISCONNECTED],
		[func(): _bobs_agent.get_parent().reparent(add(Node.new())), NsRefusal.DISCONNECTED],
	]
	for index in endings.size():
		_meet(Town.player(), Town.player())
		await _offer_both()
		await _ask(_bob, "accept")
		await frames()
		var heard := record(_ann.ended)
		endings[index][0].call()
		check_ne(await _ask(_ann, "accept"), OK, str(index))
		await frames()
		check_eq([heard.calls, _ann.is_trading()], [[[endings[index][1]]], false], str(index))
		_check_nothing_moved()


func test_a_player_who_cannot_or_will_not_trade_is_not_invited() -> void:
	_bob.free()
	check_eq(NsTrade.of(_bobs_agent), null)
	check_eq(await _ask(_ann, "invite", [_bobs_agent]), NsRefusal.NO_ACCESS)
	var source := "var friend\nfunc _can_trade(other): return other == friend"
	_bob = add(build("NsTrade", {agent = _bobs_agent}, source))
	check_eq(await _ask(_ann, "invite", [_bobs_agent]), NsRefusal.NOT_ALLOWED)
	check_eq(await _ask(_ann, "invite", [agent]), NsRefusal.NO_ACCESS)
	_bob.friend = agent
	check_eq([await _ask(_ann, "invite", [_bobs_agent]), NsTrade.of(_bobs_agent)], [OK, _bob])


func test_a_backpack_can_keep_an_item_from_being_traded() -> void:
	var source := "func _can_request(_agent, action, _item, _at): return action != &'trade'"
	var bound: NsInventory = row(1, source).inventory
	await _offer_both()
	agent.backpacks = [bag.backpack, bound.backpack]
	stock(bound, {gem = 1})
	check_eq(await _ask(_ann, "offer", [bound, Town.find(bound, "gem")]), NsRefusal.NOT_ALLOWED)


func test_a_node_takes_the_place_of_one_that_is_queued_for_deletion() -> void:
	_bob.queue_free()
	_bob = NsTrade.new()
	_bobs_agent.add_child(_bob)
	await frames(2)
	await _offer_both()
	check_eq([NsTrade.of(_bobs_agent), _bob.get_partner()], [_bob, agent])


func test_a_node_without_an_agent_says_so() -> void:
	expect_error("It has no agent.")
	var loose: NsTrade = add(NsTrade.new())
	check_eq([loose.request_invite(agent), loose.get_own_offer()], [0, null])


func test_a_handler_may_free_the_partner_as_the_items_arrive() -> void:
	await _offer_both()
	await _ask(_bob, "accept")
	bag.changed.connect(_bobs_agent.get_parent().free, CONNECT_ONE_SHOT)
	check_eq(await _ask(_ann, "accept"), OK)
	check_holds(bag, {ore = 2, sword = 1})
	check_eq(_endings.calls.back(), [OK])


func test_trade_works_in_a_paused_tree_and_a_view_draws_the_offer() -> void:
	get_tree().paused = true
	var view: NsInventoryView = add(NsInventoryView.new())
	view.inventory = _ann.get_partner_offer()
	await _offer_both()
	await frames(2)
	check(view.get_item_rect(Town.find(_bobs_bag, "sword")).has_area())


func test_saving_one_side_of_a_trade_saves_the_other() -> void:
	_meet(Town.player(6, "ann"), Town.player(6, "bob"))
	await frames(2)
	await _offer_both()
	check(bag.backpack.get_node("Save").save_now())
	await _ask(_ann, "accept")
	await _ask(_bob, "accept")
	check(bag.backpack.get_node("Save").save_now())
	for side: Array in [["ann", {ore = 2, sword = 1}], ["bob", {ore = 3}]]:
		var reader: NsInventory = row().inventory
		check(reader.deserialize(SaveKit.read(side[0])).ok)
		check_holds(reader, side[1])


func test_loading_a_slot_empties_the_offers() -> void:
	check(NsSaveGame.open(""))
	_meet(Town.player(6, "ann"), Town.player(6, "bob"))
	await frames(2)
	await _offer_both()
	await _ask(_ann, "accept")
	check(NsSaveGame.save_slot(folder + "/slot"))
	check(NsSaveGame.load_slot(folder + "/slot"))
	check_eq(await _ask(_bob, "accept"), NsRefusal.DEAL_CHANGED)
	check_holds(_bob.get_partner_offer(), {})
	_check_nothing_moved()


func _meet(ann: Node, bob: Node) -> void:
	use(bob)
	_bobs_agent = agent
	_bobs_bag = bag
	use(ann)
	_ann = NsTrade.of(agent)
	_bob = NsTrade.of(_bobs_agent)
	_endings = record(_ann.ended).also(_bob.ended)


## Ann offers three of her five ore, and Bob his sword.
func _offer_both() -> void:
	stock(bag, {ore = 5})
	stock(_bobs_bag, {sword = 1})
	check_eq(await _ask(_ann, "invite", [_bobs_agent]), OK)
	check_eq(await _ask(_bob, "invite", [agent]), OK)
	check_eq(await _ask(_ann, "offer", [bag, Town.find(bag, "ore"), 3]), OK)
	check_eq(await _ask(_bob, "offer", [_bobs_bag, Town.find(_bobs_bag, "sword")]), OK)


func _swap_the_sword() -> void:
	_bobs_bag.remove(Town.find(_bobs_bag, "sword"))
	stock(_bobs_bag, {sword = 1})


func _ask(trade: NsTrade, request: String, arguments := []) -> int:
	var asker := agent if trade == _ann else _bobs_agent
	return await answer(trade.callv("request_" + request, arguments), asker)


func _check_nothing_moved() -> void:
	check_eq([bag, _bobs_bag].map(Town.tally), [{"ore": 5}, {"sword": 1}])
