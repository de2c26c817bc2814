extends "../support/arena_case.gd"
## Any error that a test does not expect fails it, so silence in the log is checked too.

const RATE := "ns_backpack/max_requests_per_second"
# The first byte of a message.
const HELLO := 0
const REQUEST := 4
# Godot 4.4 has no Logger, so this cannot be a class of the file.
const ERROR_COUNTER := """extends Logger
var count := 0
func _log_error(_function, _file, _line, _code, _reason, _notify, _type, _traces):
	count += 1
"""

var _errors: Object


func after_each() -> void:
	ProjectSettings.set_setting(RATE, ProjectSettings.property_get_revert(RATE))


func test_a_bad_client_harms_nobody_else() -> void:
	set_timeout(120)
	var port := host()
	load_level()
	var ann := await admit("Ann", port)
	var bob := await admit("Bob", port)
	var gem := put(SHELF, &"gem")
	var before = contents(SHELF)

	ProjectSettings.set_setting(RATE, 20)
	await frames(3)
	var results: Array = await bob.run("repeat", [300, bob.name, "close"])
	check_eq(results.slice(0, 10).count(OK), 10)
	check(results.count(NsRefusal.TOO_FREQUENT) > 200)
	check_eq(results.count(OK) + results.count(NsRefusal.TOO_FREQUENT), 300)
	check_eq(await ann.ask("open", [SHELF]), OK, "each peer has its own allowance")
	await until(func(): return await bob.ask("close") == OK, "the allowance comes back")

	await bob.run("send_garbage")
	await bob.catch_up()
	await bob.run("expect_error", ["16 KiB"])
	var huge := {text = "x".repeat(20_000)}
	check_eq(await bob.ask("action", [&"use", null, 0, huge]), NsRefusal.INVALID)

	expect_error("non-authority")
	await bob.run("forge_state")
	check_eq(await bob.sees(SHELF), before)
	await bob.run("send_garbled_requests")
	await _another_protocol_is_reported_once(bob)

	check_eq(contents(SHELF), before)
	check_eq(await ann.ask("transfer", [SHELF, gem, ann.bag]), OK)
	check_eq(await ann.sees(ann.bag), contents(ann.bag))


func _another_protocol_is_reported_once(bob: Player) -> void:
	expect_error("speaks inventory protocol 99")
	# The server's answer is nonsense to the addon in that client, which then starts anew.
	await bob.run("expect_error", ["malformed"])
	count_errors()
	await bob.run("greet_in_another_protocol")
	await until(func(): return await bob.ask("close") == OK, "it is served again", 30.0)
	check_logged(1)


func test_a_client_survives_bad_updates_and_names_definitions_that_differ() -> void:
	var port := host()
	load_level()
	put(SHELF, &"nail", 3)
	var ann := await admit("Ann", port)
	await ann.catch_up()

	await ann.run("expect_error", ["was lost on a reliable channel"])
	await ann.run("listen", [SHELF, ["synced"]])
	await ann.run("write_replicated_properties")
	await ann.peer.until("take_heard", [], [["synced"]])
	put(SHELF, &"gem")
	await check_mirror(ann.peer, SHELF)

	await ann.run("expect_error", ['item "relic", which this peer does not know'])
	await ann.run("count_errors")
	define(&"relic", 1)
	for _relic in 5:
		put(SHELF, &"relic")
		await ann.catch_up()
	check_false(await ann.run("invoke", [SHELF, "is_synced"]))
	await ann.run("check_logged", [1])
	await ann.run("define", [&"relic", 1])
	await check_mirror(ann.peer, SHELF)

	await ann.run("expect_error", ['item "coin" differs between the server and this peer'])
	await ann.run("define", [&"coin", 5])
	define(&"coin", 9)
	put(SHELF, &"coin", 7)
	await ann.peer.until("invoke", [SHELF, "is_synced"], false)
	put(ann.bag, &"gem")
	check_eq(await ann.sees(ann.bag), contents(ann.bag), "other inventories go on")


func define(id: StringName, max_stack: int) -> void:
	Arena.define(id, max_stack)


func deliver(packet: Variant) -> void:
	hub().rpc_id(1, "deliver", packet)


func greet_in_another_protocol() -> void:
	# Not the low session numbers, which the addon in this client uses itself.
	for session in range(28, 128):
		deliver(PackedByteArray([HELLO, 99, session]))


func send_garbage() -> void:
	for value in [
		null, 5, "text", [1], {}, Vector2i(9, 9), Vector2i(2, -1), PackedByteArray([REQUEST])
	]:
		deliver(value)
	var oversized := PackedByteArray([HELLO, 99, 1])
	oversized.resize(200_000)
	# Past the harness's cap, if there is one: the server must meet it all the same.
	var peer := multiplayer.multiplayer_peer
	var cap: Variant = peer.get("cap")
	peer.set("cap", oversized.size() * 2)
	deliver(oversized)
	peer.set("cap", cap)
	seed(1)
	for _packet in 300:
		deliver(PackedByteArray([randi_range(REQUEST + 1, 127)]) + _noise(randi_range(0, 40)))


## Each is sound up to its body, and is sent twice.
func send_garbled_requests() -> void:
	for number in 120:
		var packet := PackedByteArray([REQUEST, 128 + number, 100, number % 12, 12]) + _noise(12)
		deliver(packet)
		deliver(packet)


## Takes over this client's synchronizer, and has it send to the server.
func forge_state() -> void:
	var channel := hub().get_child(0)
	channel.set_multiplayer_authority(get_peer_id())
	channel.get_child(0).delta_interval = 0.0
	channel.get_child(0).set_visibility_for(1, true)
	channel.replicated_bulk = _noise(50)
	await frames(20)
	channel.get_child(0).set_visibility_for(1, false)
	channel.replicated_bulk = PackedByteArray()
	channel.set_multiplayer_authority(1)


func write_replicated_properties() -> void:
	var channel := hub().get_child(0)
	channel.replicated_patch = PackedByteArray([250, 255, 255, 255])
	channel.get_child(0).delta_synchronized.emit()


func count_errors() -> void:
	if ClassDB.class_exists("Logger"):
		var script := GDScript.new()
		script.source_code = ERROR_COUNTER
		script.reload()
		_errors = script.new()
		OS.call("add_logger", _errors)


func check_logged(expected: int) -> void:
	if _errors:
		OS.call("remove_logger", _errors)
		check_eq(_errors.count, expected, "errors in the log")


func _noise(length: int) -> PackedByteArray:
	return PackedByteArray(range(length).map(func(_index): return randi() % 256))
