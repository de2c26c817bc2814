extends RefCounted
## Works out what a player would gain or lose by wearing an item in place of another.

const NsNative := preload("../native.gd")
const NsTextFormat := preload("../style/text_format.gd")

## A ring is compared with both that are worn, but no tooltip has room for more.
const MAX_RIVALS := 2
const NEGLIGIBLE := 0.005


## One line of a comparison, ready to be shown.
class NsDifference:
	var caption: String
	var figure: String
	var is_better: bool

	func _init(its_caption: String, its_figure: String, better: bool) -> void:
		caption = its_caption
		figure = its_figure
		is_better = better


## What the player of [param view] wears in the slots that [param item] is for. Empty if that item
## is worn itself.
static func find_rivals(view: NsInventoryView, item: NsItem) -> Array[NsItem]:
	var rivals: Array[NsItem] = []
	var equipment := item.definition.find_fragment(NsEquipmentFragment) as NsEquipmentFragment
	if not equipment:
		return rivals
	var wearers: Array[NsInventory] = [view.inventory]
	if view.agent:
		wearers = view.agent.get_inventories()
	for wearer in wearers:
		var shown := NsNative.get_shown(view.agent, wearer)
		for slot in equipment.slots:
			var worn := shown.get_item_at(NsLocation.in_slot(0, slot)) if shown else null
			if worn and worn.id == item.id:
				return []
			if worn and rivals.size() < MAX_RIVALS and not worn.is_unknown():
				rivals.append(worn)
	return rivals


static func compare(item: NsItem, worn: NsItem, lower: Array[StringName]) -> Array[NsDifference]:
	var changes: Dictionary[StringName, Vector2] = {}
	_add_stats(changes, item, 1.0)
	_add_stats(changes, worn, -1.0)
	var differences: Array[NsDifference] = []
	for stat in changes:
		var caption := NsTextFormat.get_id_name(stat)
		for axis: int in [Vector2.AXIS_X, Vector2.AXIS_Y]:
			var change := changes[stat][axis]
			var figure := NsTextFormat.format_signed(change)
			if axis == Vector2.AXIS_Y:
				figure = NsTextFormat.format_percent(figure)
			if absf(change) >= NEGLIGIBLE:
				differences.append(
					NsDifference.new(caption, figure, (change < 0.0) == (stat in lower))
				)
	return differences


## Each total is a flat amount and a percentage.
static func _add_stats(
	totals: Dictionary[StringName, Vector2], item: NsItem, factor: float
) -> void:
	for modifier in NsNative.get_wearer_modifiers(item):
		var change := Vector2(modifier.flat, modifier.percent) * factor
		totals[modifier.stat] = totals.get(modifier.stat, Vector2.ZERO) + change
