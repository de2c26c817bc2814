extends "res://support/agent_case.gd"
## Prediction, timed requests and searching on a client, through a slow connection.
## Each test has several parts, since a process is dear.

const LAG := 0.05

var _ann: Player
var _relay: UdpRelay


func before_each() -> void:
	load_level()
	_relay = start_relay(host(), LAG)
	_ann = await admit("Ann", _relay.port)


func test_requests_that_build_on_each_other_end_as_offline_or_fail_together() -> void:
	lay_out_for_chain()
	await _ann.catch_up()
	_relay.loss = 0.05
	check_eq(await _ann.run("play_chain", [true]), chain_result())
	check_eq([real_lines(BAG), real_lines(CHEST)], chain_result().shown)
	check_eq(await _ann.run("describe_seen", [BAG]), contents(BAG), "with the real ids")
	_relay.loss = 0.0

	await tidy()
	put(CHEST, &"nail", 10)
	put(BAG, &"gem")
	node(AGENT).open(inventory(CHEST))
	node(CHEST).is_guarded = true
	await _ann.catch_up()
	var played: Dictionary = await _ann.run("split_from_chest_and_go_on")
	var refused := NsRefusal.NOT_ALLOWED
	check_eq(played.answers, [refused, refused, OK])
	check_eq(played.shown[2], ["1 gem at 3,3", "4 nail at 2,2"])
	check_eq(played.shown.slice(3), [["1 gem at 3,3"]], "one change takes back both")
	check_eq([real_lines(BAG), real_lines(CHEST)], [["1 gem at 3,3"], ["10 nail at 0,0"]])
	check_eq(await _ann.run("seen_lines", [CHEST]), ["10 nail at 0,0"])


func test_a_client_learns_details_views_and_times_from_the_server() -> void:
	node(BAG).reset_grid(1, 1)
	put(BAG, &"nail", 7)
	var nails := put(CHEST, &"nail", 10)
	node(AGENT).max_open = 2
	check_eq([await _ann.ask("open", [CHEST]), await _ann.ask("open", [SHELF])], [OK, OK])
	check_eq(await _ann.run("invoke", [AGENT, "get_open_inventories"]), [CHEST, SHELF])
	var taking: int = await _ann.run("send", ["Ann", "transfer", [CHEST, nails, BAG]])
	check_eq(await _ann.run("answer", [taking]), OK)
	check_eq(await _ann.run("invoke", [AGENT, "get_request_details", [taking]]), {"moved": 3})

	put(SHELF, &"slow_clip", 1, [0, 0, 0])
	put(SHELF, &"stiff_clip", 1, [0, 1, 0])
	var rounds := put(SHELF, &"bullet", 10)
	var started := record(node(AGENT).request_started)
	await _ann.catch_up()
	check_eq(await _ann.ask("move", [SHELF, rounds, SHELF, [0, 0, 0]]), OK)
	check_eq([started.count, count(SHELF, &"bullet")], [1, 2])

	await _ann.run("listen", [AGENT, ["request_started"]])
	var loading := await _start_loading(rounds)
	check_eq(await _ann.run("take_heard"), [["request_started", loading, 2 * AGES]])
	check_eq(await _ann.run("seen_lines", [SHELF]), real_lines(SHELF))
	check_eq(await _ann.ask("cancel", [loading]), OK)
	check_eq(await _ann.run("answer", [loading]), NsRefusal.CANCELLED)

	loading = await _start_loading(rounds)
	node(AGENT).alive = false
	check_eq(await _ann.run("answer", [loading]), NsRefusal.CANCELLED)
	node(AGENT).alive = true
	node(AGENT).open(inventory(SHELF))
	await _ann.catch_up()

	loading = await _start_loading(rounds)
	await _ann.run("leave")
	check_eq(await _ann.run("answer", [loading]), NsRefusal.DISCONNECTED)
	check_eq(await _ann.run("invoke", [AGENT, "get_timed_requests"]), PackedInt64Array())
	check_eq(count(SHELF, &"bullet"), 2)


func test_a_client_gets_footprints_until_it_finds_and_keeps_none_offline() -> void:
	node(AGENT).max_open = 2
	for path in [CHEST, SHELF]:
		node(path).search_seconds = AGES
		put(path, &"nail", 4)
	await _ann.catch_up()
	check_eq(await _ann.run("real_lines", [SHELF]), [], "though it is visible to all")
	check_eq([await _ann.ask("open", [SHELF]), await _ann.ask("open", [CHEST])], [OK, OK])
	check_eq(await _ann.run("real_lines", [CHEST]), ["? at 0,0"])
	var unknown: int = (await _ann.run("contents", [CHEST])).keys()[0]
	await _ann.peer.until("invoke", [AGENT, "get_searched_id"], unknown)
	check_eq(await _ann.ask("transfer", [CHEST, unknown, BAG]), NsRefusal.NOT_SEARCHED)

	await _find_all()
	inventory(CHEST).reset_search()
	await _ann.peer.until("seen_lines", [CHEST], ["? at 0,0"])
	await _find_all()
	put(CHEST, &"gem")
	await _ann.peer.until("seen_lines", [CHEST], ["4 nail at 0,0", "? at 1,0"])
	var text: String = await _ann.run("serialize_chest")
	check_eq(["nail" in text, "unknown" in text], [true, false])

	check_eq(await _ann.run("take_out_of_tree", [SHELF]), [["? at 0,0"], []])
	await _ann.run("leave")
	await _ann.peer.until("real_lines", [CHEST], ["4 nail at 0,0"])
	check_eq(await _ann.run("seen_lines", [CHEST]), ["4 nail at 0,0"])
	check_eq(await _ann.run("invoke", [AGENT, "get_searched_id"]), 0)


func describe_seen(path: NodePath) -> Dictionary:
	return Arena.describe(seen(path))


func serialize_chest() -> String:
	return inventory(CHEST).serialize()


func is_running(request: int) -> bool:
	return node(AGENT).get_request_progress(request) > 0.0


## What it holds before, and after.
func take_out_of_tree(path: NodePath) -> Array:
	var backpack: Node = own(node(path))
	var before := real_lines(path)
	$Level.remove_child(backpack)
	await frames(2)
	return [before, lines_of(backpack.inventory)]


## Gives the answers, and what the bag showed after each change.
func split_from_chest_and_go_on() -> Dictionary:
	var agent: NsBackpackAgent = node(AGENT)
	var bag := seen(BAG)
	var chest := seen(CHEST)
	var shown := []
	bag.changed.connect(func() -> void: shown.append(seen_lines(BAG)))
	var numbers := [agent.request_split(chest, chest.get_items()[0].id, 4, bag, cell(1, 1))]
	numbers.append(agent.request_move(bag, bag.get_item_at(cell(1, 1)).id, bag, cell(2, 2)))
	numbers.append(agent.request_move(bag, bag.get_item_at(cell(0, 0)).id, bag, cell(3, 3)))
	return {answers = await answers(numbers), shown = shown}


func _start_loading(rounds: int) -> int:
	var request: int = await _ann.run("send", ["Ann", "move", [SHELF, rounds, SHELF, [0, 1, 0]]])
	await _ann.peer.until("is_running", [request])
	return request


func _find_all() -> void:
	node(CHEST).search_seconds = 0.01
	await _ann.peer.until("seen_lines", [CHEST], real_lines(CHEST))
	node(CHEST).search_seconds = AGES
