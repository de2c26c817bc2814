extends "res://support/panel_case.gd"
## The trade panel of Ann, who trades with Bob.

var panel: NsTradePanel
var bob: NsBackpackAgent
var bobs: NsTrade


func before_each() -> void:
	await super()
	add_player("Ann")
	bob = add_player("Bob")
	bobs = NsTrade.of(bob)
	chest = bob.get_inventories()[0]
	stock(mine, {ore = 3})
	stock(chest, {sword = 1})


func test_it_shows_an_invitation_and_then_exchanges_what_both_offer() -> void:
	await _add_panel()
	check_false(panel.visible)
	await _begin()
	await player.drag(point_at(mine, "ore"), get_middle(panel))
	bobs.request_offer(chest, Town.find(chest, "sword"))
	await until(func(): return count(panel.get_trade().get_partner_offer(), "sword") == 1)
	bobs.request_accept()
	await until(func(): return "Accepted" in read_screen())
	await click_button("Accept")
	await until(func(): return not panel.visible)
	check_eq([Town.tally(mine), Town.tally(chest)], [{"sword": 1}, {"ore": 3}])


func test_accept_cannot_be_pressed_just_after_a_change() -> void:
	await _add_panel()
	await _begin()
	check_false(find_button("Accept").disabled)
	panel.accept_delay = 0.3
	bobs.request_offer(chest, Town.find(chest, "sword"))
	await until(func(): return find_button("Accept").disabled)
	await until(func(): return not find_button("Accept").disabled)


func test_menus_offer_and_withdraw() -> void:
	await _add_panel()
	await _begin()
	var offer := panel.get_trade().get_own_offer()
	await choose(mine, cell(0, 0), "Offer")
	check_eq(count(offer, "ore"), 3)
	await choose(offer, cell(0, 0), "Withdraw")
	check_eq(count(offer, "ore"), 0)


func test_the_player_is_told_why_nothing_was_exchanged() -> void:
	await _add_panel()
	await _begin()
	stock(mine, {gem = 11})
	bobs.request_offer(chest, Town.find(chest, "sword"))
	await frames(3)
	bobs.request_accept()
	await click_button("Accept")
	await check_refused(NsRefusal.NO_ROOM)
	bobs.request_cancel()
	await check_refused(NsRefusal.CANCELLED)


func test_players_of_a_group_can_be_invited_and_their_names_are_plain_text() -> void:
	await _add_panel()
	bob.add_to_group(&"players")
	panel.player_group = &"players"
	panel.name_of = func(_other): return "[b]{0}[/b]"
	await frames(3)
	await click_button("Invite")
	check_has(read_screen(), "Waiting for [b]{0}[/b]")
	check_eq(find_shown(RichTextLabel), [])
	await click_button("Cancel")
	check_eq([] + bobs.get_inviters(), [])


func test_an_invitation_does_not_open_the_screen_but_a_trade_does_and_ends_with_it() -> void:
	add_screen()
	bobs.request_invite(agent)
	await until(func(): return "Bob wants to trade" in read_screen())
	check_false(screen.is_open())
	NsTrade.of(agent).request_invite(bob)
	await until(func(): return "Bob offers" in read_screen())
	await player.type([KEY_ESCAPE])
	await until(func(): return not bobs.is_trading())


func _add_panel() -> void:
	panel = add_lone(NsTradePanel.new())
	panel.accept_delay = 0.0
	await frames(2)


func _begin() -> void:
	bobs.request_invite(agent)
	await until(func(): return "Bob wants to trade" in read_screen())
	await frames(2)
	await click_button("Accept")
	await until(func(): return "Bob offers" in read_screen())
	await frames(2)
