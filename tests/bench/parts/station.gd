extends Node
## A branch of the scene tree that is a whole peer, with its own ENet socket on 127.0.0.1.

const LOOPBACK := "127.0.0.1"
const MOST_CLIENTS := 256
const HOUR_MSEC := 3_600_000
## A peer may block for many seconds while it makes thousands of nodes.
const TIMEOUT_MSEC := 60_000

var enet := ENetMultiplayerPeer.new()


func _init(tree: SceneTree, station_name: String) -> void:
	name = station_name
	var api := SceneMultiplayer.new()
	api.server_relay = false
	api.peer_connected.connect(_be_patient_with)
	tree.set_multiplayer(api, "/root/" + station_name)
	tree.root.add_child(self)
	enet.set_bind_ip(LOOPBACK)


## A hash of every item, with its id, place and data.
static func digest(inventory: NsInventory) -> int:
	var state := []
	for item in inventory.get_items():
		var at := item.location
		state.append([item.id, item.definition.id, item.quantity, item.data])
		state.append([at.parent_id, at.slot, at.grid, at.position, at.rotation])
	return hash(state)


func host() -> void:
	enet.create_server(0, MOST_CLIENTS)
	multiplayer.multiplayer_peer = enet


func get_port() -> int:
	return enet.host.get_local_port()


func join(port: int) -> void:
	# A client heeds its bind address only when it is given a local port too.
	var probe := PacketPeerUDP.new()
	probe.bind(0, LOOPBACK)
	var local_port := probe.get_local_port()
	probe.close()
	enet.create_client(LOOPBACK, port, 0, 0, 0, local_port)
	multiplayer.multiplayer_peer = enet


## Closes the connection. The station can join again.
func leave() -> void:
	enet.close()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	enet = ENetMultiplayerPeer.new()
	enet.set_bind_ip(LOOPBACK)


func add_grid(grid_name: String, size: Vector2i) -> NsBackpackGrid:
	var grid := NsBackpackGrid.new()
	grid.name = grid_name
	grid.grid_width = size.x
	grid.slot_count = size.x * size.y
	add_child(grid)
	return grid


func add_agent(backpack: Node) -> NsBackpackAgent:
	var agent := NsBackpackAgent.new()
	agent.name = "AgentOf" + backpack.name
	agent.backpacks = [backpack]
	agent.reach = 0.0
	add_child(agent)
	return agent


## ENet's own keep-alive pings would be counted as the addon's bytes.
func silence_pings() -> void:
	for link in enet.host.get_peers():
		link.ping_interval(HOUR_MSEC)


## The bytes since the last call, with ENet's headers and without UDP's.
func take_sent() -> int:
	return int(enet.host.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA))


func take_received() -> int:
	return int(enet.host.pop_statistic(ENetConnection.HOST_TOTAL_RECEIVED_DATA))


func _be_patient_with(peer: int) -> void:
	enet.get_peer(peer).set_timeout(32, TIMEOUT_MSEC, TIMEOUT_MSEC)
