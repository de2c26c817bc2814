extends "res://support/save_peers.gd"
## Windows refuses to replace or remove a file that another program has open.

var _held: FileAccess
var _other: TestPeer


func before_each() -> void:
	ProjectSettings.set_setting("ns_backpack/save_folder", "user://%d" % Time.get_ticks_usec())
	_other = await start_peer()


func test_a_held_save_stays_whole_says_why_and_is_written_once_it_is_free() -> void:
	Kit.write("a", Kit.coins(5))
	var purse: NsBackpack = add(Kit.make_chest("a"))
	var save: NsBackpackSave = purse.get_node("Save")
	var signals := record(save.failed).also(save.saved)
	check(await _other.run("hold", [Kit.path_of("a")]))
	purse.add_item(Kit.item("coin"))

	check_false(save.save_now())

	check_eq(signals.names, ["failed"])
	check_has(signals.calls[0][0], Kit.path_of("a").get_file())
	check_has(signals.calls[0][0], "another program")
	check_eq([Kit.count(purse), count_stored("a", "coin")], [6, 5])
	await _other.run("release")
	await until(func(): return "saved" in signals.names, "it tries again by itself", 30.0)
	check_eq(count_stored("a", "coin"), 6)


func test_a_crash_while_one_side_of_an_exchange_is_held_loses_and_doubles_nothing() -> void:
	var game := await start_peer("game")
	var path: String = await game.run("add_two_chests", [true])
	check(await _other.run("hold", [path]))
	check_false(await game.run("hand_over_and_save"))
	await game.kill()
	await _other.run("release")

	game = await start_peer("game")
	await game.run("add_two_chests", [false])

	check_has([[5, 0], [0, 5]], await game.run("count_in_both"))


func test_a_held_slot_is_kept_and_can_be_replaced_once_it_is_free() -> void:
	var purse: NsBackpack = add(Kit.make_chest("a", 5))
	check(NsBackpackSave.save_all("user://slot"))
	check(await _other.run("hold", [ProjectSettings.globalize_path("user://slot/slot.ron")]))
	purse.add_item(Kit.item("coin"))

	expect_error("another program")
	check_false(NsBackpackSave.save_all("user://slot"))

	check(NsBackpackSave.load_all("user://slot"))
	check_eq(Kit.count(purse), 5)
	await _other.run("release")
	check(NsBackpackSave.save_all("user://slot"))


func hold(path: String) -> bool:
	_held = FileAccess.open(path, FileAccess.READ)
	return _held != null


func release() -> void:
	_held.close()


## Returns the file of the one that is to take the coins.
func add_two_chests(is_new: bool) -> String:
	if is_new:
		Kit.write("giver", Kit.coins(5))
		Kit.write("taker", "(version: 1, items: [])")
	chest = add(Kit.make_chest("giver"))
	body = add(Kit.make_chest("taker"))
	heard = record(chest.get_node("Save").failed).also(body.get_node("Save").failed)
	return Kit.path_of("taker")


func hand_over_and_save() -> bool:
	check_eq(chest.inventory.transfer(chest.get_slot(0).id, body.inventory), 0)
	return body.get_node("Save").save_now()


func count_in_both() -> Array:
	return [Kit.count(chest), Kit.count(body)]
