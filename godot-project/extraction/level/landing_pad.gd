class_name LandingPad
extends Area3D
## Extracts whoever stands on it long enough.

## On the server, a character's time is up.
signal extracted(character: Character)

const SECONDS := 3.0


func _physics_process(delta: float) -> void:
	if not multiplayer.is_server():
		return
	for character: Character in get_overlapping_bodies():
		if character.extraction_progress < 1.0:
			character.extraction_progress += delta / SECONDS
			if character.extraction_progress >= 1.0:
				extracted.emit(character)


func _on_body_exited(character: Character) -> void:
	character.extraction_progress = 0.0
