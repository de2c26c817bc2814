extends RefCounted
## The stash that the calls are timed on: 10 × 64 cells, with 160 items of eight kinds.

const ITEM_COUNT := 160
const KINDS := [
	[&"coin", Vector2i(1, 1), 100, []],
	[&"key", Vector2i(1, 1), 1, []],
	[&"bandage", Vector2i(1, 1), 5, []],
	[&"bottle", Vector2i(1, 2), 1, []],
	[&"pistol", Vector2i(2, 1), 1, []],
	[&"helmet", Vector2i(2, 2), 1, []],
	[&"rifle", Vector2i(4, 2), 1, []],
	[
		&"crowbar",
		Vector2i(2, 3),
		1,
		[Vector2i(0, 0), Vector2i(0, 1), Vector2i(0, 2), Vector2i(1, 2)]
	],
]

var items := {}


func _init() -> void:
	for kind in KINDS:
		items[kind[0]] = define(kind[0], kind[1], kind[2], kind[3])


static func define(id: StringName, size := Vector2i.ONE, stack := 1, cells := []) -> ItemDefinition:
	var shape := NsGridShapeFragment.new()
	shape.size = size
	shape.cells.assign(cells)
	var item := ItemDefinition.new()
	item.id = id
	item.display_name = id.capitalize()
	item.max_stack = stack
	item.weight = 0.25
	item.fragments = [shape]
	NsCatalog.register(item)
	return item


## A backpack beside the stash, which wears a sword with one stat.
static func make_armed_body(parent: Node) -> NsBackpack:
	var equipment := NsEquipmentFragment.new()
	equipment.slots = [&"hand"]
	var stats := NsStatsFragment.new()
	stats.stats = {&"damage": 10.0}
	var sword := ItemDefinition.new()
	sword.fragments = [equipment, stats]
	var armed := NsBackpack.new()
	armed.equipment_slots = [&"hand"]
	parent.add_child(armed)
	armed.inventory.add(sword)
	return armed


func fill(grid: NsBackpackGrid) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var kinds := items.values()
	grid.reset_grid(10, 64)
	for _index in ITEM_COUNT:
		var item: ItemDefinition = kinds[random.randi() % kinds.size()]
		grid.add_item(item, item.max_stack)
