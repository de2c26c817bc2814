class_name NetworkTestCase
extends TestCase
## The base of a test that spans several Godot processes on loopback.
##
## A peer has all of these methods too: [code]await peer.run("host")[/code] makes it the server.

enum Transport { ENET, WEBSOCKET }

const LOOPBACK := "127.0.0.1"
const HOUR_MSEC := 3_600_000

var _peers: Array[TestPeer] = []
var _is_hosting := false


## Starts a process that is not yet in any game. It is stopped after the test.
## Its [code]user://[/code] is its own, or shared by this test's peers of one [param profile].
func start_peer(profile := "") -> TestPeer:
	var peer := TestPeer.new(self, _peers.size() + 1, profile)
	_peers.append(peer)
	await peer._wait_for_start()
	return peer


## Starts a peer and has it join the server at [param port].
## If this process is that server, it too has seen the client by the time this returns.
func start_client(port: int, transport := Transport.ENET) -> TestPeer:
	var peer := await start_peer()
	var id: Variant = await peer.run("join", [port, transport])
	if id and _is_hosting:
		await _poll(func() -> bool: return id in multiplayer.get_peers(), PATIENCE)
	return peer


## Makes this process the server, and returns its port.
func host(transport := Transport.ENET) -> int:
	_is_hosting = true
	if transport == Transport.WEBSOCKET:
		var port := _find_free_tcp_port()
		var websocket: MultiplayerPeer = OptionalClass.make(&"WebSocketMultiplayerPeer")
		_use(websocket, websocket.create_server(port, LOOPBACK))
		return port
	var enet := ENetMultiplayerPeer.new()
	enet.set_bind_ip(LOOPBACK)
	_use(enet, enet.create_server(0))
	return enet.host.get_local_port()


## Connects this process to the server at [param port], and returns its peer id.
func join(port: int, transport := Transport.ENET) -> int:
	var place := _find_caller()
	if transport == Transport.WEBSOCKET:
		var websocket: MultiplayerPeer = OptionalClass.make(&"WebSocketMultiplayerPeer")
		_use(websocket, websocket.create_client("ws://%s:%d" % [LOOPBACK, port]))
	else:
		var enet := ENetMultiplayerPeer.new()
		# A client heeds the address only when it is given a local port too.
		enet.set_bind_ip(LOOPBACK)
		_use(enet, enet.create_client(LOOPBACK, port, 0, 0, 0, _find_free_udp_port()))
	if not await _poll(func() -> bool: return 1 in multiplayer.get_peers(), PATIENCE):
		_fail("no server answered at port %d" % port, "", place)
		return 0
	return get_peer_id()


## Closes this process's connection, and makes it offline again.
func leave() -> void:
	_is_hosting = false
	if multiplayer.multiplayer_peer != null:
		multiplayer.multiplayer_peer.close()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


## This process's multiplayer id.
func get_peer_id() -> int:
	return multiplayer.get_unique_id()


## The ENet or WebSocket peer of this process, or of a [param branch], even if it is capped.
func get_transport(branch: Node = self) -> MultiplayerPeer:
	var peer := branch.multiplayer.multiplayer_peer
	return peer.inner if peer is CappedPeer else peer


## In a run with capped packets, wraps [param peer] so that a larger packet fails the test.
## [method host] and [method join] do this themselves.
func cap_if_asked(peer: MultiplayerPeer) -> MultiplayerPeer:
	var caps := Supervisor.arguments("packet-cap")
	if caps.is_empty() or peer is CappedPeer:
		return peer
	var capped := CappedPeer.new(peer, int(caps[0]))
	capped.refused.connect(_on_packet_refused)
	return capped


## The bytes that ENet has [code]sent[/code] and [code]received[/code] in this process since the
## last call, with ENet's headers and without UDP's.
func take_traffic() -> Dictionary:
	var connection: ENetConnection = get_transport().host
	return {
		"sent": int(connection.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA)),
		"received": int(connection.pop_statistic(ENetConnection.HOST_TOTAL_RECEIVED_DATA)),
	}


## Stops this process's keep-alive pings on its present ENet connections.
## Call it on both ends, and an idle game has no traffic at all.
func silence_pings() -> void:
	var connection: ENetConnection = get_transport().host
	for link in connection.get_peers():
		link.ping_interval(HOUR_MSEC)


## Starts a bad connection to the ENet server at [param port]. Clients join the relay's own port.
func start_relay(port: int, delay := 0.0, loss := 0.0, random_seed := 1) -> UdpRelay:
	var relay := UdpRelay.new(port, random_seed)
	relay.delay = delay
	relay.loss = loss
	get_tree().root.add_child(relay)
	return own(relay)


func _use(peer: MultiplayerPeer, opened: Error) -> void:
	if opened == OK:
		multiplayer.multiplayer_peer = cap_if_asked(peer)
	else:
		fail("cannot open the connection: %s" % error_string(opened))


func _on_packet_refused(size: int) -> void:
	fail("a packet of %d bytes is over the cap" % size)


func _find_free_tcp_port() -> int:
	var probe := TCPServer.new()
	probe.listen(0, LOOPBACK)
	return probe.get_local_port()


func _find_free_udp_port() -> int:
	var probe := PacketPeerUDP.new()
	probe.bind(0, LOOPBACK)
	return probe.get_local_port()


func _stop_polling() -> void:
	get_tree().multiplayer_poll = false


func _tear_down() -> void:
	# All stop listening before any leaves, so that none logs errors about a half-closed game.
	_stop_polling()
	for peer in _peers:
		await peer._request("_stop_polling", [])
	for peer in _peers:
		await peer.stop()
	await get_tree().process_frame
	leave()
	await super()
	get_tree().multiplayer_poll = true
