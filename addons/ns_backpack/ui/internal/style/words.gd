extends RefCounted
## Translated names and figures.


static func name_item(definition: ItemDefinition) -> String:
	if definition.display_name:
		return definition.tr(definition.display_name)
	return name_id(definition.id) if definition.id else definition.tr("Item")


## A slot's name, a category or a tag: [code]left_hand[/code] is looked up as "Left Hand".
static func name_id(id: StringName) -> String:
	return _tr(String(id).capitalize())


## After the item that lies there, its container's name, or the name of the node that has it.
static func name_loot(loot: NsInventory) -> String:
	var holder := loot.backpack if loot else null
	if holder is NsBackpack or holder is NsBackpackGrid:
		holder = holder.get_parent()
	if (holder is NsWorldItem3D or holder is NsWorldItem2D) and loot.get_slot_item(0):
		return name_item(loot.get_slot_item(0).definition)
	if holder and holder.get(&"display_name"):
		return holder.tr(str(holder.get(&"display_name")))
	return name_node(holder, _tr("Loot"))


## The name that its author gave [param node], else [param fallback].
static func name_node(node: Node, fallback: String) -> String:
	if not node or node.name.is_empty() or node.name.begins_with("@"):
		return fallback
	var is_default := node.name.rstrip("0123456789") in ["", node.get_class()]
	return fallback if is_default else name_id(node.name)


## In capitals, by the rules of the language.
static func shout(text: String) -> String:
	var server := TextServerManager.get_primary_interface()
	return server.string_to_upper(text, TranslationServer.get_locale())


## [param limit] is left out if it is 0.
static func weigh(weight: float, limit := 0.0) -> String:
	var figure := String.num(weight, 2 if weight < 1.0 else 1)
	if limit > 0.0:
		figure += " / " + String.num(limit, 1).trim_suffix(".0")
	return _tr("{0} kg").format([figure])


## A number that fits a cell.
static func abbreviate(quantity: int) -> String:
	if quantity < 100_000:
		return str(quantity)
	if quantity < 10_000_000:
		return "%dk" % floori(quantity / 1e3)
	return "%dM" % floori(quantity / 1e6)


static func _tr(text: String) -> String:
	return TranslationServer.translate(text)
