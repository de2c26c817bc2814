extends "res://support/backpack_case.gd"
## Hooks.

const NO_KEYS := 'func _can_accept(item, _index): return item.display_name != "key"'
const SWITCHES := """
var may_accept := true
var may_enter := true
var may_leave := true
func _can_accept(_item, _index): return may_accept
func _can_enter(_item, _location): return may_enter
func _can_leave(_item): return may_leave
"""
const DIARY := """
var asked := []
func _can_enter(item, location):
	asked.append(["enter", item.id, item.quantity, str(location)])
	return true
func _can_leave(item):
	asked.append(["leave", item.id])
	return true
"""


func test_a_vetoed_key_leaves_no_trace_for_the_coin() -> void:
	var node := row(1, NO_KEYS)
	check_idle([node.inventory], node.set_slot.bind(0, stack(key)), false)
	check_idle([node.inventory], node.inventory.add_at.bind(key, 1, at(0)), 0)
	put(node.inventory, coin, at(0))
	check_slots(node, "1 coin")


func test_adding_passes_over_slots_that_refuse() -> void:
	var node := row(4, "func _can_accept(_item, index): return index % 2 == 1")
	check_eq(node.add_item(apple, 12), 2)
	check_slots(node, "-, 5 apple, -, 5 apple")
	check_false(row(1, "func _can_accept(_a, _b): return true").can_accept(key, 1), "it must fit")


func test_can_accept_is_not_asked_about_pockets() -> void:
	var node := row(1, NO_KEYS, {"extra_grids": [Vector2i.ONE]})
	check_eq(node.inventory.add(key, 2), 1)
	check_slots(node, "-")


func test_an_entry_veto_holds_on_every_path() -> void:
	for switch in ["may_accept", "may_enter"]:
		var node := row(3, SWITCHES)
		var inventory: NsInventory = node.inventory
		var other: NsInventory = row().inventory
		var mine := put(inventory, apple, at(0), 2)
		var theirs := put(other, apple, at(0), 3)
		node.set(switch, false)
		for case in [
			[node.add_item.bind(apple), 1],
			[node.set_slot.bind(1, stack(apple)), false],
			[node.move_slot.bind(0, 1), false],
			[node.can_accept.bind(apple, 1), false],
			[inventory.add.bind(apple), 1],
			[inventory.find_free_location.bind(apple), null],
			[inventory.check_add.bind(apple, 1, at(1)), NsRefusal.NOT_ALLOWED],
			[inventory.set_quantity.bind(mine, 3), NsRefusal.NOT_ALLOWED],
			[other.split.bind(theirs, 1, inventory, at(1)), NsRefusal.NOT_ALLOWED],
			[other.swap.bind(theirs, inventory, mine), NsRefusal.NOT_ALLOWED],
			[inventory.swap.bind(mine, other, theirs), NsRefusal.NOT_ALLOWED],
			[other.transfer.bind(theirs, inventory), 3],
		]:
			check_idle([inventory, other], case[0], case[1], "%s, %s" % [switch, case[0]])
		check_stays(other, theirs, inventory, at(0), NsRefusal.NOT_ALLOWED)


func test_a_leave_veto_holds_on_every_path() -> void:
	var node := row(3, SWITCHES)
	var inventory: NsInventory = node.inventory
	var other: NsInventory = row().inventory
	var mine := put(inventory, apple, at(0), 2)
	var theirs := put(other, key, at(0))
	node.may_leave = false
	for case in [
		[node.remove_item.bind(apple), false],
		[node.remove_from_slot.bind(0), false],
		[node.set_slot.bind(0, null), false],
		[node.set_slot.bind(0, stack(key)), false],
		[node.move_slot.bind(0, 1), false],
		[inventory.consume.bind(apple, 1), false],
		[inventory.remove.bind(mine), NsRefusal.NOT_ALLOWED],
		[inventory.set_quantity.bind(mine, 1), NsRefusal.NOT_ALLOWED],
		[inventory.split.bind(mine, 1, other, at(1)), NsRefusal.NOT_ALLOWED],
		[other.swap.bind(theirs, inventory, mine), NsRefusal.NOT_ALLOWED],
		[inventory.transfer.bind(mine, other), 2],
	]:
		check_idle([inventory, other], case[0], case[1], str(case[0]))
	check_stays(inventory, mine, other, at(1), NsRefusal.NOT_ALLOWED)


func test_hooks_are_shown_the_part_that_moves_and_its_place() -> void:
	var node := row(3, DIARY)
	var id := put(node.inventory, apple, at(0), 5)
	check_eq(node.asked, [["enter", 0, 5, str(at(0))]])
	node.asked.clear()
	node.inventory.split(id, 2, node.inventory, at(2))
	check_eq(node.asked, [["leave", id], ["enter", id, 2, str(at(2))]])


func test_a_bag_cannot_smuggle_its_contents_past_a_veto() -> void:
	var plain: NsInventory = row().inventory
	var shut: NsInventory = row(2, "func _can_enter(item, _to): return item.quantity < 9").inventory
	var keeper: NsInventory = row(2, "func _can_leave(item): return item.quantity < 9").inventory
	for pair in [[plain, shut], [keeper, plain]]:
		var bag := put(pair[0], Items.bag(), at(0))
		put(pair[0], coin, at(0, 0, bag), 9)
		check_stays(pair[0], bag, pair[1], at(1), NsRefusal.NOT_ALLOWED)
		check_eq(pair[0].move(bag, pair[0], at(1)), OK)
		pair[0].move(bag, pair[0], at(0))


func test_a_bad_split_is_refused_before_any_hook_runs() -> void:
	var node := row(3, DIARY)
	var inventory = node.inventory
	var id := put(inventory, apple, at(0), 5)
	node.asked.clear()
	for quantity in [60_000, 6, 0, -1, 0.1, NAN]:
		var split := func(): return inventory.split(id, quantity, inventory, at(1))
		check_idle([inventory], split, NsRefusal.INVALID, str(quantity))
	check_eq(node.asked, [])


func test_can_stack_replaces_the_data_rule_for_slot_calls_only() -> void:
	var node := row(3, 'func _can_stack(slot, _item): return slot.data.has("open")')
	node.set_slot(0, stack(apple))
	node.set_slot(1, stack(apple, 1, {"open": true}))
	check_eq([node.get_room(0, apple), node.get_room(1, apple)], [0, 4])
	check_false(node.can_stack(node.get_slot(1), coin), "different definitions never merge")
	node.add_item(apple, 2)
	check_slots(node, "1 apple, 3 apple, -")
	node.inventory.add(apple)
	check_slots(node, "2 apple, 3 apple, -")


func test_can_request_does_not_bind_game_code() -> void:
	var node := row(2, "func _can_request(_agent, _action, _item, _location): return false")
	var id := put(node.inventory, key, at(0))
	check_eq(node.inventory.move(id, node.inventory, at(1)), OK)
	var agent: NsBackpackAgent = add(build("NsBackpackAgent", {"backpacks": [node]}))
	var answers := record(agent.request_finished)
	var request := agent.request_move(node.inventory, id, node.inventory, at(0))
	await until(func(): return answers.count > 0)
	check_eq(answers.calls, [[request, NsRefusal.NOT_ALLOWED]])


func test_a_hook_that_gives_no_bool_refuses() -> void:
	expect_error("_can_accept() must return bool")
	expect_script_error("Out of bounds")
	for body in ["return 1", 'return "true"', "return null", "return range(_i)[9]"]:
		var node := row(
			1, "func _can_accept(_item, _i):\n\tvar it = func(): %s\n\treturn it.call()" % body
		)
		check_idle([node.inventory], node.add_item.bind(key), 1, body)


func test_a_hook_that_awaits_refuses() -> void:
	expect_error("_can_enter() must return bool")
	var node := row(1, "func _can_enter(_a, _b):\n\tawait get_tree().process_frame\n\treturn true")
	check_idle([node.inventory], node.add_item.bind(key), 1)
	await frames(2)
	check_slots(node, "-")


func test_a_hook_may_read_and_call_itself() -> void:
	var source := "func _can_accept(item, i): return can_accept(item, i) and count_item(item) < 2"
	var node := row(4, source)
	check_eq(node.add_item(key, 4), 2)


func test_a_hook_cannot_change_any_inventory() -> void:
	expect_warning("may read inventories, but not change them")
	expect_warning("while a rule is being checked")
	var source := "var meddle\nfunc _can_accept(_item, _index):\n\tmeddle.call()\n\treturn true"
	var node := row(2, source)
	var other: NsInventory = row().inventory
	var id := put(other, key, at(0))
	var answers := []
	node.meddle = func():
		node.reset_slots(9)
		node.slot_count = 9
		answers.assign(
			[node.add_item(coin), other.remove(id), NsInventory.transaction(other.can_change)]
		)
	check_eq(node.add_item(apple), 0)
	check_eq(answers, [1, NsRefusal.BUSY, false])
	check_slots(node, "1 apple, -")
	check_eq(other.count(key), 1)


func test_a_hook_that_frees_the_source_loses_and_doubles_nothing() -> void:
	var source := "var victim\nfunc _can_enter(_a, _b):\n\tvictim.free()\n\treturn true"
	var node := row(2, source)
	node.victim = row()
	var doomed: NsInventory = node.victim.inventory
	var id := put(doomed, key, at(0))
	var result := doomed.move(id, node.inventory, at(0))
	check_eq(node.count_item(key), 1 if result == OK else 0)
	check_eq(doomed.count(key) + node.count_item(key), 1)


func test_a_hook_that_frees_its_own_parent_leaves_the_item_at_its_source() -> void:
	var node := loose_row(2, "func _can_enter(_a, _b):\n\tget_parent().free()\n\treturn true")
	add(Node.new()).add_child(node)
	var source: NsInventory = row().inventory
	var id := put(source, key, at(0))
	check_idle([source], source.transfer.bind(id, node.inventory), 1)


func test_hooks_are_not_asked_when_a_save_is_restored() -> void:
	var full := row()
	full.add_item(NsCatalog.find(&"turnip"), 3)
	var node := row(4, SWITCHES, {"may_accept": false, "may_enter": false})
	check(node.inventory.deserialize(full.inventory.serialize()).ok)
	check_slots(node, "3 Turnip, -, -, -")
