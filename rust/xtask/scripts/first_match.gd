extends Node
## A match in a new project: a client takes gems from the chest that [code]level.gd[/code] makes.

signal build_told(build: String)

var _bag := NsBackpack.new()
var _agent := NsBackpackAgent.new()
var _chest: NsBackpack


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if "--tell-debugger" in arguments:
		_tell_debugger()
		return
	var port := arguments[-1].get_slice("=", 1).to_int()
	var peer := ENetMultiplayerPeer.new()
	if "--host" in arguments:
		peer.set_bind_ip("127.0.0.1")
		peer.create_server(port)
	else:
		peer.create_client("127.0.0.1", port)
	multiplayer.multiplayer_peer = peer
	_load_level()
	if multiplayer.is_server():
		await _serve()
	else:
		await _take_gems()
	get_tree().quit()


func _tell_debugger() -> void:
	await get_tree().process_frame
	var has_tab := EngineDebugger.has_capture("ns_backpack")
	print("debugger: %s, tab: %s" % [EngineDebugger.is_active(), has_tab])
	get_tree().quit()


func _load_level() -> void:
	var script: GDScript = load("res://level.gd")
	var level: Node = script.new()
	level.name = "Level"
	add_child(level)
	_chest = level.get_node("Chest")
	_bag.name = "Bag"
	add_child(_bag)
	_agent.name = "Agent"
	_agent.backpacks = [_bag]
	add_child(_agent)


func _serve() -> void:
	print("READY")
	_agent.peer_id = await multiplayer.peer_connected
	await _bag.changed
	_report(_describe_build())
	await multiplayer.peer_disconnected


func _take_gems() -> void:
	_agent.peer_id = multiplayer.get_unique_id()
	while not (_chest.is_synced() and _bag.is_synced()):
		await get_tree().process_frame
	_agent.request_open(_chest.inventory)
	await _agent.request_finished
	_agent.request_transfer(_chest.inventory, _chest.get_slot(0).id, _bag.inventory, 3)
	await _agent.request_finished
	_ask_build.rpc_id(1)
	_report(await build_told)
	multiplayer.multiplayer_peer.close()


func _report(server_build: String) -> void:
	var gem := NsCatalog.find(&"gem")
	print("SEES %s server" % server_build)
	print("SEES %d in the chest, %d in the bag" % [_chest.count_item(gem), _bag.count_item(gem)])


func _describe_build() -> String:
	var has_tools := ResourceLoader.exists("res://addons/ns_backpack/editor/plugin.gd")
	if has_tools != OS.has_feature("editor"):
		return "badly exported"
	if OS.has_feature("dedicated_server"):
		var is_stripped := NsCatalog.find(&"gem").icon is PlaceholderTexture2D
		return "stripped dedicated" if is_stripped else "dedicated"
	return "release" if OS.has_feature("template_release") else "editor"


@rpc("any_peer", "reliable")
func _ask_build() -> void:
	_tell_build.rpc(_describe_build())


@rpc("reliable")
func _tell_build(build: String) -> void:
	build_told.emit(build)
