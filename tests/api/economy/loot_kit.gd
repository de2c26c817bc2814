extends Object
## Makes loot tables of the items of state_kit.gd.

const Items := preload("res://support/items.gd")
const Kit := preload("res://support/state_kit.gd")


## An entry that gives one of the kit's items.
static func entry(id: StringName, properties := {}) -> NsLootEntry:
	return Items.fill(NsLootEntry.new(), properties.merged({preset = Kit.preset(id)}))


## An entry that rolls [param table], or gives nothing if that is null.
static func inner(table: NsLootTable, properties := {}) -> NsLootEntry:
	return Items.fill(NsLootEntry.new(), properties.merged({table = table}))


static func pick(entries: Array, properties := {}) -> NsLootTable:
	return Items.fill(NsLootTable.new(), properties.merged({entries = entries}))


static func each(entries: Array, properties := {}) -> NsLootTable:
	return pick(entries, properties.merged({mode = NsLootTable.EACH}))


## A table that gives just that many of one item.
static func sure(id: StringName, quantity: int) -> NsLootTable:
	return pick([entry(id, {min_quantity = quantity, max_quantity = quantity})])


## One hilt for sure, and two picks of a worn sword with affixes or some stones.
static func boss() -> NsLootTable:
	var sword := {weight = 3.0, rarities = {Kit.rare(): 1.0}, min_wear = 0.2, max_wear = 0.6}
	var stones := {min_quantity = 2, max_quantity = 4}
	var drops := pick(
		[entry(&"sword", sword), entry(&"stone", stones)], {min_rolls = 2, max_rolls = 2}
	)
	return each([entry(&"hilt"), inner(drops)])


## A sword with an affix whose value has 999 outcomes, three times: no two rolls are alike.
static func unrepeatable() -> NsLootTable:
	return pick([entry(&"sword", {rarities = {Kit.rare(): 1.0}})], {min_rolls = 3, max_rolls = 3})


## What an inventory holds, less what differs between two copies of an item.
static func contents(inventory: NsInventory) -> Array:
	var described := Kit.describe_all(inventory)
	for item: Dictionary in described:
		item.erase("uid")
	return described
