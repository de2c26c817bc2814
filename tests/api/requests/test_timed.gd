extends "res://support/agent_case.gd"
## Requests that take time, in a game without clients.

const Manual := preload("res://support/manual.gd")
const Town := preload("res://support/town_kit.gd")

var _agent: NsBackpackAgent
var _started: SignalRecorder


class Timekeeper:
	extends NsBackpackAgent

	var asked := []
	var judge := func(seconds: float): return seconds

	func _get_request_seconds(action: StringName, item: NsItem, seconds: float) -> float:
		asked.append([action, item.definition.id if item else &"", seconds])
		return judge.call(seconds)

	func _handle_action(_action: StringName, _item: NsItem, _args: Dictionary) -> int:
		return OK


func before_each() -> void:
	load_level()
	_agent = node(AGENT)
	_started = record(_agent.request_started)


func after_each() -> void:
	get_tree().paused = false


func test_the_pages_statements_hold() -> void:
	await Manual.run(self, "timed", {agent = _agent, bag = inventory(BAG), crate = node(CHEST)})


func test_the_sample_agent_takes_time_to_heal_and_loads_faster() -> void:
	_replace_agent(Manual.make("timed", "_get_request_seconds"))
	var heal := _agent.request_action(&"heal")
	await until(func(): return _started.count == 1)
	_agent.request_cancel()
	check_eq(await answer(heal), NsRefusal.CANCELLED)
	_agent.skill = 2.0
	var request := _load(&"stiff_clip", 1)
	await until(func(): return _started.count == 2)
	check_eq(_started.calls, [[heal, 3.0], [request, AGES / 2.0]])


func test_loading_and_unloading_take_their_time_for_each_round_that_moves() -> void:
	var begun := Time.get_ticks_msec()
	var loading := _load(&"slow_clip", 10)
	check_eq(await answer(loading), OK)
	check(Time.get_ticks_msec() - begun >= 159, "it cannot end early")
	check_eq(real_lines(BAG), ["1 slow_clip at 0,0 with 8", "2 bullet at 1,0"])

	var unloading := send("Ann", "unload", [BAG, inventory(BAG).get_item_at(cell(0, 0)).id])

	check_eq([await answer(unloading), count(BAG, &"bullet")], [OK, 10])
	check_eq(_started.calls.map(func(it): return it[0]), [loading, unloading])
	check_near(_started.calls[0][1], 0.16)
	check_near(_started.calls[1][1], 0.24)


func test_the_games_own_calls_take_no_time() -> void:
	var clip := put(BAG, &"stiff_clip")
	check_eq(inventory(BAG).move(put(BAG, &"bullet", 3), inventory(BAG), cell(0, 0)), OK)
	check_eq(inventory(BAG).get_round_count(clip), 3)


func test_equipping_takes_time_by_any_request_and_taking_off_does_not() -> void:
	var vest := put(CHEST, &"vest")
	_agent.open(inventory(CHEST))
	var taking := send("Ann", "transfer", [CHEST, vest, BAG])
	check_eq([await answer(taking), real_lines(BAG)], [OK, ["1 vest on back"]])
	check_eq(await answer(send("Ann", "move", [BAG, vest, BAG, [0, 0, 0]])), OK)
	var wearing := send("Ann", "move", [BAG, vest, BAG, [0, &"back"]])
	check_eq([await answer(wearing), _started.calls], [OK, [[taking, 0.05], [wearing, 0.05]]])


func test_a_craft_by_hand_takes_its_duration_each_time_and_is_made_once() -> void:
	var parts := {ingredients = [Town.ingredient("wood")], results = [Town.preset("ash")]}
	var recipe: NsRecipe = Items.fill(
		NsRecipe.new(), parts.merged({id = &"burn", duration = 0.025})
	)
	NsCatalog.register_recipe(recipe)
	var crafted := record(_agent.crafted)
	check_eq(
		[await answer(_agent.request_craft(recipe)), _started.count], [NsRefusal.MISSING_ITEMS, 0]
	)
	inventory(BAG).add(Town.item("wood"), 3)

	var request := _agent.request_craft(recipe, 2)

	check_eq([await answer(request), _started.calls, crafted.count], [OK, [[request, 0.05]], 1])
	check_eq(Town.tally(inventory(BAG)), {"wood": 1, "ash": 2})


func test_a_running_request_has_progress_is_not_predicted_and_is_overtaken() -> void:
	var gem := put(BAG, &"gem", 1, [0, 3, 3])
	seen(BAG)
	var first := _load(&"stiff_clip", 3)
	var second := send("Ann", "move", [BAG, put(BAG, &"vest", 1, [0, 2, 2]), BAG, [0, &"back"]])
	var before := real_lines(BAG)
	check_eq(seen_lines(BAG), before)

	check_eq(await answer(send("Ann", "set_pinned", [BAG, gem, true])), OK)

	await until(func(): return _agent.get_request_progress(first) > 0.0)
	check(_agent.get_request_progress(first) < 0.5)
	check_eq(_agent.get_request_progress(second), -1.0)
	check_eq(_agent.get_timed_requests(), PackedInt64Array([first, second]))
	check_eq([seen_lines(BAG), real_lines(BAG), _started.count], [before, before, 1])

	var cancel := _agent.request_cancel(first)
	check_eq(await answers([cancel, first, second]), [OK, NsRefusal.CANCELLED, OK])
	check_eq([count(BAG, &"bullet"), _agent.get_request_progress(first)], [3, -1.0])
	check_eq(await answer(_agent.request_cancel(second)), NsRefusal.NOT_FOUND)


func test_a_request_whose_magazine_has_gone_is_refused() -> void:
	var take_away := func(_request: int, _seconds: float) -> void:
		inventory(BAG).remove(inventory(BAG).get_item_at(cell(0, 0)).id)
	_agent.request_started.connect(take_away)
	check_eq(await answer(_load(&"slow_clip", 2)), NsRefusal.NOT_FOUND)
	check_eq(real_lines(BAG), ["2 bullet at 1,0"])


func test_the_hook_is_asked_only_about_actions_and_what_takes_time() -> void:
	var keeper := Timekeeper.new()
	_replace_agent(keeper)
	keeper.judge = func(_seconds: float): return 0.0
	check_eq(await answer(_load(&"stiff_clip", 2)), OK)
	var gem := put(BAG, &"gem")
	await answer(_agent.request_move(inventory(BAG), gem, inventory(BAG), cell(3, 3)))
	await answer(_agent.request_action(&"admire", inventory(BAG), gem))
	check_eq(keeper.asked, [[&"move", &"stiff_clip", 2 * AGES], [&"admire", &"gem", 0.0]])
	check_eq([_started.count, count(BAG, &"bullet")], [0, 0])


func test_a_hook_that_dies_or_gives_no_number_leaves_the_time_as_it_was() -> void:
	expect_script_error("missing")
	expect_script_error("Trying to return value of type")
	var keeper := Timekeeper.new()
	_replace_agent(keeper)
	for judge in [func(_seconds): return [keeper][0].missing, func(_seconds): return NAN]:
		keeper.judge = judge
		_started.clear()
		var request := _load(&"stiff_clip", 1)
		await until(func(): return _started.count == 1)
		check_eq(_started.calls, [[request, AGES]])
		_agent.request_cancel()
		await answer(request)
		await tidy()


func test_death_leaving_the_tree_and_another_peer_cancel() -> void:
	var ann := node(^"Ann")
	var interruptions := [
		[_agent.set_alive.bind(false), _agent.set_alive.bind(true)],
		[$Level.remove_child.bind(ann), $Level.add_child.bind(ann)],
		[_agent.set_peer_id.bind(7), _agent.set_peer_id.bind(1)],
	]
	for pair: Array in interruptions:
		var request := _load(&"stiff_clip", 2)
		await until(func(): return _agent.get_request_progress(request) >= 0.0)
		pair[0].call()
		check_eq(await answer(request), NsRefusal.CANCELLED)
		pair[1].call()
		check_eq([count(BAG, &"bullet"), _agent.get_timed_requests().size()], [2, 0])
		await tidy()


func test_the_request_of_a_freed_agent_changes_nothing() -> void:
	_agent.request_started.connect(func(_request, _seconds): node(AGENT).queue_free())
	_load(&"slow_clip", 5)
	await until(func(): return not has(AGENT))
	await seconds(0.15)
	check_eq(count(BAG, &"bullet"), 5)


func test_a_request_runs_on_while_the_tree_is_paused() -> void:
	get_tree().paused = true
	check_eq([await answer(_load(&"slow_clip", 2)), _started.count], [OK, 1])


func _load(magazine: StringName, rounds: int) -> int:
	put(BAG, magazine, 1, [0, 0, 0])
	var id := put(BAG, &"bullet", rounds, [0, 1, 0])
	return _agent.request_move(inventory(BAG), id, inventory(BAG), cell(0, 0))


func _replace_agent(agent: NsBackpackAgent) -> void:
	_agent.free()
	_agent = agent
	agent.name = "Agent"
	agent.backpacks = [node(BAG)]
	node(^"Ann").add_child(agent)
	listen_to_answers("Ann")
	_started = record(agent.request_started)
