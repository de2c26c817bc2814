extends ScriptedPlay
## Plays the player of the servers example with the mouse, and prints what they have on each island.

const EXAMPLE := preload("res://examples/servers/servers.tscn")

var _example: ServersExample = EXAMPLE.instantiate()


func _ready() -> void:
	# Beside this node, so that its path is the same as on the servers.
	await get_tree().process_frame
	add_sibling(_example)
	await _arrive("", "25 Coin, Ruby, Sword")
	await _take(0, 0)
	await _take(2, 1)
	var sword := _example.traveller.inventory.get_slot_item(0).uid

	await _sail()
	await _arrive("25 Coin, Sword", "2 Potion, 6 Apple, Shield")
	expect(_example.traveller.inventory.get_slot_item(0).uid == sword, "the very same sword")
	await _take(0, 2)

	await _sail()
	await _arrive("25 Coin, Shield, Sword", "Ruby")
	await finish()


func _arrive(in_backpack: String, in_crate: String) -> void:
	var expected := "the backpack has [%s], and the crate [%s]" % [in_backpack, in_crate]
	await until(func() -> bool: return _describe_island() == expected, "that " + expected)
	print("SEES On %s %s." % [(_example.get_node(^"%Title") as Label).text, expected])


func _take(from: int, to: int) -> void:
	await drag(_find_slot(^"%CrateView", from), _find_slot(^"%BackpackView", to))
	var inventory := _example.traveller.inventory
	await until(func() -> bool: return inventory.get_slot_item(to) != null, "the loot to move")


func _sail() -> void:
	await click((_example.get_node(^"%Travel") as Button).get_global_rect().get_center())


func _describe_island() -> String:
	var traveller := _example.traveller
	if traveller == null or not traveller.inventory.is_synced():
		return ""
	var crate := NsInventory.of(_example.get_node(^"Crate"))
	return "the backpack has [%s], and the crate [%s]" % [_list(traveller.inventory), _list(crate)]


func _list(inventory: NsInventory) -> String:
	var names := PackedStringArray()
	for item: NsItem in inventory.get_items():
		names.append(("%d " % item.quantity if item.quantity > 1 else "") + item.get_display_name())
	names.sort()
	return ", ".join(names)


func _find_slot(view_path: NodePath, slot: int) -> Vector2:
	var view: NsInventoryView = _example.get_node(view_path)
	var center := view.get_location_rect(NsLocation.on_grid(0, 0, Vector2i(slot, 0))).get_center()
	return view.get_global_transform_with_canvas() * center
