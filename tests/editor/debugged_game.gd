extends Node
## A game for the debugger's test, which knows nothing of the debugger. A client takes gems from a
## chest that is saved only much later.

const PORT_FILE := "res://port.txt"

var _chest := NsBackpack.new()
var _bag := NsBackpack.new()
var _agent := NsBackpackAgent.new()


func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if "--join" in OS.get_cmdline_user_args():
		peer.create_client("127.0.0.1", FileAccess.get_file_as_string(PORT_FILE).to_int())
	else:
		peer.set_bind_ip("127.0.0.1")
		peer.create_server(0)
		FileAccess.open(PORT_FILE, FileAccess.WRITE).store_string(str(peer.host.get_local_port()))
	multiplayer.multiplayer_peer = peer
	multiplayer.server_disconnected.connect(get_tree().quit)
	multiplayer.connection_failed.connect(get_tree().quit)
	_agent.backpacks = [_bag]
	var nodes := {"Chest": _chest, "Bag": _bag, "Agent": _agent}
	for node_name: String in nodes:
		nodes[node_name].name = node_name
		add_child(nodes[node_name])
	if multiplayer.is_server():
		_serve()
	else:
		_take_gems()


func _serve() -> void:
	var save := NsBackpackSave.new()
	save.key = "chest"
	save.delay = 3600.0
	_chest.add_child(save)
	_chest.inventory.add_with_data(NsCatalog.find(&"gem"), 7, {"cut": "[b]rose[/b]"})
	_chest.inventory.add(NsCatalog.find(&"pouch"))
	var pouch := _chest.inventory.get_slot_item(1).id
	var inside := NsLocation.on_grid(pouch, 0, Vector2i.ZERO)
	_chest.inventory.add_at(NsCatalog.find(&"knife"), 1, inside)
	_chest.inventory.wear(_chest.inventory.get_children(pouch)[0].id, 25.0)
	_agent.peer_id = await multiplayer.peer_connected


func _take_gems() -> void:
	var is_ready := func():
		return _chest.is_synced() and _agent.peer_id == multiplayer.get_unique_id()
	while not (is_ready.call() and _bag.is_synced()):
		await get_tree().process_frame
	var gems := _chest.get_slot(0).id
	_agent.request_transfer(_chest.inventory, gems, _bag.inventory, 3)
	await _agent.request_finished
	_agent.request_open(_chest.inventory)
	await _agent.request_finished
	_agent.request_transfer(_chest.inventory, gems, _bag.inventory, 3)
