extends RefCounted
## Scrolls the views under a dragged item: at their edges, by the wheel and by a touchpad.

const NsViewportSpace := preload("../viewport_space.gd")
const NsWheelSteps := preload("wheel_steps.gd")

## How near to an edge scrolling starts, and its top speed in pixels a second.
const EDGE := 36.0
const EDGE_SPEED := 900.0
## In a small scroller both shrink, so that the edge is at most this share of it.
const EDGE_SHARE := 0.15
## The share of the visible part that one step of the wheel moves, as in a ScrollContainer.
const STEP := 1.0 / 8.0
const LONGEST_FRAME := 0.1

var _last_usec := 0


## To be called in each frame. It goes by the clock, since the game's time may stand still.
func follow_edge(point: Vector2, views: Array[NsInventoryView]) -> void:
	var seconds := minf((Time.get_ticks_usec() - _last_usec) / 1e6, LONGEST_FRAME)
	_last_usec = Time.get_ticks_usec()
	var scroller := _find_scroller(point, views)
	if not scroller:
		return
	var local := NsViewportSpace.to_local(scroller, point)
	var edge := (scroller.size * EDGE_SHARE).minf(EDGE).maxf(1.0)
	var push := (local - scroller.size + edge).max(Vector2.ZERO) + (local - edge).min(Vector2.ZERO)
	if push:
		NsViewportSpace.scroll(scroller, push / edge * EDGE_SPEED * (edge / EDGE) * seconds)


## Takes a turn of the wheel or a pan gesture.
static func follow_event(event: InputEvent, point: Vector2, views: Array[NsInventoryView]) -> void:
	var steps := NsWheelSteps.measure(event)
	var scroller := _find_scroller(point, views)
	if scroller:
		NsViewportSpace.scroll(scroller, scroller.size * steps * STEP)


static func _find_scroller(point: Vector2, views: Array[NsInventoryView]) -> ScrollContainer:
	for view in views:
		var scroller := NsViewportSpace.find_scroller(view)
		if scroller and NsViewportSpace.get_rect(scroller).has_point(point):
			return scroller
	return null
