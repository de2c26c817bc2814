extends "res://support/save_case.gd"
## A save node that keeps a spawner's world items.

const HERE := Vector2(30, 40)
const POSE := "pose: Transform2D((1, 0), (0, 1), (30, 40))"

var level: Node2D
var spawner: NsWorldItemSpawner
var save: NsBackpackSave


func test_a_bag_comes_back_with_its_contents_and_place_however_the_level_is_built() -> void:
	for is_sibling: bool in [false, true]:
		var key := str(is_sibling)
		await _open(key, is_sibling)
		var bag: NsWorldItem2D = spawner.spawn_item(Kit.item("bag"), 1, HERE)
		bag.inventory.add_at(gem, 1, NsLocation.on_grid(bag.get_item().id, 0, Vector2i.ONE))
		level.free()

		await _open(key, is_sibling)

		check_eq(_ground(), [[&"save_bag", 1, HERE]])
		check_eq(spawner.get_world_items()[0].inventory.count(gem), 1)
		level.free()


func test_a_drop_and_a_part_of_a_pick_up_are_in_the_batch_of_the_backpack() -> void:
	await _open("ground")
	var body := add_body("a")
	body.add_item(coin, 9)
	var pile: NsWorldItem2D = spawner.drop_item(body.inventory, body.get_slot(0).id, 0, HERE)
	check(body.get_node("Save").save_now())
	check_eq([Kit.count_stored("a", "coin"), Kit.count_stored("ground", "coin")], [0, 10])

	pile.inventory.transfer_quantity(pile.get_item().id, 4, body.inventory)
	check(body.get_node("Save").save_now())

	check_eq([Kit.count_stored("a", "coin"), Kit.count_stored("ground", "coin")], [4, 6])


func test_a_slot_puts_back_what_was_picked_up_and_removes_what_was_dropped() -> void:
	await _open("ground")
	save.autosave = false
	var body := add_body("a")
	var lying: NsWorldItem2D = spawner.spawn_item(gem, 1, HERE)
	check(NsBackpackSave.save_all(folder + "/slot"))
	lying.inventory.transfer(lying.get_item().id, body.inventory)
	var pile: NsWorldItem2D = spawner.drop_item(body.inventory, body.get_slot(0).id, 0, -HERE)

	check(NsBackpackSave.load_all(folder + "/slot"))

	check_eq(pile.get_item(), null, "nothing is left to pick up in this frame")
	await frames(3)
	check_eq(_ground(), [[&"save_gem", 1, HERE]])
	check_eq([body.count_item(coin), body.count_item(gem)], [1, 0])


func test_a_load_that_is_undone_leaves_the_ground_as_it_was() -> void:
	await _open("ground")
	spawner.spawn_item(gem, 1, HERE)
	check(NsBackpackSave.save_all(folder + "/slot"))
	spawner.spawn_item(coin, 2, -HERE)

	NsInventory.transaction(func(): return not NsBackpackSave.load_all(folder + "/slot"))

	await frames(3)
	check_eq(_ground(), [[&"save_gem", 1, HERE], [&"save_coin", 2, -HERE]])


func test_an_item_that_the_game_frees_or_moves_is_saved_so_at_once() -> void:
	await _open("ground")
	spawner.spawn_item(gem, 1, HERE).queue_free()
	spawner.spawn_item(coin, 2, HERE).global_position = -HERE

	check(save.save_now() and save.load_now().ok)

	check_eq(_ground(), [[&"save_coin", 2, -HERE]])


func test_what_a_changed_game_cannot_lay_down_as_it_was_is_split_spilt_or_kept() -> void:
	var entries := [
		'(item: "save_coin", quantity: 100, at: (0, 0), %s)' % POSE,
		'(id: 7, item: "save_crate", at: (0, 0), %s)' % POSE,
		'(item: "save_gem", parent: 7, at: (0, 0))',
		'(item: "save_gem")',
		'(item: "save_gem", pose: Transform2D((1, 0), (0, 1), (NaN, 0)))',
	]
	Kit.write("ground", "(version: 1, items: [%s])" % ", ".join(entries))
	expect_warning("save_crate")
	await _open("ground")
	var laid := [[&"save_coin", 99, HERE], [&"save_coin", 1, HERE], [&"save_gem", 1, HERE]]
	check_eq(
		_ground().map(func(it): return it.slice(0, 2)), laid.map(func(it): return it.slice(0, 2))
	)
	check(save.save_now())
	check_eq(save.load_now().overflow, 3)

	Kit.define(&"save_crate")

	check_eq(save.load_now().overflow, 2)
	check_has(_ground(), [&"save_crate", 1, HERE])


func test_an_endless_stack_makes_a_bounded_number_of_world_items_and_loses_none() -> void:
	Kit.write("ground", '(version: 1, items: [(item: "save_gem", quantity: 1000, %s)])' % POSE)
	await _open("ground")
	check(save.save_now())
	check_eq(_ground().size(), 64)
	check_has(Kit.read("ground"), "quantity: 936")


func test_a_player_drops_nothing_onto_a_ground_that_its_load_would_clear() -> void:
	await _open("")
	var body := NsBackpack.new()
	var agent := NsBackpackAgent.new()
	agent.backpacks = [body]
	level.add_child(body)
	level.add_child(agent)
	body.add_item(gem)

	agent.request_drop(body.inventory, body.get_slot(0).id)
	check_eq((await agent.request_finished)[1], NsRefusal.NOT_READY)
	check_eq(body.count_item(gem), 1)

	save.key = "ground"
	agent.request_drop(body.inventory, body.get_slot(0).id)
	check_eq((await agent.request_finished)[1], OK)


func test_a_level_that_is_freed_child_by_child_keeps_its_ground() -> void:
	await _open("ground", true)
	spawner.spawn_item(gem, 1, HERE)

	for child in level.get_children():
		child.queue_free()
	check(save.save_now())
	await frames(2)

	await _open("ground")
	check_eq(_ground(), [[&"save_gem", 1, HERE]])


## Adds a whole level at once, as a scene would be.
func _open(key: String, is_sibling := false) -> void:
	level = Node2D.new()
	spawner = NsWorldItemSpawner.new()
	save = NsBackpackSave.new()
	save.key = key
	save.delay = INF
	if is_sibling:
		save.backpack = spawner
		spawner.spawn_parent = level
	(level if is_sibling else spawner).add_child(save)
	level.add_child(spawner)
	add(level)
	await frames(2)


func _ground() -> Array:
	var describe := func(node: NsWorldItem2D) -> Array:
		return [node.get_item().definition.id, node.get_item().quantity, node.global_position]
	return Array(spawner.get_world_items()).map(describe)
