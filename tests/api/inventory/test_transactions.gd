extends "res://support/backpack_case.gd"

@onready var mine: NsInventory = row().inventory
@onready var theirs: NsInventory = grid().inventory
@onready var full: NsInventory = row(0).inventory


func test_signals_wait_for_the_commit() -> void:
	mine.add(coin, 10)
	var id := put(theirs, key, at(0))
	var heard := record(mine.changed).also(theirs.changed)
	var trade := func():
		var is_done := mine.consume(coin, 4) and theirs.transfer(id, mine) == 0
		check_eq([heard.count, mine.count(key)], [0, 1])
		return is_done
	check(NsInventory.transaction(trade))
	check_eq([heard.count, mine.count(coin), mine.count(key)], [2, 6, 1])


func test_a_failure_halfway_across_three_inventories_undoes_everything() -> void:
	var bag := put(mine, Items.bag(), at(0))
	mine.add_with_data(apple, 3, {"ripe": true})
	var id := put(theirs, key, at(2, 2))
	var trade := func():
		mine.transfer(bag, theirs)
		theirs.remove(bag)
		theirs.sort(0, NsInventory.SORT_BY_NAME)
		mine.backpack.reset_slots(9)
		mine.add(coin, 500)
		return theirs.transfer(id, full) == 0
	check_idle([mine, theirs, full], _run.bind(trade), false)


func test_an_inner_failure_undoes_only_its_own_part() -> void:
	var outer := func():
		mine.add(apple)
		check_false(_run(func(): return mine.add(key) != 0))
		return _run(func(): return mine.add(coin) == 0)
	check(_run(outer))
	check_slots(mine.backpack, "1 apple, 1 coin, -, -")


func test_an_outer_failure_undoes_an_inner_success() -> void:
	var outer := func(): return not _run(func(): return mine.add(key) == 0)
	check_idle([mine], _run.bind(outer), false)


func test_a_body_that_gives_no_bool_or_breaks_or_awaits_is_undone() -> void:
	expect_error("must return a bool")
	expect_script_error("Out of bounds")
	var waits := func():
		mine.add(key)
		await get_tree().process_frame
		return true
	for body in [func(): return mine.add(key), func(): return range(mine.add(key))[1], waits]:
		check_idle([mine], _run.bind(body), false)
	await frames(2)
	check_eq(mine.add(key), 0, "no transaction is left open")


func test_freeing_the_receiver_inside_a_failed_transaction_loses_nothing() -> void:
	var id := put(mine, key, at(0))
	var body := func():
		mine.transfer(id, theirs)
		theirs.backpack.free()
		return false
	check_idle([mine], _run.bind(body), false)


func _run(body: Callable) -> bool:
	return NsInventory.transaction(body)
