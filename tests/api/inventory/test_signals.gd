extends "res://support/backpack_case.gd"

@onready var mine: NsInventory = row(4, "", {"equipment_slots": [&"feet"]}).inventory
@onready var theirs: NsInventory = grid().inventory
@onready var heard := listen(mine)


func test_each_change_has_its_signal_and_then_changed() -> void:
	var id := put(mine, apple, at(0), 2)
	_check_heard([["item_added", id]])
	mine.move(id, mine, at(1))
	check(heard.calls[0][0].location.equals(at(1)) and heard.calls[0][1].equals(at(0)))
	_check_heard([["item_moved", id]])
	mine.backpack.add_item(apple)
	_check_heard([["item_changed", id]])
	mine.set_data(id, {"ripe": true})
	_check_heard([["item_changed", id]])
	mine.remove(id)
	check_eq([heard.calls[0][0].quantity, heard.calls[0][0].data], [3, {"ripe": true}])
	_check_heard([["item_removed", id]])


func test_a_late_listener_hears_a_signal_that_nobody_wanted_before() -> void:
	theirs.add(key, 2)
	var added := record(theirs.item_added)
	theirs.add(key, 2)
	check_eq(added.count, 2)


func test_a_container_arrives_before_its_contents_and_both_leave() -> void:
	var bag := put(theirs, Items.bag(), at(0))
	var inner := put(theirs, coin, at(0, 0, bag))
	var removed := record(theirs.item_removed)
	theirs.transfer(bag, mine)
	_check_heard([["item_added", bag], ["item_added", inner]])
	check_eq(removed.count, 2)


func test_swapped_boots_leave_before_the_new_ones_arrive() -> void:
	var boots := Items.worn("boots", [&"feet"])
	var worn := put(mine, boots, NsLocation.in_slot(0, &"feet"))
	var found := put(theirs, boots, at(0))
	var packed := put(mine, boots, at(0))
	heard.clear()
	theirs.swap(found, mine, worn)
	_check_heard([["item_removed", worn], ["item_added", found]])
	mine.swap(packed, mine, found)
	_check_heard([["item_moved", found], ["item_moved", packed]])


func test_a_handler_sees_both_ends_of_a_move_committed() -> void:
	var id := put(mine, key, at(0))
	var counts := []
	mine.item_removed.connect(func(_item): counts.assign([mine.count(key), theirs.count(key)]))
	mine.transfer(id, theirs)
	check_eq(counts, [0, 1])


func test_a_handlers_change_is_announced_after_the_first() -> void:
	mine.item_added.connect(func(item): mine.remove(item.id))
	mine.add(key, 2)
	check_eq(heard.names.slice(0, 4), ["item_added", "item_added", "changed", "item_removed"])
	check_eq(mine.get_items(), [])


func test_a_handler_that_frees_one_end_does_not_silence_the_other() -> void:
	var id := put(theirs, key, at(0))
	theirs.item_removed.connect(func(_item): theirs.backpack.free())
	theirs.transfer(id, mine)
	_check_heard([["item_added", id]])


func _check_heard(expected: Array) -> void:
	var events := []
	for index in heard.count:
		events.append([heard.names[index]] + ids(heard.calls[index].slice(0, 1)))
	check_eq(events, expected + [["changed"]])
	heard.clear()
