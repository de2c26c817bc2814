extends Node
## The bad connection, in a process of its own so that a slow frame at either end does not stall it.

const ROUND_TRIP_SECONDS := 0.2
const LOSS := 0.05

var _relay: UdpRelay
var _seed := 0


func _ready() -> void:
	Engine.max_fps = 500


## Replaces the last connection, and returns the port for the client.
func open(server_port: int) -> int:
	if _relay:
		_relay.free()
	_seed += 1
	_relay = UdpRelay.new(server_port, _seed)
	_relay.delay = ROUND_TRIP_SECONDS / 2.0
	_relay.loss = LOSS
	add_child(_relay)
	return _relay.port
