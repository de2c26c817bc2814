extends RefCounted
## What one key of a quick bar stands for: an item, and once that has gone, any like it.

## Null while nothing is bound.
var definition: ItemDefinition

var _id := 0
# Unlike the id, it is the same after a load.
var _uid := 0


func bind(item: NsItem) -> void:
	definition = item.definition if item else null
	_id = item.id if item else 0
	_uid = item.uid if item else 0


## Null if [param inventories] have nothing like it.
func find(inventories: Array[NsInventory]) -> NsItem:
	if not definition:
		return null
	for inventory in inventories:
		var item := inventory.get_item(_id)
		if item and item.definition == definition:
			return item
	var found: NsItem = null
	for inventory in inventories:
		for like in _list_like(inventory):
			if not found or (_uid != 0 and like.uid == _uid):
				found = like
	if found:
		bind(found)
	return found


## JSON would round a uid, so it is a text.
func save() -> Dictionary:
	return {"item": str(definition.get_resolved_id()), "uid": str(_uid)} if definition else {}


## Anything that [method save] did not make unbinds it.
func restore(saved: Variant) -> void:
	bind(null)
	if saved is Dictionary:
		var fields: Dictionary = saved
		definition = NsCatalog.find(str(fields.get("item", "")))
		_uid = str(fields.get("uid", "")).to_int()


func _list_like(inventory: NsInventory) -> Array[NsItem]:
	# A filter finds nothing that is worn, which a stack never is.
	if definition.max_stack == 1:
		return inventory.get_items().filter(
			func(item: NsItem) -> bool: return item.definition == definition
		)
	var filter := NsItemFilter.new()
	filter.definitions = [definition]
	return inventory.find_where(filter)
