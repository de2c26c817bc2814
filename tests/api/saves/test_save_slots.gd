extends "res://support/save_case.gd"


func test_a_slot_restores_every_keyed_node() -> void:
	var player := add_body("player")
	var chest := add_body("chest")
	player.add_item(gem)
	check(NsBackpackSave.save_all(folder + "/slot"))
	player.inventory.transfer(player.get_slot(1).id, chest.inventory)
	var newcomer := add_body("newcomer")
	newcomer.add_item(coin)
	await frames(2)
	var loads := record(chest.get_node("Save").loaded)

	check(NsBackpackSave.load_all(folder + "/slot"))

	check_eq([player.count_item(gem), chest.count_item(gem)], [1, 0])
	check_eq([newcomer.count_item(coin), loads.count], [2, 1])


func test_without_autosave_a_game_starts_anew_and_only_the_slot_is_written() -> void:
	Kit.write("a", Kit.coins(5))
	var save := NsBackpackSave.new()
	save.autosave = false
	save.delay = 0.0
	var heard := record(save.loaded).also(save.saved)
	var body := add_body("a", save)
	check_eq(body.count_item(coin), 1)

	check(NsBackpackSave.save_all(folder + "/slot"))
	body.add_item(coin)
	check(NsBackpackSave.load_all(folder + "/slot"))
	await frames(10)

	check_eq([body.count_item(coin), heard.names], [1, ["loaded", "loaded"]])
	check_eq(Kit.read("a"), Kit.coins(5))


func test_turning_autosave_on_replaces_the_old_game() -> void:
	Kit.write("a", Kit.coins(5))
	var save := NsBackpackSave.new()
	save.autosave = false
	save.delay = 0.0
	add_body("a", save)

	save.autosave = true

	await until(func(): return Kit.count_stored("a", "coin") == 1)


func test_a_menu_can_ask_for_a_slot_and_erase_it() -> void:
	add_body("a")
	var slot := folder + "/slot"
	check_false(NsBackpackSave.has_slot(slot))
	check(NsBackpackSave.erase_slot(slot))
	check_false(DirAccess.dir_exists_absolute(slot))

	check(NsBackpackSave.save_all(slot))
	check(NsBackpackSave.has_slot(slot))

	check(NsBackpackSave.erase_slot(slot))
	check_false(NsBackpackSave.has_slot(slot))


func test_a_placed_world_item_that_was_taken_stays_gone() -> void:
	var hand: NsBackpack = add(NsBackpack.new())
	for _visit in 2:
		var placed := _place_gem(true)
		await frames(2)
		for item in placed.inventory.get_items():
			placed.inventory.transfer(item.id, hand.inventory)
		await frames(2)
		check_false(placed.visible)
		placed.free()

	check_eq(hand.count_item(gem), 1)


func test_a_slot_knows_whether_a_placed_world_item_was_taken() -> void:
	var placed := _place_gem(false)
	await frames(2)
	check(NsBackpackSave.save_all(folder + "/before"))
	check_eq(placed.inventory.remove(placed.get_item().id), OK)
	await frames(2)
	check(NsBackpackSave.save_all(folder + "/after"))
	placed.free()

	placed = _place_gem(false)
	for slot in ["/after", "/before"]:
		check(NsBackpackSave.load_all(folder + slot))
		await frames(2)
		var is_there: bool = slot == "/before"
		check_eq([placed.get_item() != null, placed.visible], [is_there, is_there])
		check_eq(placed.collision_layer, int(is_there))


func _place_gem(autosave: bool) -> NsWorldItem2D:
	var placed := NsWorldItem2D.new()
	placed.definition = gem
	var save := NsBackpackSave.new()
	save.key = "placed gem"
	save.autosave = autosave
	placed.add_child(save)
	return add(placed)
