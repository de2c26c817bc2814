extends "res://support/backpack_case.gd"
## The tree calls that make, move and destroy items.

var crate := Items.shaped("crate", Vector2i(2, 2))
var pole := Items.shaped("pole", Vector2i(1, 3))

@onready var mine: NsInventory = grid().inventory
@onready var theirs: NsInventory = grid().inventory


func test_a_location_is_a_value() -> void:
	var spot := NsLocation.on_grid(3, 1, Vector2i(4, 5), -1)
	check_eq([spot.parent_id, spot.grid, spot.position, spot.rotation], [3, 1, Vector2i(4, 5), 3])
	check_eq([spot.slot, NsLocation.in_slot(3, &"a").slot], [&"", &"a"])
	check(spot.equals(NsLocation.on_grid(3, 1, Vector2i(4, 5), 7)))
	check(NsLocation.in_slot(3, &"a").equals(NsLocation.in_slot(3, &"a")))
	for other in [at(1), at(0, 0, 1), at(0, 0, 0, 1), NsLocation.in_slot(0, &""), null]:
		check_false(at(0).equals(other), str(other))


func test_an_item_describes_itself() -> void:
	pole.weight = 1.5
	var id := put(mine, pole, at(1, 2, 0, 1))
	var item := mine.get_item_at(at(3, 2))
	check_eq([item.id, item.inventory, item.definition, item.quantity], [id, mine, pole, 1])
	check_eq([item.data, item.size, item.weight], [{}, Vector2i(3, 1), 1.5])
	check(item.location.equals(at(1, 2, 0, 1)))
	check_eq([mine.get_slot_index(id), mine.get_slot_item(9).id], [9, id])
	check_eq([mine.get_item(0), theirs.get_item(id), mine.get_item_at(at(0))], [null, null, null])


func test_add_at_is_all_or_nothing_and_gives_the_stack() -> void:
	var id := put(mine, apple, at(0), 3)
	check_eq(mine.add_at(apple, 1, at(0)), id)
	for case in [
		[apple, 2, at(0), NsRefusal.NO_ROOM],
		[apple, 6, at(1), NsRefusal.NO_ROOM],
		[key, 1, at(0), NsRefusal.NO_ROOM],
		[crate, 1, at(3), NsRefusal.NO_ROOM],
		[key, 1, at(-1), NsRefusal.NO_ROOM],
		[key, 0, at(1), NsRefusal.INVALID],
		[null, 1, at(1), NsRefusal.INVALID],
		[key, 1, null, NsRefusal.INVALID],
		[key, 1, NsLocation.on_grid(0, 1, Vector2i.ZERO), NsRefusal.INVALID],
		[key, 1, NsLocation.in_slot(0, &"tail"), NsRefusal.INVALID],
		[key, 1, at(0, 0, 1 << 50), NsRefusal.NOT_FOUND],
	]:
		check_idle([mine], mine.check_add.bindv(case.slice(0, 3)), case[3], str(case))
		check_idle([mine], mine.add_at.bindv(case.slice(0, 3)), 0, str(case))


func test_a_move_keeps_ids_and_contents() -> void:
	var bag := put(mine, Items.bag(), at(0))
	var inner := put(mine, coin, at(1, 1, bag), 7)
	check_idle([mine, theirs], mine.check_move.bind(bag, theirs, at(2)), OK)
	check_eq(mine.move(bag, theirs, at(2)), OK)
	check_eq([ids(mine.get_items()), ids(theirs.get_items())], [[], [bag, inner]])
	check_at(theirs, inner, at(1, 1, bag))
	check_stays(mine, bag, theirs, at(0), NsRefusal.NOT_FOUND)
	check_stays(theirs, bag, theirs, at(2), OK)


func test_a_crate_dropped_on_a_key_changes_neither_inventory() -> void:
	put(theirs, key, at(1, 1))
	var id := put(mine, crate, at(0))
	for location in [at(1, 1), at(0, 0)]:
		check_stays(mine, id, theirs, location, NsRefusal.NO_ROOM)


func test_a_move_onto_a_like_stack_joins_and_the_rest_stays() -> void:
	var id := put(mine, apple, at(0), 4)
	var target := put(theirs, apple, at(1), 3)
	var preview := mine.preview_move(id, theirs, at(1))
	check_eq(
		[preview.result, preview.landing, preview.quantity], [OK, NsMovePreview.LANDING_JOIN, 2]
	)
	check_eq(mine.move(id, theirs, at(1)), OK)
	check_eq([mine.get_item(id).quantity, theirs.get_item(target).quantity], [2, 5])
	check_stays(mine, id, theirs, at(1), NsRefusal.NO_ROOM)


func test_a_split_makes_a_new_stack_or_joins_one() -> void:
	var id := put(mine, apple, at(0), 5)
	check_idle([mine, theirs], mine.check_split.bind(id, 2, theirs, at(0)), OK)
	check_eq([mine.split(id, 2, theirs, at(0)), mine.split(id, 1, theirs, at(0))], [OK, OK])
	check_eq([mine.get_item(id).quantity, theirs.get_slot_item(0).quantity], [2, 3])
	check_ne(theirs.get_slot_item(0).id, id)


func test_a_transfer_returns_what_did_not_move() -> void:
	var small: NsInventory = row(1).inventory
	put(small, apple, at(0))
	var id := put(mine, apple, at(0), 5)
	for quantity in [0, -1, 6]:
		check_idle([mine, small], mine.transfer_quantity.bind(id, quantity, small), -1)
	check_eq(small.transfer(id, mine), -1)
	check_eq([mine.transfer_quantity(id, 1, small), mine.transfer(id, small)], [0, 1])
	check_eq(mine.transfer(id, theirs), 0)
	check_eq([small.count(apple), theirs.get_item(id).quantity], [5, 1])


func test_a_swap_checks_both_directions() -> void:
	var big := put(mine, crate, at(0))
	var cornered := put(theirs, key, at(3, 3))
	var free := put(theirs, key, at(1, 1))
	for method in [mine.check_swap, mine.swap]:
		check_idle([mine, theirs], method.bind(big, theirs, cornered), NsRefusal.NO_ROOM)
	check_idle([mine, theirs], theirs.swap.bind(cornered, mine, big), NsRefusal.NO_ROOM)
	check_eq(mine.swap(big, theirs, free), OK)
	check_at(theirs, big, at(1, 1))
	check_at(mine, free, at(0))


func test_a_swap_falls_back_on_the_others_rotation() -> void:
	var upright := put(mine, pole, at(0))
	var flat := put(theirs, pole, at(0, 3, 0, 1))
	check_eq(mine.swap(upright, theirs, flat), OK)
	check_at(theirs, upright, at(0, 3, 0, 1))
	check_at(mine, flat, at(0, 0, 0, 1))


func test_removing_takes_the_contents_too() -> void:
	var bag := put(mine, Items.bag(), at(0))
	put(mine, coin, at(0, 0, bag))
	check_eq([mine.remove(bag), mine.get_items()], [OK, []])
	check_eq([mine.remove(bag), mine.remove(0)], [NsRefusal.NOT_FOUND, NsRefusal.NOT_FOUND])


func test_a_quantity_is_set_within_the_stack_limit() -> void:
	var id := put(mine, apple, at(0))
	check_eq([mine.set_quantity(id, 5), mine.count(apple)], [OK, 5])
	check_idle([mine], mine.set_quantity.bind(id, 6), NsRefusal.NO_ROOM)
	check_idle([mine], mine.set_quantity.bind(id, 0), NsRefusal.INVALID)


func test_a_quantity_is_removed_from_the_named_stack_or_not_at_all() -> void:
	var first := put(mine, apple, at(0))
	var id := put(mine, apple, at(1))
	mine.set_quantity(id, 3)
	for quantity in [0, -1, 4]:
		check_idle([mine], mine.remove_quantity.bind(id, quantity), NsRefusal.INVALID)
	check_eq([mine.remove_quantity(id, 2), mine.get_item(id).quantity], [OK, 1])
	check_eq([mine.remove_quantity(id, 1), ids(mine.get_items())], [OK, [first]])
	check_idle([mine], mine.remove_quantity.bind(id, 1), NsRefusal.NOT_FOUND)


func test_neighbors_share_an_edge() -> void:
	var id := put(mine, crate, at(0))
	var beside := put(mine, pole, at(2))
	put(mine, key, at(3, 3))
	put(mine, key, at(0, 3))
	check_eq([ids(mine.get_neighbors(id)), ids(mine.get_neighbors(beside))], [[beside], [id]])


func test_every_refusal_has_its_own_translatable_text() -> void:
	var names := ClassDB.class_get_integer_constant_list("NsRefusal", true)
	var texts := {}
	for index in names.size():
		check_eq(ClassDB.class_get_integer_constant("NsRefusal", names[index]), 100 + index)
		texts[NsRefusal.describe(100 + index)] = true
	check_eq([texts.size(), NsRefusal.describe(OK)], [names.size(), ""])
	var translation := Translation.new()
	translation.locale = TranslationServer.get_locale()
	translation.add_message(NsRefusal.describe(NsRefusal.NO_ROOM), "Kein Platz.")
	TranslationServer.add_translation(translation)
	check_eq(NsRefusal.describe(NsRefusal.NO_ROOM), "Kein Platz.")
	TranslationServer.remove_translation(translation)
