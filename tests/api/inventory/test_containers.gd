extends "res://support/backpack_case.gd"
## Nesting, equipment, automatic placement and weight.

var bag := Items.bag()
var head := NsLocation.in_slot(0, &"head")

@onready var node := row(4, "", {"equipment_slots": [&"head"], "extra_grids": [Vector2i(1, 2)]})
@onready var body: NsInventory = node.inventory
@onready var chest: NsInventory = grid().inventory


func test_nothing_goes_inside_itself() -> void:
	var a := put(body, bag, at(0))
	var b := put(body, bag, at(0, 0, a))
	var c := put(body, bag, at(0, 0, b))
	var inner := put(body, key, at(0, 0, c))
	for parent in [a, c]:
		check_stays(body, a, body, at(1, 1, parent), NsRefusal.CYCLE)
	check_idle([body], body.swap.bind(a, body, inner), NsRefusal.CYCLE)
	check_idle([body], body.swap.bind(inner, body, a), NsRefusal.CYCLE)
	check_eq([ids(body.get_children(0)), ids(body.get_children(b))], [[a], [c]])


func test_adding_prefers_stacks_then_equipment_then_containers_then_the_root() -> void:
	var hat := Items.worn("hat", [&"head"])
	var shut := put(body, Items.bag(Vector2i(2, 1), 0.0, {"auto_place": false}), at(0))
	var open := put(body, Items.bag(Vector2i.ONE), at(1))
	var hidden := put(body, apple, at(0, 0, shut))
	check_eq([body.add(apple, 4), body.get_item(hidden).quantity], [0, 5])
	var pocket := func(y): return NsLocation.on_grid(0, 1, Vector2i(0, y))
	for location in [head, at(0, 0, open), at(2), at(3), pocket.call(0), pocket.call(1)]:
		check_eq(str(body.find_free_location(hat)), str(location))
		body.add(hat)
		check_eq(body.get_item_at(location).definition, hat)
	check_eq([body.add(hat, 2), body.find_free_location(hat)], [2, null])


func test_a_tagged_container_takes_only_its_kind_and_is_filled_first() -> void:
	coin.tags = [&"round", &"money"]
	put(body, bag, at(0))
	var purse := put(body, Items.bag(Vector2i.ONE, 0.0, {"allowed_tags": [&"money"]}), at(1))
	check_stays(chest, put(chest, key, at(0)), body, at(0, 0, purse), NsRefusal.NOT_ALLOWED)
	body.add(coin)
	check_eq(body.get_children(purse).size(), 1)


func test_a_slot_takes_one_item_that_names_it() -> void:
	var hat := Items.worn("hat", [&"head"])
	check_stays(chest, put(chest, key, at(0)), body, head, NsRefusal.NOT_ALLOWED)
	put(body, hat, head)
	check_stays(chest, put(chest, hat, at(1)), body, head, NsRefusal.NO_ROOM)
	expect_error("equipment_slots was not changed")
	node.equipment_slots = []
	check_eq(node.equipment_slots, [&"head"])


func test_an_item_that_is_not_removable_locks_once_it_is_worn() -> void:
	var id := put(body, Items.worn("curse", [&"head"], false), at(0))
	var hat := put(chest, Items.worn("hat", [&"head"]), at(0))
	check_eq([body.move(id, body, at(1)), body.move(id, body, head)], [OK, OK])
	check_stays(body, id, body, at(0), NsRefusal.LOCKED)
	check_idle([body, chest], body.swap.bind(id, chest, hat), NsRefusal.LOCKED)
	check_idle([body, chest], chest.swap.bind(hat, body, id), NsRefusal.LOCKED)
	check_idle([body, chest], body.transfer.bind(id, chest), 1)
	check_eq(body.remove(id), OK, "game code can lift a curse")


func test_counting_leaves_out_what_is_worn_or_has_contents() -> void:
	var hat := Items.worn("hat", [&"head"])
	put(body, hat, head)
	put(body, hat, at(0, 0, put(body, bag, at(0))))
	put(body, hat, at(1))
	put(body, bag, at(2))
	check_eq([body.count(hat), body.count(bag)], [2, 1])
	check_idle([body], body.consume.bind(hat, 3), false)
	check_idle([body], body.consume.bind(bag, 2), false)
	check(body.consume(hat, 2))
	check_eq([body.count(hat), body.count(bag), body.get_item_at(head).definition], [0, 2, hat])


func test_with_weight_room_for_three_of_ten_nails_three_move() -> void:
	node.max_weight = 0.3
	var nail := Items.make("nail", 50, 0.1)
	var id := put(chest, nail, at(0), 10)
	check_eq(chest.transfer(id, body), 7)
	check_eq([body.count(nail), chest.count(nail), node.add_item(nail)], [3, 7, 1])
	check_stays(chest, id, body, at(1), NsRefusal.TOO_HEAVY)
	node.enforce_weight = false
	check_eq([chest.transfer(id, body), body.get_max_weight()], [0, 0.3])
	check_near(body.get_weight(), 1.0)


func test_every_ancestors_limit_can_refuse() -> void:
	var outer := put(body, Items.bag(Vector2i(2, 2), 1.0, {"max_weight": 3.0}), at(0))
	var inner := put(body, Items.bag(Vector2i(2, 2), 1.0), at(0, 0, outer))
	var id := put(body, apple, at(0, 0, inner), 2)
	check_eq([body.get_item(outer).weight, body.get_weight()], [4.0, 4.0])
	check_eq(body.check_add(apple, 1, at(1, 0, inner)), NsRefusal.TOO_HEAVY)
	check_idle([body], body.set_quantity.bind(id, 3), NsRefusal.TOO_HEAVY)
	check_eq(body.move(id, body, at(1, 0, outer)), OK, "its weight was there already")


func test_an_overloaded_body_can_still_rearrange_and_shed() -> void:
	var id := put(body, apple, at(0), 5)
	node.max_weight = 1.0
	check_eq([body.move(id, body, at(1)), body.transfer_quantity(id, 1, chest)], [OK, 0])
	check_eq(body.add(apple), 1)
