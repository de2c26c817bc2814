@tool
extends Object
## Chooses a pose for an item that has none: its broad side, lying the way its footprint does, and
## tilted a little to show depth.

## Front, side and top. From the side, a model that faces -Z points to the right.
const VIEWS: Array[Vector3] = [Vector3.ZERO, Vector3(0, -PI / 2, 0), Vector3(PI / 2, 0, 0)]
## How much a view is worth. Things are known best as they stand.
const VIEW_WORTH: Array[float] = [1.0, 0.8, 0.3]
const ROLLED_WORTH := 0.55
## In degrees, for an item as deep as it is long. A long one is turned less, or it would shrink.
const TILT := Vector2(20.0, -30.0)


## [param extent] is the size of the box around the model.
static func choose(extent: Vector3, footprint: Vector2i) -> NsIconPose:
	# A flat model still needs an area to compare.
	extent = extent.maxf(maxf(extent.length(), 0.0001) * 0.01)
	var best := Basis.IDENTITY
	var best_score := 0.0
	for index in VIEWS.size():
		for is_rolled: bool in [false, true]:
			var roll := Basis(Vector3.BACK, -PI / 2 if is_rolled else 0.0)
			var turn := roll * Basis.from_euler(VIEWS[index])
			var score := _score((turn * extent).abs(), footprint) * VIEW_WORTH[index]
			score *= ROLLED_WORTH if is_rolled else 1.0
			if score > best_score:
				best = turn
				best_score = score
	var wideness := clampf(float(footprint.y) / footprint.x, 0.4, 1.0)
	var pitch := Basis(Vector3.RIGHT, deg_to_rad(TILT.x * sqrt(wideness)))
	var yaw := Basis(Vector3.UP, deg_to_rad(TILT.y * wideness))
	var pose := NsIconPose.new()
	pose.rotation = (pitch * yaw * best).get_euler()
	return pose


# The area of the side that is shown, times the share of the icon that it fills.
static func _score(seen: Vector3, footprint: Vector2i) -> float:
	var ratio := (seen.x / seen.y) / footprint.aspect()
	return seen.x * seen.y * minf(ratio, 1.0 / ratio)
