extends "res://support/state_case.gd"
## A veto protects an item inside any other, and can say why.

const SHOP := """
func _can_request(_agent, action, item, _at):
	return action == &"buy" or item == null or not item.data.has("price")
"""
const NO_STONES_IN_CASES := """
func _can_enter(item, location):
	var parent = inventory.get_item(location.parent_id)
	while parent:
		if parent.definition.id == &"kit_case" and item.definition.id == &"kit_stone":
			return false
		parent = parent.inventory.get_item(parent.location.parent_id)
	return true
"""

var _mine: NsInventory
var _agent: NsBackpackAgent


func before_each() -> void:
	super()
	_mine = grid(6, 4).inventory
	_agent = agent_of([_mine.backpack])


func test_priced_stock_cannot_be_taken_inside_a_pouch() -> void:
	var shop := _open(SHOP)
	add(NsWorldItemSpawner.new())
	_agent.body = add(Node2D.new())
	var pouch := give(shop, &"pouch", at(0))
	shop.set_data(
		give(shop, &"stone", at(0, 0, give(shop, &"pouch", at(0, 0, pouch)))), {price = 5}
	)
	var mine := give(_mine, &"berry", at(0))
	await _check_refused(
		shop,
		[
			_agent.request_transfer.bind(shop, pouch, _mine),
			_agent.request_move.bind(shop, pouch, _mine, at(1)),
			_agent.request_swap.bind(shop, pouch, _mine, mine),
			_agent.request_swap.bind(_mine, mine, shop, pouch),
			_agent.request_drop.bind(shop, pouch),
		]
	)
	await answer(_agent, _agent.request_transfer_all(shop, _mine))
	check_eq(_mine.count(Kit.item(&"stone")), 0)


func test_a_priced_magazine_is_not_reached_through_its_gun() -> void:
	var shop := _open(SHOP)
	shop.add_preset(Kit.rifle_preset())
	var rifle := shop.get_slot_item(0).id
	var clip := shop.get_magazine(rifle).id
	shop.set_data(clip, {price = 90})
	await _check_refused(
		shop,
		[
			_agent.request_unload.bind(shop, clip),
			_agent.request_unload.bind(shop, rifle),
			_agent.request_transfer.bind(shop, rifle, _mine),
			_agent.request_transfer_all.bind(shop, _mine),
		]
	)


func test_rounds_cannot_enter_or_leave_inside_a_magazine_or_a_gun() -> void:
	var verdict := "return item.definition.id != &'kit_round'"
	_mine.add_preset(Kit.rifle_preset())
	var rifle := _mine.get_slot_item(0).id
	var both := [rifle, _mine.get_magazine(rifle).id]
	var locker := _open("func _can_enter(item, _at): " + verdict)
	await _check_refused(
		locker, both.map(func(id): return _agent.request_transfer.bind(_mine, id, locker))
	)
	var vault := _open("func _can_leave(item): " + verdict)
	check_eq(_mine.transfer(rifle, vault), 0)
	await _check_refused(
		vault, both.map(func(id): return _agent.request_transfer.bind(vault, id, _mine))
	)


func test_a_shop_that_only_sells_refuses_the_requests_for_item_state() -> void:
	var shop := _open("func _can_request(_agent, action, _item, _at): return action == &'buy'")
	shop.add_preset(Kit.rifle_preset())
	var rifle := shop.get_slot_item(0).id
	shop.set_pinned(give(shop, &"stone", at(0, 1)), true)
	give(_mine, &"berry", at(0))
	await _check_refused(
		shop,
		[
			_agent.request_transfer_all.bind(shop, _mine),
			_agent.request_transfer_all.bind(_mine, shop),
			_agent.request_set_folded.bind(shop, rifle, true),
			_agent.request_set_pinned.bind(shop, shop.get_item_at(at(0, 1)).id, false),
			_agent.request_sort_with.bind(shop, 0, NsInventory.SORT_BY_NAME),
		]
	)


func test_a_veto_sees_the_ancestors_of_what_arrives_inside_a_pouch() -> void:
	var body := grid(4, 4, NO_STONES_IN_CASES).inventory
	var case := give(body, &"case", at(0))
	for source: NsInventory in [_mine, body]:
		var pouch := give(source, &"pouch", at(1))
		give(source, &"stone", at(0, 0, give(source, &"pouch", at(0, 0, pouch))))
		check_stays(source, pouch, body, at(0, 0, case), NsRefusal.NOT_ALLOWED)
		check_eq(source.check_move(pouch, body, at(2)), OK)
	check_eq(body.get_item(_mine.get_slot_item(1).id), null, "outside the hook")


func test_every_veto_can_give_a_reason_typed_or_not() -> void:
	var id := give(_mine, &"stone", at(0))
	for ending in [": return 1001", " -> bool: return NsRefusal.refuse(1001)"]:
		for hook in ["_can_accept(_a, _b)", "_can_enter(_a, _b)", "_can_request(_a, _b, _c, _d)"]:
			var target := _open("func " + hook + ending)
			check_eq(
				await answer(_agent, _agent.request_move(_mine, id, target, at(0))), 1001, hook
			)
		var vault := _open("func _can_leave(_a)" + ending)
		check_eq(vault.remove(give(vault, &"stone", at(0))), 1001)
		var picky := agent_of([], "func _can_access(_a)" + ending)
		check_eq(await answer(picky, picky.request_open(vault)), 1001)


func test_a_reason_counts_only_for_the_veto_that_gave_it_and_said_no() -> void:
	var source := "func _can_leave(item):\n\tif item.quantity == 1: NsRefusal.refuse(1001)\n"
	var bag := grid(4, 4, source + "\treturn item.quantity == 1").inventory
	check_eq(bag.remove(give(bag, &"stone", at(0))), OK)
	NsRefusal.refuse(1002)
	check_eq(bag.remove(give(bag, &"stone", at(0), 2)), NsRefusal.NOT_ALLOWED)
	expect_error("0 is no refusal code")
	check_false(NsRefusal.refuse(OK))


func test_a_veto_that_dies_or_answers_ok_refuses() -> void:
	expect_script_error("Out of bounds")
	expect_error("must return bool or a refusal code")
	for ending in [": return OK", ": return range(0)[0]", " -> bool: return range(0)[0]"]:
		var bag := grid(4, 4, "func _can_enter(_a, _b)" + ending).inventory
		check_eq(bag.check_add(key, 1, at(0)), NsRefusal.NOT_ALLOWED, ending)
		check_eq(agent_of([], "func _can_access(_a)" + ending).open(bag), NsRefusal.NO_ACCESS)


func _open(source: String) -> NsInventory:
	var inventory := grid(6, 4, source).inventory
	check_eq(_agent.open(inventory), OK)
	return inventory


func _check_refused(other: NsInventory, requests: Array) -> void:
	var before := [other.serialize(), _mine.serialize()]
	for request: Callable in requests:
		check_eq(await answer(_agent, request.call()), NsRefusal.NOT_ALLOWED, str(request))
		check_eq([other.serialize(), _mine.serialize()], before, str(request))
