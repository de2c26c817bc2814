extends "res://support/save_peers.gd"

const CSharp := preload("res://support/csharp_script.gd")

var server: TestPeer
var port: int
var has_csharp_guard := false


func _init() -> void:
	storage = NsBackpackSave.STORAGE_PLAYER


func test_a_loadout_is_sent_and_its_loot_outlasts_a_rejoin_but_not_a_death() -> void:
	await _start()
	var client := await start_player(server, port, Kit.coins(50))
	check_eq(await server.run("get_wealth"), [50, 0])
	await client.until("get_signals", [], ["loaded"])
	check_eq(await client.run("loot_gem"), OK)
	await client.until("count_stored", ["player", "gem"], 1)

	await client.kill()
	client = await start_player(server, port)
	await client.until("get_wealth", [], [50, 1])
	check_eq(await server.run("read_file"), "", "the server keeps no copy")

	await server.run("die")
	await client.until("read_file", [], "")
	check_eq(await server.run("get_wealth"), [50, 1], "the corpse has it all")
	await spawn(server, client)
	await client.until("count_stored", ["player", "coin"], 1)


func test_a_rejected_loadout_leaves_the_file_alone() -> void:
	await _start()
	var client := await start_player(server, port, Kit.coins(99))
	await client.until("get_signals", [], ["failed"])
	check_eq(await client.run("loot_gem"), OK)
	check_eq(await client.run("get_wealth"), [1, 1])
	await client.stop()

	client = await start_peer("player")

	check_eq(await client.run("read_file"), Kit.coins(99))


func test_a_player_is_told_why_a_loadout_was_rejected() -> void:
	await _start()
	var client := await start_player(server, port, Kit.coins(77))
	var message := "the loadout was not accepted: That is too heavy."
	await client.until("get_signal_arguments", [], [[message]])


func test_a_guard_with_a_csharp_name_rejects_a_loadout() -> void:
	await _start()
	await server.run("set", ["has_csharp_guard", true])
	var client := await start_player(server, port, Kit.coins(50))
	await client.until("get_signals", [], ["failed"])


func test_a_large_loadout_arrives_and_losing_the_server_saves_what_had_come() -> void:
	await _start()
	var file := "// %s\n%s" % ["é".repeat(200_000), Kit.coins(50)]
	var client := await start_player(server, port, file)
	await client.until("get_signals", [], ["loaded"])
	await client.until("count_stored", ["player", "coin"], 50)
	await client.run("set_delay", [INF])
	await server.run("give", ["coin", 1])
	await client.until("get_wealth", [], [51, 0])

	await server.run("leave")

	await client.until("count_stored", ["player", "coin"], 51)


func test_the_file_of_a_body_that_is_reparented_goes_on_being_written() -> void:
	await _start()
	var client := await start_player(server, port, Kit.coins(50))
	await client.until("get_signals", [], ["loaded"])

	await server.run("board_vehicle")
	await client.run("board_vehicle")
	await server.run("give", ["coin", 7])

	await client.until("count_stored", ["player", "coin"], 57)


func test_the_last_change_of_a_body_that_the_server_frees_reaches_the_file() -> void:
	await _start()
	var client := await start_player(server, port, Kit.coins(50))
	await client.until("get_signals", [], ["loaded"])
	await client.run("remove_body")

	await server.run("end_body", ["give", ["coin", 7]])

	await client.until("count_stored", ["player", "coin"], 57)
	await spawn(server, client)
	check_eq(await server.run("get_wealth"), [57, 0])
	await server.run("end_body", ["die", []])
	await client.until("read_file", [], "")


func board_vehicle() -> void:
	var vehicle := Node.new()
	vehicle.name = "Vehicle"
	body.reparent(add(vehicle))


## Frees the body in the frame of a last call.
func end_body(method: String, arguments: Array) -> void:
	callv(method, arguments)
	remove_body()


func _make(node_name: String, key: String) -> NsBackpack:
	var backpack := super(node_name, key)
	if has_csharp_guard:
		CSharp.attach(backpack.get_node("Save"), "func _AcceptLoadout(_a, _b): return answer")
	return backpack


func _start() -> void:
	set_timeout(180.0)
	var started := await start_server()
	server = started[0]
	port = started[1]
