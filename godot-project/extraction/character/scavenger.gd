extends Timer
## Shoots back at whoever hurts it, with the same requests that a player sends.

const SPREAD := 0.45

@onready var _character: Character = get_parent()


func _on_timeout() -> void:
	if not multiplayer.is_server() or not _character.agent.alive:
		return
	if not is_instance_valid(_character.attacker) or not _character.attacker.agent.alive:
		return
	var target := _character.attacker.get_eye() + Vector3.DOWN * 0.3
	var offset := target - _character.get_eye()
	_character.shared_look.x = atan2(-offset.x, -offset.z)
	if _character.inventory.get_round_count(_character.get_gun().id) == 0:
		_character.request_reload()
	else:
		_character.request_fire(target + _character.basis.x * randf_range(-SPREAD, SPREAD))
