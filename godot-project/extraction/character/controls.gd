class_name Controls
extends Node3D
## Turns the local player's input into steps and requests, and carries their camera.

const WALK_SPEED := 4.2
const GRAVITY := 14.0
const TURN_PER_PIXEL := 0.0025
const TURN_PER_SECOND := 2.2
const MAX_PITCH := 1.0
const RIFLE_INTERVAL := 0.12

## While it is open, the character stands still.
var screen: NsInventoryScreen

var _is_trigger_held := false
var _cooldown := 0.0

@onready var character: Character = get_parent()
@onready var _camera: Camera3D = $Arm/Camera
@onready var _reach: ShapeCast3D = $Reach


func _ready() -> void:
	_camera.make_current()
	_turn(Vector2(0.0, 0.14))


func _physics_process(delta: float) -> void:
	if not character.agent.alive:
		return
	var walk := Vector2.ZERO
	if screen.is_open():
		_is_trigger_held = false
	else:
		walk = Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
		var turn := Input.get_vector(&"look_left", &"look_right", &"look_up", &"look_down")
		_turn(turn * TURN_PER_SECOND * delta)
	var falling := Vector3.UP * (character.velocity.y - GRAVITY * delta)
	character.velocity = character.basis * Vector3(walk.x, 0.0, walk.y) * WALK_SPEED + falling
	character.move_and_slide()

	_cooldown -= delta
	var gun := character.get_gun()
	if _is_trigger_held and _cooldown <= 0.0 and gun and gun.location.slot == &"primary":
		_is_trigger_held = character.inventory.get_round_count(gun.id) > 0
		_fire()


func _unhandled_input(event: InputEvent) -> void:
	if not character.agent.alive or screen.is_open():
		return
	var is_captured := Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	if event is InputEventMouseMotion and is_captured:
		_turn((event as InputEventMouseMotion).screen_relative * TURN_PER_PIXEL)
	elif event is InputEventMouseButton and event.is_pressed() and not is_captured:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event.is_action(&"fire"):
		if event.is_action_pressed(&"fire") and not _is_trigger_held:
			_fire()
		_is_trigger_held = event.is_action_pressed(&"fire")
	elif event.is_action_pressed(&"reload"):
		character.request_reload()
	elif event.is_action_pressed(&"swap_gun"):
		_swap_gun()
	elif event.is_action_pressed(&"interact") and find_interactable():
		find_interactable().call(&"interact", character.agent)


## The crate, item, trader or body that is nearest to a spot just ahead, or null.
func find_interactable() -> Node3D:
	var ahead := character.to_global(Vector3.FORWARD * 0.8)
	var nearest: Node3D
	var shortest := INF
	for index in _reach.get_collision_count():
		var body := _reach.get_collider(index) as Node3D
		if body == null or not body.is_inside_tree():
			continue
		var distance := body.global_position.distance_to(ahead)
		if distance < shortest:
			nearest = body
			shortest = distance
	return nearest


func _turn(angles: Vector2) -> void:
	character.look -= angles
	character.look.y = clampf(character.look.y, -MAX_PITCH, MAX_PITCH)
	($Arm as Node3D).rotation.x = character.look.y


func _fire() -> void:
	_cooldown = RIFLE_INTERVAL
	var aim: Vector3 = character.trace(_camera.global_position, -_camera.global_basis.z).position
	character.request_fire(aim)


func _swap_gun() -> void:
	var held := character.get_gun()
	for slot in Character.GUN_SLOTS:
		var gun := character.inventory.get_item_at(NsLocation.in_slot(0, slot))
		if gun and gun.id != held.id:
			character.agent.request_action(&"draw", character.inventory, gun.id)
