@tool
extends "../editor_test_case.gd"
## The inspector's tools.

const InternalClasses := preload("res://harness/internal_classes.gd")
const Catalogue := preload("../catalogue.gd")
const Edits := preload("res://addons/ns_backpack/editor/edits.gd")

const PLUGIN := "ns_backpack"
const FRAGMENT_FILE := """[gd_resource type="ItemDefinition" format=3]
[ext_resource type="Script" path="res://items/broken.gd" id="1"]
[sub_resource type="ItemFragment" id="glow"]
script = ExtResource("1")
[resource]
fragments = Array[ItemFragment]([SubResource("glow")])
"""


func test_the_painter_edits_cells_in_strokes_that_undo_and_save() -> void:
	var item: ItemDefinition = save(Models.item(null, Vector2i(3, 2)), "hook")
	var shape: NsGridShapeFragment = item.fragments[0]
	await inspect(shape)
	var hook: Array[Vector2i] = [Vector2i(0, 0), Vector2i(1, 0), Vector2i(2, 0), Vector2i(0, 1)]

	await _paint([Vector2i(1, 1), Vector2i(2, 1)])
	check_eq(shape.cells, hook)
	var boards := find_all("cell_board", find("shape_painter"))
	for turn in 4:
		check_eq(boards[turn].pieces[0].cells, item.get_cells(turn), "turn %d" % turn)
	await _paint([Vector2i(2, 0)])
	check_eq(shape.cells.size(), 3)

	await undo()
	check_eq(shape.cells, hook)
	await undo()
	check(shape.cells.is_empty())
	check_eq(boards[0].pieces[0].cells.size(), 6, "the painter follows")
	await redo()
	await shortcut(KEY_S)
	await until(func(): return on_disk(item).get_cells() == hook, "saved with the project")


func test_the_painter_keeps_one_cell_and_stores_a_full_box_as_none() -> void:
	var item: ItemDefinition = save(Models.item(null, Vector2i(4, 1)), "rod")
	await inspect(item.fragments[0])
	await _paint([Vector2i(0, 0), Vector2i(3, 0)])
	check_eq(item.get_cells(), [Vector2i(3, 0)] as Array[Vector2i])
	await _paint([Vector2i(0, 0), Vector2i(5, 0)])
	check(item.fragments[0].cells.is_empty())
	await _paint([Vector2i(1, 0)])
	await press("Fill", find("shape_painter"))
	check_eq(item.get_cells().size(), 4)


func test_fragments_are_offered_by_readable_names_and_added_with_undo() -> void:
	var item: ItemDefinition = save(Models.item(null), "milk")
	await inspect(item)
	await press("Add Fragment", EditorInterface.get_inspector())
	var menu: PopupMenu = find("fragment_menu").get_popup()
	var names := range(menu.item_count).map(menu.get_item_text)
	var built_in := [
		"Ammo",
		"Attachment",
		"Container",
		"Durability",
		"Equipment",
		"Firearm",
		"Folding",
		"Grid Shape",
		"Magazine",
		"Mounts",
		"Perishable",
		"Stats",
	]
	check_eq(names, built_in + ["This Game", "Spoils Quickly"])
	check(menu.is_item_disabled(names.find("Grid Shape")), "it has one already")

	await choose("Spoils Quickly", menu)
	check_eq(item.fragments[-1].get_script(), SpoilsQuicklyFragment)
	check_eq(find_property(&"hours").get_edited_object(), item.fragments[-1], "it is unfolded")
	await undo()
	check_eq(item.fragments.size(), 1)


func test_problems_follow_typing_undo_and_edits_of_a_fragment() -> void:
	var item := ItemDefinition.new()
	item.take_over_path("res://loot.tres::round")
	item.fragments = [NsAmmoFragment.new()]
	await inspect(item)
	check_has(read(find("live_problems")), "needs an id")

	await type(find_shown("LineEdit", find_property(&"id"))[0], "round")
	check_eq(read(find("live_problems")), "its ammo has no caliber")
	await undo()
	check_has(read(find("live_problems")), "needs an id")

	# Not by unfolding the array, after which Godot 4.6 leaks the buttons of its unused rows.
	Edits.set_property("Set Caliber", item.fragments[0], &"caliber", &"9mm")
	await frames(2)
	check_false("caliber" in read(find("live_problems")))


func test_presets_filters_affixes_and_rarities_show_their_problems() -> void:
	var preset := NsItemPreset.new()
	await inspect(preset)
	check_has(read(find("live_problems")), "has no definition")
	Edits.set_property("Set Definition", preset, &"definition", ItemDefinition.new())
	await frames(2)
	check_eq(read(find("live_problems")), "")

	for case in [
		[NsItemFilter.new(), &"definitions", [null], "an empty entry"],
		[NsAffix.new(), &"display_name", "Keen {item}", "it is a prefix"],
		[NsRarity.new(), &"affix_count", -1, "affix_count is -1"],
	]:
		case[0].set(case[1], case[2])
		await inspect(case[0])
		check_has(read(find("live_problems")), case[3])


func test_loot_tables_and_recipes_show_their_problems() -> void:
	for case in [[NsLootTable.new(), &"entries"], [NsRecipe.new(), &"ingredients"]]:
		await inspect(case[0])
		var broken: Array = case[0].get(case[1]).duplicate()
		broken.append(null)
		Edits.set_property("Add Entry", case[0], case[1], broken)
		await frames(2)
		check_has(read(find("live_problems")), "is empty")


func test_a_containers_grids_are_previewed() -> void:
	var container := NsContainerFragment.new()
	await inspect(container)
	container.grids = [Vector2i(4, 3), Vector2i(0, 2), Vector2i(1, 2)]
	await frames(2)
	var boards := find_all("cell_board", find("container_preview"))
	check_eq(boards.map(func(board): return board.grid), [Vector2i(4, 3), Vector2i(1, 2)])


func test_a_backpack_previews_its_start_items_and_warns_of_what_does_not_fit() -> void:
	var rod: ItemDefinition = save(Models.item(null, Vector2i(1, 3)), "long_rod")
	var backpack: NsBackpackGrid = await add_to_scene(NsBackpackGrid.new())
	backpack.slot_count = 8
	backpack.start_items = [_start_with(rod, 3)]
	await inspect(backpack)

	var board: Control = find_all("cell_board", find("start_items_preview"))[0]
	check_eq(board.grid, Vector2i(4, 2))
	check_eq(board.pieces.map(func(piece): return piece.turns), [1, 1])
	check_eq(board.pieces[1].cells.map(func(cell): return cell.y), [1, 1, 1])
	check_has(read(find("live_problems")), "long_rod")

	var editors := EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	find_property(&"slot_count").emit_changed(&"slot_count", 12)
	await frames(2)
	check(editors.all(func(editor): return is_instance_valid(editor)), "the rest is left alone")
	check_eq(find_all("cell_board", find("start_items_preview"))[0].pieces.size(), 3)
	check_eq(read(find("live_problems")), "")


func test_a_plain_backpack_is_previewed_as_rows_of_slots() -> void:
	var backpack: NsBackpack = await add_to_scene(NsBackpack.new())
	backpack.slot_count = 10
	backpack.start_items = [_start_with(save(Models.item(null, Vector2i(2, 2)), "crate"), 9)]
	await inspect(backpack)
	var board: Control = find_all("cell_board", find("start_items_preview"))[0]
	check_eq(board.grid, Vector2i(8, 2))
	check_eq(board.pieces[-1].cells, [Vector2i(0, 1)] as Array[Vector2i])


func test_a_view_shows_its_backpacks_start_items_and_follows_edits() -> void:
	var backpack: NsBackpackGrid = await add_to_scene(NsBackpackGrid.new())
	backpack.start_items = [_start_with(save(Models.item(null, Vector2i(1, 3)), "long_rod"), 1)]
	var view: NsInventoryView = await add_to_scene(NsInventoryView.new())
	view.backpack = backpack
	view.show_sort_buttons = true
	await frames(3)
	var rod: NsItem = view.inventory.get_items()[0]
	check_eq(view.get_item_rect(rod.id).size, Vector2(44, 132))
	check_eq(view.size.x, 176.0)

	Edits.set_property("Widen", backpack, &"grid_width", 8)
	await until(func(): return view.size.x == 352.0)
	await undo()
	await until(func(): return view.get_minimum_size().x == 176.0)
	check_false(InputMap.has_action(NsInventoryInput.GRAB), "the editor's keys are left alone")


func test_a_hotbar_with_no_backpack_shows_empty_slots_and_saves_none_of_them() -> void:
	var hotbar: NsHotbar = await add_to_scene(NsHotbar.new())
	await frames(3)
	hotbar.selected = 11
	check_eq(hotbar.size, Vector2(8 * 62 - 6, 56))
	var scene := PackedScene.new()
	scene.pack(EditorInterface.get_edited_scene_root())
	var copy: Node = own(scene.instantiate())
	check_eq([scene.get_state().get_node_count(), copy.get_child(0).selected], [2, 11])


func test_a_placed_world_item_shows_in_the_editor_and_saves_nothing_for_it() -> void:
	var item := NsWorldItem2D.new()
	await add_to_scene(item)
	var definition := ItemDefinition.new()
	definition.icon = PlaceholderTexture2D.new()

	item.definition = definition

	await until(func(): return item.find_children("", "Sprite2D", true, false).size() == 1)
	check_eq(item.get_shape_owners().size(), 1, "so Godot does not warn of a missing shape")
	var scene := PackedScene.new()
	scene.pack(item)
	check_eq(scene.get_state().get_node_count(), 1)


func test_names_in_use_are_offered_and_a_slip_is_flagged_with_the_nearest() -> void:
	save(Catalogue.rifle(), "rifle")
	var part: ItemDefinition = save(Catalogue.part("muzzle"), "suppressor")
	await inspect(part.fragments[0])
	var line: LineEdit = find_shown("LineEdit", find_property(&"slots"))[0]
	await type(line, "muzle")
	await inspect(part)
	await reviewed()
	check_has(read(find("live_problems")), 'the slot "muzle". Did you mean "muzzle"?')

	await inspect(part.fragments[0])
	await type(find_shown("LineEdit", find_property(&"slots"))[0], "sight, zz")
	hit(KEY_DOWN)
	await choose("muzzle", find_shown("MenuButton", find_property(&"slots"))[0].get_popup())
	check_eq(part.fragments[0].slots, [&"sight", &"muzzle"] as Array[StringName])

	var stats := NsStatsFragment.new()
	stats.stats = {&"range": 1.0}
	await inspect(stats)
	await press("Add Stat", EditorInterface.get_inspector())
	await choose("value", find("stat_menu").get_popup())
	check_eq(stats.stats.keys(), [&"range", &"value"])


func test_a_copied_file_warns_of_its_id_in_the_inspector() -> void:
	var original := ItemDefinition.new()
	original.id = &"key"
	save(original, "key")
	var copy: ItemDefinition = save(original.duplicate(), "key_copy")
	for item in [original, copy]:
		await inspect(item)
		await reviewed()
		check_has(read(find("live_problems")), 'Two items have the id "key"')
	await type(find_shown("LineEdit", find_property(&"id"))[0], "spare")
	await reviewed()
	check_eq(read(find("live_problems")), "")


func test_an_item_whose_fragment_script_does_not_compile_says_so() -> void:
	expect_script_error("Parse Error")
	expect_error("Failed to load script")
	var files := {
		"broken.gd": "extends ItemFragment\nvar glow := missing",
		"lamp.tres": FRAGMENT_FILE,
	}
	DirAccess.make_dir_absolute(ITEMS)
	for file in files:
		FileAccess.open(ITEMS.path_join(file), FileAccess.WRITE).store_string(files[file])
	await inspect(load(ITEMS.path_join("lamp.tres")))
	check_has(read(find("live_problems")), "its script is missing or fails to load")


func test_items_are_dropped_onto_start_items() -> void:
	var items := [save(Catalogue.rifle(), "rifle"), save(ItemDefinition.new(), "apple")]
	var backpack: NsBackpack = await add_to_scene(NsBackpack.new())
	await inspect(backpack)
	await drop(items, find_property(&"start_items"))
	check_eq(backpack.start_items.map(func(entry): return entry.item), items)
	await drop([save(NsIconPose.new(), "pose")], find("drop_zone"))
	check_eq(backpack.start_items.size(), 2, "what is no item is refused")
	await undo()
	check(backpack.start_items.is_empty())


func test_an_item_says_that_a_running_game_keeps_its_rules() -> void:
	await inspect(save(ItemDefinition.new(), "apple"))
	var note: Control = find_all("running_note", EditorInterface.get_inspector())[0]
	check_false(note.visible)
	ProjectSettings.set_setting("editor/run/main_run_args", "--headless")
	ResourceSaver.save(Models.scene([]), "res://game.tscn")
	EditorInterface.play_custom_scene("res://game.tscn")
	await until(func(): return note.visible)
	EditorInterface.stop_playing_scene()
	await until(func(): return not note.visible)


func test_every_node_and_resource_has_an_icon() -> void:
	var extension := ConfigFile.new()
	extension.load("res://addons/ns_backpack/ns_backpack.gdextension")
	var icons := {}
	for type in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION and _is_authored(type):
			var path: String = extension.get_value("icons", type, "none")
			icons[type] = "res://addons/ns_backpack".path_join(path)
	for type in ProjectSettings.get_global_class_list():
		if type.path.begins_with("res://addons/"):
			if _is_authored(load(type.path).get_instance_base_type()):
				icons[type["class"]] = type.icon
	check(icons.has("NsBackpack") and icons.has(&"NsIconStudio"))
	check_eq(icons.keys().filter(func(type): return not ResourceLoader.exists(icons[type])), [])


func test_the_plugin_goes_and_comes_back_without_a_trace() -> void:
	await inspect(save(Models.item(Models.box()), "cube"))
	await press("Open in Icon Studio", EditorInterface.get_inspector())
	for is_enabled in [false, true, false, true]:
		EditorInterface.set_plugin_enabled(PLUGIN, is_enabled)
		await frames(3)
		for part in ["items_screen", "reviewer", "studio_panel", "fragment_menu"]:
			check_eq(find_all(part).size(), int(is_enabled), part)


func _paint(cells: Array) -> void:
	var canvas: Control = find("shape_painter").get_node("Canvas")
	await drag(canvas, cells.map(func(cell): return canvas.get_area(cell).get_center()))


func _start_with(item: ItemDefinition, quantity: int) -> NsStartItem:
	var entry := NsStartItem.new()
	entry.item = item
	entry.quantity = quantity
	return entry


func _is_authored(type: String) -> bool:
	var is_offered := ClassDB.can_instantiate(type) and type not in InternalClasses.NAMES
	var bases := ["Node", "Resource"]
	return is_offered and bases.any(func(base): return ClassDB.is_parent_class(type, base))
