extends RefCounted
## Translated names and figures.

const NsScriptMembers := preload("../script_members.gd")


## With its affixes.
static func get_item_name(item: NsItem) -> String:
	if item.definition.display_name or not item.get_affixes().is_empty():
		return item.get_display_name()
	return get_kind_name(item.definition)


static func get_kind_name(definition: ItemDefinition) -> String:
	if definition.display_name:
		return definition.tr(definition.display_name)
	return get_id_name(definition.id) if definition.id else definition.tr("Item")


## A slot's name, a category or a tag: [code]left_hand[/code] is looked up as "Left Hand".
static func get_id_name(id: StringName) -> String:
	return _tr(String(id).capitalize())


## After the item that lies there, its container's name, or the name of the node that has it. If
## another of [param open] is in the same container, as tabs of a stash are, after its backpack.
static func get_loot_name(loot: NsInventory, open: Array[NsInventory] = []) -> String:
	var holder := _get_holder(loot)
	for other in open:
		if other != loot and _get_holder(other) == holder:
			holder = loot.backpack
			break
	if (holder is NsWorldItem3D or holder is NsWorldItem2D) and loot.get_slot_item(0):
		return get_item_name(loot.get_slot_item(0))
	var given := get_display_name(holder)
	return holder.tr(given) if given else get_node_name(holder, _tr("Loot"))


## The [code]display_name[/code] of a game's node, or "".
static func get_display_name(node: Node) -> String:
	var property := NsScriptMembers.find_property(node, &"display_name") if node else &""
	return str(node.get(property)) if property and node.get(property) else ""


## The name that its author gave [param node], else [param fallback].
static func get_node_name(node: Node, fallback: String) -> String:
	if not node or node.name.is_empty() or node.name.begins_with("@"):
		return fallback
	var is_default := node.name.rstrip("0123456789") in ["", node.get_class()]
	return fallback if is_default else get_id_name(node.name)


## Whether [param text] has each word of [param search], in any case.
static func has_words(text: String, search: String) -> bool:
	for word in search.split(" ", false):
		if not text.containsn(word):
			return false
	return true


## In capitals, by the rules of the language.
static func to_upper(text: String) -> String:
	var server := TextServerManager.get_primary_interface()
	return server.string_to_upper(text, TranslationServer.get_locale())


## [param limit] is left out if it is 0.
static func format_weight(weight: float, limit := 0.0) -> String:
	var figure := String.num(weight, 2 if weight < 1.0 else 1)
	if limit > 0.0:
		figure += " / " + String.num(limit, 1).trim_suffix(".0")
	return _tr("{0} kg").format([figure])


## With no more decimals than it needs.
static func format_number(value: float) -> String:
	return String.num(value, 2 if absf(value) < 10.0 else 1).trim_suffix(".0")


static func format_percent(figure: String) -> String:
	return _tr("{0}%").format([figure])


## Such as "+2, -10%". Empty if it changes nothing.
static func format_modifier(modifier: NsStatModifier) -> String:
	var terms := PackedStringArray()
	if modifier.flat != 0.0:
		terms.append(format_signed(modifier.flat))
	if modifier.percent != 0.0:
		terms.append(format_percent(format_signed(modifier.percent)))
	return ", ".join(terms)


## A number that fits a cell, or a small cell.
static func abbreviate(quantity: int, is_short := false) -> String:
	if quantity < (10_000 if is_short else 100_000):
		return str(quantity)
	if quantity < (1_000_000 if is_short else 10_000_000):
		return "%dk" % floori(quantity / 1e3)
	return "%dM" % floori(quantity / 1e6)


static func format_signed(value: float) -> String:
	return ("+" if value > 0.0 else "") + format_number(value)


static func _get_holder(loot: NsInventory) -> Node:
	var node := loot.backpack if loot else null
	return node.get_parent() if node is NsBackpack or node is NsBackpackGrid else node


static func _tr(text: String) -> String:
	return TranslationServer.translate(text)
