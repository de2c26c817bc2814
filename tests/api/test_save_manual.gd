extends "res://support/save_case.gd"
## Runs the samples of docs/saves.md.


func before_each() -> void:
	super()
	coin = NsCatalog.find(&"coin")
	if coin == null:
		coin = Kit.define(&"coin", 999)


func test_the_first_sample_pays_once() -> void:
	for _run in 2:
		var stash: NsBackpack = add(_make("extends NsBackpack\n"))
		await until(func(): return stash.count_item(coin) > 0)
		await frames(3)
		check_eq(stash.count_item(coin), 10)
		stash.free()


func test_the_loadout_sample_turns_a_rich_player_away() -> void:
	for quantity in [100, 101]:
		var key := str(quantity)
		Kit.write(key, '(version: 1, items: [(item: "coin", quantity: %d)])' % quantity)
		var save: NsBackpackSave = _make("extends NsBackpackSave\n")
		save.storage = NsBackpackSave.STORAGE_PLAYER
		var heard := record(save.loaded).also(save.failed)
		var body := add_body(key, save)
		await until(func(): return heard.count > 0)
		check_eq(body.count_item(coin), 100 if quantity == 100 else 0)


func test_the_slot_sample_undoes_a_change() -> void:
	var menu: Node = own(_make("extends Node\n"))
	var body := add_body("a")
	check(menu.quick_save())
	body.add_item(gem)
	check(menu.quick_load())
	check_eq(body.count_item(gem), 0)


func test_the_sample_with_its_own_file_round_trips() -> void:
	var grid: Node = own(_make("extends NsBackpackGrid\n"))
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
	var text := _find_sample("ron", "(")

	check(inventory.deserialize(text).ok)

	check_eq(inventory.serialize(), text)


func _make(first_line: String) -> Node:
	var script := GDScript.new()
	script.source_code = _find_sample("gdscript", first_line)
	check_eq(script.reload(), OK)
	return script.new()


func _find_sample(language: String, start: String) -> String:
	var path := ProjectSettings.globalize_path("res://").path_join("../docs/saves.md")
	var page := FileAccess.get_file_as_string(path)
	return start + page.get_slice("```%s\n%s" % [language, start], 1).get_slice("```", 0)
