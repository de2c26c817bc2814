@tool
extends RefCounted
## Adds up what wheels and trackpads send. A fine wheel sends many small parts of a notch, and on
## macOS a trackpad sends pan gestures and no wheel.

const NsEvents := preload("events.gd")

const WHEEL: Dictionary[int, Vector2] = {
	MOUSE_BUTTON_WHEEL_UP: Vector2.UP,
	MOUSE_BUTTON_WHEEL_DOWN: Vector2.DOWN,
	MOUSE_BUTTON_WHEEL_LEFT: Vector2.LEFT,
	MOUSE_BUTTON_WHEEL_RIGHT: Vector2.RIGHT,
}
## So that ten tenths make a notch, however they round.
const TOLERANCE := 0.001

var _rest := 0.0


## How many notches [param event] turns, to the right and down. Zero for other events.
static func measure(event: InputEvent) -> Vector2:
	if event is InputEventPanGesture:
		return (event as InputEventPanGesture).delta
	var button := event as InputEventMouseButton
	if not button or not button.pressed or button.button_index not in WHEEL:
		return Vector2.ZERO
	# The factor is 0 where the system does not report it.
	return WHEEL[button.button_index] * (button.factor if button.factor > 0.0 else 1.0)


## By how many steps [param event] moves a selection, where the wheel or anything else may be bound
## to the actions. Null if it is neither action.
func read(event: InputEvent, next: StringName, previous: StringName) -> Variant:
	var pan := event as InputEventPanGesture
	var notches := measure(event)
	if pan and pan.delta.y:
		var wheel := InputEventMouseButton.new()
		wheel.button_index = MOUSE_BUTTON_WHEEL_DOWN if pan.delta.y > 0.0 else MOUSE_BUTTON_WHEEL_UP
		wheel.pressed = true
		event = wheel
		notches.x = 0.0
	var direction := int(NsEvents.presses(event, next)) - int(NsEvents.presses(event, previous))
	if not direction:
		return null
	return add(direction * notches.length()) if notches else direction


## The whole steps that are complete with [param notches] more. Turning back starts afresh.
func add(notches: float) -> int:
	_rest = notches if _rest * notches < 0.0 else _rest + notches
	var steps := int(_rest + signf(_rest) * TOLERANCE)
	_rest -= steps
	return steps
