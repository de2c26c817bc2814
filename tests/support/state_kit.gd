extends Object
## Items with parts, wear, freshness and stats. They have ids, so they can be saved and replicated.

const Items := preload("items.gd")


static func item(id: StringName) -> ItemDefinition:
	if not NsCatalog.find(&"kit_stone"):
		_define_items()
	return NsCatalog.find("kit_" + id)


static func rare() -> NsRarity:
	item(&"stone")
	return NsCatalog.find_rarity(&"kit_rare")


static func affixes() -> Array[NsAffix]:
	item(&"stone")
	return [NsCatalog.find_affix(&"kit_keen"), NsCatalog.find_affix(&"kit_bear")]


static func filter(properties := {}) -> NsItemFilter:
	return Items.fill(NsItemFilter.new(), properties)


static func preset(id: StringName, properties := {}) -> NsItemPreset:
	return Items.fill(NsItemPreset.new(), properties.merged({definition = item(id)}))


## A rifle with a suppressor, a stock, and a magazine of 7 rounds.
static func rifle_preset() -> NsItemPreset:
	var contents := [
		preset(&"suppressor", {slot = &"muzzle"}),
		preset(&"stock", {slot = &"stock"}),
		preset(&"clip"),
		preset(&"round", {quantity = 7}),
	]
	return preset(&"rifle", {contents = contents})


## What an item has for itself, in plain values.
static func describe(held: NsItem) -> Dictionary:
	var rarity := held.get_rarity()
	return {
		name = held.get_display_name(),
		uid = held.uid,
		quantity = held.quantity,
		size = held.size,
		pinned = held.pinned,
		folded = held.folded,
		durability = held.get_durability(),
		freshness = snappedf(held.get_freshness(), 0.0001),
		rarity = rarity.id if rarity else &"",
		stats = Array(held.get_stat_names()).map(held.get_stat),
	}


static func describe_all(inventory: NsInventory) -> Array:
	return [] + inventory.get_items().map(describe)


static func _define_items() -> void:
	_define("stone", 10)
	_define("rot", 10)
	_define("hilt")
	_define("berry", 10).tags = [&"food"]
	var spoiling := {lifetime = 100.0, turns_into = item(&"rot")}
	_define("fish", 10, [Items.fill(NsPerishableFragment.new(), spoiling)]).tags = [&"food"]
	var wearing := {max_durability = 10.0, breaks_into = item(&"hilt")}
	var sword := [
		Items.fill(NsDurabilityFragment.new(), wearing),
		Items.fill(NsEquipmentFragment.new(), {slots = [&"hand"], blocks = [&"off_hand"]}),
		_stats({&"damage": 10.0}),
	]
	_define("sword", 1, sword)
	_define("ring", 1, [_worn(&"finger"), _stats({}, [_modifier(&"damage", 0.0, 50.0)])])
	var secure := {kept_on_death = true, auto_place = false}
	_define("case", 1, [Items.fill(Items.container([Vector2i(2, 2)]), secure)])
	_define("pouch", 1, [Items.fill(Items.container([Vector2i(2, 2)]), {auto_place = false})])
	_define_rifle()
	_define_affix("keen", "Keen {name}", {stat = &"damage", min_flat = 2.0, max_flat = 2.0})
	_define_affix("bear", "{name} of the Bear", {stat = &"might", min_flat = 1.0, max_flat = 999.0})
	NsCatalog.register_rarity(Items.fill(NsRarity.new(), {id = &"kit_rare", affix_count = 2}))


static func _define_rifle() -> void:
	_define("round", 50, [Items.fill(NsAmmoFragment.new(), {caliber = &"kit"})])
	_define("clip", 1, [Items.fill(NsMagazineFragment.new(), {caliber = &"kit", capacity = 8})])
	var rifle := [
		Items.shape(Vector2i(3, 1)),
		Items.fill(NsFirearmFragment.new(), {caliber = &"kit"}),
		Items.fill(NsMountsFragment.new(), {slots = [&"muzzle", &"stock"]}),
		_worn(&"hand"),
		_stats({&"noise": 80.0}),
	]
	_define("rifle", 1, rifle)
	var suppressor := [
		_worn(&"muzzle"),
		Items.fill(NsAttachmentFragment.new(), {grow = Vector4i(1, 0, 0, 0)}),
		_stats({}, [_modifier(&"noise", 0.0, -50.0), _modifier(&"heat", 3.0, 0.0)]),
	]
	_define("suppressor", 1, suppressor)
	_define("stock", 1, [_worn(&"stock"), Items.shape(Vector2i(2, 1)), NsFoldingFragment.new()])


static func _define(id: String, max_stack := 1, fragments := []) -> ItemDefinition:
	var definition := Items.make(id.capitalize(), max_stack, 0.0, fragments)
	definition.id = "kit_" + id
	NsCatalog.register(definition)
	return definition


static func _define_affix(id: String, pattern: String, values: Dictionary) -> void:
	var modifiers := [Items.fill(NsStatRange.new(), values)]
	var properties := {id = "kit_" + id, display_name = pattern, modifiers = modifiers}
	NsCatalog.register_affix(Items.fill(NsAffix.new(), properties))


static func _worn(slot: StringName) -> ItemFragment:
	return Items.fill(NsEquipmentFragment.new(), {slots = [slot]})


static func _stats(stats: Dictionary, modifiers := []) -> ItemFragment:
	var fragment: NsStatsFragment = Items.fill(NsStatsFragment.new(), {modifiers = modifiers})
	fragment.stats.assign(stats)
	return fragment


static func _modifier(stat: StringName, flat: float, percent: float) -> NsStatModifier:
	return Items.fill(NsStatModifier.new(), {stat = stat, flat = flat, percent = percent})
