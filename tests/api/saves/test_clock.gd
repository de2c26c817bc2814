extends "res://support/save_case.gd"
## NsClock, and what a save keeps of time and after a death.

var milk: ItemDefinition = _define(&"save_milk", 5, NsPerishableFragment.new(), {"lifetime": 100.0})
var case: ItemDefinition = _define(
	&"save_case", 1, NsContainerFragment.new(), {"grids": _one_grid(), "kept_on_death": true}
)


func before_each() -> void:
	super()
	NsClock.set_speed(0.0)


func after_each() -> void:
	super()
	NsClock.set_speed(1.0)


func test_it_runs_at_its_speed_and_stops_while_the_tree_is_paused() -> void:
	var start := NsClock.get_time()
	await frames(3)
	check_eq(NsClock.get_time(), start)

	NsClock.set_speed(1000.0)
	get_tree().paused = true
	await frames(3)
	check_eq(NsClock.get_time(), start)

	get_tree().paused = false
	await until(func(): return NsClock.get_time() > start + 10.0)


func test_time_never_runs_backwards() -> void:
	var start := NsClock.get_time()
	expect_error("a finite number that is 0 or more")
	for number in [-1.0, NAN, INF]:
		check_false(NsClock.advance(number))
		check_false(NsClock.set_speed(number))
	check_eq([NsClock.get_time(), NsClock.get_speed()], [start, 0.0])


func test_time_stops_short_of_where_a_frame_would_not_count() -> void:
	check(NsSaveGame.open(""))
	expect_error("at most")
	check_false(NsClock.advance(1e300))
	check_false(NsClock.set_speed(1e300))
	check(NsClock.advance(1e12))
	check_false(NsClock.advance(1.0))
	check(NsClock.set_speed(1.0))
	await until(func(): return NsClock.get_time() > 1e12)
	# A new game starts at 0.
	NsSaveGame.close()
	check(NsSaveGame.open(""))


func test_time_passes_for_an_unloaded_chest_and_not_while_the_game_is_shut() -> void:
	check(NsSaveGame.open(folder + "/game"))
	check_eq(NsClock.get_time(), 0.0)
	var chest := add_chest("a")
	chest.add_item(milk)
	chest.free()
	NsClock.advance(25.0)
	NsSaveGame.close()
	NsClock.advance(500.0)

	check(NsSaveGame.open(folder + "/game"))

	check_eq([NsClock.get_time(), _freshness(add_chest("a"))], [25.0, 0.75])


func test_a_slot_takes_the_time_back_and_unspoils_food() -> void:
	check(NsSaveGame.open(""))
	var chest := add_chest("a")
	chest.add_item(milk)
	NsClock.advance(50.0)
	check(NsSaveGame.save_slot(folder + "/slot"))
	NsClock.advance(60.0)
	check_eq(chest.count_item(milk), 0)

	check(NsSaveGame.load_slot(folder + "/slot"))

	check_eq([NsClock.get_time(), _freshness(chest)], [50.0, 0.5])
	NsClock.advance(50.0)
	check_eq(chest.count_item(milk), 0)


func test_food_that_was_packed_on_a_thread_is_fresh_and_spoils_in_the_tree() -> void:
	NsClock.advance(1000.0)
	await frames(2)
	var thread := Thread.new()
	thread.start(_pack_milk)
	var chest: NsBackpack = add(thread.wait_to_finish())
	check_eq(_freshness(chest), 1.0)
	NsClock.advance(100.0)
	check_eq(chest.count_item(milk), 0)


func test_the_next_body_gets_a_case_that_is_kept_on_death() -> void:
	var corpse := add_body("a")
	await frames(2)
	corpse.add_item(case)
	corpse.inventory.add_at(gem, 1, NsLocation.on_grid(corpse.get_slot(1).id, 0, Vector2i.ZERO))

	corpse.get_node("Agent").alive = false
	var next := add_body("a")

	check_eq([Kit.count(corpse), Kit.count(corpse, "gem")], [1, 0])
	check_eq([Kit.count(next), Kit.count(next, "gem")], [0, 1])


func _pack_milk() -> NsBackpack:
	var chest := NsBackpack.new()
	chest.add_item(milk)
	return chest


func _freshness(chest: NsBackpack) -> float:
	return chest.inventory.get_item(chest.get_slot(0).id).get_freshness()


static func _one_grid() -> Array[Vector2i]:
	return [Vector2i(2, 2)]


static func _define(id: StringName, max_stack: int, fragment: ItemFragment, values: Dictionary):
	for property in values:
		fragment.set(property, values[property])
	return NsCatalog.find(id) if NsCatalog.find(id) else Kit.define(id, max_stack, [fragment])
