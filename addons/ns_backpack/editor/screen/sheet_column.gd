@tool
extends RefCounted
## One column of the Items screen: a property of each item, or of one of its fragments.

const NsFragmentTypes := preload("../fragment_types.gd")

## Names it in the editor's settings, such as [code]NsAmmoFragment.caliber[/code].
var key := ""
var title := ""
## Null for a property of the item itself.
var fragment: Script
## Empty if the column says whether an item has the fragment.
var property := &""
## The key, if the column is one entry of a dictionary, such as a stat.
var entry := &""
var type := TYPE_BOOL
## The type of a list's entries.
var element_type := TYPE_NIL
var hint := PROPERTY_HINT_NONE
var hint_text := ""
## What it holds names of, such as [code]"tag"[/code].
var name_kind := ""
var width := 0.0


## Null if the item lacks the fragment or the entry.
func read(item: ItemDefinition) -> Variant:
	if is_id():
		return item.get_resolved_id()
	var holder := _find_holder(item)
	if property.is_empty():
		return holder != null
	if holder == null:
		return null
	if entry:
		var table: Dictionary = holder.get(property)
		return table.get(entry)
	return holder.get(property)


## What gives an item this value: an object, a property and its new value. An item that lacks the
## fragment gets it. Null removes an entry.
func plan(item: ItemDefinition, value: Variant) -> Array[Array]:
	if is_id():
		return _plan_rename(item, str(value))
	var holder := _find_holder(item)
	var fragments := item.fragments.duplicate()
	if property.is_empty() and holder != null:
		fragments.erase(holder)
	elif holder == null:
		var added := NsFragmentTypes.make(fragment)
		if property:
			added.set(property, _put(added, value))
		fragments.append(added)
	else:
		return [[holder, property, _put(holder, value)]]
	return [[item, &"fragments", fragments]]


func is_id() -> bool:
	return fragment == null and property == &"id"


func is_number() -> bool:
	return type in [TYPE_INT, TYPE_FLOAT] and hint != PROPERTY_HINT_ENUM


func is_name_list() -> bool:
	return type == TYPE_PACKED_STRING_ARRAY or element_type in [TYPE_STRING, TYPE_STRING_NAME]


## The names of an enum, with their values.
func get_options() -> Dictionary[String, int]:
	var options: Dictionary[String, int] = {}
	var next := 0
	for option in hint_text.split(",") if hint == PROPERTY_HINT_ENUM else PackedStringArray():
		next = option.get_slice(":", 1).to_int() if ":" in option else next
		options[option.get_slice(":", 0)] = next
		next += 1
	return options


func _find_holder(item: ItemDefinition) -> Resource:
	if fragment == null:
		return item
	return item.find_fragment(fragment)


func _put(holder: Resource, value: Variant) -> Variant:
	if entry:
		var table: Dictionary = holder.get(property)
		table = table.duplicate()
		if value == null:
			table.erase(entry)
		else:
			table[entry] = value
		return table
	if type == TYPE_ARRAY:
		# A copy of the old one has the type that the property needs.
		var list: Array = holder.get(property)
		var names: PackedStringArray = value
		list = list.duplicate()
		list.assign(Array(names))
		return list
	return value


# Saves that have the old id must go on finding the item.
func _plan_rename(item: ItemDefinition, id: StringName) -> Array[Array]:
	var former := item.former_ids.duplicate()
	var old := item.get_resolved_id()
	former.erase(id)
	# A copy that shares its id with the original has no claim to it.
	if NsCatalog.has(item) and old not in former:
		former.append(old)
	return [[item, &"id", id], [item, &"former_ids", former]]
