extends "res://support/backpack_case.gd"


func test_each_mode_orders_without_regard_to_case() -> void:
	var node := grid(5, 1)
	node.add_item(Items.fill(Items.make("Cup"), {"category": &"Ware"}))
	node.add_item(Items.fill(Items.shaped("bow", Vector2i(2, 1)), {"category": &"arms"}))
	node.add_item(Items.fill(Items.make("Axe"), {"category": &"ware"}))
	var orders := {
		NsInventory.SORT_BY_NAME: "1 Axe, 1 bow, -, 1 Cup, -",
		NsInventory.SORT_BY_TYPE: "1 bow, -, 1 Axe, 1 Cup, -",
		NsInventory.SORT_BY_SIZE: "1 bow, -, 1 Cup, 1 Axe, -",
	}
	for mode: int in orders:
		check_eq(node.inventory.sort(0, mode), OK)
		check_slots(node, orders[mode])
		check_idle([node.inventory], node.inventory.sort.bind(0, mode), OK, "a second time")


func test_a_sort_spans_a_containers_grids_and_turns_only_if_it_must() -> void:
	var inventory: NsInventory = row().inventory
	var grids := Items.container([Vector2i(2, 2), Vector2i(2, 1), Vector2i(1, 2)])
	var rig := put(inventory, Items.make("rig", 1, 0.0, [grids]), at(3))
	var stick := Items.shaped("stick", Vector2i(1, 2))
	var last := NsLocation.on_grid(rig, 2, Vector2i.ZERO)
	var places := [last, at(0, 1, rig, 1), at(0, 0, rig, 1)]
	var sticks := places.map(func(place): return put(inventory, stick, place))
	check_eq(inventory.sort(rig, NsInventory.SORT_BY_NAME), OK)
	check_at(inventory, sticks[0], at(0, 0, rig))
	check_at(inventory, sticks[1], at(1, 0, rig))
	check_at(inventory, sticks[2], NsLocation.on_grid(rig, 1, Vector2i.ZERO, 1))
	check_at(inventory, rig, at(3))


func test_an_order_that_does_not_fit_moves_nothing() -> void:
	var node := grid(3, 2)
	node.add_item(Items.shaped("crate", Vector2i(2, 2)))
	node.add_item(apple, 10)
	var sort := node.inventory.sort
	check_idle([node.inventory], sort.bind(0, NsInventory.SORT_BY_NAME), NsRefusal.NO_ROOM)
	check_idle([node.inventory], sort.bind(0, 3), NsRefusal.INVALID)
	check_idle([node.inventory], sort.bind(1 << 50, 0), NsRefusal.NOT_FOUND)


func test_a_sort_goes_around_pinned_items_vetoed_places_and_worn_items() -> void:
	var source := """
func _can_leave(item): return item.definition.display_name != "key"
func _can_accept(_item, index): return index != 0
"""
	var node := row(6, source, {"equipment_slots": [&"neck"]})
	node.inventory.add(Items.worn("tags", [&"neck"], false))
	node.set_slot(2, stack(key))
	node.set_slot(4, stack(coin))
	node.set_slot(5, stack(apple))
	check_eq(node.inventory.sort(0, NsInventory.SORT_BY_NAME), OK)
	check_slots(node, "-, 1 apple, 1 key, 1 coin, -, -")
