extends RefCounted
## Words and icons for recipes, offers and ingredients, made from their definitions and filters.

const NsTextFormat := preload("../style/text_format.gd")


static func name_recipe(recipe: NsRecipe) -> String:
	if recipe.display_name:
		return recipe.tr(recipe.display_name)
	var made := name_outcome(recipe.results, recipe.ingredients)
	return made if made else NsTextFormat.get_id_name(recipe.get_resolved_id())


## The results, or else what is repaired. Empty if there is neither, as for a fuel.
static func name_outcome(results: Array[NsItemPreset], ingredients: Array[NsIngredient]) -> String:
	var names := PackedStringArray()
	for result in results:
		if result and result.definition:
			names.append(with_quantity(_name_result(result), result.quantity))
	var mended := _find_repaired(ingredients)
	if names.is_empty() and mended:
		return mended.tr("Repair {0}").format([name_filter(mended.filter)])
	return ", ".join(names)


## Such as "Oak", "Oak / Pine" or "Any Wood".
static func name_filter(filter: NsItemFilter) -> String:
	if not filter:
		return ""
	var kinds := PackedStringArray()
	for definition in filter.definitions:
		if definition:
			kinds.append(NsTextFormat.get_kind_name(definition))
	var text := " / ".join(kinds)
	if kinds.is_empty():
		var tags := _name_tags(filter.all_tags, " + ") + " " + _name_tags(filter.any_tags, " / ")
		tags = tags.strip_edges()
		text = filter.tr("Any {0}").format([tags]) if tags else filter.tr("Any item")
	if not filter.no_tags.is_empty():
		text = filter.tr("{0}, not {1}").format([text, _name_tags(filter.no_tags, " / ")])
	return text


static func name_ingredient(ingredient: NsIngredient) -> String:
	var text := name_filter(ingredient.filter)
	if ingredient.repair > 0.0:
		return ingredient.tr("{0} (damaged)").format([text])
	return text if ingredient.consumed else ingredient.tr("{0} (tool)").format([text])


static func with_quantity(text: String, quantity: int) -> String:
	return text if quantity == 1 else "%d × %s" % [quantity, text]


## What one craft takes of it, which in a pattern is its quantity for each cell.
static func count_needed(ingredient: NsIngredient, pattern: PackedStringArray) -> int:
	var cells := "".join(pattern).count(ingredient.symbol) if ingredient.symbol else 0
	return ingredient.quantity * maxi(cells, 1)


static func find_icon(results: Array[NsItemPreset], ingredients: Array[NsIngredient]) -> Texture2D:
	if not results.is_empty() and results[0] and results[0].definition:
		return results[0].definition.icon
	var mended := _find_repaired(ingredients)
	if mended and mended.filter and not mended.filter.definitions.is_empty():
		return mended.filter.definitions[0].icon if mended.filter.definitions[0] else null
	return null


static func describe(results: Array[NsItemPreset]) -> String:
	if results.is_empty() or not results[0] or not results[0].definition:
		return ""
	return results[0].tr(results[0].definition.description)


## Such as "0:05".
static func format_time(seconds: float) -> String:
	var whole := ceili(seconds)
	return "%d:%02d" % [floori(whole / 60.0), whole % 60]


## Such as "Ring (Rare)". Its affixes are not rolled yet.
static func _name_result(result: NsItemPreset) -> String:
	var kind := NsTextFormat.get_kind_name(result.definition)
	if result.rarity and result.rarity.display_name:
		return "%s (%s)" % [kind, result.tr(result.rarity.display_name)]
	return kind


static func _name_tags(tags: Array[StringName], separator: String) -> String:
	return separator.join(tags.map(NsTextFormat.get_id_name))


static func _find_repaired(ingredients: Array[NsIngredient]) -> NsIngredient:
	for ingredient in ingredients:
		if ingredient and ingredient.repair > 0.0:
			return ingredient
	return null
