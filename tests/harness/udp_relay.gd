class_name UdpRelay
extends Node
## Forwards UDP between clients and a server on loopback, late and with gaps.
## Made by [method NetworkTestCase.start_relay]. Its settings may change at any time.

## Seconds that each packet is held, in each direction.
var delay := 0.0
## Up to this many further seconds, at random, which also reorders packets.
var jitter := 0.0
## The share of packets that is dropped, from 0 to 1.
var loss := 0.0
## How many packets were dropped.
var dropped := 0
## The port that clients join.
var port: int:
	get:
		return _listener.get_local_port()

var _server_port: int
var _listener := UDPServer.new()
var _random := RandomNumberGenerator.new()
# Each client has a socket of its own towards the server, which tells clients apart by port.
var _server_sides: Dictionary[PacketPeerUDP, PacketPeerUDP] = {}
var _held: Array[HeldPacket] = []


class HeldPacket:
	var bytes: PackedByteArray
	var target: PacketPeerUDP
	var due_msec: float


func _init(server_port: int, random_seed: int) -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	_server_port = server_port
	_random.seed = random_seed
	_listener.listen(0, NetworkTestCase.LOOPBACK)


func _process(_delta: float) -> void:
	_listener.poll()
	while _listener.is_connection_available():
		var server_side := PacketPeerUDP.new()
		server_side.bind(0, NetworkTestCase.LOOPBACK, 1 << 20)
		server_side.set_dest_address(NetworkTestCase.LOOPBACK, _server_port)
		_server_sides[_listener.take_connection()] = server_side
	for client_side in _server_sides:
		_hold_packets(client_side, _server_sides[client_side])
		_hold_packets(_server_sides[client_side], client_side)
	_send_due_packets()


func _hold_packets(source: PacketPeerUDP, target: PacketPeerUDP) -> void:
	while source.get_available_packet_count() > 0:
		var packet := HeldPacket.new()
		packet.bytes = source.get_packet()
		packet.target = target
		packet.due_msec = Time.get_ticks_msec() + (delay + jitter * _random.randf()) * 1000.0
		if _random.randf() < loss:
			dropped += 1
		else:
			_held.append(packet)


func _send_due_packets() -> void:
	var now := Time.get_ticks_msec()
	var waiting: Array[HeldPacket] = []
	for packet in _held:
		if packet.due_msec <= now:
			packet.target.put_packet(packet.bytes)
		else:
			waiting.append(packet)
	_held = waiting
