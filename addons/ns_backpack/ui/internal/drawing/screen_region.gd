@tool
extends RefCounted
## Works out which part of a view is on screen, and how large the screen's pixels are there.

const NsViewportSpace := preload("../viewport_space.gd")

## The editor pans and zooms in its own way, so there a view shows its first part.
const IN_EDITOR := Rect2(0.0, 0.0, 2048.0, 2048.0)


## What can be seen of [param bounds], grown to whole multiples of [param step] so that it changes
## only now and then.
static func find(view: Control, bounds: Rect2, step: float) -> Rect2:
	if Engine.is_editor_hint():
		return IN_EDITOR.intersection(bounds)
	var seen := view.get_viewport_rect()
	for ancestor in NsViewportSpace.get_ancestors(view):
		if ancestor.clip_contents:
			seen = seen.intersection(NsViewportSpace.get_rect(ancestor))
	var to_viewport := view.get_global_transform_with_canvas()
	if not seen.has_area() or to_viewport.determinant() == 0.0:
		return Rect2()
	var local := (to_viewport.affine_inverse() * seen).grow(step / 4.0)
	var start := (local.position / step).floor() * step
	return Rect2(start, (local.end / step).ceil() * step - start).intersection(bounds)


## The width of one pixel of the screen, in the coordinates of [param view].
static func get_pixel(view: Control) -> float:
	if Engine.is_editor_hint():
		return 1.0
	var to_screen := view.get_global_transform_with_canvas()
	var window := view.get_viewport() as Window
	# In that mode the picture is stretched after it has been drawn.
	if not window or window.content_scale_mode != Window.CONTENT_SCALE_MODE_VIEWPORT:
		to_screen = view.get_viewport().get_final_transform() * to_screen
	var scale := to_screen.get_scale().abs()
	return 1.0 / clampf(snappedf(minf(scale.x, scale.y), 0.0001), 0.25, 16.0)
