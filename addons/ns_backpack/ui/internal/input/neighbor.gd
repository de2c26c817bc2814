extends RefCounted
## Where the cursor goes when it leaves an area: the nearest other area, or another control.

const NsCellArea := preload("../drawing/cell_area.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsViewportSpace := preload("../viewport_space.gd")

## How much worse it is for a neighbor to lie to the side than ahead.
const SIDEWAYS_COST := 3.0

## Null if nothing lies in that direction.
var control: Control
## The place in [member control], if that is a view.
var location: NsLocation

var _from: Rect2
var _direction: Vector2
var _cost := INF


## [param from] is in the viewport's coordinates.
func _init(from: Rect2, direction: Vector2i) -> void:
	_from = from
	_direction = Vector2(direction)


## Considers every area of the views that [param player] can reach, but [param left].
func consider_views(player: Node, left: NsCellArea) -> void:
	for view in NsViewportSpace.get_views(player):
		if view.focus_mode == Control.FOCUS_NONE or not view.can_process():
			continue
		var start := NsViewportSpace.to_local(view, _from.get_center())
		for area in NsItemLayer.of(view).get_layout().areas:
			var cell := area.get_nearest_cell(start)
			var rect := NsViewportSpace.to_viewport(view, area.get_cell_rect(cell))
			if area != left and _consider(view, rect):
				location = area.get_location(cell)


## Considers the controls that have a drop target.
func consider_targets(player: Node, screen: NsInventoryScreen) -> void:
	for target: NsDropTarget in player.get_tree().get_nodes_in_group(NsViewportSpace.TARGETS):
		var holder := target.get_parent() as Control
		if not holder or not target.enabled or not NsViewportSpace.can_reach(player, target):
			continue
		if not screen or not NsViewportSpace.is_above(screen, holder):
			_consider_whole(holder)


## Considers the buttons, lists and fields of [param screen].
func consider_focusable(screen: Control) -> void:
	for other: Control in screen.find_children("*", "Control", true, false):
		if other.focus_mode == Control.FOCUS_ALL and other is not NsInventoryView:
			_consider_whole(other)


func _consider_whole(other: Control) -> void:
	if other.is_visible_in_tree() and _consider(other, NsViewportSpace.get_rect(other)):
		location = null


func _consider(other: Control, to: Rect2) -> bool:
	var offset := to.get_center() - _from.get_center()
	var gaps := offset.abs() - (_from.size + to.size) / 2.0
	var side := _direction.orthogonal().abs()
	var ahead := gaps.dot(_direction.abs())
	var cost := ahead + SIDEWAYS_COST * maxf(gaps.dot(side), 0.0) + 0.1 * offset.abs().dot(side)
	if offset.dot(_direction) <= 0.0 or ahead < -1.0 or cost >= _cost:
		return false
	_cost = cost
	control = other
	return true
