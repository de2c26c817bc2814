class_name TestPeer
extends RefCounted
## Another Godot process with its own instance of the test's script.
## Made by [method NetworkTestCase.start_peer].

const ControlChannel := preload("control_channel.gd")
const Supervisor := preload("supervisor.gd")
const Values := preload("values.gd")
const KILL_WAIT_MSEC := 10_000.0

var _case: TestCase
var _tree: SceneTree
var _number: int
var _listener := TCPServer.new()
var _channel: ControlChannel
var _last_request := 0
var _replies := {}


func _init(case: TestCase, number: int, profile: String) -> void:
	_case = case
	_tree = case.get_tree()
	_number = number
	_listener.listen(0, NetworkTestCase.LOOPBACK)
	# The supervisor starts it, so that it is judged and ended even if this process crashes.
	var fields := {"peer": number, "port": _listener.get_local_port(), "profile": profile}
	Supervisor.tell("start_peer", fields)


## Calls a method of the test's script in the peer, waits for it to end and returns its result.
## Arguments and result are plain values.
func run(method: String, arguments := []) -> Variant:
	var place := _case._find_caller()
	if not _case.has_method(method) or not Values.is_plain(arguments):
		_case._fail("needs a method of the test, and plain arguments", _label(method), place)
		return null
	var reply := await _request(method, arguments)
	if reply.is_empty():
		_case._fail("the peer is gone", _label(method), place)
	return reply.get("result")


## Checks that [param method] comes to return [param expected] within [param patience] seconds.
func until(
	method: String, arguments := [], expected: Variant = true, patience := TestCase.PATIENCE
) -> bool:
	var place := _case._find_caller()
	var deadline := Time.get_ticks_msec() + patience * 1000.0
	var actual: Variant = await run(method, arguments)
	while not Values.equal(actual, expected):
		if Time.get_ticks_msec() >= deadline or not is_running():
			var problem := (
				"expected %s, still got %s" % [Values.show(expected), Values.show(actual)]
			)
			return _case._fail(problem, _label(method), place)
		actual = await run(method, arguments)
	return _case._pass()


## Ends the process at once, as a crash would. Await it to know that it is gone.
func kill() -> void:
	# Wine never closes a socket whose process is killed while it polls, and then spins on it. So
	# there the peer ends itself between two polls, unless it hangs.
	if OS.has_feature("windows"):
		_channel.send({"crash": true})
		await _wait_for_exit(KILL_WAIT_MSEC)
	Supervisor.tell("kill_peer", {"peer": _number})
	await _wait_for_exit(KILL_WAIT_MSEC if OS.has_feature("windows") else INF)
	_channel.close()


## Makes the process leave the game and quit in good order, and waits for that.
func stop() -> void:
	_channel.send({"stop": true})
	await _wait_for_exit()


## Whether the process was alive when last heard from.
func is_running() -> bool:
	return _channel.is_open()


# The reply is empty if the peer ends without one.
func _request(method: String, arguments: Array) -> Dictionary:
	_last_request += 1
	var id := _last_request
	_channel.send({"id": id, "method": method, "arguments": arguments})
	while is_running() and not _replies.has(id):
		await _next_frame()
	var reply: Dictionary = _replies.get(id, {})
	_replies.erase(id)
	return reply


func _wait_for_start() -> void:
	while not _listener.is_connection_available():
		await _tree.process_frame
	_channel = ControlChannel.new(_listener.take_connection())
	_listener.stop()


func _wait_for_exit(limit_msec := INF) -> void:
	var deadline := Time.get_ticks_msec() + limit_msec
	while is_running() and Time.get_ticks_msec() < deadline:
		await _next_frame()


func _next_frame() -> void:
	await _tree.process_frame
	for reply in _channel.receive():
		_replies[reply.id] = reply


func _label(method: String) -> String:
	return "%s() in peer %d" % [method, _number]
