extends RefCounted
## Finds views in a viewport. Points and rectangles here are in the viewport's coordinates.

const VIEWS := &"_ns_inventory_views"
## Controls of this group keep a drop from counting as outside, though they hold no view.
const SURFACES := &"_ns_inventory_surfaces"
## Marks a node that is no view or screen, and has a [code]device[/code] as they do.
const PLAYER := &"_ns_player"
const TARGETS := &"_ns_drop_targets"
## Marks a hidden view that acts for its parent.
const STANDS_IN := &"_ns_stands_in"


## The visible views in the viewport of [param node], topmost first. A screen hides those that
## are behind it.
static func get_views(node: Node) -> Array[NsInventoryView]:
	var views: Array[NsInventoryView] = []
	for view: NsInventoryView in node.get_tree().get_nodes_in_group(VIEWS):
		if view.inventory and _is_seen_with(view, node):
			views.append(view)
	views.sort_custom(_is_above)
	for view in views:
		var screen := find_screen(view)
		if screen:
			return views.filter(func(other: Control) -> bool: return not _is_above(screen, other))
	return views


## The view at [param point], else the panel there that holds a view. Null is outside.
static func pick(node: Node, point: Vector2) -> Control:
	var cover: Control = null
	for view in get_views(node):
		if cover and not cover.is_ancestor_of(view):
			continue
		if get_visible_rect(view).has_point(point):
			return view
		cover = cover if cover else _find_panel(view, point)
	if cover:
		return cover
	for surface: Control in node.get_tree().get_nodes_in_group(SURFACES):
		if _is_seen_with(surface, node) and get_rect(surface).has_point(point):
			return surface
	return null


## The gamepad of the player that [param node] belongs to, or -1 for any.
static func get_device(node: Node) -> int:
	while node and node is not Viewport:
		if node is NsInventoryView or node is NsInventoryScreen or node.has_meta(PLAYER):
			var device: Variant = node.get(&"device")
			return device if device is int else -1
		node = node.get_parent()
	return -1


static func to_viewport(control: Control, rect: Rect2) -> Rect2:
	return control.get_global_transform_with_canvas() * rect


static func to_local(control: Control, point: Vector2) -> Vector2:
	return control.get_global_transform_with_canvas().affine_inverse() * point


static func get_scale(control: Control) -> Vector2:
	return control.get_global_transform_with_canvas().get_scale()


static func get_rect(control: Control) -> Rect2:
	return to_viewport(control, Rect2(Vector2.ZERO, control.size))


static func get_layer(control: Control) -> int:
	var layer := control.get_canvas_layer_node()
	return layer.layer if layer else 0


## The part that no ancestor clips.
static func get_visible_rect(control: Control) -> Rect2:
	var rect := get_rect(control)
	for ancestor in get_ancestors(control):
		if ancestor.clip_contents:
			rect = rect.intersection(get_rect(ancestor))
	return rect


## Nearest first.
static func get_ancestors(control: Control) -> Array[Control]:
	var ancestors: Array[Control] = []
	var parent := control.get_parent_control()
	while parent:
		ancestors.append(parent)
		parent = parent.get_parent_control()
	return ancestors


static func find_screen(control: Control) -> NsInventoryScreen:
	for ancestor in get_ancestors(control):
		if ancestor is NsInventoryScreen:
			return ancestor
	return null


static func find_scroller(control: Control) -> ScrollContainer:
	for ancestor in get_ancestors(control):
		if ancestor is ScrollContainer:
			return ancestor
	return null


## Scrolls by [param offset], in the scroller's own pixels.
static func scroll(scroller: ScrollContainer, offset: Vector2) -> void:
	scroller.get_h_scroll_bar().value += offset.x
	scroller.get_v_scroll_bar().value += offset.y


## Scrolls until [param rect], in the coordinates of [param view], can be seen.
static func reveal(view: Control, rect: Rect2) -> void:
	var scroller := find_scroller(view)
	if not scroller:
		return
	var start := to_local(scroller, to_viewport(view, rect).position)
	var past_end := (start + rect.size - scroller.size).max(Vector2.ZERO)
	scroll(scroller, start.min(past_end))


static func _is_seen_with(control: Control, node: Node) -> bool:
	return control.is_visible_in_tree() and control.get_viewport() == node.get_viewport()


static func _find_panel(view: Control, point: Vector2) -> Control:
	for ancestor in get_ancestors(view):
		var is_panel := ancestor is PanelContainer or ancestor is Panel
		if ancestor.mouse_filter == Control.MOUSE_FILTER_IGNORE:
			continue
		if (
			(is_panel or ancestor is ScrollContainer)
			and get_visible_rect(ancestor).has_point(point)
		):
			return ancestor
	return null


static func _is_above(first: Control, second: Control) -> bool:
	if get_layer(first) != get_layer(second):
		return get_layer(first) > get_layer(second)
	return first.is_greater_than(second)
