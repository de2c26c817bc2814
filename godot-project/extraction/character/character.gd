class_name Character
extends CharacterBody3D
## A player's or a scavenger's body, alive or dead. The server owns everything about it but its
## steps, which the peer that steers it reports.

## A shot of this character's ended at [param point]. Emitted on every peer.
signal shot_fired(point: Vector3)

const MAX_HEALTH := 100
const GUN_SLOTS: Array[StringName] = [&"primary", &"sidearm"]
const EYE_HEIGHT := 1.45
const RANGE := 80.0
const WORLD_AND_LIVING := 0b011
const LOOT_LAYER := 0b100

## The peer that acts for it.
var peer_id := 1
## Shown over its head, and on its body.
var display_name := ""
## Its color.
var jacket := Color.WHITE
## Whether this peer moves it. Elsewhere it glides after [member shared_position].
var is_steered := false

## Where the server last knew it to be.
var shared_position := Vector3.ZERO
## Yaw and pitch, as the server last knew them.
var shared_look := Vector2.ZERO
## Yaw and pitch on this peer.
var look := Vector2.ZERO
## At 0 it dies.
var health := MAX_HEALTH
## From 0 to 1 while it stands on the landing pad.
var extraction_progress := 0.0
## The slot of the gun that it prefers to hold.
var drawn_slot := GUN_SLOTS[0]
## On the server, whoever hurt it last.
var attacker: Character

@onready var agent: NsBackpackAgent = $Agent
@onready var inventory := NsInventory.of($Pockets)
@onready var avatar: Avatar = $Avatar
@onready var _name_tag: Label3D = $NameTag


func _enter_tree() -> void:
	if multiplayer.is_server():
		($Agent as NsBackpackAgent).peer_id = peer_id


func _ready() -> void:
	_name_tag.text = display_name
	_name_tag.visible = not is_steered
	avatar.paint(jacket)


func _physics_process(delta: float) -> void:
	if not agent.alive:
		if collision_layer != LOOT_LAYER:
			_fall()
		return
	if not is_steered:
		var weight := minf(delta * 14.0, 1.0)
		velocity = (shared_position - position) * weight / delta
		position += velocity * delta
		look = Vector2(
			lerp_angle(look.x, shared_look.x, weight), lerpf(look.y, shared_look.y, weight)
		)
	rotation.y = look.x
	var gun := get_gun()
	avatar.draw_gun(gun.location.slot if gun else &"", gun.id if gun else 0)
	avatar.move(Vector2(velocity.x, velocity.z).length(), look.y, delta)


## The gun in its hands, or null.
func get_gun() -> NsItem:
	for slot: StringName in [drawn_slot] + GUN_SLOTS:
		var gun := inventory.get_item_at(NsLocation.in_slot(0, slot))
		if gun:
			return gun
	return null


## Where its shots start.
func get_eye() -> Vector3:
	return global_position + Vector3.UP * EYE_HEIGHT


## Asks to fire at [param point]. Returns the request's number, or 0 if its hands are not ready.
func request_fire(point: Vector3) -> int:
	var gun := get_gun()
	if gun == null or avatar.fit.is_playing():
		return 0
	return agent.request_action(&"fire", inventory, gun.id, {"at": point})


## Asks to reload. Returns the request's number, or 0 if its hands are not ready.
func request_reload() -> int:
	var gun := get_gun()
	if gun == null or avatar.fit.is_playing():
		return 0
	return agent.request_reload(inventory, gun.id)


## What a ray from [param from] first meets, other than this body. With no hit, the
## [code]position[/code] is the end of the ray.
func trace(from: Vector3, direction: Vector3, reach := RANGE) -> Dictionary:
	var end := from + direction * reach
	var ray := PhysicsRayQueryParameters3D.create(from, end, WORLD_AND_LIVING, [get_rid()])
	return get_world_3d().direct_space_state.intersect_ray(ray).merged({"position": end})


## On the server, takes health. Death makes the loadout loot, but for a secure case.
func hurt(damage: int, by: Character) -> void:
	attacker = by
	health = maxi(health - damage, 0)
	if health == 0:
		agent.alive = false


## Opens the body, as a crate's method of this name does.
func interact(looter: NsBackpackAgent) -> int:
	return looter.request_open(inventory)


## The prompt for [method interact].
func get_interaction_text() -> String:
	return "Search %s" % display_name


## Tells every peer of a shot that the server has settled.
@rpc("call_local", "reliable")
func show_shot(point: Vector3) -> void:
	shot_fired.emit(point)


func _fall() -> void:
	collision_layer = LOOT_LAYER
	extraction_progress = 0.0
	_name_tag.hide()
	avatar.fall()
