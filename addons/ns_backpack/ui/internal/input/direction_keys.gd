extends RefCounted
## Turns arrows, a D-pad and a stick into steps, which repeat while a direction is held.

const NsEvents := preload("events.gd")

## By the clock, which a game that slows or stops its time does not affect.
const REPEAT_DELAY_MSEC := 350
const REPEAT_INTERVAL_MSEC := 80

var _action := &""
var _press: InputEvent
var _repeat_at := 0


static func is_pressed_by(event: InputEvent) -> bool:
	return NsEvents.DIRECTIONS.keys().any(_presses.bind(event))


## The step that [param event] asks for, or zero.
func read(event: InputEvent) -> Vector2i:
	if _action and _ends_hold(event):
		stop()
	# A stick sends a stream of presses and a key echoes. Both repeat by the clock instead.
	if _action and (event.is_echo() or event is InputEventJoypadMotion):
		return Vector2i.ZERO
	for action in NsEvents.DIRECTIONS:
		if _presses(action, event):
			_action = action
			_press = event
			_repeat_at = Time.get_ticks_msec() + REPEAT_DELAY_MSEC
			return NsEvents.DIRECTIONS[action]
	return Vector2i.ZERO


## To be called in each frame. The step that is due, or zero.
func poll() -> Vector2i:
	if _action and not NsEvents.is_held(_action, _press):
		stop()
	if not _action or Time.get_ticks_msec() < _repeat_at:
		return Vector2i.ZERO
	_repeat_at = Time.get_ticks_msec() + REPEAT_INTERVAL_MSEC
	return NsEvents.DIRECTIONS[_action]


func stop() -> void:
	_action = &""


func _ends_hold(event: InputEvent) -> bool:
	if event.device != _press.device:
		return false
	return _as_bound(event, _action).is_action_released(_action)


static func _presses(action: StringName, event: InputEvent) -> bool:
	return _as_bound(event, action).is_action_pressed(action, true)


## Godot binds its own actions to the first pad only, which would leave a second player stuck.
static func _as_bound(event: InputEvent, action: StringName) -> InputEvent:
	if not NsEvents.is_from_pad(event) or event.is_action(action):
		return event
	var copy: InputEvent = event.duplicate()
	copy.device = 0
	return copy
