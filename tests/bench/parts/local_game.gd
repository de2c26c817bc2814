extends RefCounted
## A server and its clients in this one process, joined by real sockets.

const Measure := preload("measure.gd")
const Station := preload("station.gd")
## ENet's default interval is 0.5 s, so the last ping is answered by then.
const LAST_PING_SECONDS := 1.5

var server: Station
var clients: Array[Station] = []


func _init(tree: SceneTree, client_count: int) -> void:
	server = Station.new(tree, "Server")
	server.host()
	for index in client_count:
		clients.append(Station.new(tree, "Client%d" % index))
		clients[-1].join(server.get_port())


func wait_for_clients() -> void:
	var all_are_in := func() -> bool: return server.multiplayer.get_peers().size() == clients.size()
	await Measure.until(all_are_in, "every client connects")
	for station in get_stations():
		station.silence_pings()
	await fall_silent()


func get_stations() -> Array[Station]:
	var stations := clients.duplicate()
	stations.push_front(server)
	return stations


## Lets what is on its way arrive, and starts every count of bytes from 0.
func fall_silent() -> void:
	await Measure.wait(LAST_PING_SECONDS)
	for station in get_stations():
		station.take_sent()
		station.take_received()


## Has every client load a grid that the server has, and waits until they have its state.
func share(original: NsBackpackGrid) -> Array[NsBackpackGrid]:
	var replicas: Array[NsBackpackGrid] = []
	for client in clients:
		replicas.append(client.add_grid(original.name, Vector2i.ONE))
	for replica in replicas:
		await Measure.until(replica.is_synced, "%s is synced" % original.name)
	return replicas
