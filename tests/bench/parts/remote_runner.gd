extends SceneTree
## The other end of remote.gd. Its arguments: the node's script, and the port to call back.

const ControlChannel := preload("../../harness/control_channel.gd")
const Station := preload("station.gd")


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	var node: Node = load(arguments[0]).new()
	root.add_child(node)
	var stream := StreamPeerTCP.new()
	stream.connect_to_host(Station.LOOPBACK, int(arguments[1]))
	while stream.poll() == OK and stream.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		await process_frame
	var channel := ControlChannel.new(stream)
	while channel.is_open():
		for request in channel.receive():
			if request.has("stop"):
				quit()
				return
			channel.send({"result": await node.callv(request.method, request.arguments)})
		await process_frame
	quit(1)
