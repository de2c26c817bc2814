extends ScriptedMatch
## Plays the minimal example with the mouse and the keyboard.

const APPLE := preload("res://examples/items/apple.tres")
const SWORD := preload("res://examples/items/sword.tres")
const SCYTHE := preload("res://examples/items/scythe.tres")
const FREE_CELL := 4 * 8 + 4

@onready var _chest: NsBackpackGrid = $"../Chest"
@onready var _hotbar: NsBackpack = $"../Hotbar"
@onready var _chest_view: SlotsView = $"../Rows/ChestView"
@onready var _hotbar_view: SlotsView = $"../Rows/HotbarView"


func _play() -> void:
	await report("At the start")

	if is_seat(1):
		await _click_slot(_chest_view, _chest.find_item(APPLE))
		await _click_slot(_hotbar_view, _hotbar.find_item(APPLE))
	if is_seat(2):
		await _click_slot(_chest_view, _chest.find_item(SWORD))
		await _click_slot(_hotbar_view, 7)
	await until(func() -> bool: return _hotbar.get_slot(0).quantity == 9, "the apples to join")
	await until(func() -> bool: return _hotbar.find_item(SWORD) == 7, "the sword in the hotbar")
	await report("The clients took the apples and the sword")

	if is_seat(0):
		await _click_slot(_chest_view, _chest.find_item(SCYTHE))
		await _click_slot(_chest_view, FREE_CELL - 8)
	await until(func() -> bool: return _chest.find_item(SCYTHE) == FREE_CELL - 8, "the scythe")
	if is_seat(1):
		await _click_slot(_chest_view, FREE_CELL)
		await tap(KEY_R)
	await until(func() -> bool: return _chest.get_rotation(FREE_CELL - 8) == 1, "a turn")
	await report("The server moved the scythe, and a client turned it")


func _describe() -> PackedStringArray:
	var lines := PackedStringArray()
	for backpack: Node in [_chest, _hotbar]:
		var entries := PackedStringArray()
		for item: NsItem in NsInventory.of(backpack).get_items():
			var turned := " turned" if item.location.rotation else ""
			entries.append("%s at %s%s" % [describe_item(item), item.location.position, turned])
		entries.sort()
		lines.append("%s: %s" % [backpack.name, ", ".join(entries)])
	return lines


func _click_slot(view: SlotsView, slot: int) -> void:
	var cell := Vector2(_chest.get_cell_position(slot)) + Vector2(0.5, 0.5)
	await click(view.global_position + cell * SlotsView.CELL)
