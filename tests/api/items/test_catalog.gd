extends "res://support/backpack_case.gd"

const SETTING := "ns_backpack/item_folders"
const GATE := "extends ItemFragment\nfunc _init(): Engine.get_meta(&'during_scan').call()"
const GATED_ITEM := """[gd_resource type="ItemDefinition" format=3]
[ext_resource type="Script" path="%s" id="1"]
[sub_resource type="ItemFragment" id="1"]
script = ExtResource("1")
[resource]
fragments = [SubResource("1")]
"""


func after_each() -> void:
	ProjectSettings.set_setting(SETTING, ProjectSettings.property_get_revert(SETTING))


func test_a_definition_loads_on_another_thread() -> void:
	var path := _write("threaded", "carbine", FileAccess.get_file_as_string(_path_of(&"carbine")))
	check_eq(ResourceLoader.load_threaded_request(path, "", true), OK)
	var status := ResourceLoader.load_threaded_get_status.bind(path)
	await until(func(): return status.call() == ResourceLoader.THREAD_LOAD_LOADED)
	var node := grid()
	node.add_item(ResourceLoader.load_threaded_get(path))
	check_eq(node.get_filled_cell_count(), 4)


func test_files_are_found_by_name_in_every_subfolder() -> void:
	check_eq(ProjectSettings.get_setting(SETTING), PackedStringArray(["res://items"]))
	check_eq(NsCatalog.find(&"turnip"), load("res://items/turnip.tres"))
	check_eq(_path_of(&"carbine"), "res://items/guns/carbine.tres")
	check_has(NsCatalog.get_all(), NsCatalog.find(&"visor"))
	check_eq(NsCatalog.validate(), PackedStringArray())


func test_an_id_takes_the_place_of_the_file_name() -> void:
	check_eq(_path_of(&"old_lantern"), "res://items/lantern_file.tres")
	check_eq(NsCatalog.find(&"lantern_file"), null)


func test_a_path_is_never_an_id() -> void:
	for id in ["", "res://items/turnip.tres", "guns/carbine", "../items/turnip", "Turnip"]:
		check_eq(NsCatalog.find(id), null, id)


func test_code_registers_a_definition_that_has_an_id() -> void:
	expect_error("has no id")
	check_false(NsCatalog.register(key))
	key.id = &"registered"
	check_false(NsCatalog.has(key))
	check(NsCatalog.register(key) and NsCatalog.register(key))
	check_eq(NsCatalog.find(&"registered"), key)


func test_start_items_are_known() -> void:
	key.id = &"starter"
	loose_row(1, "", {"start_items": [Items.start(key)]})
	check_eq(NsCatalog.find(&"starter"), key)


func test_two_files_with_one_id_are_an_error_that_names_both() -> void:
	var paths := [_write("a", "twin"), _write("b", "twin")]
	expect_error("%s and %s" % paths)
	ProjectSettings.set_setting(SETTING, PackedStringArray(["user://a", "user://b", "user://no"]))
	check_eq(_path_of(&"twin"), paths[0])
	check_has(NsCatalog.validate()[0], paths[1])
	check_eq(NsCatalog.find(&"turnip"), null, "its folder is no longer listed")


func test_code_cannot_take_the_id_of_a_file() -> void:
	expect_error("res://items/turnip.tres")
	key.id = &"turnip"
	check_false(NsCatalog.register(key))
	check_eq(_path_of(&"turnip"), "res://items/turnip.tres")


func test_a_rescan_finds_new_files_and_passes_over_other_resources() -> void:
	_write("mod", "curve", '[gd_resource type="Curve" format=3]\n[resource]\n')
	ProjectSettings.set_setting(SETTING, PackedStringArray(["user://mod"]))
	check_eq([NsCatalog.find(&"curve"), NsCatalog.find(&"late")], [null, null])
	var path := _write("mod", "late")
	NsCatalog.rescan()
	check_eq(_path_of(&"late"), path)


func test_another_thread_never_sees_half_a_scan() -> void:
	var gate := "user://slow/gate.gd"
	_write("slow", "a", GATED_ITEM % gate)
	_write("slow", "b")
	FileAccess.open(gate, FileAccess.WRITE).store_string(GATE)
	ProjectSettings.set_setting(SETTING, PackedStringArray(["user://slow"]))
	var thread := Thread.new()
	var look := func(id: StringName) -> bool: return NsCatalog.find(id) != null
	var during_scan := func() -> void:
		NsCatalog.find(&"b")
		thread.start(look.bind(&"b"))
		OS.delay_msec(200)
	Engine.set_meta(&"during_scan", during_scan)

	var found := [look.call(&"a")]

	await until(func(): return not thread.is_alive())
	found.append(thread.wait_to_finish())
	Engine.remove_meta(&"during_scan")
	check_eq(found, [true, true])


func test_a_definition_without_an_id_works_but_cannot_be_saved() -> void:
	var node := row()
	check_eq(node.add_item(apple), 0)
	expect_error("has no id")
	check_eq(node.inventory.serialize(), "")


func _path_of(id: StringName) -> String:
	return NsCatalog.find(id).resource_path


func _write(
	folder: String, id: String, text := '[gd_resource type="ItemDefinition" format=3]\n[resource]\n'
) -> String:
	var path := "user://%s/%s.tres" % [folder, id]
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path
