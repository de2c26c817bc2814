# gdlint: disable=max-public-methods
extends Node
## A bag and a chest. In a browser they are saved, or with a port in the address they join a match.
## Outside one, this serves that match. The page calls the public methods through `callGame`.

const WORLD := "user://world"
const SLOT := "user://slots/quick"

var _gem := NsCatalog.find(&"gem")
var _views := {}
var _saves := {}
var _events := []
var _data_at_start := {}
var _server_says := {}
var _agent: NsBackpackAgent
var _window: JavaScriptObject
var _callback: JavaScriptObject


func _ready() -> void:
	if not OS.has_feature("web"):
		_serve(OS.get_cmdline_user_args()[-1].get_slice("=", 1).to_int())
		return
	_window = JavaScriptBridge.get_interface("window")
	var query: String = _window.location.search
	if query.begins_with("?port="):
		_join(query.get_slice("=", 1).to_int())
	else:
		_play_alone(query != "?no_game")
	_add_view($Bag, Vector2(30, 30))
	_add_view($Chest, Vector2(350, 30))
	_callback = JavaScriptBridge.create_callback(_answer)
	_window.callGame = _callback


func add_gems(backpack: String, quantity: int) -> int:
	return get_node(backpack).inventory.add(_gem, quantity)


## Its save is large enough to be packed, and has text that is not ASCII.
func write_diary(pages: int) -> int:
	return $Chest.inventory.set_own_data({"diary": "Grüße 💎 ".repeat(pages)})


func read_diary() -> String:
	return $Chest.inventory.get_own_data().get("diary", "")


## Each stack, as in "Bag 2,1 x7".
func get_stacks() -> Array:
	var stacks := []
	for backpack in [$Bag, $Chest]:
		for item: NsItem in backpack.inventory.get_items():
			var cell := item.location.position
			stacks.append("%s %d,%d x%d" % [backpack.name, cell.x, cell.y, item.quantity])
	return stacks


func get_cell_center(backpack: String, x: int, y: int) -> Dictionary:
	var view: NsInventoryView = _views[backpack]
	var rect := view.get_location_rect(NsLocation.on_grid(0, 0, Vector2i(x, y)))
	var center := view.global_position + rect.get_center()
	return {"x": center.x, "y": center.y}


func get_events() -> Array:
	return _events


func forget_events() -> void:
	_events.clear()


func get_frames() -> int:
	return Engine.get_process_frames()


func set_delay(seconds: float) -> void:
	for save: NsBackpackSave in _saves.values():
		save.delay = seconds


func save_now(backpack: String) -> bool:
	return _saves[backpack].save_now()


func flush() -> void:
	_events.append("flushed: %s" % await NsSaveGame.flush().finished)


func set_data(data: Dictionary) -> bool:
	return NsSaveGame.set_data(data)


func get_data_at_start() -> Dictionary:
	return _data_at_start


func get_keys() -> Array:
	return NsSaveGame.get_keys()


func save_slot() -> bool:
	return NsSaveGame.save_slot(SLOT)


func load_slot() -> bool:
	return NsBackpackSave.has_slot(SLOT) and NsSaveGame.load_slot(SLOT)


func quit() -> void:
	get_tree().quit()


func open_chest() -> void:
	_agent.request_open($Chest.inventory)


func is_synced() -> bool:
	return _agent.peer_id > 1 and $Bag.is_synced() and $Chest.is_synced()


## A browser has 32 bits and the server 64, which must not change a roll.
func roll_loot() -> Array:
	var table := NsLootTable.new()
	table.min_rolls = 10
	table.max_rolls = 20
	for weight in range(1, 4):
		var entry := NsLootEntry.new()
		entry.preset = NsItemPreset.new()
		entry.preset.definition = _gem
		entry.weight = weight
		entry.max_quantity = 6 * weight
		table.entries.append(entry)
	return table.roll(1 << 40).map(func(preset: NsItemPreset) -> int: return preset.quantity)


func ask_server() -> Dictionary:
	_report.rpc_id(1)
	return _server_says


func order_gems(quantity: int) -> void:
	_deliver_later.rpc_id(1, quantity)


func _answer(arguments: Array) -> void:
	_window.gameAnswer = JSON.stringify(callv(arguments[0], JSON.parse_string(arguments[1])))


func _add_view(backpack: Node, place: Vector2) -> void:
	var view := NsInventoryView.new()
	view.backpack = backpack
	view.agent = _agent
	view.position = place
	add_child(view)
	_views[String(backpack.name)] = view


func _play_alone(opens_game: bool) -> void:
	if opens_game and NsSaveGame.open(WORLD):
		_data_at_start = NsSaveGame.get_data()
	for backpack in [$Bag, $Chest]:
		var save := NsBackpackSave.new()
		save.key = backpack.name
		save.delay = 0.1
		save.loaded.connect(func(_report: NsLoadReport) -> void: _note(save, "loaded"))
		save.saved.connect(_note.bind(save, "saved"))
		save.failed.connect(func(message: String) -> void: _note(save, "failed: " + message))
		backpack.add_child(save)
		_saves[save.key] = save


func _note(save: NsBackpackSave, event: String) -> void:
	_events.append("%s %s" % [save.key, event])


func _note_answer(_id: int, code: int) -> void:
	_events.append("answer %d" % code)


func _add_agent() -> void:
	_agent = NsBackpackAgent.new()
	_agent.name = "Agent"
	_agent.backpacks = [$Bag]
	_agent.request_finished.connect(_note_answer)
	add_child(_agent)


## A page's first frame can take longer than a handshake may by default.
func _new_peer() -> WebSocketMultiplayerPeer:
	var peer := WebSocketMultiplayerPeer.new()
	peer.handshake_timeout = 600
	return peer


func _serve(port: int) -> void:
	var peer := _new_peer()
	peer.create_server(port, "127.0.0.1")
	multiplayer.multiplayer_peer = peer
	_add_agent()
	add_gems("Chest", 7)
	print("READY")
	_agent.peer_id = await multiplayer.peer_connected


func _join(port: int) -> void:
	var peer := _new_peer()
	peer.create_client("ws://127.0.0.1:%d" % port)
	multiplayer.multiplayer_peer = peer
	_add_agent()
	await multiplayer.connected_to_server
	_agent.peer_id = multiplayer.get_unique_id()


@rpc("any_peer", "reliable")
func _report() -> void:
	_hear_report.rpc({"stacks": get_stacks(), "loot": roll_loot()})


@rpc("reliable")
func _hear_report(report: Dictionary) -> void:
	_server_says = report


@rpc("any_peer", "reliable")
func _deliver_later(quantity: int) -> void:
	for gem in quantity:
		await get_tree().create_timer(0.1).timeout
		add_gems("Bag", 1)
