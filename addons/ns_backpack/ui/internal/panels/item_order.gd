extends RefCounted
## The ids of the items that a list shows, in its order. A list that is neither filtered nor sorted
## reads no item for that, and any other reads an item again only when it has changed.

const NsNative := preload("../native.gd")

## The key of an item that has no value to be sorted by.
const LAST := &"last"

## Takes an item and gives what it is sorted by, or null if it is left out. Empty lists all.
var key_of: Callable
var is_sorted := false
var is_descending := false

var _inventory: NsInventory
var _keys: Dictionary[int, Variant] = {}


func forget_all() -> void:
	_keys.clear()


func list(inventory: NsInventory, parent_id: int, is_deep: bool) -> PackedInt64Array:
	_follow(inventory)
	var ids := NsNative.list_ids(inventory, parent_id, is_deep)
	if key_of.is_null():
		return ids
	var entries: Array[Array] = []
	var last := PackedInt64Array()
	for id in ids:
		if id not in _keys:
			_keys[id] = key_of.call(inventory.get_item(id))
		if is_same(_keys[id], LAST):
			last.append(id)
		elif _keys[id] != null:
			entries.append([_keys[id], entries.size(), id])
	if is_sorted:
		entries.sort()
	if is_sorted and is_descending:
		entries.reverse()
	var listed := PackedInt64Array()
	for entry in entries:
		var id: int = entry[2]
		listed.append(id)
	return listed + last


func _follow(inventory: NsInventory) -> void:
	if inventory == _inventory:
		return
	for source in _get_signals():
		source.disconnect(_forget)
	_inventory = inventory
	for source in _get_signals():
		source.connect(_forget)
	forget_all()


func _get_signals() -> Array[Signal]:
	if not _inventory:
		return []
	return [
		_inventory.item_added,
		_inventory.item_removed,
		_inventory.item_moved,
		_inventory.item_changed
	]


## Its parents too, since their weight and stats count it in.
func _forget(item: NsItem, from: NsLocation = null) -> void:
	_keys.erase(item.id)
	for place: NsLocation in [item.location, from]:
		var parent := _inventory.get_item(place.parent_id) if place else null
		while parent:
			_keys.erase(parent.id)
			parent = _inventory.get_item(parent.location.parent_id)
