extends "res://support/state_case.gd"
## The base of tests of recipes. Those that a test registers are gone after it.

var oak := tagged("oak", [&"wood"])
var pine := tagged("pine", [&"wood"])
var iron := tagged("iron", [])
var stick := tagged("stick", [])
var axe := Items.make("axe")


func after_each() -> void:
	for known in NsCatalog.get_recipes():
		NsCatalog.unregister_recipe(known)


func tagged(item_name: String, tags: Array) -> ItemDefinition:
	return Items.fill(Items.make(item_name, 99), {tags = tags})


## An ingredient of one definition, or of any item that has a tag.
func need(what: Variant, quantity := 1, properties := {}) -> NsIngredient:
	var filter := Kit.filter({"any_tags" if what is StringName else "definitions": [what]})
	return Items.fill(NsIngredient.new(), properties.merged({filter = filter, quantity = quantity}))


func result(item: ItemDefinition, quantity := 1) -> NsItemPreset:
	return Items.fill(NsItemPreset.new(), {definition = item, quantity = quantity})


func recipe(ingredients: Array, results: Array, properties := {}) -> NsRecipe:
	var lists := {ingredients = ingredients, results = results}
	return Items.fill(NsRecipe.new(), properties.merged(lists))


## A registered recipe that makes an axe.
func known(id: StringName, ingredients: Array, properties := {}) -> NsRecipe:
	var made := recipe(ingredients, [result(axe)], properties.merged({id = id}))
	check(NsCatalog.register_recipe(made), id)
	return made


## A row of slots that has each [code][definition, quantity][/code].
func holding(stacks: Array, slots := 4) -> NsBackpack:
	var bag: NsBackpack = row(slots)
	for each: Array in stacks:
		check_eq(bag.add_item(each[0], each[1]), 0)
	return bag
