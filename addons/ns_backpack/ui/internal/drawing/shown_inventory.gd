@tool
extends RefCounted
## Follows what a view draws: its inventory, or its agent's prediction of that.

## It is another inventory now.
signal replaced
## Its node or its agent has changed, so the layout may have too.
signal reconfigured
## Its contents have changed.
signal changed
## An item came, went, moved or changed. [param from] is null unless it moved.
signal item_touched(item: NsItem, from: NsLocation)
## One change has touched too many items to be told of each.
signal flooded
## The agent has begun a timed request, or has gone on to search another item.
signal work_changed

const NsNative := preload("../native.gd")

## Past this many items in one change, such as a sort, it is cheaper to draw the screen anew.
const MAX_TOUCHED := 1024

## Null if there is none.
var inventory: NsInventory

var _real: NsInventory
var _agent: NsBackpackAgent
var _listeners: Dictionary[Signal, Callable] = {}
var _touched := 0


## Either may be null.
func follow(real: NsInventory, agent: NsBackpackAgent) -> void:
	for source in _listeners:
		if source.get_object():
			source.disconnect(_listeners[source])
	_listeners.clear()
	_real = real
	_agent = agent
	var sources: Array[Signal] = []
	if agent:
		sources.append_array([agent.peer_id_changed, agent.ready])
	if real and real.backpack:
		sources.append_array([real.synced, real.backpack.ready, real.backpack.tree_exited])
		_listeners[real.changed] = _choose
	for source in sources:
		_listeners[source] = _reconfigure
	if agent:
		_listeners[agent.loot_changed] = _choose
		_listeners[agent.search_changed] = work_changed.emit
		_listeners[agent.request_started] = work_changed.emit.unbind(2)
	for source in _listeners:
		source.connect(_listeners[source])
	_reconfigure()


func _reconfigure() -> void:
	_choose()
	reconfigured.emit()


func _choose() -> void:
	var chosen := NsNative.get_shown(_agent if is_instance_valid(_agent) else null, _real)
	if chosen == inventory:
		return
	if inventory:
		inventory.changed.disconnect(_on_changed)
		_listen_to_items(false)
	inventory = chosen
	_touched = 0
	if inventory:
		inventory.changed.connect(_on_changed)
		_listen_to_items(true)
	replaced.emit()


func _listen_to_items(listens: bool) -> void:
	if inventory.item_added.is_connected(_on_item_touched) == listens:
		return
	for source: Signal in [
		inventory.item_added, inventory.item_removed, inventory.item_moved, inventory.item_changed
	]:
		if listens:
			source.connect(_on_item_touched)
		else:
			source.disconnect(_on_item_touched)


func _on_item_touched(item: NsItem, from: NsLocation = null) -> void:
	_touched += 1
	if _touched <= MAX_TOUCHED:
		item_touched.emit(item, from)
		return
	_listen_to_items(false)
	flooded.emit()


func _on_changed() -> void:
	if _touched > MAX_TOUCHED:
		_listen_to_items(true)
	_touched = 0
	changed.emit()
