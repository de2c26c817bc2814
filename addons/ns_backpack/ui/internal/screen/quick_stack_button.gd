extends "loot_button.gd"
## Moves the kinds of items that the loot has already from the agent's inventories into it.

## The button is hidden if none of so many items has its like in the loot.
const MOST_ITEMS_ASKED := 256


func _init() -> void:
	super()
	pressed.connect(_stack)


func _stack() -> void:
	for source in _find_sources():
		requested.emit(agent.request_transfer_all(source, loot, true))


func get_caption() -> String:
	return tr("Stack")


func has_work() -> bool:
	return not _find_sources().is_empty()


func _find_sources() -> Array[NsInventory]:
	var sources: Array[NsInventory] = []
	if is_following():
		sources.assign(agent.get_inventories().filter(_has_something_to_stack))
	return sources


func _has_something_to_stack(source: NsInventory) -> bool:
	if source == loot:
		return false
	for item in list_first(source, MOST_ITEMS_ASKED, true):
		var is_loose := not item.pinned and item.location.slot.is_empty()
		if is_loose and NsNative.get_shown(agent, loot).count(item.definition) > 0:
			if NsNative.offers_transfer(agent, item, [loot]):
				return true
	return false
