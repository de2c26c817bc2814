extends "res://support/save_case.gd"
## Runs the samples of docs/saves.md and docs/save-format.md.

const Manual := preload("res://support/manual.gd")


func before_each() -> void:
	super()
	coin = NsCatalog.find(&"coin")
	if coin == null:
		coin = Kit.define(&"coin", 999)


func test_the_first_sample_pays_once() -> void:
	for _run in 2:
		var stash: NsBackpack = add(Manual.make("saves", "_on_loaded"))
		await until(func(): return stash.count_item(coin) > 0)
		await frames(3)
		check_eq(stash.count_item(coin), 10)
		stash.free()


func test_the_loadout_sample_turns_a_rich_player_away() -> void:
	for quantity in [100, 101]:
		var key := str(quantity)
		Kit.write(key, '(version: 1, items: [(item: "coin", quantity: %d)])' % quantity)
		var save: NsBackpackSave = Manual.make("saves", "_accept_loadout")
		save.storage = NsBackpackSave.STORAGE_PLAYER
		var heard := record(save.loaded).also(save.failed)
		var body := add_body(key, save)
		await until(func(): return heard.count > 0)
		check_eq(body.count_item(coin), 100 if quantity == 100 else 0)


func test_the_slot_sample_undoes_a_change() -> void:
	var menu: Node = own(Manual.make("saves", "quick_save"))
	var body := add_body("a")
	check_false(menu.quick_load())
	check(menu.quick_save())
	body.add_item(gem)
	check(menu.quick_load())
	check_eq(body.count_item(gem), 0)


func test_the_sample_with_its_own_file_round_trips() -> void:
	var grid: Node = own(Manual.make("saves", "extends NsBackpackGrid"))
	var file := ConfigFile.new()
	check_false(grid.read_from(file))
	grid.add_item(gem)
	grid.write_to(file)
	grid.add_item(gem)
	check(grid.read_from(file))
	check_eq(grid.count_item(gem), 1)


func test_the_sample_of_the_format_is_what_is_written() -> void:
	var fragments := {&"magazine": NsMagazineFragment.new(), &"round": NsAmmoFragment.new()}
	for id: StringName in fragments:
		fragments[id].caliber = &"9mm"
		Kit.define(id, 1, [fragments[id]])
	Kit.define(&"bag", 1, Kit.item("bag").fragments)
	Kit.define(&"gem")
	var inventory: NsInventory = own(NsBackpackGrid.new()).inventory
	var text := Manual.samples("save-format", "ron")[0]

	check(inventory.deserialize(text).ok)

	check_eq(inventory.serialize(), text)


func test_the_ground_sample_scatters_its_loot_once() -> void:
	for _run in 2:
		var spawner: NsWorldItemSpawner = add(Manual.make("saves", "_scatter_loot"))
		await until(func(): return not spawner.get_world_items().is_empty())
		await frames(3)
		check_eq(spawner.get_world_items().map(func(it): return it.get_item().quantity), [5])
		spawner.free()


func test_the_samples_of_a_station_and_a_vendor_are_written_back_as_they_are() -> void:
	for field: String in Manual.samples("save-format", "ron").slice(1):
		var inventory: NsInventory = own(NsBackpack.new()).inventory
		inventory.deserialize("(version: 2, %s items: [])" % field)
		check_has(inventory.serialize(), field.strip_edges())


func test_the_pages_have_no_sample_but_these() -> void:
	check_eq([Manual.samples("saves").size(), Manual.samples("save-format", "ron").size()], [5, 3])
