@tool
extends "../editor_test_case.gd"
## The Items main screen, and the same checks from the command line.

const Catalogue := preload("../catalogue.gd")
const ItemFile := preload("res://addons/ns_backpack/editor/screen/item_file.gd")

const VALIDATE := ["--headless", "--script", "res://addons/ns_backpack/editor/validate_items.gd"]
const VALUE := "NsStatsFragment.stats.value"
## A level whose instanced shop pays more than in its own scene.
const TOWN := """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://items/shop.tscn" id="1"]
[node name="Town" type="Node"]
[node name="Plain" parent="." instance=ExtResource("1")]
[node name="Generous" parent="." instance=ExtResource("1")]
[node name="Vendor" parent="Generous"]
buy_rate = 0.9
"""

var screen: Control
var sheet: Control


func before_each() -> void:
	screen = find("items_screen")
	sheet = find("item_sheet")
	EditorInterface.set_main_screen_editor("Items")


func test_rows_are_sorted_by_any_column_and_filtered() -> void:
	await _stock()
	check_eq(_listed(), ["apple", "bread", "nail", "round"])
	await _toggle_column("Stats", "Stats: value")
	await _click(VALUE, sheet.HEADER)
	check_eq(_listed(), ["nail", "apple", "bread", "round"], "by number, and without one last")
	await _click(VALUE, sheet.HEADER)
	check_eq(_listed(), ["bread", "apple", "nail", "round"])
	await _click("display_name", sheet.HEADER)
	await _toggle_column("Stats", "Stats: value")

	var filters := {
		"FOO": ["apple", "bread"],
		"value > 2": ["apple", "bread"],
		"value<=2 -nail": [],
		"tags=food -tags:fruit": ["bread"],
		"caliber=5.45": ["round"],
		"-has:stats": ["round"],
		"": ["apple", "bread", "nail", "round"],
	}
	for text in filters:
		await type(find_shown("LineEdit", screen)[0], text)
		check_eq(_listed(), filters[text], text)


func test_a_cell_is_edited_in_place_with_undo_and_saved_with_the_project() -> void:
	var apple := (await _stock())[0]
	await _click("weight", 0)
	check_eq(EditorInterface.get_inspector().get_edited_object(), apple)
	await _enter("heavy")
	check_has(read(screen), '"heavy" is not a number')
	hit(KEY_ESCAPE)
	await _enter("0.25")
	await _click("NsGridShapeFragment.size", 0)
	await _enter("2x3")
	check_eq([apple.weight, apple.get_size()], [0.25, Vector2i(2, 3)], "it got the fragment")
	await undo()
	check_eq([apple.weight, apple.fragments.size()], [0.25, 1])
	await shortcut(KEY_S)
	await until(func(): return on_disk(apple).weight == 0.25)


func test_many_items_are_edited_in_one_step() -> void:
	var items := await _stock()
	var read_values := func(): return items.map(sheet.columns[-1].read)
	await _toggle_column("Stats", "Stats: value")
	await _click(VALUE, 0)
	hit(KEY_A | KEY_MASK_CMD_OR_CTRL)
	await _enter("*= 1.1")
	check_eq(read_values.call(), [9.9, 11.0, 2.2, null])
	await _enter("/= 0")
	hit(KEY_ESCAPE)
	await undo()
	check_eq(read_values.call(), [9.0, 10.0, 2.0, null])
	await _toggle_column("Stats", "Stats: value")

	await _click("tags", 1)
	hit(KEY_DOWN | KEY_MASK_SHIFT)
	await write("+= fr")
	hit(KEY_DOWN)
	await choose("fruit", find_shown("MenuButton", find("cell_editor"))[0].get_popup())
	await _enter("")
	var tags := items.map(func(item): return ",".join(item.tags))
	check_eq(tags, ["food,fruit", "food,fruit", "fruit", ""])

	await _toggle_column("Folding", "Has This Fragment")
	await _click("NsFoldingFragment", 1)
	var folds := func(item): return item.find_fragment(NsFoldingFragment) != null
	check_eq(items.map(folds), [false, true, true, false])
	await _toggle_column("Folding", "Has This Fragment")


func test_a_renamed_item_is_still_found_by_its_old_id() -> void:
	var apple := (await _stock())[0]
	await _click("weight", 0)
	hit(KEY_F2)
	await _enter("bread")
	check_has(read(screen), 'res://items/bread.tres has the id "bread"')
	await type(find_shown("LineEdit", find("cell_editor"))[0], "pear")
	await _enter("")
	check_eq([apple.id, apple.former_ids], [&"pear", [&"apple"] as Array[StringName]])
	check_eq([NsCatalog.find(&"pear"), NsCatalog.find(&"apple")], [apple, apple])
	await undo()
	await reviewed()
	check_eq([apple.id, apple.former_ids.size(), NsCatalog.find(&"pear")], [&"", 0, null])


func test_deleting_lists_what_names_the_item_and_is_undone_to_the_byte() -> void:
	var items := await _stock()
	save(Catalogue.recipe(items[0], items[1]), "bake")
	_save_shop(items[2], items[0], 9)
	# Or it might be loaded again without the apple, at which Godot warns.
	own(load(ITEMS + "/shop.tscn"))
	_write("orchard.gd", 'extends Node\nvar fruit = NsCatalog.find(&"apple")')
	var bytes := FileAccess.get_file_as_bytes(items[0].resource_path)
	await reviewed()
	await _click("weight", 0)
	await _enter("3")
	hit(KEY_DELETE)
	await reviewed()
	var users := [
		"apple",
		"Sold by res://items/shop.tscn > Vendor",
		"Ingredient of res://items/bake.tres",
		"Quoted in res://items/orchard.gd",
	]
	var rows := read_rows(find_shown("Tree", find("delete_dialog"))[0])
	check_eq(rows.filter(func(row): return "res://editor/" not in row), users, "less this script")

	await press("Delete", find("delete_dialog"))
	await reviewed()
	await shortcut(KEY_S)
	check_false(FileAccess.file_exists("res://items/apple.tres"), "though it had an unsaved edit")
	check_eq(_listed(), ["bread", "nail", "round"])
	check_has(_problems(), "res://items/bake.tres: res://items/apple.tres has been deleted")
	await undo()
	await reviewed()
	check_eq(FileAccess.get_file_as_bytes("res://items/apple.tres"), bytes)
	check_eq([NsCatalog.find(&"apple"), items[0].weight, _problems()], [items[0], 3.0, []])


func test_items_are_dragged_to_the_inspected_backpack() -> void:
	var items := await _stock()
	var backpack: NsBackpack = await add_to_scene(NsBackpack.new())
	await inspect(backpack)
	EditorInterface.set_main_screen_editor("Items")
	await carry(sheet, sheet.get_cell_rect(Vector2i(0, 1)).get_center(), find("drop_zone"))
	check_eq(backpack.start_items.map(func(entry): return entry.item), [items[1]])


func test_problems_are_listed_and_one_that_is_meant_is_accepted() -> void:
	await _stock()
	save(Catalogue.of_caliber(NsFirearmFragment, &"5.45"), "gun")
	save(Catalogue.of_caliber(NsAmmoFragment, &"5,45"), "tracer")
	var twin := ItemDefinition.new()
	twin.id = &"nail"
	save(twin, "twin")
	await reviewed()
	await press("7 items, 2 problems", screen)
	check_eq(_listed(), ["nail", "nail", "tracer"])
	var tree: Tree = find("problem_tree")
	check_has(read_rows(tree)[1], 'caliber "5,45". Did you mean "5.45"?')

	var row := tree.get_root().get_child(1)
	var tick := tree.get_item_area_rect(row, 0, 0).get_center()
	# A tree asks the display where the pointer is.
	tree.warp_mouse(tick)
	await drag(tree, [tick])
	await reviewed()
	check_eq(_listed(), ["nail", "nail"])
	var saved := func(): return "caliber:5,45" in FileAccess.get_file_as_string("project.godot")
	check(saved.call(), "so that the command line agrees")
	await undo()
	await reviewed()
	await press("7 items, 2 problems", screen)
	check_false(saved.call())


func test_items_are_made_and_duplicated_with_unique_ids() -> void:
	var taken := ItemDefinition.new()
	taken.id = &"iron_key"
	save(taken, "other")

	await _name_item("Make a new item", "../Iron Key!")
	var key := NsCatalog.find(&"iron_key_2")
	check_eq(key.resource_path, "res://items/iron_key_2.tres")
	check_eq(on_disk(key).display_name, "../Iron Key!")
	key.fragments = [NsContainerFragment.new()]
	key.fragments[0].grids = [Vector2i(1, 1)] as Array[Vector2i]
	key.icon_pose = save(NsIconPose.new(), "pose")
	await reviewed()

	await _name_item("Duplicate", "Iron Key")
	var copy := NsCatalog.find(&"iron_key_3")
	check_eq(on_disk(copy).fragments[0].grids, key.fragments[0].grids)
	check_eq(copy.icon_pose, key.icon_pose, "what has a file is shared")
	copy.fragments[0].grids.append(Vector2i(2, 2))
	check_eq(key.fragments[0].grids.size(), 1, "what is embedded is copied")

	await undo()
	check_false(FileAccess.file_exists("res://items/iron_key_3.tres"))
	check_eq(NsCatalog.find(&"iron_key_3"), null)
	await redo()
	await reviewed()
	check_eq(_listed().size(), 3)
	check(FileAccess.file_exists("res://items/iron_key_3.tres"))


func test_no_item_gets_a_file_name_that_windows_forbids() -> void:
	check_eq(ItemFile.find_free_path("Aux", null), "res://items/aux_item.tres")
	check_eq(ItemFile.find_free_path("Cone", null), "res://items/cone.tres")


func test_validation_runs_headless_with_an_exit_code() -> void:
	check_eq(run_godot(VALIDATE).code, 1, "an empty catalogue")
	var items := await _stock()
	_save_shop(items[2], items[1], 6)
	check_eq(run_godot(VALIDATE).code, 0)

	save(Catalogue.of_caliber(NsAmmoFragment, &""), "unsound")
	save(Catalogue.rifle(), "rifle")
	save(Catalogue.part("muzle"), "suppressor")
	save(Catalogue.recipe(items[0], items[1], 2), "bake")
	save(Catalogue.recipe(items[1], items[0]), "unbake")
	save(NsLootTable.new(), "hollow")
	_write("town.tscn", TOWN)
	var result := run_godot(VALIDATE)
	check_eq(result.code, 1)
	for line in [
		"res://items/unsound.tres: its ammo has no caliber",
		'the slot "muzle". Did you mean "muzzle"? [slot:muzle]',
		"out of nothing [loop:bake,unbake]",
		"res://items/hollow.tres",
		'shop.tscn > Vendor: the offer "bread" costs 6, but res://items/town.tscn > Generous/Vendor',
		"7 items, 6 problems",
	]:
		check_has(result.log, line)
	check_eq(NsCatalog.validate().size(), 2, "what a game's own call reports")


func _stock() -> Array[ItemDefinition]:
	var items: Array[ItemDefinition] = [
		save(Catalogue.goods(9, [&"food", &"fruit"]), "apple"),
		save(Catalogue.goods(10, [&"food"]), "bread"),
		save(Catalogue.goods(2), "nail"),
		save(Catalogue.of_caliber(NsAmmoFragment, &"5.45"), "round"),
	]
	await reviewed()
	return items


func _save_shop(coin: ItemDefinition, item: ItemDefinition, price: int) -> void:
	ResourceSaver.save(Models.scene([Catalogue.vendor(coin, item, price)]), ITEMS + "/shop.tscn")
	EditorInterface.get_resource_filesystem().update_file(ITEMS + "/shop.tscn")


func _write(file: String, text: String) -> void:
	FileAccess.open(ITEMS.path_join(file), FileAccess.WRITE).store_string(text)


func _listed() -> Array:
	return sheet.items.map(func(item): return str(item.get_resolved_id()))


func _problems() -> Array:
	return find("reviewer").review.problems.map(func(problem): return problem.text)


func _click(key: String, row: int) -> void:
	sheet.cursor.x = sheet.columns.map(func(column): return column.key).find(key)
	sheet.reveal_cursor()
	await drag(sheet, [sheet.get_cell_rect(Vector2i(sheet.cursor.x, row)).get_center()])


func _enter(text: String) -> void:
	await write(text)
	hit(KEY_ENTER)
	await frames(2)


func _toggle_column(fragment: String, entry: String) -> void:
	await press("Columns", screen)
	var menu: PopupMenu = find("column_menu").get_popup()
	var names := range(menu.item_count).map(menu.get_item_text)
	var inner := menu.get_item_submenu_node(names.find(fragment))
	inner.popup()
	await choose(entry, inner)
	inner.hide()
	menu.hide()


func _name_item(button: String, item_name: String) -> void:
	await press(button, screen)
	await type(find_shown("LineEdit", find("name_dialog"))[0], item_name)
	await press("Create", find("name_dialog"))
