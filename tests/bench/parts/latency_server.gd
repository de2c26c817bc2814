extends Node
## A dedicated server at 60 Hz, which gives its one player to whoever joins.

const Level := preload("latency_level.gd")
const Station := preload("station.gd")

var _station: Station
var _level: Level
var _restless_chests: Array[NsBackpack] = []


func _ready() -> void:
	Engine.max_fps = 60
	_station = Station.new(get_tree(), "Server")
	_station.multiplayer.peer_connected.connect(func(id: int) -> void: _level.agent.peer_id = id)
	_station.host()


## Each restless chest changes once a second.
func _process(_delta: float) -> void:
	for index in range(Engine.get_process_frames() % 60, _restless_chests.size(), 60):
		var inventory := _restless_chests[index].inventory
		var coins := inventory.get_slot_item(0)
		inventory.set_quantity(coins.id, coins.quantity % 99 + 1)


func get_port() -> int:
	return _station.get_port()


func count_frames() -> int:
	return Engine.get_process_frames()


func set_setting(setting: String, value: Variant) -> void:
	ProjectSettings.set_setting(setting, value)


## A client's own goodbye may be lost on the way.
func drop_clients() -> void:
	for peer in _station.multiplayer.get_peers():
		_station.multiplayer.disconnect_peer(peer)


func load_level(near_chests: int, far_chests: int) -> void:
	_restless_chests = []
	if _level:
		_level.free()
	_level = Level.new(_station, near_chests, far_chests)
	_level.fill()


func stir_chests() -> void:
	_restless_chests = _level.chests


## They drift for ever and touch nothing, which costs the physics little.
func spawn_moving(count: int, around: Vector3) -> void:
	for index in count:
		var place := around + Vector3(index % 50, index / 50, 0)
		var item: NsWorldItem3D = _level.spawner.spawn_item(NsCatalog.find(&"key"), 1, place)
		item.collision_layer = 0
		item.collision_mask = 0
		item.gravity_scale = 0.0
		item.can_sleep = false
		item.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
		item.linear_damp = 0.0
		item.linear_velocity = Vector3.BACK


func describe_bag() -> Dictionary:
	return _level.describe_bag()
