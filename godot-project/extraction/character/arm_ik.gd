class_name ArmIk
extends SkeletonModifier3D
## Bends an arm so that its hand is on a target. Godot has its own two-bone IK from 4.6 on.

const LIMB := 0.31

## The upper arm's bone. Its first child is the forearm, and both hang along -Y.
@export var upper_arm := ""
## Follows the bone that the arm hangs from. The target moves with it, and so never lags a frame.
@export var chest: BoneAttachment3D
## Where the elbow points, as seen from the chest.
@export var elbow_direction := Vector3.DOWN

## With none, the arm is left alone.
var target: Node3D


func _process_modification() -> void:
	if not is_instance_valid(target) or not target.is_inside_tree():
		return
	var skeleton := get_skeleton()
	var upper := skeleton.find_bone(upper_arm)
	var shoulder := skeleton.get_bone_rest(upper).origin
	var hand := (chest.to_local(target.global_position) - shoulder).limit_length(LIMB * 1.99)
	var outward := elbow_direction.slide(hand.normalized()).normalized()
	var elbow := hand / 2.0 + outward * sqrt(LIMB * LIMB - hand.length_squared() / 4.0)
	var upper_turn := Quaternion(Vector3.DOWN, elbow.normalized())
	var lower_turn := Quaternion(Vector3.DOWN, (upper_turn.inverse() * (hand - elbow)).normalized())
	skeleton.set_bone_pose_rotation(upper, upper_turn)
	skeleton.set_bone_pose_rotation(skeleton.get_bone_children(upper)[0], lower_turn)
