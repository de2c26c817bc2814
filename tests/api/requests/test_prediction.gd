extends "res://support/agent_case.gd"
## Predicted inventories, in a game without clients.

const Manual := preload("res://support/manual.gd")
const SaveKit := preload("res://support/save_kit.gd")
const Town := preload("res://support/town_kit.gd")

var _agent: NsBackpackAgent
var _bag: NsInventory


class Counter:
	extends NsBackpackGrid

	var counts := []
	var on_enter := func() -> void: pass

	func _can_enter(item: NsItem, _location: NsLocation) -> bool:
		counts.append(inventory.count(item.definition))
		on_enter.call()
		return counts[-1] < 1


func before_each() -> void:
	load_level()
	_agent = node(AGENT)
	_bag = inventory(BAG)


func test_the_pages_statements_hold() -> void:
	await Manual.run(self, "prediction", {agent = _agent, bag = _bag, chest = inventory(CHEST)})


func test_a_move_shows_inside_the_call_and_its_answer_changes_nothing_more() -> void:
	var gem := put(BAG, &"gem")
	var copy := seen(BAG)
	var heard := record(copy.item_moved).also(copy.changed).also(copy.item_added)
	var real := record(_bag.changed)

	var request := _agent.request_move(copy, gem, copy, cell(2, 1))

	check_eq([lines_of(copy), lines_of(_bag)], [["1 gem at 2,1"], ["1 gem at 0,0"]])
	check_eq([heard.count, real.count], [2, 0])
	check_eq(heard.calls[0][0].inventory, _bag, "an item names the real inventory")
	check_eq(await answer(request), OK)
	check_eq([lines_of(_bag), heard.count, real.count], [["1 gem at 2,1"], 2, 1])


func test_a_copy_names_its_original_and_follows_it() -> void:
	var copy := seen(BAG)
	check_eq([copy.original, _bag.original, copy.backpack], [_bag, _bag, node(BAG)])
	check_eq([_agent.get_predicted(_bag), _agent.get_predicted(copy)], [copy, copy])
	check_ne(seen(BAG, "Bob"), copy)
	check_eq([copy.can_change(), copy.is_synced()], [false, true])
	check_eq(_agent.get_predicted(null), null)

	put(BAG, &"nail", 3)
	node(BAG).reset_grid(2, 5)
	put(BAG, &"gem")
	_bag.set_own_data({owner = "Ann"})

	check_eq([lines_of(copy), copy.get_own_data()], [["1 gem at 0,0"], {owner = "Ann"}])
	check_eq(copy.get_grid_sizes(0), _bag.get_grid_sizes(0))


func test_twenty_requests_end_alike_one_by_one() -> void:
	lay_out_for_chain()
	check_eq(await play_chain(false), chain_result())


func test_twenty_requests_end_alike_in_one_frame() -> void:
	lay_out_for_chain()
	check_eq(await play_chain(true), chain_result())
	check_eq([real_lines(BAG), real_lines(CHEST)], chain_result().shown)
	check_eq(Arena.describe(seen(BAG)), contents(BAG))


func test_a_split_has_a_provisional_id_that_works_before_and_after_its_answer() -> void:
	var copy := seen(BAG)
	var request := _agent.request_split(copy, put(BAG, &"nail", 10), 4, copy, cell(1, 1))
	var provisional := copy.get_item_at(cell(1, 1)).id
	check_eq([_agent.resolve_id(provisional), _bag.get_item(provisional)], [provisional, null])
	check_eq(_agent.preview_move(copy, provisional, copy, cell(2, 2)).result, OK)
	var heard := record(copy.item_removed).also(copy.item_added).also(copy.changed)

	await answer(request)

	var real := _bag.get_item_at(cell(1, 1)).id
	check_eq([provisional, real, 0, -1].map(_agent.resolve_id), [real, real, 0, -1])
	check_eq([heard.count, heard.calls[0][0].id, heard.calls[1][0].id], [3, provisional, real])
	check_eq(await answer(_agent.request_move(_bag, provisional, _bag, cell(2, 2))), OK)
	check_eq(real_lines(BAG), ["4 nail at 2,2", "6 nail at 0,0"])


func test_a_hook_sees_the_predicted_state() -> void:
	var counter: Counter = add(Counter.new())
	_agent.open(counter.inventory)
	var copy := _agent.get_predicted(counter.inventory)
	var gems := [put(BAG, &"gem"), put(BAG, &"gem")]

	var first := _agent.request_move(_bag, gems[0], copy, cell(0, 0))
	var second := _agent.request_move(_bag, gems[1], copy, cell(1, 0))

	check_eq([counter.counts[-1], counter.inventory.get_items().size()], [1, 0])
	check_eq(lines_of(copy), ["1 gem at 0,0"])
	check_eq(await answers([first, second]), [OK, NsRefusal.NOT_ALLOWED])


func test_every_change_to_a_copy_is_refused_and_loses_nothing() -> void:
	var nails := put(BAG, &"nail", 5)
	var gun := put(BAG, &"gun", 1, [0, 1, 1])
	var clip := put_clip(BAG, 3)
	var loaded := put(BAG, &"gun", 1, [0, 3, 2])
	put_clip(BAG, 2, [loaded, &"magazine"])
	var gem := put(CHEST, &"gem")
	var copy := seen(BAG)
	var chest := inventory(CHEST)
	var nail := Arena.item(&"nail")
	var before := [contents(BAG), contents(CHEST), Arena.describe(copy)]
	var heard := record(copy.changed).also(_bag.changed).also(chest.changed)

	var codes := [
		copy.move(nails, copy, cell(3, 3)),
		copy.move(nails, chest, cell(3, 3)),
		copy.split(nails, 2, chest, cell(3, 3)),
		copy.swap(nails, chest, gem),
		chest.move(gem, copy, cell(3, 3)),
		chest.swap(gem, copy, nails),
		copy.remove(nails),
		copy.set_quantity(nails, 9),
		copy.set_data(nails, {bent = true}),
		copy.set_own_data({owner = "Bob"}),
		copy.set_pinned(nails, true),
		copy.sort(0, NsInventory.SORT_BY_NAME),
		copy.reload(gun),
		copy.unload(clip),
	]
	check_eq(codes, codes.map(func(_code): return NsRefusal.NOT_ALLOWED))
	check_eq([copy.add(nail, 2), copy.add_at(nail, 2, cell(3, 3))], [2, 0])
	check_eq([copy.consume(nail, 1), copy.consume_round(loaded)], [false, null])
	check_eq([copy.transfer(nails, chest), chest.transfer(gem, copy)], [5, 1])
	check_eq([copy.transfer_all(chest), chest.transfer_all(copy)], [0, 0])
	check_eq(node(^"Spawner").drop_item(copy, nails, 0, Vector3.UP), null)
	check_false(copy.deserialize(chest.serialize()).ok)

	check_eq([contents(BAG), contents(CHEST), Arena.describe(copy)], before)
	check_eq([heard.count, node(^"Spawner").get_world_items().size()], [0, 0])


func test_a_copy_lives_while_it_is_held_or_listened_to() -> void:
	var unused: WeakRef = weakref(_agent.get_predicted(inventory(CHEST)))
	var heard := record(_agent.get_predicted(_bag).changed)
	var held := _agent.get_predicted(inventory(SHELF))

	_agent.get_predicted(inventory(^"Placed"))
	put(BAG, &"gem")
	put(SHELF, &"gem")

	check_eq([unused.get_ref(), heard.count, lines_of(held)], [null, 1, ["1 gem at 0,0"]])


func test_a_copy_outlives_its_backpack_and_its_agent_and_then_goes() -> void:
	var gem := put(SHELF, &"gem")
	var nails := put(BAG, &"nail", 2)
	var shelf := _agent.get_predicted(inventory(SHELF))
	var bag := _agent.get_predicted(_bag)
	var objects := [shelf, bag, inventory(SHELF)].map(func(it): return weakref(it))
	_agent.open(shelf)
	var request := _agent.request_transfer(shelf, gem, bag)

	node(SHELF).free()
	check_eq([await answer(request), shelf.backpack], [NsRefusal.NO_ACCESS, null])
	check_eq(lines_of(bag), ["2 nail at 0,0"])
	_agent.request_move(bag, nails, bag, cell(1, 1))
	_agent.free()
	await frames(2)
	check_eq([bag.original, bag.remove(nails)], [_bag, NsRefusal.NOT_FOUND])
	check_eq(real_lines(BAG), ["2 nail at 0,0"])

	shelf = null
	bag = null
	check_eq(objects.map(func(it): return it.get_ref()), [null, null, null])


func test_a_handler_of_a_copy_may_free_the_agent() -> void:
	var gem := put(BAG, &"gem")
	var copy := seen(BAG)
	copy.changed.connect(func() -> void: node(^"Ann").free())
	_agent.request_move(copy, gem, copy, cell(1, 1))
	await frames(2)
	check_eq([has(^"Ann"), copy.backpack], [false, null])


func test_a_copy_that_is_first_asked_for_in_a_handler_is_not_empty() -> void:
	put(CHEST, &"gem")
	var shown := []
	_agent.loot_changed.connect(func() -> void: shown.append(seen_lines(CHEST)), CONNECT_ONE_SHOT)
	await answer(_agent.request_open(inventory(CHEST)))
	check_eq(shown, [["1 gem at 0,0"]])


func test_an_undone_transaction_leaves_no_trace_in_a_copy() -> void:
	var gem := put(BAG, &"gem")
	put(SHELF, &"nail")
	var heard := record(seen(BAG).changed)
	var requests := []
	var body := func() -> bool:
		put(BAG, &"plank", 1, [0, 0, 3])
		put(SHELF, &"gem")
		check_eq(seen_lines(SHELF), real_lines(SHELF))
		requests.append(_agent.request_move(_bag, gem, _bag, cell(1, 1)))
		return false

	check_false(NsInventory.transaction(body))

	check_eq([await answers(requests), heard.count], [[OK], 1], "a request is not undone")
	check_eq([seen_lines(BAG), seen_lines(SHELF)], [["1 gem at 1,1"], ["1 nail at 0,0"]])


func test_a_player_who_moves_to_a_second_level_keeps_the_copy() -> void:
	var gem := put(BAG, &"gem")
	var copy := seen(BAG)
	var second: Node = add(Arena.level(false))
	node(^"Ann").reparent(second)
	var chest := NsInventory.of(second.get_node(CHEST))
	var chest_copy := _agent.get_predicted(chest)
	check_eq(await answer(_agent.request_open(chest_copy)), OK)

	var request := _agent.request_transfer(copy, gem, chest_copy)

	check_eq([lines_of(copy), lines_of(chest_copy)], [[], ["1 gem at 0,0"]])
	check_eq([await answer(request), lines_of(chest)], [OK, ["1 gem at 0,0"]])


func test_a_save_holds_nothing_that_is_only_predicted() -> void:
	expect_error("Nothing can change while a rule is being checked")
	ProjectSettings.set_setting("ns_backpack/save_folder", "user://predicted")
	var counter := Counter.new()
	var save := SaveKit.make_save("counter")
	counter.add_child(save)
	add(counter)
	_agent.open(counter.inventory)
	var copy := _agent.get_predicted(counter.inventory)
	var empty := copy.serialize()
	var first := _agent.request_transfer(_bag, put(BAG, &"gem"), copy)
	counter.on_enter = save.save_now

	var second := _agent.request_transfer(_bag, put(BAG, &"nail"), copy)
	counter.on_enter = func() -> void: pass
	check(save.save_now())

	check_eq([copy.get_items().size(), copy.serialize()], [2, empty])
	check_false("gem" in FileAccess.get_file_as_string(save.get_file_path()))
	check_eq(await answers([first, second]), [OK, OK])
	check(save.save_now())
	check_has(FileAccess.get_file_as_string(save.get_file_path()), "gem")


func test_another_thread_can_neither_get_nor_read_a_copy() -> void:
	expect_error("can only be used on the main thread")
	put(BAG, &"gem")
	var copy := seen(BAG)
	var thread := Thread.new()
	thread.start(func(): return [_agent.get_predicted(_bag), copy.get_items().size()])
	check_eq(thread.wait_to_finish(), [null, 0])
	check_eq(lines_of(copy), ["1 gem at 0,0"])


func test_food_spoils_once_in_a_copy() -> void:
	var perishable := {lifetime = 10.0, turns_into = Arena.item(&"gem")}
	Arena.define(&"fish", 1, [Items.fill(NsPerishableFragment.new(), perishable)])
	var fish := put(BAG, &"fish")
	var heard := record(seen(BAG).changed)
	NsClock.advance(5.0)
	check_eq(seen(BAG).get_item(fish).get_freshness() < 0.51, true)
	NsClock.advance(6.0)
	await frames(2)
	check_eq([seen_lines(BAG), heard.count], [["1 gem at 0,0"], 1])


func test_crafting_lists_and_prices_count_pending_requests() -> void:
	var shop: NsBackpack = add(Town.shop({buys = NsItemFilter.new()}))
	var vendor: NsVendor = shop.get_node("Vendor")
	var coal := Town.recipe("coal")
	inventory(CHEST).add(Town.item("wood"), 4)
	_bag.add(Town.item("pelt"), 4)
	var chests: Array[NsInventory] = [seen(CHEST)]
	var copy := seen(BAG)
	check_eq(_agent.count_craftable(coal, chests), 2)

	var split := _agent.request_split(copy, Town.find(copy, "pelt"), 1, copy, cell(3, 3))
	var craft := _agent.request_craft(coal, 2, chests)

	check_eq(
		[_agent.count_craftable(coal, chests), coal in _agent.get_craftable(chests)], [0, false]
	)
	var bid := vendor.get_bid(copy.get_item_at(cell(3, 3)), _agent)
	check_eq(await answers([split, craft]), [OK, OK])
	check_eq([bid > 0, bid], [true, vendor.get_bid(_bag.get_item_at(cell(3, 3)), _agent)])
