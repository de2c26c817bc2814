extends RefCounted
## Tells the interface, the game's own included, from the game world.
##
## Godot knows only which control is under the mouse, and only if that control takes the mouse.
## This also serves fingers, labels and the gaps between panels. One is made for each carried item.

const NsViewportSpace := preload("../viewport_space.gd")

## A control that covers this share of its viewport is a backdrop, a vignette or a root.
const FULL_SHARE := 0.85
## A viewport that covers this share shows the world. A smaller one is a portrait or a map.
const WORLD_SHARE := 0.2
## The world begins this share of the viewport's height away from a control, and at least so many
## pixels, so that no gap between two panels counts.
const MARGIN_SHARE := 1.0 / 60.0
const LEAST_MARGIN := 6.0

# The controls whose parents are none. They may be freed meanwhile.
var _roots := []
# The one part of an interface that is no control.
var _touch_buttons := []


func _init(tree: SceneTree) -> void:
	for node in tree.root.find_children("*", "Control", true, false):
		_note(node)
	_touch_buttons.assign(tree.root.find_children("*", "TouchScreenButton", true, false))
	tree.node_added.connect(_note)


## The topmost control at [param point] that could take a drop, or keep it from those below.
func pick(viewport: Viewport, point: Vector2) -> Control:
	var top: Control = null
	for control in _find_near(viewport, point, 0.0):
		if _stops_drops(control) and (not top or NsViewportSpace.is_above(control, top)):
			top = control
	return top


func is_world(viewport: Viewport, point: Vector2) -> bool:
	var window := viewport as Window
	if window and window.is_embedded():
		var outer := window.get_final_transform() * point + Vector2(window.position)
		return is_world(window.get_parent().get_viewport(), outer)
	var frame := viewport.get_parent() as SubViewportContainer
	if frame and viewport.get_visible_rect().has_point(point):
		var local := point * frame.size / viewport.get_visible_rect().size
		return is_world(frame.get_viewport(), frame.get_global_transform_with_canvas() * local)
	return viewport.get_visible_rect().has_point(point) and not _has_interface(viewport, point)


func _note(node: Node) -> void:
	if node is Control and node.get_parent() is not Control:
		_roots.append(node)
	elif node is TouchScreenButton:
		_touch_buttons.append(node)


func _has_interface(viewport: Viewport, point: Vector2) -> bool:
	var margin := maxf(viewport.get_visible_rect().size.y * MARGIN_SHARE, LEAST_MARGIN)
	for window in viewport.get_embedded_subwindows():
		var frame := Rect2(window.position, window.size)
		if not window.borderless:
			frame = frame.grow_side(SIDE_TOP, window.get_theme_constant(&"title_height"))
		if window.visible and frame.grow(margin).has_point(point):
			return true
	for control in _find_near(viewport, point, margin):
		if _is_interface(control, point):
			return true
	for entry: Variant in _touch_buttons:
		var button: TouchScreenButton = entry if is_instance_valid(entry) else null
		if button and button.is_visible_in_tree() and button.get_viewport() == viewport:
			if _get_touch_rect(button).grow(margin).has_point(point):
				return true
	return false


## Around its picture and its shape.
func _get_touch_rect(button: TouchScreenButton) -> Rect2:
	var size := button.texture_normal.get_size() if button.texture_normal else Vector2.ZERO
	var rect := Rect2(Vector2.ZERO, size)
	if button.shape:
		var shaped := button.shape.get_rect()
		var whole := size if button.texture_normal else shaped.size
		shaped.position += whole / 2.0 if button.shape_centered else Vector2.ZERO
		rect = rect.merge(shaped)
	return button.get_global_transform_with_canvas() * rect


func _is_interface(control: Control, point: Vector2) -> bool:
	if control is NsInventoryView or NsViewportSpace.find_target(control):
		return true
	if control is NsInventoryScreen:
		return _is_among_panels(control, point)
	if control is SubViewportContainer and _get_share(control) >= WORLD_SHARE:
		return _shows_interface(control, point)
	var is_solid := control.mouse_filter == Control.MOUSE_FILTER_STOP
	if _is_in_world(control):
		return is_solid and _draws(control) and control is not ColorRect
	if _get_share(control) >= FULL_SHARE:
		return _is_opaque_to_mouse(control)
	return is_solid or _draws(control)


func _shows_interface(frame: Control, point: Vector2) -> bool:
	var share := NsViewportSpace.to_local(frame, point) / frame.size
	for child in frame.get_children():
		var inner := child as SubViewport
		if inner and _has_interface(inner, share * inner.get_visible_rect().size):
			return true
	return false


func _is_among_panels(screen: Control, point: Vector2) -> bool:
	var bounds := Rect2()
	for panel: Control in screen.get_tree().get_nodes_in_group(NsViewportSpace.SURFACES):
		if screen.is_ancestor_of(panel) and panel.is_visible_in_tree():
			var rect := NsViewportSpace.get_rect(panel)
			bounds = bounds.merge(rect) if bounds.has_area() else rect
	return bounds.has_point(point)


func _find_near(viewport: Viewport, point: Vector2, margin: float) -> Array[Control]:
	var found: Array[Control] = []
	for entry: Variant in _roots:
		var root: Control = entry if is_instance_valid(entry) else null
		if root and root.is_visible_in_tree() and root.get_viewport() == viewport:
			_collect(root, point, margin, found)
	return found


func _collect(control: Control, point: Vector2, margin: float, found: Array[Control]) -> void:
	if control.modulate.a <= 0.0 or control.has_meta(NsViewportSpace.PASSING):
		return
	var is_near := NsViewportSpace.get_rect(control).grow(margin).has_point(point)
	if is_near and not control.is_in_group(NsInventoryInput.WORLD_GROUP):
		found.append(control)
	if control is NsInventoryView:
		return
	if is_near or not (control is Container or control.clip_contents):
		for child in control.get_children(true):
			var inner := child as Control
			if inner and inner.visible:
				_collect(inner, point, margin, found)


func _stops_drops(control: Control) -> bool:
	if control is NsInventoryView or control is NsInventoryScreen:
		return true
	return NsViewportSpace.find_target(control) != null or _is_opaque_to_mouse(control)


func _is_opaque_to_mouse(control: Control) -> bool:
	if control is ScrollContainer:
		return control.mouse_filter != Control.MOUSE_FILTER_IGNORE
	return control.mouse_filter == Control.MOUSE_FILTER_STOP and _draws(control)


## Such as a name above a character's head, or a background.
func _is_in_world(control: Control) -> bool:
	var layer := control.get_canvas_layer_node()
	if layer:
		return layer.layer < 0 or layer.follow_viewport_enabled
	var ancestors := NsViewportSpace.get_ancestors(control)
	return (ancestors[-1] if ancestors else control).get_parent() is Node2D


func _get_share(control: Control) -> float:
	var whole := control.get_viewport_rect()
	return NsViewportSpace.get_rect(control).intersection(whole).get_area() / whole.get_area()


## False for what only lays others out.
func _draws(control: Control) -> bool:
	if control.self_modulate.a <= 0.0:
		return false
	if control is Label:
		return not (control as Label).text.is_empty()
	if control is PanelContainer or control is TabContainer or control is ScrollContainer:
		return true
	if control is Container or control.get_class() == "Control":
		var is_frame := control is SubViewportContainer
		return is_frame or control.has_method(&"_draw") or control.draw.has_connections()
	return true
