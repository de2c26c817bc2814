@tool
extends RefCounted
## Chooses the size of a named slot.

const NsNative := preload("../native.gd")

# The slots that the catalog has a long item for, and the catalog's revision when they were found.
static var _wide: Dictionary[StringName, bool] = {}
static var _catalog_revision := -1


## Reads the catalog again if it has changed.
static func refresh() -> void:
	var revision := NsNative.get_catalog_revision()
	if revision == _catalog_revision:
		return
	_catalog_revision = revision
	_wide.clear()
	for definition in NsNative.get_catalog_samples():
		var worn := definition.find_fragment(NsEquipmentFragment) as NsEquipmentFragment
		if worn and _is_long(definition):
			for slot in worn.slots:
				_wide[slot] = true


static func choose(slot: StringName, is_mount: bool, is_in_hotbar: bool) -> Vector2i:
	if is_in_hotbar:
		return Vector2i(2 if slot in _wide else 1, 1)
	if is_mount:
		return Vector2i(3 if slot in _wide else 2, 1)
	return Vector2i(4 if slot in _wide else 2, 2)


static func _is_long(definition: ItemDefinition) -> bool:
	var size := definition.get_size(0)
	return size.x >= 2 * size.y and (size.x > 2 or definition.find_fragment(NsFirearmFragment))
