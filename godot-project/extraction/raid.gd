class_name Raid
extends Node3D
## The extraction demo: puts bodies into the level, and takes them out.

const PLAYER := preload("res://extraction/character/player.tscn")
const SCAVENGER := preload("res://extraction/character/scavenger.tscn")
const CONTROLS := preload("res://extraction/character/controls.tscn")
const JACKETS: Array[Color] = [Color("4f7cac"), Color("c8553d"), Color("e0a93b"), Color("8a63b5")]

## This peer's latest body, or null.
var local_character: Character

# The rest is the server's.
var _bodies: Dictionary[int, Character] = {}
var _seats: Array[int] = []
var _spawn_count := 0

@onready var _spawner: MultiplayerSpawner = $CharacterSpawner
@onready var _hud: Hud = $Hud


func _ready() -> void:
	_spawner.spawn_function = _make_character
	($Level/LandingPad as LandingPad).extracted.connect(_on_extracted)
	multiplayer.peer_disconnected.connect(_remove_player)


func _physics_process(_delta: float) -> void:
	if is_instance_valid(local_character) and local_character.agent.alive:
		_report_pose.rpc_id(1, local_character.position, local_character.look)


## Asks the server for a new body.
func deploy() -> void:
	_deploy.rpc_id(1)


## Every body in the level, alive or dead.
func get_characters() -> Array[Character]:
	var characters: Array[Character] = []
	characters.assign($Characters.find_children("*", "CharacterBody3D", false, false))
	return characters


@rpc("any_peer", "call_local", "reliable")
func _deploy() -> void:
	var peer := multiplayer.get_remote_sender_id()
	if not multiplayer.is_server() or _find_living_body(peer):
		return
	if peer not in _seats:
		_seats.append(peer)
	var seat := _seats.find(peer)
	var start := ($Level/Start as Node3D).position + Vector3.RIGHT * 1.6 * (seat % 4)
	var jacket := JACKETS[seat % JACKETS.size()]
	_bodies[peer] = _spawn(
		{"peer": peer, "title": "Player %d" % (seat + 1), "at": start, "jacket": jacket}
	)


# Sent to this node, which every peer always has: a body may be gone when the packet arrives.
@rpc("any_peer", "call_local", "unreliable_ordered")
func _report_pose(at: Vector3, look: Vector2) -> void:
	var character := _find_living_body(multiplayer.get_remote_sender_id())
	if character and at.is_finite() and look.is_finite():
		character.shared_position = at
		character.shared_look = look


@rpc("call_local", "reliable")
func _tell_extracted(worth: int) -> void:
	_hud.show_extraction(worth)


func _find_living_body(peer: int) -> Character:
	if is_instance_valid(_bodies.get(peer)) and _bodies[peer].agent.alive:
		return _bodies[peer]
	return null


func _spawn(data: Dictionary) -> Character:
	_spawn_count += 1
	return _spawner.spawn(data.merged({"name": "Character%d" % _spawn_count}))


func _make_character(data: Dictionary) -> Character:
	var character: Character = (PLAYER if "peer" in data else SCAVENGER).instantiate()
	character.name = data.name
	character.peer_id = data.get("peer", 1)
	character.display_name = data.title
	character.jacket = data.jacket
	character.position = data.at
	character.shared_position = data.at
	if data.get("peer") == multiplayer.get_unique_id():
		var controls: Controls = CONTROLS.instantiate()
		character.is_steered = true
		character.add_child(controls)
		character.ready.connect(_take_control.bind(controls))
	return character


func _take_control(controls: Controls) -> void:
	if is_instance_valid(local_character):
		local_character.get_node(^"Controls").queue_free()
	local_character = controls.character
	_hud.follow(controls)


func _remove_player(peer: int) -> void:
	var character := _find_living_body(peer)
	_bodies.erase(peer)
	if character:
		character.queue_free()


func _on_lobby_started() -> void:
	if multiplayer.is_server():
		var items: NsWorldItemSpawner = $WorldItems
		for loot: GroundLoot in $Level/GroundLoot.get_children():
			items.spawn_item(loot.item, loot.quantity, loot.global_transform)
		var post := ($Level/Scavenger as Node3D).position
		_spawn({"title": "Scavenger", "at": post, "jacket": Color("6b6152")}).shared_look.x = 2.6
	deploy()


# Nothing is saved here: the player's NsBackpackSave has kept up all along, and flushes on exit.
func _on_extracted(character: Character) -> void:
	var worth := 0
	for item: NsItem in character.inventory.get_items():
		worth += roundi(item.get_stat(&"value") * item.quantity)
	_tell_extracted.rpc_id(character.peer_id, worth)
	_remove_player(character.peer_id)
