@tool
extends "../editor_test_case.gd"
## Stations, vendors and trade nodes in a scene that is being edited.


func test_a_station_shows_its_mistakes_and_does_not_run() -> void:
	var backpack := NsBackpack.new()
	await add_to_scene(backpack)
	var station := NsCraftingStation.new()
	backpack.add_child(station)
	check_has(await _read_problems(station), "it has no kind")
	check_has(await _read_problems(station), "its backpack has no grid 1")

	station.kind = &"furnace"
	backpack.extra_grids = [Vector2i.ONE]

	check_eq(station.call("_get_setup_problems"), PackedStringArray())
	check_eq([station.inventory, NsCraftingStation.of(backpack.inventory)], [null, null])


func test_a_vendor_and_a_trade_show_their_mistakes_and_save_only_what_was_set() -> void:
	var backpack := NsBackpack.new()
	await add_to_scene(backpack)
	var vendor := NsVendor.new()
	var trade := NsTrade.new()
	vendor.offers = [NsOffer.new()]
	for node: Node in [vendor, trade]:
		backpack.add_child(node)
		node.owner = backpack.owner if backpack.owner else backpack
	check_has(await _read_problems(vendor), "the vendor has no currency")
	check_has(await _read_problems(trade), "It has no agent.")
	check_eq(NsVendor.of(backpack.inventory), null)
	var scene := PackedScene.new()
	scene.pack(vendor)
	check_eq(scene.get_state().get_node_property_count(0), 1)


func _read_problems(node: Node) -> String:
	await inspect(node)
	return str(read(find("live_problems")))
