extends Object
## Items, recipes, stations, shops and players for the tests of crafting and trade.

const Items := preload("items.gd")
const SaveKit := preload("save_kit.gd")

## The stack limit and the value of each plain item.
const PLAIN := {
	"copper": [99, 1],
	"silver": [99, 10],
	"ore": [10, 4],
	"ingot": [5, 12],
	"coal": [10, 2],
	"ash": [10, 0],
	"wood": [10, 0],
	"nail": [50, 1],
	"pelt": [10, 6],
	"gem": [1, 100],
}


static func item(id: String) -> ItemDefinition:
	if not NsCatalog.find(&"town_copper"):
		_define()
	return NsCatalog.find("town_" + id)


static func recipe(id: String) -> NsRecipe:
	item("copper")
	return NsCatalog.find_recipe("town_" + id)


static func preset(id: String, quantity := 1) -> NsItemPreset:
	return Items.fill(NsItemPreset.new(), {definition = item(id), quantity = quantity})


static func ingredient(id: String, quantity := 1, properties := {}) -> NsIngredient:
	var filter: NsItemFilter = Items.fill(NsItemFilter.new(), {definitions = [item(id)]})
	return Items.fill(NsIngredient.new(), properties.merged({filter = filter, quantity = quantity}))


static func offer(id: String, properties := {}) -> NsOffer:
	return Items.fill(NsOffer.new(), properties.merged({results = [preset(id)]}))


## One coal gives 25 seconds.
static func coal_fuel() -> NsRecipe:
	return Items.fill(NsRecipe.new(), {ingredients = [ingredient("coal")], duration = 25.0})


## A backpack with the child Station, and Save if it has a key. Ore becomes an ingot in 10 seconds.
static func furnace(key := "") -> NsBackpack:
	var properties := {
		kind = &"furnace", automatic = true, fuel_grid = 1, output_grid = 2, fuels = [coal_fuel()]
	}
	return _with_station([Vector2i(1, 1), Vector2i(1, 1)], properties, key)


## The same for a bench that takes orders, and needs no fuel.
static func bench(key := "") -> NsBackpack:
	return _with_station([Vector2i(2, 1)], {kind = &"bench"}, key)


## A backpack with the child Vendor, and Save if it has a key. It takes copper and silver.
static func shop(properties := {}, key := "", vendor := NsVendor.new()) -> NsBackpack:
	var backpack := _backpack(4, key)
	Items.fill(vendor, properties.merged({currency = [item("copper"), item("silver")]}))
	vendor.name = "Vendor"
	backpack.add_child(vendor)
	return backpack


## A body with the children Bag and Agent, which has the child Trade.
static func player(slots := 6, key := "", agent := NsBackpackAgent.new()) -> Node2D:
	var body := Node2D.new()
	var bag := _backpack(slots, key)
	bag.name = "Bag"
	bag.visibility = NsInventory.VISIBLE_TO_VIEWERS
	body.add_child(bag)
	agent.name = "Agent"
	agent.backpacks = [bag]
	body.add_child(agent)
	var trade := NsTrade.new()
	trade.name = "Trade"
	agent.add_child(trade)
	return body


## Puts a node that many pixels from the origin, as the child Bag of the result.
static func placed(backpack: Node, pixels := 0.0) -> Node2D:
	var place := Node2D.new()
	place.position.x = pixels
	backpack.name = "Bag"
	place.add_child(backpack)
	return place


## How many there are of each kind, such as [code]{"ore": 2}[/code].
static func tally(inventory: NsInventory) -> Dictionary:
	var counts := {}
	for held in inventory.get_items():
		var id := held.definition.display_name
		counts[id] = counts.get(id, 0) + held.quantity
	return counts


## The id of the first stack of a kind, or 0.
static func find(inventory: NsInventory, id: String) -> int:
	for held in inventory.get_items():
		if held.definition == item(id):
			return held.id
	return 0


static func _backpack(slots: int, key: String) -> NsBackpack:
	item("copper")
	var backpack := NsBackpack.new()
	backpack.slot_count = slots
	if key:
		backpack.add_child(SaveKit.make_save(key))
	return backpack


static func _with_station(grids: Array, properties: Dictionary, key: String) -> NsBackpack:
	var backpack: NsBackpack = Items.fill(_backpack(3, key), {extra_grids = grids})
	backpack.add_child(Items.fill(NsCraftingStation.new(), properties.merged({name = "Station"})))
	return backpack


static func _define() -> void:
	for id: String in PLAIN:
		_define_item(id, PLAIN[id][0], PLAIN[id][1])
	_define_item("sword", 1, 40, [Items.fill(NsDurabilityFragment.new(), {max_durability = 10.0})])
	_define_item(
		"pouch", 1, 8, [Items.fill(Items.container([Vector2i(2, 1)]), {auto_place = false})]
	)
	_define_recipe("ingot", [ingredient("ore")], [preset("ingot")], &"furnace", 10.0)
	_define_recipe("nails", [ingredient("ingot")], [preset("nail", 4)], &"bench", 5.0)
	_define_recipe("sword", [ingredient("ingot", 2)], [preset("sword")], &"bench", 20.0)
	var mending := [ingredient("sword", 1, {repair = 4.0}), ingredient("nail", 2)]
	_define_recipe("mend", mending, [], &"bench")
	_define_recipe("coal", [ingredient("wood", 2)], [preset("coal")])
	var stitching := [ingredient("pelt", 1, {symbol = "p"}), ingredient("nail", 1, {symbol = "n"})]
	_define_recipe("pouch", stitching, [preset("pouch")]).pattern = ["n", "p"]


static func _define_item(id: String, max_stack: int, value: float, fragments := []) -> void:
	var stats := NsStatsFragment.new()
	stats.stats = {&"value": value}
	var definition := Items.make(id, max_stack, 0.0, fragments + [stats])
	definition.id = "town_" + id
	NsCatalog.register(definition)


static func _define_recipe(
	id: String, ingredients: Array, results: Array, station := &"", duration := 0.0
) -> NsRecipe:
	var made: NsRecipe = Items.fill(NsRecipe.new(), {ingredients = ingredients, results = results})
	Items.fill(made, {id = "town_" + id, station = station, duration = duration})
	NsCatalog.register_recipe(made)
	return made
