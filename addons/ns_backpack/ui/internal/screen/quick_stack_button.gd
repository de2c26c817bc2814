extends Button
## Moves the kinds of items that the loot has already from the agent's inventories into it.

const NsNative := preload("../native.gd")

## The button is hidden if none of so many items has its like in the loot.
const MOST_ITEMS_ASKED := 256

var _agent: NsBackpackAgent
var _loot: NsInventory
var _watched: Array[NsInventory] = []
var _is_refresh_queued := false


func _init() -> void:
	theme_type_variation = &"NsSmallButton"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_vertical = SIZE_SHRINK_CENTER
	pressed.connect(_stack)


## Both are null while there is nothing to stack into.
func follow(agent: NsBackpackAgent, loot: NsInventory) -> void:
	for inventory in _watched:
		inventory.changed.disconnect(_queue_refresh)
	_agent = agent
	_loot = loot
	_watched = []
	if agent and loot:
		for inventory: NsInventory in agent.get_inventories() + [NsNative.get_shown(agent, loot)]:
			if inventory not in _watched:
				_watched.append(inventory)
				inventory.changed.connect(_queue_refresh)
	refresh()


func refresh() -> void:
	_is_refresh_queued = false
	text = tr("Stack")
	visible = not _find_sources().is_empty()


func _queue_refresh() -> void:
	if not _is_refresh_queued:
		_is_refresh_queued = true
		refresh.call_deferred()


func _find_sources() -> Array[NsInventory]:
	var sources: Array[NsInventory] = []
	if is_instance_valid(_agent) and _loot and _loot.backpack:
		sources.assign(_agent.get_inventories().filter(_has_something_to_stack))
	return sources


func _has_something_to_stack(source: NsInventory) -> bool:
	if source == _loot:
		return false
	for item: NsItem in source.get_items().slice(0, MOST_ITEMS_ASKED):
		var is_loose := not item.pinned and item.location.slot.is_empty()
		if is_loose and NsNative.get_shown(_agent, _loot).count(item.definition) > 0:
			if NsNative.offers_transfer(_agent, item, [_loot]):
				return true
	return false


func _stack() -> void:
	for source in _find_sources():
		_agent.request_transfer_all(source, _loot, true)
