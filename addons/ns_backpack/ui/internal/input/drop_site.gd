extends RefCounted
## What a carried item is over: cells of a view, a drop target, the world, or none of them.

const NsCellArea := preload("../drawing/cell_area.gd")
const NsHeldItem := preload("held_item.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsNative := preload("../native.gd")
const NsOverlay := preload("../overlay.gd")
const NsPlan := preload("../moves/plan.gd")
const NsViewportSpace := preload("../viewport_space.gd")

var view: NsInventoryView:
	get:
		return view if is_instance_valid(view) else null
var target: NsDropTarget:
	get:
		return target if is_instance_valid(target) else null
var is_world := false

var _area: NsCellArea
# The cell under the pointer, and the one that the item's corner is at.
var _cell := Vector2i.ZERO
var _corner := Vector2i.ZERO


## Looks at [param control], which is the topmost at [param point], and then at those around it.
func aim(control: Control, point: Vector2, held: NsHeldItem) -> void:
	var shown := control as NsInventoryView
	if shown and shown.inventory and _is_same_players(shown, held.view):
		view = shown
		_aim_at_cell(NsViewportSpace.to_local(shown, point), held)
	if not control.get_tree().has_group(NsViewportSpace.TARGETS):
		return
	var has_cell := _area != null and not NsNative.is_for_show(held.view.agent, view.inventory)
	var around := NsViewportSpace.get_ancestors(control)
	around.push_front(control)
	for holder in around:
		var found := NsViewportSpace.find_target(holder)
		if not found or not NsViewportSpace.can_reach(held.view, found):
			continue
		# A target on the view itself comes before its cells, for the items that it takes.
		if not has_cell or (holder == view and found.check_drop(held.item, held.quantity) == OK):
			target = found
			_area = null
		return


## Whether a click here is meant for the control under it.
func is_other_interface() -> bool:
	return not (_area or target or is_world)


## While it stays the same, so does the plan.
func get_key() -> Array:
	var revision := NsItemLayer.of(view).revision if view else 0
	return [view, revision, target, target.hint if target else "", is_world, _area, _cell, _corner]


## The view that tells the game of a drop here.
func get_speaker(held: NsHeldItem) -> NsInventoryView:
	return view if _area else held.view


## What the rules make of putting [param quantity] down here. Null if nothing would happen.
func make_plan(held: NsHeldItem, quantity: int) -> NsPlan:
	var agent := held.view.agent if held.view.agent or not view else view.agent
	if _area:
		var location := _area.get_location(_corner, held.turns)
		var pointed := _area.get_location(_cell)
		return NsNative.plan_drop_on(agent, held.item, quantity, view.inventory, location, pointed)
	if not target:
		return NsNative.plan_drop_to_world(agent, held.item, quantity) if is_world else null
	var plan := NsPlan.new()
	plan.item = held.item
	plan.quantity = quantity
	plan.result = target.check_drop(held.item, quantity)
	plan.leave_to_game(target.tr(target.hint) if target else "")
	return plan


## What the game is told of [param plan].
func describe(held: NsHeldItem, plan: NsPlan) -> NsItemDrop:
	var drop := plan.describe_drop(held.view)
	drop.drop_target = target
	if _area:
		drop.location = _area.get_location(_corner, held.turns)
		drop.target_item = get_other_item(held)
	return drop


## The item under the pointer, unless it is the carried one.
func get_other_item(held: NsHeldItem) -> NsItem:
	var other := NsItemLayer.of(view).get_item_at(_area.get_location(_cell)) if _area else null
	return other if other and other.id != held.item.id else null


static func _is_same_players(first: NsInventoryView, second: NsInventoryView) -> bool:
	return first == second or NsOverlay.find(first) == NsOverlay.find(second)


func _aim_at_cell(local: Vector2, held: NsHeldItem) -> void:
	_area = NsItemLayer.of(view).get_layout().area_at(local)
	if not _area:
		return
	_cell = _area.get_nearest_cell(local)
	_corner = _cell
	if _area.is_shaped():
		# The corner nearest to the item's own that keeps it on the grid.
		var exact := (local - _area.rect.position) / _area.cell_size - held.grab_offset
		var last := (_area.cells - held.item.get_size_at(held.turns)).max(Vector2i.ZERO)
		_corner = Vector2i(exact.round()).clamp(Vector2i.ZERO, last)
