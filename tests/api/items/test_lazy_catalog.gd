extends "design_case.gd"
## The catalogue loads a file when it is asked for it, and answers as if it had loaded them all.

const SlotSizes := preload("res://addons/ns_backpack/ui/internal/drawing/slot_sizes.gd")

var _folder := "user://lazy%d" % Time.get_ticks_usec()
var _outside := _folder + "_outside"


func before_each() -> void:
	use_folders([])
	NsCatalog.rescan()


func test_a_find_loads_one_file_of_any_format() -> void:
	var files := {"a.tres": 0, "b.res": 0, "c.res": ResourceSaver.FLAG_COMPRESS}
	for file: String in files:
		var item := _item(
			{"id": StringName("id_" + file), "former_ids": [StringName("old_" + file)]}
		)
		item.set_meta("values", _every_kind_of_value())
		item.description = 'Two lines,\n[resource]\nid = &"trap"\n'.repeat(300)
		_save(item, file, files[file])
	use_folders([_folder])

	check_eq([NsCatalog.find(&"trap"), NsCatalog.find(&"a"), _loaded()], [null, null, []])
	check_eq([_file_of(&"id_c.res"), _loaded()], ["c.res", ["c.res"]])
	check_eq([_file_of(&"old_b.res"), _loaded()], ["b.res", ["b.res", "c.res"]])
	check_eq(NsCatalog.get_all().size(), 3)


func test_folders_are_read_32_deep() -> void:
	var deepest := _folder + "/d".repeat(32)
	ResourceSaver.save(_item(), _made(deepest) + "/near.tres")
	ResourceSaver.save(_item(), _made(deepest + "/d") + "/far.tres")
	expect_warning("more than 32 folders deep")
	use_folders([_folder])
	check_eq([NsCatalog.find(&"near") != null, NsCatalog.find(&"far")], [true, null])


func test_a_link_back_to_a_folder_above_is_not_followed() -> void:
	_save(_item(), "linked.tres")
	# Only there can any user make a link.
	if OS.get_name() in ["Linux", "macOS"]:
		var path := ProjectSettings.globalize_path(_folder)
		for link in ["a", "b"]:
			check_eq(DirAccess.open(path).create_link(path, path.path_join(link)), OK)
	use_folders([_folder])
	check_eq(NsCatalog.find(&"linked").resource_path, _folder + "/linked.tres")


func test_a_remap_is_followed() -> void:
	ResourceSaver.save(_item({"id": &"moved"}), _made(_outside) + "/converted.res")
	var remap := FileAccess.open(_made(_folder) + "/file.tres.remap", FileAccess.WRITE)
	remap.store_string('[remap]\npath="%s/converted.res"\n' % _outside)
	remap.close()
	use_folders([_folder])
	check_eq([NsCatalog.find(&"file"), _loaded()], [null, []])
	check_eq(_file_of(&"moved"), "file.tres")


func test_a_save_and_a_list_of_affixes_load_only_what_they_name() -> void:
	for file in ["kept.tres", "other.tres", "made.tres"]:
		_save(_item(), file)
	_save(_recipe_for(load(_folder + "/made.tres")), "recipe.tres")
	_save(NsAffix.new(), "keen.tres")
	use_folders([_folder])
	var bag: NsInventory = row().inventory
	var text := '(version: 2, items: [(item: "kept", at: (0, 0))])'

	check(bag.deserialize(text).ok)
	check_eq([bag.get_items().size(), NsCatalog.get_affixes().size()], [1, 1])
	check_eq(_loaded(), ["keen.tres", "kept.tres"])
	check_eq(NsCatalog.get_recipes().size(), 1)
	check_eq(_loaded(), ["keen.tres", "kept.tres", "made.tres", "recipe.tres"])


func test_what_files_lead_to_is_found_before_they_are() -> void:
	write(_outside + "/ash.tres", "ItemDefinition")
	_save(_recipe_for(load(_outside + "/ash.tres")), "recipe.tres")
	var wear: Resource = Items.fill(
		NsDurabilityFragment.new(), {"breaks_into": _item({"id": &"bit"})}
	)
	_save(_item({"fragments": [wear]}), "sword.res")
	_save(_item(), "other.tres")
	wear = null
	use_folders([_folder])
	check_eq([_file_of(&"ash"), NsCatalog.find(&"bit").id], ["ash.tres", &"bit"])
	check_eq(_loaded(), ["recipe.tres", "sword.res"])


func test_an_id_that_a_script_sets_is_found() -> void:
	var script := FileAccess.open(_made(_folder) + "/named.gd", FileAccess.WRITE)
	script.store_string("extends ItemDefinition\nfunc _init(): id = &'by_script'")
	script.close()
	var text := '[gd_resource type="ItemDefinition" format=3]\n'
	text += '[ext_resource type="Script" path="named.gd" id="1"]\n'
	text += '[resource]\nscript = ExtResource("1")'
	FileAccess.open(_folder + "/file.tres", FileAccess.WRITE).store_string(text)
	_save(_item(), "held.tres")
	var held: ItemDefinition = load(_folder + "/held.tres")
	held.id = &"changed"
	use_folders([_folder])
	check_eq([_file_of(&"by_script"), _file_of(&"changed")], ["file.tres", "held.tres"])
	check_eq([NsCatalog.find(&"file"), NsCatalog.find(&"held")], [null, null])


func test_a_file_that_is_not_loaded_yet_keeps_its_id_from_a_start_item() -> void:
	_save(_item(), "gem.tres")
	use_folders([_folder])
	check_eq(NsCatalog.find(&"nothing"), null)
	expect_error('Two items have the id "gem"')
	loose_row(1, "", {"start_items": [Items.start(_item({"id": &"gem"}))]})
	check_eq(_file_of(&"gem"), "gem.tres")


func test_files_that_swap_their_ids_behind_its_back_give_no_wrong_item() -> void:
	_save(_item({"id": &"left"}), "a.tres")
	_save(_item({"id": &"right"}), "b.tres")
	use_folders([_folder])
	check_eq(NsCatalog.find(&"nothing"), null)
	_save(_item({"id": &"right"}), "a.tres")
	_save(_item({"id": &"left"}), "b.tres")
	check_eq([_file_of(&"left"), _file_of(&"right")], ["b.tres", "a.tres"])


func test_a_recipe_that_is_not_loaded_yet_can_be_removed() -> void:
	_save(_recipe_for(_item({"id": &"pie"})), "bake.tres")
	use_folders([_folder])
	check(NsCatalog.unregister_recipe(load(_folder + "/bake.tres")))
	check_eq([NsCatalog.find_recipe(&"bake"), NsCatalog.get_recipes().size()], [null, 0])


func test_views_load_one_item_of_each_shape_that_is_worn() -> void:
	var sizes := {"a.tres": 1, "b.tres": 1, "c.tres": 4, "d.res": 1, "e.res": 1, "f.res": 4}
	for file: String in sizes:
		var shape: Resource = Items.fill(
			NsGridShapeFragment.new(), {"size": Vector2i(sizes[file], 1)}
		)
		var worn: Resource = Items.fill(NsEquipmentFragment.new(), {"slots": [&"back"]})
		_save(_item({"fragments": [shape, worn], "display_name": file}), file)
	_save(_item(), "plain.tres")
	use_folders([_folder])
	SlotSizes.refresh()
	check_eq(SlotSizes.choose(&"back", false, false), Vector2i(4, 2))
	check_eq(_loaded(), ["a.tres", "c.tres", "d.res", "f.res"])


func _item(properties := {}) -> ItemDefinition:
	return Items.fill(ItemDefinition.new(), properties)


func _recipe_for(item: ItemDefinition) -> NsRecipe:
	var result: NsItemPreset = Items.fill(NsItemPreset.new(), {"definition": item})
	return Items.fill(NsRecipe.new(), {"results": [result]})


func _save(resource: Resource, file: String, flags := 0) -> void:
	check_eq(ResourceSaver.save(resource, _made(_folder).path_join(file), flags), OK)


func _made(folder: String) -> String:
	DirAccess.make_dir_recursive_absolute(folder)
	return folder


func _file_of(id: StringName) -> String:
	return NsCatalog.find(id).resource_path.get_file()


func _loaded() -> Array:
	var files := Array(ResourceLoader.list_directory(_folder))
	files.sort()
	return files.filter(
		func(it: String) -> bool: return ResourceLoader.has_cached(_folder.path_join(it))
	)


# A value that could not be passed over would make the catalogue load its file.
func _every_kind_of_value() -> Array:
	var values := [1 << 40, 0.1, ^"a/b:c", {"key": [1]}]
	for type in TYPE_MAX:
		if type not in [TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL]:
			var value: Variant = type_convert(null, type)
			if type >= TYPE_ARRAY:
				value.resize(3)
			values.append(value)
	return values
