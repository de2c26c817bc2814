extends RefCounted
## A node in another process, whose methods are called over a socket of their own.
##
## The process ends when this one does, and writes to the same log.

const ControlChannel := preload("../../harness/control_channel.gd")
const Measure := preload("measure.gd")
const Station := preload("station.gd")

var _listener := TCPServer.new()
var _channel: ControlChannel
var _process: int


func _init(script: Script) -> void:
	_listener.listen(0, Station.LOOPBACK)
	var arguments := ["--headless", "--no-header"]
	arguments += ["--path", ProjectSettings.globalize_path("res://")]
	arguments += ["--script", "res://bench/parts/remote_runner.gd", "--"]
	arguments += [script.resource_path, str(_listener.get_local_port())]
	_process = OS.create_process(OS.get_executable_path(), arguments)


## Arguments and result are plain values.
func run(method: String, arguments := []) -> Variant:
	if _channel == null:
		if not await Measure.until(_listener.is_connection_available, "a process starts"):
			return null
		_channel = ControlChannel.new(_listener.take_connection())
	_channel.send({"method": method, "arguments": arguments})
	while Measure.require(_channel.is_open(), "the other process lives"):
		for reply in _channel.receive():
			return reply.result
		await Engine.get_main_loop().process_frame
	return null


func stop() -> void:
	_channel.send({"stop": true})
	await Measure.until(func() -> bool: return not OS.is_process_running(_process), "it ends")
