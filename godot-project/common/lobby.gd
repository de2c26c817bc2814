class_name Lobby
extends CanvasLayer
## The host, join and solo menu.
##
## These arguments after [code]--[/code] skip it: [code]--host[/code], [code]--join[/code] or
## [code]--solo[/code], with [code]--address=[/code] and [code]--port=[/code].
## [code]--match[/code] plays [member match_script].

## This peer is now a server, a connected client or a solo player.
signal started

const DEFAULT_PORT := 24565
const MAX_CLIENTS := 7

## Why the last game ended. It outlives the reload that brings the menu back.
static var _farewell := ""

## The heading.
@export var title := ""
## The line under the heading.
@export var subtitle := ""
## A [ScriptedMatch] that plays the scene.
@export_file("*.gd") var match_script := ""

@onready var _address: LineEdit = %Address
@onready var _port: SpinBox = %Port
@onready var _status: Label = %Status


func _ready() -> void:
	(%Title as Label).text = title
	(%Subtitle as Label).text = subtitle
	(%Solo as Button).grab_focus()
	_address.text = get_argument("address", _address.text)
	_port.value = get_argument("port", str(DEFAULT_PORT)).to_int()
	_status.text = _farewell
	multiplayer.connected_to_server.connect(_start)
	multiplayer.connection_failed.connect(leave.bind("No host answered."))
	multiplayer.server_disconnected.connect(leave.bind("The host has left."))
	if _farewell.is_empty():
		_follow_arguments.call_deferred()


## Whether [code]--flag[/code] is on the command line.
static func has_flag(flag: String) -> bool:
	return "--" + flag in OS.get_cmdline_user_args()


## The value of [code]--key=value[/code] on the command line.
static func get_argument(key: String, default := "") -> String:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % key):
			return argument.get_slice("=", 1)
	return default


## Listens at the address and port in the menu.
func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if _address.text != "*" and not _address.text.is_valid_ip_address():
		_status.text = "To host, enter an IP address of this computer, or * for all."
		return
	peer.set_bind_ip(_address.text)
	if _use(peer, peer.create_server(int(_port.value), MAX_CLIENTS)):
		print("READY")
		_start()


## Connects to the address and port in the menu.
func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if _use(peer, peer.create_client(_address.text, int(_port.value))):
		_status.text = "Connecting…"


## Starts with no network.
func play_solo() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	_start()


## Ends the game, and shows the menu again with [param reason].
func leave(reason: String) -> void:
	_farewell = reason
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_restart.call_deferred(get_tree())


static func _restart(tree: SceneTree) -> void:
	var peer := tree.get_multiplayer().multiplayer_peer
	# The scene goes first: offline, a client would count as the server of what it still holds.
	tree.reload_current_scene()
	peer.close()
	tree.get_multiplayer().multiplayer_peer = OfflineMultiplayerPeer.new()


func _follow_arguments() -> void:
	if has_flag("match"):
		var script: GDScript = load(match_script)
		var scripted: Node = script.new()
		scripted.name = "Match"
		started.connect(add_sibling.bind(scripted), CONNECT_ONE_SHOT)
	if has_flag("host"):
		host()
	elif has_flag("join"):
		join()
	elif has_flag("solo"):
		play_solo()


func _use(peer: MultiplayerPeer, opened: Error) -> bool:
	if opened == OK:
		multiplayer.multiplayer_peer = peer
	else:
		_status.text = "Cannot use that address and port: %s." % error_string(opened)
	return opened == OK


func _start() -> void:
	hide()
	started.emit()
