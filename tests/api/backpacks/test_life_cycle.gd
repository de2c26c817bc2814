extends "res://support/backpack_case.gd"
## Start items, users' scripts, the scene tree, and handlers that change or free a node.

const WITH_READY := """
var seen := -1
@onready var first_open: int = get_child(0).get_meta("first_open")
func _ready(): seen = inventory.get_items().size()
func _can_accept(_item, index): return index >= first_open
"""


func test_the_defaults() -> void:
	var node := build(node_class)
	var defaults := {
		"slot_count": 16 if node is NsBackpackGrid else 8,
		"grid_width": 4 if node is NsBackpackGrid else null,
		"start_items": [],
		"equipment_slots": [],
		"extra_grids": [],
		"max_weight": 0.0,
		"enforce_weight": true,
		"replicated": true,
		"lootable": true,
		"visibility": NsInventory.VISIBLE_TO_ALL,
	}
	for property: String in defaults:
		check_eq(node.get(property), defaults[property], property)
	check_eq(NsStartItem.new().quantity, 1)
	add(node)
	check_false(node.is_processing() or node.is_physics_processing())
	check_false(node.is_processing_internal() or node.is_physics_processing_internal())


func test_start_items_arrive_once_as_one_change() -> void:
	var node := _stocked([Items.start(apple, 7), null, Items.start(null), Items.start(key)])
	var heard := record(node.changed)
	check_slots(node, "-, -, -, -")
	add(node)
	check_slots(node, "5 apple, 2 apple, 1 key, -")
	check_eq(heard.count, 1)
	node.reset_slots(4)
	remove_child(node)
	node.request_ready()
	add_child(node)
	check_slots(node, "-, -, -, -")


func test_start_items_are_worn_and_packed() -> void:
	var starts := [Items.start(NsCatalog.find(&"rucksack")), Items.start(coin, 3)]
	var node := row(1, "", {"start_items": starts, "equipment_slots": [&"pack"]})
	var pack: NsItem = node.inventory.get_item_at(NsLocation.in_slot(0, &"pack"))
	check_eq(node.inventory.get_item_at(at(0, 0, pack.id)).quantity, 3)


func test_start_items_lie_beside_a_bag_that_is_not_worn() -> void:
	var node := _stocked([Items.start(Items.bag()), Items.start(key, 4)])
	check_slots(add(node), "1 bag, 1 key, 1 key, 1 key")
	check_eq(node.inventory.count(key), 4)


func test_start_items_give_way_to_code_that_filled_or_reset_it() -> void:
	var filled := _stocked([Items.start(apple)])
	filled.add_item(key)
	check_slots(add(filled), "1 key, -, -, -")
	var reset := _stocked([Items.start(apple)])
	reset.reset_slots(4)
	check_slots(add(reset), "-, -, -, -")


func test_start_items_that_do_not_fit_are_reported() -> void:
	expect_warning("2 of the start item")
	var node := _stocked([Items.start(NsCatalog.find(&"turnip"), 42)])
	check_has(node._get_setup_problems()[0], "did not fit")
	check_eq(node._preview_start_items().get_items().size(), 4)
	check_eq(add(node).inventory.get_weight(), 10.0)


func test_a_scripts_ready_sees_start_items_and_hooks_see_onready_variables() -> void:
	var without_ready := WITH_READY.replace("func _ready", "func _other")
	for source in [WITH_READY, without_ready]:
		var node := _stocked([Items.start(apple, 7)], source)
		node.add_child(Node.new())
		node.get_child(0).set_meta("first_open", 2)
		add(node)
		check_slots(node, "-, -, 5 apple, 2 apple")
		check_eq(node.seen, 2 if source == WITH_READY else -1)


func test_a_scripts_ready_may_reset_the_slots() -> void:
	var node := _stocked([Items.start(apple)], "func _ready(): reset_slots(8)")
	check_eq([add(node).get_slot_count(), node.count_item(apple)], [8, 0])


func test_a_script_may_define_notification_and_enter_tree() -> void:
	var source := "func _notification(_what): get_slot_count()\nfunc _enter_tree(): resize(8)"
	var node: Node = add(_stocked([Items.start(apple)], source))
	check_eq([node.get_slot_count(), node.count_item(apple)], [8, 1])


func test_calls_work_before_and_after_the_tree() -> void:
	var node := loose_row(2, "func _can_accept(_item, index): return index == 1")
	var heard := record(node.changed)
	check(node.can_change() and node.is_synced())
	node.add_item(apple)
	remove_child(add(node))
	check(node.can_change())
	node.add_item(apple)
	check_slots(node, "-, 2 apple")
	check_eq(heard.count, 2)


func test_lists_that_are_edited_in_place_count_once_it_is_ready() -> void:
	var node := loose_row()
	node.equipment_slots.append(&"head")
	node.extra_grids.append(Vector2i(2, 1))
	node.start_items.append(Items.start(key))
	add(node)
	check_eq(node.inventory.get_slot_names(0), [&"head"])
	check_eq(node.inventory.get_grid_sizes(0), [Vector2i(4, 1), Vector2i(2, 1)])
	check_eq(node.count_item(key), 1)


func test_lists_that_are_edited_in_place_work_outside_the_tree() -> void:
	var node := loose_row()
	node.equipment_slots.append(&"head")
	put(node.inventory, Items.worn("hat", [&"head"]), NsLocation.in_slot(0, &"head"))


func test_a_handler_reads_and_changes_and_both_changes_land_in_order() -> void:
	var node := row()
	node.add_item(key)
	var seen := []
	var react := func():
		seen.append(node.find_item(key))
		node.move_slot(0, 3)
	node.changed.connect(react)
	node.add_item(apple)
	check_eq(seen, [0, 3])
	check_slots(node, "-, 1 apple, -, 1 key")


func test_a_handler_may_free_the_node_or_its_parent_during_any_call() -> void:
	# Godot says this of any node that is freed during a signal of its own.
	expect_error("freed or unreferenced while a signal is being emitted")
	var calls := [
		func(node): node.add_item(apple, 12),
		func(node): node.move_slot(0, 1),
		func(node): node.reset_slots(8),
		func(node): node.inventory.transfer(node.get_slot(0).id, row().inventory),
		func(node): NsInventory.transaction(func(): return node.remove_item(key)),
	]
	for action in calls:
		for frees_parent in [false, true]:
			for source in [func(it): return it.changed, func(it): return it.inventory.changed]:
				var parent: Node = add(Node.new())
				var node := loose_row()
				parent.add_child(node)
				node.add_item(key)
				# Godot forbids free() on an object that is being called, but not on its parent.
				source.call(node).connect(func(): _discard(node, frees_parent))
				action.call(node)
				await frames(0 if frees_parent else 2)
				check_false(is_instance_valid(node))


func test_a_handler_may_free_the_node_during_a_setter() -> void:
	for properties in [{"slot_count": 8}, {"max_weight": 2.0}, {"extra_grids": [Vector2i.ONE]}]:
		var parent: Node = add(Node.new())
		var node := loose_row()
		parent.add_child(node)
		node.inventory.changed.connect(func(): parent.free())
		Items.fill(node, properties)
		await frames(2)
		check_false(is_instance_valid(parent))


func test_a_handler_of_start_items_may_change_and_discard_the_node() -> void:
	var node := _stocked([Items.start(apple)])
	var react := func():
		node.max_weight = 9.0
		check_eq(node.add_item(key), 0)
		node.queue_free()
	node.changed.connect(react, CONNECT_ONE_SHOT)
	check_slots(add(node), "1 apple, 1 key, -, -")


func test_an_inventory_outlives_its_node_and_refuses_changes() -> void:
	var node := row()
	var inventory: NsInventory = node.inventory
	var other: NsInventory = row().inventory
	var id := put(other, key, at(0))
	check_eq(
		[inventory.backpack, NsInventory.of(node), node.inventory], [node, inventory, inventory]
	)
	check_eq(NsInventory.of(self), null)
	node.free()
	check_eq([inventory.backpack, inventory.can_change(), inventory.add(key)], [null, false, 1])
	check_idle([other], other.move.bind(id, inventory, at(0)), NsRefusal.NOT_FOUND)


func test_on_a_client_only_an_unreplicated_node_can_change() -> void:
	var peer: MultiplayerPeer = OptionalClass.make(&"WebRTCMultiplayerPeer")
	peer.create_client(7)
	var level: Node = add(Node.new())
	var api := SceneMultiplayer.new()
	api.multiplayer_peer = peer
	get_tree().set_multiplayer(api, level.get_path())
	var replica := _stocked([Items.start(apple)])
	var local := loose_row(4, "", {"replicated": false})
	level.add_child(replica)
	level.add_child(local)
	expect_warning("NsBackpackAgent")
	check_eq([replica.can_change(), replica.is_synced(), local.can_change()], [false, false, true])
	check_eq(replica.add_item(key), 1)
	var id := put(local.inventory, key, at(0))
	check_eq(local.inventory.move(id, replica.inventory, at(0)), NsRefusal.NOT_AUTHORITY)
	check_slots(replica, "-, -, -, -")
	get_tree().set_multiplayer(null, level.get_path())


func _stocked(start_items: Array, source := "") -> Node:
	return loose_row(4, source, {"start_items": start_items})


func _discard(node: Node, frees_parent: bool) -> void:
	if frees_parent:
		node.get_parent().free()
	else:
		node.queue_free()
