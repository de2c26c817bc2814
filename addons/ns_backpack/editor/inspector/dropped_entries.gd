@tool
extends Object
## What dragged items, presets, filters and tables become in each list that takes them.

## The entries' class, by the class and the property of the list.
const LISTS: Dictionary[String, String] = {
	"NsBackpack.start_items": "NsStartItem",
	"NsBackpackGrid.start_items": "NsStartItem",
	"NsItemPreset.contents": "NsItemPreset",
	"NsLootTable.entries": "NsLootEntry",
	"NsOffer.ingredients": "NsIngredient",
	"NsOffer.results": "NsItemPreset",
	"NsRecipe.ingredients": "NsIngredient",
	"NsRecipe.results": "NsItemPreset",
	"NsVendor.offers": "NsOffer",
}
## What each class of entry can be made from, beside an item and itself.
const SOURCES: Dictionary[String, Array] = {
	"NsIngredient": ["NsItemFilter"],
	"NsItemPreset": [],
	"NsLootEntry": ["NsItemPreset", "NsLootTable"],
	"NsOffer": ["NsItemPreset"],
	"NsStartItem": ["NsItemPreset"],
}


## The class of a list's entries. Empty if it is no list that takes items.
static func get_entry_class(holder: Object, property: String) -> String:
	return LISTS.get("%s.%s" % [holder.get_class(), property], "")


## The resources of an editor's drag, if each can become an [param entry_class]. Else none.
static func read_drag(data: Variant, entry_class: String) -> Array[Resource]:
	var drag: Dictionary = data if data is Dictionary else {}
	var classes := SOURCES[entry_class] + ["ItemDefinition", entry_class]
	var resources: Array[Resource] = []
	if drag.get("resource") is Resource:
		resources.append(drag.resource)
	for path: String in drag.get("files", []):
		# A scene or a picture is not loaded just because it is dragged past.
		if not path.get_extension() in ["tres", "res"]:
			return []
		resources.append(load(path))
	for resource in resources:
		if resource == null or resource.get_class() not in classes:
			return []
	return resources


## The list with an entry more for each of [param resources].
static func append(holder: Object, property: String, resources: Array[Resource]) -> Array:
	var list: Array = holder.get(property)
	list = list.duplicate()
	for resource in resources:
		if resource == holder:
			continue
		var entry := make(get_entry_class(holder, property), resource)
		if holder is NsItemPreset and resource is ItemDefinition:
			_fit(entry as NsItemPreset, (holder as NsItemPreset).definition, list)
		list.append(entry)
	return list


## One entry, from a resource that [method read_drag] has given for its class.
static func make(entry_class: String, source: Resource) -> Resource:
	if source.get_class() == entry_class:
		return source
	var entry: Resource = ClassDB.instantiate(entry_class)
	if entry is NsItemPreset:
		entry.set(&"definition", source)
	elif entry is NsStartItem and source is ItemDefinition:
		entry.set(&"item", source)
	elif entry is NsIngredient:
		var filter := source as NsItemFilter
		if filter == null:
			filter = NsItemFilter.new()
			filter.definitions = [source as ItemDefinition]
		entry.set(&"filter", filter)
	elif entry is NsOffer:
		(entry as NsOffer).results = [make("NsItemPreset", source) as NsItemPreset]
	elif source is NsLootTable:
		entry.set(&"table", source)
	else:
		entry.set(&"preset", make("NsItemPreset", source))
	# The inspector shows this in place of the class.
	entry.resource_name = source.resource_path.get_file().get_basename().capitalize()
	return entry


# A part takes the first free mount that it fits.
static func _fit(part: NsItemPreset, host: ItemDefinition, others: Array) -> void:
	var worn := part.definition.find_fragment(NsEquipmentFragment) as NsEquipmentFragment
	var mounts := host.find_fragment(NsMountsFragment) as NsMountsFragment if host else null
	if worn == null or mounts == null:
		return
	for slot in worn.slots:
		var is_there := func(other: NsItemPreset) -> bool:
			return other != null and other.slot == slot
		if slot in mounts.slots and not others.any(is_there):
			part.slot = slot
			return
