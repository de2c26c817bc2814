extends "res://support/arena_rules.gd"

## Godot's own complaint, for any node.
const FREED_IN_SIGNAL := "while a signal is being emitted"

var _ann: Player
var _agent: NsBackpackAgent


func before_each() -> void:
	load_level()
	_ann = play_here("Ann")
	_agent = node(_ann.agent)


func test_the_rules_hold_offline() -> void:
	check_eq([_agent.is_ready, _agent.is_local(), _agent.peer_id], [true, true, 1])
	await check_rules(_ann, play_here("Bob"))


func test_the_rules_hold_on_a_host_in_2d() -> void:
	unload_level()
	host()
	load_level(true)
	await check_rules(_ann, play_here("Bob"))


func test_a_request_made_just_before_hosting_is_answered() -> void:
	var number := send("Ann", "open", [CHEST])
	host()
	check_eq(await answer(number), OK)


func test_reach_can_be_set_or_unlimited() -> void:
	walk(_ann, 50)
	for row in [[-1.0, false], [49.0, false], [51.0, true], [0.0, true]]:
		_agent.reach = row[0]
		check_eq(_agent.can_open(inventory(CHEST)), row[1], str(row))


func test_reach_is_measured_from_the_chosen_body() -> void:
	walk(_ann, 50)
	_agent.body = node(^"Bob")
	check(_agent.can_open(inventory(CHEST)))
	node(^"Bob").free()
	check_false(_agent.can_open(inventory(CHEST)))


func test_a_pick_up_fills_its_backpacks_in_order() -> void:
	_agent.backpacks.append(node(SHELF))
	node(_ann.bag).max_weight = 4.0
	check_eq(await _ann.ask("pick_up", [lay(&"nail", 10)]), OK)
	check_eq([count(_ann.bag, &"nail"), count(SHELF, &"nail")], [4, 6])


func test_bad_arguments_are_answered_too() -> void:
	var gem := put(_ann.bag, &"gem")
	check_eq(await _ann.ask("move", [null, gem, _ann.bag, [0, 1, 1]]), NsRefusal.INVALID)
	check_eq(await _ann.ask("move", [_ann.bag, gem, _ann.bag, null]), NsRefusal.INVALID)
	check_eq(await _ann.ask("sort", [_ann.bag, 0, 99]), NsRefusal.INVALID)
	check_eq(await _ann.ask("drop", [_ann.bag, gem, -1]), NsRefusal.INVALID)
	check_eq(await _ann.ask("drop", [_ann.bag, -5]), NO_ACCESS)
	check_eq(await _ann.ask("open", [null]), NsRefusal.INVALID)
	var of_freed := inventory(CHEST)
	node(^"Chest").free()
	check_eq(await answer(_agent.request_open(of_freed)), NO_ACCESS)
	expect_error("not a peer id")
	_agent.peer_id = 1 << 40
	check_eq([_agent.peer_id, count(_ann.bag, &"gem")], [1, 1])


func test_an_action_needs_only_its_name() -> void:
	check_eq(await answer(_agent.request_action(&"wave")), OK)
	var gem := put(_ann.bag, &"gem")
	check_eq(await answer(_agent.request_action(&"rub", inventory(_ann.bag), gem)), OK)
	check_eq(_agent.actions, [[&"wave", 0, {}], [&"rub", gem, {}]])


func test_a_game_has_refusals_of_its_own() -> void:
	check_eq(NsRefusal.describe(1234), NsRefusal.describe(NsRefusal.INVALID))
	check(NsRefusal.register(1234, "Not on a Sunday."))
	check_eq(NsRefusal.describe(1234), "Not on a Sunday.")
	expect_error("own codes start at 1000")
	check_false(NsRefusal.register(NsRefusal.NO_ROOM, "Full."))
	check_eq(NsRefusal.describe(NsRefusal.NO_ROOM), "There is no room.")


func test_a_request_through_another_peers_agent_says_what_to_set() -> void:
	_agent.peer_id = 7
	expect_warning("its peer_id is 7. Set peer_id on the server")
	check_eq(await _ann.ask("open", [CHEST]), NO_ACCESS)


func test_an_agent_that_is_not_set_up_says_what_it_lacks() -> void:
	var bare := NsBackpackAgent.new()
	node(^"Bob").add_child(bare)
	expect_warning('no _handle_action() for the action "use"')
	bare.request_action(&"use")
	check_eq((await bare.request_finished)[1], NsRefusal.INVALID)
	expect_warning("Add one to backpacks")
	node(^"Placed").interact(bare)
	check_eq((await bare.request_finished)[1], NsRefusal.NO_ROOM)


func test_a_fit_is_announced_when_asked_for_and_when_done() -> void:
	var gun := put(_ann.bag, &"gun")
	var clip := put_clip(_ann.bag, 2)
	listen(_ann.agent, ["fit_requested", "part_fitted", "request_finished"])
	var number := send("Ann", "move", [_ann.bag, clip, _ann.bag, [gun, &"magazine"]])
	check_eq(take_heard(), [["fit_requested", number, gun, &"magazine"]])
	await answer(number)
	check_eq(take_heard(), [["part_fitted", gun, clip], ["request_finished", number, OK]])


func test_a_handler_of_a_property_may_free_the_player() -> void:
	expect_error(FREED_IN_SIGNAL)
	_agent.alive_changed.connect(node(^"Ann").free)
	_agent.alive = false
	node(^"Bob/Agent").peer_id_changed.connect(node(^"Bob").free)
	var bobs: NsBackpackAgent = node(^"Bob/Agent")
	bobs.peer_id = 7
	check_eq([has(^"Ann"), has(^"Bob")], [false, false])


func test_a_handler_of_a_request_may_free_the_level() -> void:
	expect_error(FREED_IN_SIGNAL)
	for signal_name in ["loot_changed", "request_finished", "changed"]:
		var level := $Level
		var source := node(_ann.bag if signal_name == "changed" else _ann.agent)
		var gem := put(CHEST, &"gem")
		var free_level := func(_request = 0, _result = 0) -> void: level.free()
		source.connect(signal_name, free_level, CONNECT_ONE_SHOT)
		send("Ann", "open", [CHEST])
		send("Ann", "transfer", [CHEST, gem, _ann.bag])
		send("Ann", "drop", [_ann.bag, gem])
		await until(func(): return not has_node("Level"), signal_name)
		load_level()
	check_eq(await _ann.ask("open", [CHEST]), OK, "the next level works")
