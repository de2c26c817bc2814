class_name Avatar
extends Node3D
## How a character looks: its walk, the gun in its hands, and its fall.

const RIFLE_STANCE := -0.5
const STRIDE := 2.3

var _drawn_slot := &""
var _gun_id := 0
var _phase := 0.0
var _swing := 0.0
var _stance := 0.0

@onready var gear: NsGearSockets = $Gear
@onready var fit: NsMagazineFit = $MagazineFit
@onready var _skeleton: Skeleton3D = $Skeleton
@onready var _left_arm: ArmIk = $Skeleton/LeftArmIk
@onready var _right_arm: ArmIk = $Skeleton/RightArmIk
@onready var _recoil: Node3D = %Recoil
@onready var _holsters := gear.sockets.duplicate()
@onready
var _grips: Dictionary[StringName, Node3D] = {&"primary": %RifleGrip, &"sidearm": %PistolGrip}


func _ready() -> void:
	move(0.0, 0.0, 0.0)


## Colors the jacket.
func paint(color: Color) -> void:
	var cloth := StandardMaterial3D.new()
	cloth.albedo_color = color
	for part: MeshInstance3D in _skeleton.find_children("*", "MeshInstance3D"):
		# On a dedicated server a mesh has no surfaces.
		if part.is_in_group(&"jacket") and part.get_surface_override_material_count() > 0:
			part.set_surface_override_material(0, cloth)


## Moves the gun in [param slot] to the hands, and any other to its holster.
func draw_gun(slot: StringName, id: int) -> void:
	if slot == _drawn_slot and id == _gun_id:
		return
	fit.stop()
	_drawn_slot = slot
	_gun_id = id
	for gun_slot in _grips:
		var holster: Node3D = _holsters[gun_slot]
		gear.set_socket(gun_slot, _grips[gun_slot] if gun_slot == slot else holster)
	_right_arm.target = gear.get_model(id)
	_left_arm.target = _find_on_gun("Foregrip")


## Poses the bones for one step in time.
func move(speed: float, pitch: float, delta: float) -> void:
	_phase += speed * STRIDE * delta
	_swing = move_toward(_swing, minf(speed / 6.0, 0.8), delta * 4.0)
	_stance = move_toward(_stance, RIFLE_STANCE if _gun_id else 0.0, delta * 4.0)
	_recoil.position = _recoil.position.move_toward(Vector3.ZERO, delta * 0.5)
	_skeleton.position.y = (cos(_phase * 2.0) - 1.0) * 0.04 * _swing
	_turn("Chest", Vector3(pitch * 0.6, _stance, 0.0))
	_turn("Head", Vector3(pitch * 0.3, -_stance, 0.0))
	for side: float in [-1.0, 1.0]:
		var prefix := "Left" if side < 0.0 else "Right"
		var step := sin(_phase) * side * _swing
		var knee := maxf(cos(_phase) * side, 0.0) * _swing * 1.4
		_turn(prefix + "Thigh", Vector3(step + 0.08, 0.0, side * 0.05))
		_turn(prefix + "Shin", Vector3(-knee - 0.1, 0.0, 0.0))
		_turn(prefix + "Arm", Vector3(-step, 0.0, side * 0.14))
		_turn(prefix + "Forearm", Vector3(0.25 + _swing, 0.0, 0.0))


## Kicks the gun back, and returns where its muzzle is.
func kick() -> Vector3:
	_recoil.position.z = 0.05
	var muzzle := _find_on_gun("Muzzle")
	return (muzzle if muzzle else _recoil).global_position


## Puts the gun's magazine in the left hand, or back. The fit's animation calls this.
func hold_magazine(in_hand: bool) -> void:
	var hand: Node3D = %LeftHand if in_hand and fit.is_playing() else null
	gear.set_socket(_drawn_slot + "/magazine", hand)


## Lets go of the gun and falls on its face.
func fall() -> void:
	draw_gun(&"", 0)
	_swing = 0.0
	move(0.0, 0.0, 1.0)
	_turn("LeftArm", Vector3(0.0, 0.0, -2.3))
	_turn("RightThigh", Vector3(0.0, 0.0, 0.35))
	var tween := create_tween().set_parallel().set_trans(Tween.TRANS_QUAD).set_ease(Tween.EASE_IN)
	tween.tween_property(self, ^"rotation:x", -PI / 2.0, 0.45)
	tween.tween_property(self, ^"position", Vector3(0.0, 0.16, 0.9), 0.45)


func _find_on_gun(marker: String) -> Node3D:
	var model := gear.get_model(_gun_id)
	return model.get_node(marker) if model else null


func _turn(bone: String, angles: Vector3) -> void:
	var turn := Basis.from_euler(angles, EULER_ORDER_XYZ).get_rotation_quaternion()
	_skeleton.set_bone_pose_rotation(_skeleton.find_bone(bone), turn)


func _on_fit_finished(_completed: bool) -> void:
	hold_magazine(false)
