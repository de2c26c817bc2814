@tool
extends Object
## Items, recipes and vendors for the editor's tools to show.


static func goods(value: float, tags: Array[StringName] = []) -> ItemDefinition:
	var item := ItemDefinition.new()
	item.tags = tags
	item.fragments = [NsStatsFragment.new()]
	item.fragments[0].stats.assign({&"value": value})
	return item


## It has the mounts "muzzle" and "sight".
static func rifle() -> ItemDefinition:
	var item := goods(100)
	var mounts := NsMountsFragment.new()
	mounts.slots = [&"muzzle", &"sight"]
	item.fragments.append(mounts)
	return item


static func part(slot: StringName) -> ItemDefinition:
	var item := ItemDefinition.new()
	item.fragments = [NsEquipmentFragment.new()]
	item.fragments[0].slots.append(slot)
	return item


## [param type] is the fragment of a round, a magazine or a gun.
static func of_caliber(type: Script, caliber: StringName) -> ItemDefinition:
	var item := ItemDefinition.new()
	item.fragments = [type.new()]
	item.fragments[0].caliber = caliber
	return item


static func preset(item: ItemDefinition, quantity := 1) -> NsItemPreset:
	var made := NsItemPreset.new()
	made.definition = item
	made.quantity = quantity
	return made


static func recipe(from: ItemDefinition, to: ItemDefinition, quantity := 1) -> NsRecipe:
	var made := NsRecipe.new()
	made.ingredients = [NsIngredient.new()]
	made.ingredients[0].filter = NsItemFilter.new()
	made.ingredients[0].filter.definitions = [from]
	made.results = [preset(to, quantity)]
	return made


## It sells one thing, and buys anything at half its value.
static func vendor(coin: ItemDefinition, item: ItemDefinition, price: int) -> NsVendor:
	var made := NsVendor.new()
	made.name = "Vendor"
	made.currency = [coin]
	made.buys = NsItemFilter.new()
	made.offers = [NsOffer.new()]
	made.offers[0].results = [preset(item)]
	made.offers[0].price = price
	return made
