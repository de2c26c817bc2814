extends "res://support/state_case.gd"
## Puts every call that changes item state through a transaction, a save, and the end of its node.

var _node: NsBackpackGrid
var _bag: NsInventory
var _other: NsInventory


func test_a_transaction_undoes_each_call() -> void:
	for title: String in _set_up():
		var call: Callable = _set_up()[title]
		var before := _seen()
		var heard := listen(_bag)
		var body := func() -> bool:
			call.call()
			check_ne(_seen(), before, title)
			return false
		check_false(NsInventory.transaction(body))
		check_eq([_seen(), heard.names], [before, []], title)


func test_a_save_keeps_what_each_call_did() -> void:
	for title: String in _set_up():
		_set_up()[title].call()
		var loaded := grid(8, 4).inventory
		check(loaded.deserialize(_bag.serialize()).ok, title)
		check_eq(Kit.describe_all(loaded), Kit.describe_all(_bag), title)


func test_each_call_is_refused_once_the_node_is_freed() -> void:
	for title: String in _set_up():
		var call: Callable = _set_up()[title]
		var before := _seen()
		_node.free()
		var refused: Variant = {consume_where = false, transfer_all = 0}.get(
			title, NsRefusal.NOT_FOUND
		)
		check_eq([call.call(), _seen()], [refused, before], title)


func test_a_handler_may_free_the_node_during_each_call() -> void:
	for title: String in _set_up():
		var call: Callable = _set_up()[title]
		var node := _node
		_bag.changed.connect(func() -> void: node.free())
		call.call()
		check_false(is_instance_valid(node), title)


func test_a_hook_cannot_make_any_of_the_calls() -> void:
	expect_warning("may read inventories, but not change them")
	var judge := row(1, "var work\nfunc _can_accept(_a, _b):\n\twork.call()\n\treturn true")
	for title: String in _set_up():
		judge.work = _set_up()[title]
		var before := _seen()
		check_eq([judge.can_accept(key, 0), _seen()], [true, before], title)


func _seen() -> Array:
	return [state(_bag), Kit.describe_all(_bag), state(_other)]


## Makes new inventories, and gives each call on them by its name.
func _set_up() -> Dictionary:
	_node = grid(8, 4)
	_bag = _node.inventory
	_other = grid(8, 4).inventory
	var sword := give(_bag, &"sword", at(0))
	var rifle := give(_bag, &"rifle", at(1))
	give(_bag, &"stock", slot(&"stock", rifle))
	give(_bag, &"stone", at(0, 0, give(_bag, &"case", at(0, 1))))
	give(_bag, &"fish", at(1, 1), 2)
	NsClock.advance(10.0)
	give(_bag, &"fish", at(2, 1), 2)
	_bag.wear(sword, 1.0)
	return {
		set_pinned = _bag.set_pinned.bind(sword, true),
		set_folded = _bag.set_folded.bind(rifle, true),
		wear = _bag.wear.bind(sword, 2.5),
		wear_out = _bag.wear.bind(sword, 99.0),
		repair = _bag.repair.bind(sword),
		roll_affixes = _bag.roll_affixes.bind(sword, Kit.rare(), Kit.affixes()),
		add_preset = _bag.add_preset.bind(Kit.rifle_preset()),
		consume_where = _bag.consume_where.bind(Kit.filter({any_tags = [&"food"]}), 3),
		transfer_all = _bag.transfer_all.bind(_other),
		transfer_kept = _bag.transfer_kept.bind(_other),
		sort_with = _bag.sort_with.bind(0, NsInventory.SORT_BY_NAME),
	}
