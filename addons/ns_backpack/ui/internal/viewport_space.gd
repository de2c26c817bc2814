extends RefCounted
## Finds views in a viewport. Points and rectangles here are in the viewport's coordinates.

const VIEWS := &"_ns_inventory_views"
## The panels of a screen. No drop between them counts as one into the world.
const SURFACES := &"_ns_inventory_surfaces"
## Marks a node that is no view or screen, and has a [code]device[/code] as they do.
const PLAYER := &"_ns_player"
const TARGETS := &"_ns_drop_targets"
## Marks a control that only passes by, such as a toast. It is no part of the interface for a drop.
const PASSING := &"_ns_passing"
## Marks a hidden view that acts for its parent.
const STANDS_IN := &"_ns_stands_in"


## The visible views in the viewport of [param node] that are the same player's, topmost first.
## A screen hides those that are behind it.
static func get_views(node: Node) -> Array[NsInventoryView]:
	var views: Array[NsInventoryView] = []
	var device := get_device(node)
	for view: NsInventoryView in node.get_tree().get_nodes_in_group(VIEWS):
		var is_seen := view.is_visible_in_tree() and view.get_viewport() == node.get_viewport()
		if is_seen and view.inventory and view.device == device:
			views.append(view)
	if views.size() < 2:
		return views
	views.sort_custom(is_above)
	for view in views:
		var screen := find_screen(view)
		if screen:
			return views.filter(func(other: Control) -> bool: return not is_above(screen, other))
	return views


## The drop target of [param control], if it has one that is enabled.
static func find_target(control: Control) -> NsDropTarget:
	for target: NsDropTarget in control.get_tree().get_nodes_in_group(TARGETS):
		if target.enabled and target.get_parent() == control:
			return target
	return null


## Whether the player that [param node] belongs to can drop on [param target].
static func can_reach(node: Node, target: NsDropTarget) -> bool:
	var is_theirs := get_device(target) in [-1, get_device(node)]
	return is_theirs and target.get_viewport() == node.get_viewport() and target.can_process()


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
	return control.get_global_transform_with_canvas() * Rect2(Vector2.ZERO, control.size)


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
	var ancestor := control.get_parent_control()
	while ancestor and ancestor is not NsInventoryScreen:
		ancestor = ancestor.get_parent_control()
	return ancestor


static func find_scroller(control: Control) -> ScrollContainer:
	var ancestor := control.get_parent_control()
	while ancestor and ancestor is not ScrollContainer:
		ancestor = ancestor.get_parent_control()
	return ancestor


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


static func is_above(first: Control, second: Control) -> bool:
	if get_layer(first) != get_layer(second):
		return get_layer(first) > get_layer(second)
	return first.is_greater_than(second)
