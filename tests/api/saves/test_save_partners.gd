extends "res://support/save_case.gd"
## Exchanges with an inventory that has not loaded, or cannot be written.


class Shopper:
	extends NsBackpackAgent

	var shop: NsBackpack

	func _handle_action(_action: StringName, _item: NsItem, _arguments: Dictionary) -> int:
		shop.inventory.transfer(shop.get_slot(0).id, get_inventories()[0])
		return OK


func test_a_backpack_that_waits_for_its_key_takes_and_gives_nothing() -> void:
	var first := add_chest("a", 3)
	var shop := add_chest("shop", 10)
	var waiting := await _add_waiting(Kit.make_chest("a", 3))

	check_false(hand_over(shop, waiting))
	check_false(hand_over(waiting, shop))
	check_eq(waiting.add_item(gem), 1)
	check_eq(waiting.inventory.set_own_data({"label": "lost"}), NsRefusal.NOT_READY)

	first.free()
	await waiting.get_node("Save").loaded
	check(hand_over(shop, waiting))
	check_eq([Kit.count(waiting), Kit.count(shop)], [13, 0])


func test_a_backpack_without_a_key_exchanges_nothing_even_in_its_first_frame() -> void:
	var shop := add_chest("shop", 10)
	var keyless := add_chest("", 3)
	check_false(hand_over(shop, keyless))
	check_false(hand_over(keyless, shop))
	check_eq([Kit.count(keyless), Kit.count(shop)], [3, 10])


func test_a_backpack_without_a_key_takes_start_items_in_its_first_frame_only() -> void:
	var keyless := add_chest("")
	check_eq([keyless.add_item(coin, 2), keyless.inventory.set_own_data({"a": 1})], [0, OK])
	await frames(2)
	check_eq(keyless.add_item(coin), 1)

	keyless.get_node("Save").key = "new"

	check_eq([Kit.count(keyless), keyless.inventory.get_own_data()], [2, {"a": 1}])


func test_a_game_action_of_a_waiting_body_is_not_run() -> void:
	add_chest("a")
	var waiting := await _add_waiting(Kit.make_chest("a"))
	var shopper := Shopper.new()
	shopper.shop = add_chest("shop", 10)
	shopper.backpacks = [waiting]
	add(shopper)

	shopper.request_action(&"buy")

	check_eq((await shopper.request_finished)[1], NsRefusal.NOT_READY)
	check_eq(Kit.count(shopper.shop), 10)


func test_a_ground_that_waits_for_its_key_takes_no_item() -> void:
	add(Kit.make_ground("ground"))
	var bag := add_chest("bag", 10)
	var waiting: NsWorldItemSpawner = add(Kit.make_ground("ground"))
	var failures := record(waiting.get_node("Save").failed)
	for _moment in 2:
		check_eq(waiting.spawn_item(gem, 1, Vector2.ZERO), null)
		check_eq(waiting.drop_item(bag.inventory, bag.get_slot(0).id, 0, Vector2.ZERO), null)
		await until(func(): return failures.count == 1)
	check_eq([Kit.count(bag), waiting.get_world_items().size()], [10, 0])


func test_a_ground_without_a_key_takes_no_drop_even_in_its_first_frame() -> void:
	var bag := add_chest("bag", 10)
	var keyless: NsWorldItemSpawner = add(Kit.make_ground(""))
	for quantity in [0, 4]:
		check_eq(keyless.drop_item(bag.inventory, bag.get_slot(0).id, quantity, Vector2.ZERO), null)
	check_eq(Kit.count(bag), 10)


func test_nothing_is_dropped_out_of_a_backpack_that_waits() -> void:
	var ground: NsWorldItemSpawner = add(Kit.make_ground("ground"))
	var keyless := add_chest("", 3)
	for _moment in 2:
		check_eq(ground.drop_item(keyless.inventory, keyless.get_slot(0).id, 0, Vector2.ZERO), null)
		await frames(2)
	check_eq([Kit.count(keyless), Kit.count(ground)], [3, 0])


func test_a_placed_item_that_waits_cannot_be_taken() -> void:
	var bag := add_chest("bag")
	var pile: NsWorldItem2D = add(Kit.make_placed_coins("", 5))
	check_eq(pile.inventory.transfer(pile.get_item().id, bag.inventory), 5)
	check_eq(Kit.count(bag), 0)


func test_a_backpack_that_cannot_be_written_holds_back_its_partner_and_no_other() -> void:
	var bag := add_chest("bag", 10)
	var chest := add_chest("chest")
	var other := add_chest("other")
	check(bag.get_node("Save").save_now() and chest.get_node("Save").save_now())
	record(bag.get_node("Save").failed)
	var failures := record(chest.get_node("Save").failed)
	var nameless := ItemDefinition.new()
	bag.add_item(nameless)
	check(hand_over(bag, chest))
	other.add_item(gem)

	check_false(chest.get_node("Save").save_now())

	check_has(failures.calls[0][0], 'exchanged items with "bag"')
	check(other.get_node("Save").save_now())
	check_eq([Kit.count_stored("bag", "coin"), Kit.count_stored("chest", "coin")], [10, 0])
	bag.remove_item(nameless)
	await until(func(): return Kit.count_stored("chest", "coin") == 10)
	await until(func(): return Kit.count_stored("bag", "coin") == 0)


func test_a_file_that_cannot_be_replaced_holds_back_its_partner() -> void:
	var bag := add_chest("bag", 10)
	var chest := add_chest("chest")
	check(bag.get_node("Save").save_now() and chest.get_node("Save").save_now())
	record(bag.get_node("Save").failed).also(chest.get_node("Save").failed)
	var obstacle := Kit.path_of("bag") + ".new"
	DirAccess.make_dir_absolute(obstacle)
	check(hand_over(bag, chest))

	check_false(chest.get_node("Save").save_now())

	check_eq([Kit.count_stored("bag", "coin"), Kit.count_stored("chest", "coin")], [10, 0])
	DirAccess.remove_absolute(obstacle)
	check(chest.get_node("Save").save_now())
	check_eq([Kit.count_stored("bag", "coin"), Kit.count_stored("chest", "coin")], [0, 10])


func test_save_now_does_not_wait_for_a_crowd() -> void:
	var body := add_body("player")
	for index in 300:
		add_chest("chest %d" % index, 1).get_node("Save").delay = INF
	await frames(2)
	body.add_item(coin)

	check(body.get_node("Save").save_now())

	check_eq([Kit.count_stored("player", "coin"), Kit.read("chest 299")], [2, ""])


func _add_waiting(chest: NsBackpack) -> NsBackpack:
	var failures := record(chest.get_node("Save").failed)
	add(chest)
	await until(func(): return failures.count == 1)
	return chest
