class_name ServersExample
extends Control
## Two servers that share one database, and a player who travels between them with a backpack.
##
## Each process is given [code]--ports=NORTH,SOUTH[/code]. A server is also given
## [code]--island=0[/code] or [code]1[/code], and [code]--database=ADDRESS[/code].

const ISLANDS: Array[String] = ["North Island", "South Island"]
const TRAVELLER := preload("traveller.tscn")
const LOOPBACK := "127.0.0.1"

## What the crate of each island starts with.
@export var north_loot: Array[NsStartItem] = []
@export var south_loot: Array[NsStartItem] = []

## The player's backpack, while they are on this island.
var traveller: NsBackpack

var _island := 0
var _ports := Lobby.get_argument("ports", "24565,24566").split(",")

@onready var _crate: NsBackpack = $Crate
@onready var _title: Label = %Title
@onready var _hint: Label = %Hint
@onready var _travel: Button = %Travel


func _ready() -> void:
	if Lobby.get_argument("island"):
		_serve(Lobby.get_argument("island").to_int())
	else:
		multiplayer.connected_to_server.connect(_on_arrived)
		_travel_to(0)


func _serve(island: int) -> void:
	_title.text = "The server of " + ISLANDS[island]
	_travel.hide()
	# The password is not in the address: the addon reads it from PGPASSWORD.
	if not NsSaveGame.open(Lobby.get_argument("database")):
		get_tree().quit(1)
		return
	var save: NsBackpackSave = $Crate/Save
	save.loaded.connect(_fill_crate.bind(south_loot if island else north_loot))
	save.key = "crate/%d" % island
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(LOOPBACK)
	peer.create_server(_ports[island].to_int(), 1)
	multiplayer.multiplayer_peer = peer
	multiplayer.peer_connected.connect(_welcome)
	multiplayer.peer_disconnected.connect(_remove_traveller.unbind(1))
	print("READY")
	_remove_traveller()


func _fill_crate(report: NsLoadReport, loot: Array[NsStartItem]) -> void:
	if report.is_new:
		for find in loot:
			_crate.add_item(find.item, find.quantity)


func _welcome(peer_id: int) -> void:
	var agent := _add_traveller()
	agent.peer_id = peer_id
	agent.open(_crate.inventory)
	var save: NsBackpackSave = traveller.get_node(^"Save")
	# The other server may ask for the key before this one has seen the player leave.
	save.handed_over.connect(_remove_traveller)
	# A real game uses an account that it has verified.
	save.key = "player/traveller"
	_hint.text = "The player is here."


func _travel_to(island: int) -> void:
	_island = island
	_remove_traveller()
	_title.text = "Sailing to %s…" % ISLANDS[island]
	_travel.disabled = true
	multiplayer.multiplayer_peer.close()
	var peer := ENetMultiplayerPeer.new()
	peer.create_client(LOOPBACK, _ports[island].to_int())
	multiplayer.multiplayer_peer = peer


func _on_arrived() -> void:
	_show_through(_add_traveller())
	_title.text = ISLANDS[_island]
	_hint.text = "Drag loot from the crate into your backpack, and take it to the other server."
	_travel.text = "Sail to " + ISLANDS[1 - _island]
	_travel.disabled = false


func _on_travel_pressed() -> void:
	_travel_to(1 - _island)


func _add_traveller() -> NsBackpackAgent:
	traveller = TRAVELLER.instantiate()
	add_child(traveller)
	(%BackpackView as NsInventoryView).backpack = traveller
	return traveller.get_node(^"Agent")


func _remove_traveller() -> void:
	_show_through(null)
	(%BackpackView as NsInventoryView).backpack = null
	_hint.text = "The player is elsewhere."
	if traveller:
		remove_child(traveller)
		traveller.queue_free()
		traveller = null


func _show_through(agent: NsBackpackAgent) -> void:
	(%CrateView as NsInventoryView).agent = agent
	(%BackpackView as NsInventoryView).agent = agent
