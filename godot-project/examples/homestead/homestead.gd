extends Node2D
## Hosts a game, or joins one with [code]-- --join[/code], and gives each player a farmer.

const FARMER := preload("farmer/farmer.tscn")
## A farmer's bag is saved under the name of its seat.
const SEATS: Array[String] = ["Red", "Blue", "Green", "Pink"]

@onready var _spawner: MultiplayerSpawner = $Spawner


# A game that has a project to itself says all this in the project settings.
func _init() -> void:
	ProjectSettings.set_setting("ns_backpack/item_folders", ["res://examples/homestead/items"])
	ProjectSettings.set_setting("ns_backpack/interest", 1)  # Same level.
	NsCatalog.rescan()
	var window := (Engine.get_main_loop() as SceneTree).root
	window.content_scale_size = Vector2i(480, 270)
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_VIEWPORT
	window.content_scale_aspect = Window.CONTENT_SCALE_ASPECT_KEEP
	window.content_scale_stretch = Window.CONTENT_SCALE_STRETCH_INTEGER
	window.canvas_item_default_texture_filter = Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	window.snap_2d_transforms_to_pixel = true


# Before the levels are ready, since their saves load then.
func _enter_tree() -> void:
	var peer := ENetMultiplayerPeer.new()
	var address := _get_argument("--address=", "127.0.0.1")
	var port := _get_argument("--port=", "24565").to_int()
	if "--join" in OS.get_cmdline_user_args():
		peer.create_client(address, port)
	else:
		peer.set_bind_ip(address)
		peer.create_server(port, SEATS.size() - 1)
		NsSaveGame.open("user://homestead/autosave")
	multiplayer.multiplayer_peer = peer


func _ready() -> void:
	_spawner.spawn_function = _make_farmer
	multiplayer.server_disconnected.connect(get_tree().quit)
	multiplayer.connection_failed.connect(get_tree().quit)
	if multiplayer.is_server():
		multiplayer.peer_connected.connect(_seat)
		multiplayer.peer_disconnected.connect(_unseat)
		_seat(1)


func _seat(peer: int) -> void:
	var seat := SEATS.find_custom(func(title: String) -> bool: return not $Farmers.has_node(title))
	_spawner.spawn(Vector2i(peer, seat))


func _unseat(peer: int) -> void:
	for farmer in $Farmers.get_children():
		if farmer.get_multiplayer_authority() == peer:
			farmer.free()


func _make_farmer(peer_and_seat: Vector2i) -> Farmer:
	var farmer: Farmer = FARMER.instantiate()
	farmer.name = SEATS[peer_and_seat.y]
	farmer.seat = peer_and_seat.y
	farmer.set_multiplayer_authority(peer_and_seat.x)
	if peer_and_seat.x == multiplayer.get_unique_id():
		farmer.ready.connect(($Hud as FarmHud).follow.bind(farmer))
	return farmer


func _get_argument(prefix: String, default: String) -> String:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with(prefix):
			return argument.trim_prefix(prefix)
	return default
