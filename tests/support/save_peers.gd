extends NetworkTestCase
## The base of tests in which a dedicated server and a client have a chest and the client's body.
##
## Peers are started with a profile, so that a later process finds an earlier one's files.

const Kit := preload("save_kit.gd")

var storage := NsBackpackSave.STORAGE_SERVER
var chest: NsBackpack
var body: NsBackpack
var heard: SignalRecorder


class StrictSave:
	extends NsBackpackSave

	func _accept_loadout(inventory: NsInventory, _report: NsLoadReport) -> bool:
		if inventory.count(Kit.item("coin")) == 77:
			return NsRefusal.refuse(NsRefusal.TOO_HEAVY)
		return inventory.count(Kit.item("coin")) < 90


## Starts the server with its chest, and returns it and its port.
func start_server() -> Array:
	var server := await start_peer("server")
	var port: int = await server.run("host")
	await server.run("add_chest")
	return [server, port]


## Starts the player's process with [param file] as their save, if it is not empty, and joins.
func start_player(server: TestPeer, port: int, file := "") -> TestPeer:
	var client := await start_peer("player")
	if file:
		await client.run("write_file", [file])
	await client.run("join", [port])
	await client.run("add_chest")
	await spawn(server, client)
	return client


## Gives the player a new body, and waits until it has loaded or failed.
func spawn(server: TestPeer, client: TestPeer) -> void:
	await client.run("remove_body")
	await server.run("add_body", [await client.run("get_peer_id")])
	await client.run("add_body")
	await server.until("has_heard")
	await client.until("is_in_control")


func add_chest() -> void:
	chest = _make("Chest", "chest")
	chest.start_items[0].item = Kit.item("gem")
	add(chest)


func add_body(peer_id := 0) -> void:
	remove_body()
	body = _make("Body", "player")
	var save: NsBackpackSave = body.get_node("Save")
	save.storage = storage
	heard = record(save.loaded).also(save.failed)
	add(body)
	if peer_id:
		body.get_node("Agent").peer_id = peer_id


func remove_body() -> void:
	if is_instance_valid(body):
		body.free()


func has_heard() -> bool:
	return heard.count > 0


func get_signals() -> Array:
	return heard.names


func get_signal_arguments() -> Array:
	return heard.calls


func is_in_control() -> bool:
	return body.is_synced() and body.get_node("Agent").is_local()


## The coins and gems that the body has.
func get_wealth() -> Array:
	return [body.count_item(Kit.item("coin")), body.count_item(Kit.item("gem"))]


func count_in_chest() -> int:
	return chest.count_item(Kit.item("gem"))


func count_stored(key: String, kind: String) -> int:
	return Kit.count_stored(key, kind)


func write_file(text: String) -> void:
	Kit.write("player", text)


func read_file() -> String:
	return Kit.read("player")


func give(kind: String, quantity: int) -> void:
	body.add_item(Kit.item(kind), quantity)


func set_delay(delay: float) -> void:
	body.get_node("Save").delay = delay


func die() -> void:
	body.get_node("Agent").alive = false


## Opens the chest and takes the gem, as a player does. Returns the last answer.
func loot_gem() -> int:
	var agent: NsBackpackAgent = body.get_node("Agent")
	await until(func(): return count_in_chest() == 1)
	agent.request_open(chest.inventory)
	await agent.request_finished
	agent.request_transfer(chest.inventory, chest.get_slot(0).id, body.inventory)
	return (await agent.request_finished)[1]


func _make(node_name: String, key: String) -> NsBackpack:
	var save := StrictSave.new()
	save.delay = 0.05
	var backpack := Kit.make_body(key, save)
	backpack.name = node_name
	if key == "chest":
		backpack.get_node("Agent").free()
	return backpack
