extends RefCounted
## Lights up the named slots and the items that would take what the player carries.

const NsHeldItem := preload("held_item.gd")
const NsHighlightLayer := preload("../drawing/highlight_layer.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsNative := preload("../native.gd")

# By the instance id of each view, what its candidates were worked out from.
var _inputs: Dictionary[int, Array] = {}


## To be called in each frame.
func refresh(held: NsHeldItem, views: Array[NsInventoryView]) -> void:
	for view in views:
		var items := NsItemLayer.of(view)
		var inputs := [held, held.revision, items.revision, items.region]
		if _inputs.get(view.get_instance_id()) != inputs:
			_inputs[view.get_instance_id()] = inputs
			_show(view, held)


func clear() -> void:
	for id in _inputs:
		var view := instance_from_id(id) as NsInventoryView
		if view:
			NsHighlightLayer.of(view).candidates.light_up([], [])
	_inputs.clear()


## Only what is on screen is asked about.
func _show(view: NsInventoryView, held: NsHeldItem) -> void:
	var items := NsItemLayer.of(view)
	var agent := held.view.agent if held.view.agent else view.agent
	var slots: Array[NsLocation] = []
	for area in items.get_layout().get_areas_in(items.region):
		var slot := area.get_location(Vector2i.ZERO) if area.slot else null
		if slot and NsNative.is_welcome_in(agent, held.item, held.quantity, view.inventory, slot):
			slots.append(slot)
	var seen := items.get_ids_on_screen()
	var ids := NsNative.find_welcoming(agent, held.item, held.quantity, view.inventory, seen)
	NsHighlightLayer.of(view).candidates.light_up(slots, ids)
