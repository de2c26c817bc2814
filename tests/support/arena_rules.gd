extends "arena_case.gd"
## The requests and the access rules, which hold wherever the two players are.

const NO_ACCESS := NsRefusal.NO_ACCESS
const UNKNOWN_ID := 987_654_321


func check_rules(player: Player, other: Player) -> void:
	for rule: Callable in [
		_items_are_rearranged,
		_guns_are_reloaded_and_all_hear_of_it,
		_a_chest_is_looted_only_while_open,
		_access_is_checked_on_every_request,
		_the_game_can_narrow_access,
		_only_the_dead_are_loot,
		_impossible_splits_are_refused_before_any_hook,
		_actions_reach_the_server_after_access_is_checked,
		_items_are_dropped_and_picked_up,
		_a_view_closes_when_its_crate_is_picked_up,
		_a_repeated_merge_makes_nothing,
		_one_of_two_players_gets_the_gun,
	]:
		await tidy()
		await rule.call(player, other)


func _items_are_rearranged(player: Player, _other: Player) -> void:
	var bag := player.bag
	var nails := put(bag, &"nail", 5)
	var gem := put(bag, &"gem")
	check_eq(await player.ask("move", [bag, nails, bag, [0, 2, 2]]), OK)
	check_eq(await player.run("read", [^"..", "items_at_answer"]), contents(bag))
	check_eq(node(bag).get_slot(10).id, nails)
	check_eq(await player.ask("move", [bag, gem, bag, [0, 2, 2]]), NsRefusal.NO_ROOM)
	check_eq(await player.ask("swap", [bag, gem, bag, nails]), OK)
	check_eq(node(bag).get_slot(10).id, gem)
	check_eq(await player.ask("split", [bag, nails, 2, bag, [0, 3, 3]]), OK)
	check_eq(node(bag).get_slot(15).quantity, 2)
	check_eq(await player.ask("sort", [bag, 0, NsInventory.SORT_BY_NAME]), OK)
	check_eq(node(bag).get_slot(0).id, gem)
	check_eq(await player.sees(bag), contents(bag))


func _guns_are_reloaded_and_all_hear_of_it(player: Player, other: Player) -> void:
	var bag := player.bag
	var gun := put(bag, &"gun", 1, [0, &"hand"])
	var clip := put_clip(bag, 5)
	for listener: Player in [player, other]:
		await listener.catch_up()
		await listener.run("listen", [bag, ["part_fitted"]])
	check_eq(await player.ask("reload", [bag, gun]), OK)
	check_eq(inventory(bag).get_round_count(gun), 5)
	for listener: Player in [player, other] if player.peer or other.peer else [player]:
		await listener.catch_up()
		check_eq(await listener.run("take_heard"), [["part_fitted", gun, clip, player.agent]])
	check_eq(await player.ask("unload", [bag, clip]), OK)
	check_eq(count(bag, &"bullet"), 4, "one stays in the chamber")
	check_eq(await player.sees(bag), contents(bag))


func _a_chest_is_looted_only_while_open(player: Player, _other: Player) -> void:
	var nails := put(CHEST, &"nail", 5)
	var take_two := [CHEST, nails, player.bag, 2]
	check_eq(await player.ask("transfer", take_two), NO_ACCESS)
	check_eq(await player.ask("open", [CHEST]), OK)
	check_eq(await player.get_loot(), CHEST)
	check_eq(await player.ask("transfer", take_two), OK)
	check_eq(await player.ask("open", [SHELF]), OK)
	check_eq(await player.ask("transfer", take_two), NO_ACCESS, "one view at a time")
	check_eq(await player.ask("close"), OK)
	check_eq(await player.get_loot(), null)
	var taken: int = node(player.bag).get_slot(0).id
	check_eq(await player.ask("transfer", [player.bag, taken, SHELF]), NO_ACCESS, "as a target")
	check_eq([count(CHEST, &"nail"), count(player.bag, &"nail")], [3, 2])


func _access_is_checked_on_every_request(player: Player, _other: Player) -> void:
	var nails := put(CHEST, &"nail", 5, [0, 3, 3])
	var before = contents(CHEST)
	walk(player, 2.9)
	check_eq(await player.ask("open", [CHEST]), OK)
	walk(player, 3.1)
	check_eq(await player.ask("transfer", [CHEST, nails, player.bag]), NO_ACCESS)
	check_eq(await player.ask("drop", [CHEST, nails]), NO_ACCESS)
	check_eq(await player.ask("split", [CHEST, nails, 1, CHEST, [0, 0, 0]]), NO_ACCESS)
	check_eq(await player.ask("sort", [CHEST, 0, NsInventory.SORT_BY_NAME]), NO_ACCESS)
	check_eq(await player.ask("open", [CHEST]), NO_ACCESS)
	var gem := lay(&"gem", 1, -1.0)
	await _arrival(player, gem)
	check_eq(await player.ask("pick_up", [gem]), NO_ACCESS)
	check_eq(await player.get_loot(), null)
	check_eq([contents(CHEST), contents(player.bag)], [before, {}])


func _the_game_can_narrow_access(player: Player, _other: Player) -> void:
	var gem := put(CHEST, &"gem")
	node(CHEST).lootable = false
	check_eq(await player.ask("open", [CHEST]), NO_ACCESS, "not lootable")
	node(CHEST).lootable = true
	check_eq(node(player.agent).open(inventory(CHEST)), OK)
	check_eq(await player.get_loot(), CHEST, "opened by the server")
	node(CHEST).is_guarded = true
	check_eq(await player.ask("transfer", [CHEST, gem, player.bag]), NsRefusal.NOT_ALLOWED)
	node(CHEST).is_guarded = false
	node(player.agent).forbidden = inventory(CHEST)
	check_eq(await player.ask("transfer", [CHEST, gem, player.bag]), NO_ACCESS, "_can_access")
	check_eq(await player.get_loot(), null)
	node(player.agent).forbidden = null


func _only_the_dead_are_loot(player: Player, other: Player) -> void:
	var gem := put(other.bag, &"gem")
	var take := [other.bag, gem, player.bag]
	check_eq(await player.ask("open", [other.bag]), NO_ACCESS)
	check_eq(await player.ask("transfer", take), NO_ACCESS)
	check_eq(await player.ask("drop", [player.bag, gem]), NO_ACCESS, "another's id")
	check_eq(await player.ask("drop", [player.bag, UNKNOWN_ID]), NO_ACCESS, "an unknown id")
	if player.peer or other.peer:
		await player.run("expect_warning", ["Set peer_id on the server"])
		var as_other := [1, other.name, "drop", [other.bag, gem]]
		check_eq(await player.run("repeat", as_other), [NO_ACCESS], "another's agent")
	node(other.agent).alive = false
	check_eq(await other.ask("drop", [other.bag, gem]), NO_ACCESS, "the dead ask nothing")
	check_eq(await player.ask("open", [other.bag]), OK)
	check_false(await player.run("read", [other.agent, "alive"]))
	check_eq(await player.ask("transfer", take), OK)
	node(other.agent).alive = true
	check_eq(await player.get_loot(), null, "revived")
	check_eq(count(player.bag, &"gem"), 1)


func _impossible_splits_are_refused_before_any_hook(player: Player, _other: Player) -> void:
	var bag := player.bag
	var nails := put(bag, &"nail", 5)
	var before = contents(bag)
	for quantity in [60_000, 6, 0, -1, 0.1, NAN]:
		var result = await player.ask("split", [bag, nails, quantity, bag, [0, 1, 1]])
		check_eq(result, NsRefusal.INVALID, str(quantity))
	check_eq([contents(bag), node(bag).asked], [before, []])


func _actions_reach_the_server_after_access_is_checked(player: Player, _other: Player) -> void:
	var gem := put(player.bag, &"gem")
	var args := {"answer": 7, &"aim": Vector3.UP}
	check_eq(await player.ask("action", [&"use", player.bag, gem, args]), 7)
	check_eq(await player.ask("action", [&"wave", null, 0, {}]), OK)
	check_eq(await player.ask("action", [&"use", CHEST, put(CHEST, &"gem"), {}]), NO_ACCESS)
	check_eq(node(player.agent).actions, [[&"use", gem, args], [&"wave", 0, {}]])


func _items_are_dropped_and_picked_up(player: Player, other: Player) -> void:
	var nails := put(player.bag, &"nail", 10)
	check_eq(await player.ask("drop", [player.bag, nails]), OK)
	var pile: NodePath = invoke(^"Spawner", "get_world_items")[0]
	await _arrival(other, pile)
	node(other.bag).max_weight = 3.0
	check_eq(await other.ask("pick_up", [pile]), OK)
	check_eq([count(other.bag, &"nail"), count(pile, &"nail")], [3, 7], "the rest stays")
	node(other.bag).max_weight = 0.0
	check_eq(await other.ask("open", [CHEST]), OK)
	put(CHEST, &"gem")
	check_eq(await other.ask("pick_up", [CHEST]), NO_ACCESS, "only world items")


func _a_view_closes_when_its_crate_is_picked_up(player: Player, other: Player) -> void:
	var crate := lay(&"sack")
	var sack: int = node(crate).get_item().id
	var gem := put(crate, &"gem", 1, [sack, 1, 1])
	await _arrival(player, crate)
	await _arrival(other, crate)
	check_eq(await player.ask("open", [crate]), OK)
	check_eq(await other.ask("pick_up", [crate]), OK)
	check_eq(await player.get_loot(), null)
	check_eq(contents(other.bag).size(), 2)
	check_eq(inventory(other.bag).get_item(gem).location.parent_id, sack)
	await until(func(): return not await player.run("has", [crate]), "the crate is gone")


func _a_repeated_merge_makes_nothing(player: Player, _other: Player) -> void:
	var bag := player.bag
	put(bag, &"nail", 3, [0, 0, 0])
	var merge := [bag, put(bag, &"nail", 4, [0, 1, 0]), bag, [0, 0, 0]]
	var results = await player.run("repeat", [5, player.name, "move", merge])
	check_eq(results, [OK, NO_ACCESS, NO_ACCESS, NO_ACCESS, NO_ACCESS])
	check_eq(count(bag, &"nail"), 7)


func _one_of_two_players_gets_the_gun(player: Player, other: Player) -> void:
	var gun := lay(&"gun")
	await _arrival(player, gun)
	await _arrival(other, gun)
	# The server looks away until the clients have asked, so that it finds all requests in one frame.
	get_tree().multiplayer_poll = false
	var numbers := {}
	for racer: Player in [player, other].filter(func(it): return it.peer != null):
		numbers[racer] = await racer.run("send", [racer.name, "pick_up", [gun]])
		await racer.run("frames", [3])
	multiplayer.poll()
	get_tree().multiplayer_poll = true
	for racer: Player in [player, other].filter(func(it): return it.peer == null):
		numbers[racer] = send(racer.name, "pick_up", [gun])
	var results := []
	for racer: Player in numbers:
		results.append([await racer.run("answer", [numbers[racer]]), contents(racer.bag).size()])
	results.sort()
	check_eq(results, [[OK, 1], [NO_ACCESS, 0]])


func _arrival(player: Player, path: NodePath) -> void:
	if player.peer:
		await check_mirror(player.peer, path)
