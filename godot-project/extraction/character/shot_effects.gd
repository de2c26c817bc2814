extends AudioStreamPlayer3D
## The bang and the tracer of a character's shots.

const TRACER := preload("res://extraction/character/tracer.tscn")
const TRACER_SECONDS := 0.12

@onready var _character: Character = get_parent()


func _on_shot_fired(point: Vector3) -> void:
	play()
	var muzzle := _character.avatar.kick()
	if (point - muzzle).cross(Vector3.UP).is_zero_approx():
		return
	var tracer: Node3D = TRACER.instantiate()
	# Outside the body, which the portrait shows.
	_character.add_sibling(tracer)
	tracer.look_at_from_position(muzzle, point)
	var length := muzzle.distance_to(point)
	var streak: Node3D = tracer.get_node(^"Streak")
	streak.scale.z = length
	streak.position.z = -length / 2.0
	(tracer.get_node(^"Spark") as Node3D).position.z = -length
	var tween := tracer.create_tween()
	tween.tween_property(tracer, ^"scale", Vector3(0.1, 0.1, 1.0), TRACER_SECONDS)
	tween.tween_callback(tracer.queue_free)
