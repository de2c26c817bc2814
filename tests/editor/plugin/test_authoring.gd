@tool
extends "../editor_test_case.gd"
## The inspector's tools and the Items dock.

const Edits := preload("res://addons/ns_backpack/editor/edits.gd")
const ItemFile := preload("res://addons/ns_backpack/editor/dock/item_file.gd")

const PLUGIN := "ns_backpack"
## The editor does not list these, but ClassDB does.
const HIDDEN_CLASSES := [
	"NsBackpackChannel",
	"NsBackpackHub",
	"NsBackpackSaveDriver",
	"NsWorldItemProbe2D",
	"NsWorldItemProbe3D",
]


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

	menu.set_focused_item(names.find("Spoils Quickly"))
	hit(KEY_ENTER)
	await until(func(): return item.fragments.size() == 2)
	check_eq(item.fragments[-1].get_script(), SpoilsQuicklyFragment)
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


func test_no_item_gets_a_file_name_that_windows_forbids() -> void:
	check_eq(ItemFile.find_free_path("Aux", null), "res://items/aux_item.tres")
	check_eq(ItemFile.find_free_path("Cone", null), "res://items/cone.tres")


func test_the_dock_lists_filters_and_marks_items() -> void:
	var apple := ItemDefinition.new()
	apple.tags = [&"food"]
	save(apple, "apple")
	var broken := ItemDefinition.new()
	broken.fragments = [null]
	save(broken, "broken")
	var dock := await _open_dock(["apple", "broken"])
	var tree: Tree = find_shown("Tree", dock)[0]
	var rows := tree.get_root().get_children()
	check_eq(rows.map(func(row): return row.get_button_count(0)), [0, 1])

	await drag(tree, [tree.get_item_area_rect(rows[0]).get_center()])
	check_eq(EditorInterface.get_inspector().get_edited_object(), apple)
	await type(find_shown("LineEdit", dock)[0], "FOO")
	check_eq(_listed(), ["apple"])
	await type(find_shown("LineEdit", dock)[0], "")
	await press("2 items, 1 problem", dock)
	check_eq(_listed(), ["broken"])
	check_has(read(dock), NsCatalog.validate()[0])
	await press("2 items, 1 problem", dock)


func test_the_dock_shows_both_items_of_a_repeated_id_as_it_is_typed() -> void:
	save(ItemDefinition.new(), "one")
	await inspect(save(ItemDefinition.new(), "two"))
	var dock := await _open_dock(["one", "two"])
	await type(find_shown("LineEdit", find_property(&"id"))[0], "one")
	await until(func(): return _listed() == ["one", "one"])
	var rows: Array = find_shown("Tree", dock)[0].get_root().get_children()
	check_eq(rows.map(func(row): return row.get_button_count(0)), [1, 1])


func test_the_dock_makes_and_duplicates_items_with_unique_ids() -> void:
	var taken := ItemDefinition.new()
	taken.id = &"iron_key"
	save(taken, "other")
	var dock := await _open_dock(["iron_key"])

	await _name_item("Make a new item", "../Iron Key!")
	var key := NsCatalog.find(&"iron_key_2")
	check_eq(key.resource_path, "res://items/iron_key_2.tres")
	check_eq(on_disk(key).display_name, "../Iron Key!")
	key.fragments = [NsContainerFragment.new()]
	key.fragments[0].grids = [Vector2i(1, 1)] as Array[Vector2i]
	key.icon_pose = save(NsIconPose.new(), "pose")
	await until(func(): return _listed().size() == 2)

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
	await until(func(): return _listed().size() == 3)
	check(dock.is_visible_in_tree() and FileAccess.file_exists("res://items/iron_key_3.tres"))


func test_validation_runs_headless_with_an_exit_code() -> void:
	var command := ["--headless", "--script", "res://addons/ns_backpack/editor/validate_items.gd"]
	check_eq(run_godot(command).code, 1, "an empty catalogue")
	save(ItemDefinition.new(), "sound")
	check_eq(run_godot(command).code, 0)

	var broken := ItemDefinition.new()
	broken.fragments = [NsAmmoFragment.new()]
	save(broken, "unsound")
	var result := run_godot(command)
	check_eq(result.code, 1)
	check_has(result.log, "res://items/unsound.tres")
	check_has(result.log, "2 items, 1 problem")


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
		for part in ["items_dock", "studio_panel", "fragment_menu"]:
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
	var is_offered := ClassDB.can_instantiate(type) and type not in HIDDEN_CLASSES
	var bases := ["Node", "Resource"]
	return is_offered and bases.any(func(base): return ClassDB.is_parent_class(type, base))


func _open_dock(expected: Array) -> Control:
	var dock: Control = find("items_dock")
	var tab: Control = dock
	while tab.get_parent() is not TabContainer:
		tab = tab.get_parent()
	tab.show()
	# The test has written its files without the editor, which must notice them as it would a user's.
	EditorInterface.get_resource_filesystem().scan()
	await until(func(): return _listed() == expected, "the dock's list")
	check_eq(_listed(), expected)
	return dock


func _listed() -> Array:
	var root: TreeItem = find_shown("Tree", find("items_dock"))[0].get_root()
	return root.get_children().map(func(row): return row.get_text(0)) if root else []


func _name_item(button: String, item_name: String) -> void:
	await press(button, find("items_dock"))
	await type(find_shown("LineEdit", find("name_dialog"))[0], item_name)
	await press("Create", find("name_dialog"))
