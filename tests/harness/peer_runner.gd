extends SceneTree
## The main loop of a peer: loads the test's script and runs its methods on request.

const ControlChannel := preload("control_channel.gd")
const Supervisor := preload("supervisor.gd")
const Values := preload("values.gd")

var _case: NetworkTestCase
var _channel: ControlChannel


func _initialize() -> void:
	await process_frame
	_case = load(Supervisor.arguments("file")[0]).new()
	_case.name = TestCase.NODE_NAME
	root.add_child(_case)

	var stream := StreamPeerTCP.new()
	stream.connect_to_host(NetworkTestCase.LOOPBACK, int(Supervisor.arguments("control-port")[0]))
	while stream.poll() == OK and stream.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		await process_frame
	_channel = ControlChannel.new(stream)
	while _channel.is_open():
		for request in _channel.receive():
			if request.has("crash"):
				OS.kill(OS.get_process_id())
				return
			if request.has("stop"):
				await _case._tear_down()
				quit()
				return
			_answer(request)
		await process_frame
	quit(1)


func _answer(request: Dictionary) -> void:
	var result: Variant = await _case.callv(request.method, request.arguments)
	if not Values.is_plain(result):
		_case.fail("%s() returned %s, which cannot leave its process" % [request.method, result])
		result = null
	_channel.send({"id": request.id, "result": result})
