extends RefCounted
## The UI tests' items that have parts, wear, freshness or affixes.

const Items := preload("ui_items.gd")


static func register_all() -> void:
	Items.find(&"coin")
	if NsCatalog.find(&"ui_carbine"):
		return
	var carbine := _define_worn("carbine", Vector2i(3, 1), &"weapon")
	Items._attach(carbine, NsMountsFragment.new(), {slots = [&"muzzle", &"stock", &"sight"]})
	_define_part("suppressor", &"muzzle", Vector4i(0, 0, 1, 0))
	var stock := _define_part("stock", &"stock", Vector4i(1, 0, 0, 0))
	Items._attach(stock, NsFoldingFragment.new(), {})
	var scope := _define_part("scope", &"sight", Vector4i.ZERO)
	Items._attach(scope, NsMountsFragment.new(), {slots = [&"rail"]})
	var zoom := NsStatModifier.new()
	zoom.stat = &"range"
	zoom.percent = 25.0
	Items._attach(scope, NsStatsFragment.new(), {modifiers = [zoom]})
	_define_part("dot", &"rail", Vector4i(0, 1, 0, 0))

	var sword := _define_worn("sword", Vector2i(3, 1), &"weapon")
	sword.find_fragment(NsEquipmentFragment).blocks.assign([&"back"])
	Items._attach(sword, NsDurabilityFragment.new(), {max_durability = 80.0})
	var stats := NsStatsFragment.new()
	stats.stats[&"damage"] = 10.0
	Items._attach(sword, stats, {})

	var rot := Items._define("rot", Vector2i(1, 1), {max_stack = 9})
	var fish := Items._define("fish", Vector2i(1, 1), {max_stack = 9})
	Items._attach(fish, NsPerishableFragment.new(), {lifetime = 100000.0, turns_into = rot})
	_register_rolls()


static func _register_rolls() -> void:
	var rare := NsRarity.new()
	rare.id = &"ui_rare"
	rare.display_name = "Rare"
	rare.color = Color.DODGER_BLUE
	rare.affix_count = 1
	NsCatalog.register_rarity(rare)
	var sharper := NsStatRange.new()
	sharper.stat = &"damage"
	sharper.min_flat = 2.0
	sharper.max_flat = 2.0
	var keen := NsAffix.new()
	keen.id = &"ui_keen"
	keen.display_name = "[b]Keen[/b] {name}"
	keen.modifiers = [sharper]
	NsCatalog.register_affix(keen)


static func _define_worn(id: String, size: Vector2i, slot: StringName) -> ItemDefinition:
	var icon := PlaceholderTexture2D.new()
	icon.size = size * 64
	var definition := Items._define(id, size, {icon = icon})
	Items._attach(definition, NsEquipmentFragment.new(), {slots = [slot]})
	return definition


static func _define_part(id: String, slot: StringName, grow: Vector4i) -> ItemDefinition:
	var part := _define_worn(id, Vector2i(1, 1), slot)
	Items._attach(part, NsAttachmentFragment.new(), {grow = grow})
	return part
