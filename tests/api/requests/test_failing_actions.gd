extends "res://support/state_case.gd"
## An action that hits a script error half way.

const HANDLER := """
var work: Callable
func _handle_action(action: StringName, _item: NsItem, _args: Dictionary) -> int:
	work.call()
	match action:
		&"die":
			return range(0)[0]
		&"delegate":
			return _die()
	return OK
func _die() -> int:
	return range(0)[0]
"""

var _bag: NsInventory
var _agent: NsBackpackAgent


func before_each() -> void:
	super()
	_bag = grid().inventory
	_bag.add(coin, 9)
	_agent = agent_of([_bag.backpack], HANDLER)
	_agent.work = _bag.consume.bind(coin, 5)


func test_it_is_refused_and_the_coins_are_back_where_godot_reports_errors() -> void:
	var can_tell := ClassDB.class_exists("Logger")
	expect_script_error("Out of bounds")
	if can_tell:
		expect_error("Its changes to inventories were undone")
	for action: StringName in [&"die", &"delegate"]:
		_bag.set_quantity(_bag.get_slot_item(0).id, 9)
		var result := await answer(_agent, _agent.request_action(action))
		check_eq([result, _bag.count(coin)], [NsRefusal.INVALID, 9] if can_tell else [OK, 4])
	_bag.set_quantity(_bag.get_slot_item(0).id, 9)
	check_eq([await answer(_agent, _agent.request_action(&"buy")), _bag.count(coin)], [OK, 4])


func test_all_that_it_moved_made_and_dropped_is_taken_back() -> void:
	var shop := grid().inventory
	var sword := give(shop, &"sword", at(0))
	var spawner: NsWorldItemSpawner = add(NsWorldItemSpawner.new())
	var before := [state(_bag), state(shop)]
	_agent.work = func() -> void:
		_bag.transfer_all(shop)
		shop.transfer(sword, _bag)
		_bag.add_preset(Kit.rifle_preset())
		spawner.drop_item(_bag, sword, 0, Vector2.ZERO)
	var can_tell := ClassDB.class_exists("Logger")
	expect_script_error("Out of bounds")
	if can_tell:
		expect_error("were undone")
	await answer(_agent, _agent.request_action(&"die"))
	check_eq([state(_bag), state(shop)] == before, can_tell)
	check_eq(spawner.get_world_items().is_empty(), can_tell)


func test_an_error_in_a_listener_does_not_fail_the_action_which_hears_signals_at_once() -> void:
	expect_script_error("Out of bounds")
	var heard := record(_bag.changed)
	_bag.changed.connect(func(): return range(0)[0])
	_agent.work = func() -> void:
		_bag.consume(coin, 5)
		check_eq(heard.count, 1)
	check_eq([await answer(_agent, _agent.request_action(&"buy")), _bag.count(coin)], [OK, 4])


func test_a_transaction_is_safe_without_any_report_from_godot() -> void:
	expect_script_error("Out of bounds")
	var trade := func() -> bool: return _bag.consume(coin, 5) and range(0)[0]
	check_eq([NsInventory.transaction(trade), _bag.count(coin)], [false, 9])
