extends RefCounted
## A button or a finger that is down, and may yet be a click or a drag.

const NsEvents := preload("events.gd")

## How far a press must move to become a drag, in its control's pixels.
const MOUSE_THRESHOLD := 4.0
const TOUCH_THRESHOLD := 10.0
## Godot makes up a release from this device when a pressed control is hidden, leaves the tree or
## loses the window's focus.
const INTERNAL_DEVICE := -2

var position: Vector2

var _finger: int


func _init(event: InputEvent) -> void:
	position = NsEvents.get_position(event)
	_finger = NsEvents.get_finger(event)


## Whether the player really let go, and the system did not end the press.
static func is_click_end(release: InputEvent) -> bool:
	return not release.is_canceled() and release.device != INTERNAL_DEVICE


func has_become_drag(event: InputEvent) -> bool:
	if event is not InputEventMouseMotion and event is not InputEventScreenDrag:
		return false
	var threshold := TOUCH_THRESHOLD if NsEvents.is_touch(event) else MOUSE_THRESHOLD
	var distance := NsEvents.get_position(event).distance_to(position)
	return NsEvents.get_finger(event) == _finger and distance >= threshold
