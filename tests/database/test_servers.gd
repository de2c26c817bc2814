extends "res://support/database_case.gd"
## Keys that go between real servers, and what a client sees of that.

const Kit := preload("res://support/save_kit.gd")
const Manual := preload("res://support/manual.gd")

var bodies := {}
var heard := {}


func test_a_stash_goes_to_the_server_that_asks_and_back() -> void:
	var address := new_database()
	var other := await start_peer()
	check(NsSaveGame.open(address))
	await add_body("ada")
	check_eq(count("ada"), 1, "the start item")
	bodies.ada.get_node("Save").delay = 60
	bodies.ada.add_item(Kit.item("coin"), 4)

	await other.run("open", [address])
	await other.run("add_body", ["ada"])

	check_eq([await other.run("count", ["ada"]), count("ada")], [5, 0])
	check_has(get_heard("ada"), "handed_over")
	check_eq(try_to_add("ada"), NsRefusal.NOT_READY)
	check_false(bodies.ada.get_node("Save").load_now().ok)
	await until(func(): return count("ada") == 5)
	await other.until("count", ["ada"], 0)


func test_a_client_sees_its_items_go_and_can_do_nothing_with_them() -> void:
	var address := new_database()
	check(NsSaveGame.open(address))
	var client := await start_client(host())
	await add_body("ada")
	bodies.ada.get_node("Agent").peer_id = await client.run("get_peer_id")
	await client.run("make_body", ["ada"])
	await client.until("count", ["ada"], 1)
	await client.until("sort", ["ada"], OK)

	var other := await start_peer()
	await other.run("open", [address])
	await other.run("add_body", ["ada"])

	await client.until("count", ["ada"], 0)
	check_eq(await client.run("sort", ["ada"]), NsRefusal.NOT_READY)


func test_a_client_is_sent_no_start_items_while_its_key_is_elsewhere() -> void:
	var address := new_database()
	check(NsSaveGame.open(address))
	await add_body("witness")
	var holder := await start_peer()
	await holder.run("open", [address + "?lease=600&application_name=holder"])
	await holder.run("add_body", ["ada"])
	await holder.run("give_coins", ["ada", 4])
	check(await holder.run("flush"))
	await holder.kill()
	var client := await start_client(host())
	make_body("ada")
	for key in ["ada", "witness"]:
		await client.run("make_body", [key])

	await client.until("count", ["witness"], 1)
	check_eq([count("ada"), await client.run("count", ["ada"])], [1, 0])

	sql(address, "UPDATE ns_backpack.servers SET expires_at = now() WHERE name = 'holder'")
	await client.until("count", ["ada"], 5)


func test_a_server_that_hangs_past_its_lease_gives_up_what_was_taken() -> void:
	var address := new_database()
	check(NsSaveGame.open(address))
	var sleeper := await start_peer()
	await sleeper.run("open", [address + "?lease=600&application_name=sleeper"])
	for key in ["ada", "bob"]:
		await sleeper.run("add_body", [key])
	check(await sleeper.run("flush"))
	await sleeper.run("give_slowly", ["ada", "bob"])
	sql(address, "UPDATE ns_backpack.servers SET expires_at = now() WHERE name = 'sleeper'")
	await add_body("ada")

	check_false(await sleeper.run("flush"))

	await sleeper.until("count", ["bob"], 1)
	check_eq([count("ada"), await sleeper.run("count", ["ada"])], [1, 0])
	check_eq((await sleeper.run("get_heard", ["bob"])).back(), "loaded")
	check_eq(await sleeper.run("try_to_add", ["ada"]), NsRefusal.NOT_READY)


func test_backpacks_stop_while_the_database_is_away_and_nothing_is_lost() -> void:
	expect_error("the lease on the database has run out")
	expect_error("not currently accepting connections")
	var address := new_database()
	var cluster := OS.get_environment("NS_BACKPACK_TEST_DATABASE")
	var switch := "ALTER DATABASE %s ALLOW_CONNECTIONS " % address.get_file()
	var cut := "; SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '%s'"
	check(NsSaveGame.open(address + "?lease=3"))
	await add_body("ada")
	await until(NsSaveGame.has_lease)
	bodies.ada.add_item(Kit.item("coin"))

	sql(cluster, switch + "false" + cut % address.get_file())
	var durable := NsSaveGame.flush()
	await until(func(): return not NsSaveGame.has_lease())
	check_eq([try_to_add("ada"), durable.is_finished], [NsRefusal.NOT_READY, false])
	await seconds(0.3)
	sql(cluster, switch + "true")

	await until(func(): return durable.ok and NsSaveGame.has_lease())
	check_has(sql(address, "SELECT text FROM ns_backpack.saves WHERE name = 'ada'"), "quantity: 2")
	check_eq(try_to_add("ada"), OK)


func test_the_manuals_server_grants_and_mails_and_the_ledger_has_it() -> void:
	var address := new_database() + "?ledger=on&application_name=eu"
	OS.set_environment("GAME_DATABASE", address)
	var server: Node = Manual.make("database", "func admit")
	server.stash_scene = Kit.pack(Kit.make_chest(""))
	add(server)
	var stash: NsBackpack = await server.admit("ada")
	check(await server.grant(stash, Kit.item("gem")))
	var gem := stash.inventory.get_items()[0]
	var other := await start_peer()
	await other.run("open", [address.replace("=eu", "=us")])
	await other.run("add_body", ["stash/bob"])

	check(server.mail(gem, "bob"))

	await other.until("count", ["stash/bob", "gem"], 1)
	check(await other.run("flush"))
	check_has(await other.run("get_heard", ["stash/bob"]), "mail_received")
	var task := NsSaveGame.find_history(gem.uid)
	check(await task.finished)
	var lines: Array = task.result.map(func(it): return [it.server, it.event, it.units])
	check_eq(lines[0], ["eu", "made", 1])
	check_eq(lines.slice(3), [["us", "moved", -1], ["us", "moved", 1]])
	check_eq(task.result.back().key, "stash/bob")
	await own(Manual.make("database", "func print_history")).print_history(gem)


func test_a_folder_goes_into_the_database_and_back_by_the_command() -> void:
	var address := new_database()
	var folders := ["first", "second"].map(func(it): return OS.get_user_data_dir().path_join(it))
	check(NsSaveGame.open(folders[0]))
	await add_body("Ada Ü")
	NsSaveGame.set_data({"day": 3})
	NsSaveGame.close()

	check_has(_copy(folders[0], address), "Saves copied: 2")
	check(NsSaveGame.open(address))
	check_eq([Array(NsSaveGame.get_keys("Ada")), NsSaveGame.get_data()], [["Ada Ü"], {"day": 3}])
	check_has(_copy(address, folders[1]), "another running program holds")
	await until(func(): return get_heard("Ada Ü").size() == 2)
	bodies["Ada Ü"].add_item(Kit.item("coin"), 6)
	NsSaveGame.close()
	check_has(_copy(address, folders[1]), "Saves copied: 2")

	check(NsSaveGame.open(folders[1]))
	check_eq(count("Ada Ü"), 7)


func test_an_address_that_does_not_work_changes_nothing_and_its_password_is_not_logged() -> void:
	var address := new_database().replace("@", ":hunter2@")
	check(NsSaveGame.open(""))
	expect_error("password authentication failed")
	expect_error("a database is named as postgres://")

	check_false(NsSaveGame.open(address))
	check_false(NsSaveGame.open("host=localhost password=hunter2"))
	check_false(NsSaveGame.open("game:hunter2@localhost:5432/items"))

	check(NsSaveGame.is_open())
	check_false("hunter2" in _copy(address, "user://copy"))


func open(address: String) -> void:
	check(NsSaveGame.open(address))


func make_body(key: String) -> void:
	var body := Kit.make_body(key)
	body.name = key.validate_node_name()
	var save: NsBackpackSave = body.get_node("Save")
	heard[key] = record(save.loaded).also(save.handed_over).also(save.failed)
	heard[key].also(save.mail_received)
	bodies[key] = add(body)


func add_body(key: String) -> void:
	make_body(key)
	await until(func(): return "loaded" in heard[key].names)


func count(key: String, kind := "coin") -> int:
	return Kit.count(bodies[key], kind)


func give_coins(key: String, coins: int) -> void:
	bodies[key].add_item(Kit.item("coin"), coins)


func get_heard(key: String) -> Array:
	return heard[key].names


func try_to_add(key: String) -> int:
	var preset := NsItemPreset.new()
	preset.definition = Kit.item("gem")
	return bodies[key].inventory.add_preset(preset)


func sort(key: String) -> int:
	var agent: NsBackpackAgent = bodies[key].get_node("Agent")
	await until(agent.is_local)
	agent.request_sort(bodies[key].inventory, 0, 0)
	return (await agent.request_finished)[1]


func flush() -> bool:
	return await NsSaveGame.flush().finished


## Leaves the exchange unwritten.
func give_slowly(from: String, to: String) -> void:
	for key in [from, to]:
		bodies[key].get_node("Save").delay = 600
	bodies[from].inventory.transfer_all(bodies[to].inventory)


func _copy(from: String, to: String) -> String:
	var arguments := ["--headless", "--path", ProjectSettings.globalize_path("res://")]
	arguments += ["--script", "res://addons/ns_backpack/editor/copy_saves.gd", "--", from, to]
	var output := []
	OS.execute(OS.get_executable_path(), arguments, output, true)
	return "".join(output)
