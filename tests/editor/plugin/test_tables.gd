@tool
extends "../editor_test_case.gd"

const TABLE := "res://table.csv"
const COMMAND := "res://addons/ns_backpack/editor/tables/table_command.gd"
const GLOW := """class_name GlowFragment
extends ItemFragment

enum Pulse { STEADY, FAST }

@export var radius := 4.0
@export var pulse := Pulse.STEADY
@export var moods: Array[StringName] = []
"""


func test_a_table_goes_out_and_comes_back_as_one_undo_step() -> void:
	set_timeout(200)
	await _add_glow_class()
	var lamp: ItemDefinition = save(ItemDefinition.new(), "lamp")
	var before := FileAccess.get_file_as_string(lamp.resource_path)
	check_has(await _choose("Export CSV...", TABLE), "Exported")
	check_has(FileAccess.get_file_as_string(TABLE), "\nlamp,")
	check_has(await _choose("Import CSV...", TABLE), "no file changed")
	check_false(FileAccess.file_exists("res://table.weight.translation"))

	var imports := record(find("table_menu").imported)
	_write(TABLE, "id;weight;GlowFragment.pulse;GlowFragment.moods\nlamp;1,5;fast;calm\noil")
	check_has(await _choose("Import CSV...", TABLE), "Created 1 file and updated 1.")

	var glow: Resource = on_disk(lamp).fragments[0]
	check_eq([lamp.weight, glow.radius, glow.pulse, glow.moods], [1.5, 4.0, 1, [&"calm"]])
	check(NsCatalog.find(&"oil") != null)
	check_has(await _choose("Import CSV...", TABLE), "no file changed")
	await scanned()
	await undo()
	check_eq([lamp.weight, lamp.fragments.size(), NsCatalog.find(&"oil")], [0.0, 0, null])
	check_eq(FileAccess.get_file_as_string(lamp.resource_path), before)
	check_false(FileAccess.file_exists(ITEMS + "/oil.tres"))
	await redo()
	check_eq([on_disk(lamp).weight, NsCatalog.find(&"oil") != null, imports.count], [1.5, true, 3])


func test_mistakes_and_losses_are_shown_as_plain_text() -> void:
	_write("user://wrong.csv", "id,max_stack\na,[b]x[/b]")
	var shown := await _choose("Import CSV...", "user://wrong.csv")
	check_has(shown, "Nothing was imported.")
	check_has(shown, 'Row 2, column "max_stack": "[b]x[/b]" is not a whole number.')
	_write("user://gloot.json", '{"log": {"stack_size": 2}}')
	check_has(
		await _choose("Import from GLoot...", "user://gloot.json"), '"stack_size" is left out'
	)
	var database := '[gd_resource type="InventoryDatabase"]\n[sub_resource id="1"]\nid = "axe"\n'
	_write("user://theirs.tres", database + '[resource]\nitems = [SubResource("1")]')
	check_has(await _choose("Import from Expressobits...", "user://theirs.tres"), "Created 1 file")
	check_eq(NsCatalog.get_all().map(func(it): return it.id), [&"axe", &"log"])


func test_the_command_line() -> void:
	set_timeout(200)
	await _add_glow_class()
	var path: String = save(ItemDefinition.new(), "lamp").resource_path
	var uid := RegEx.create_from_string('uid="[^"]+"').search(FileAccess.get_file_as_string(path))
	var command := ["--headless", "--script", COMMAND, "--"]
	_write("res://in.txt", "id,GlowFragment.radius\nlamp,9")
	check_eq(run_godot(command + ["import", "in.txt"]).code, 0)
	check_has(FileAccess.get_file_as_string(path), uid.get_string(), "it keeps its UID")
	check_eq(run_godot(command + ["export", "out.txt", "items"]).code, 0)
	check_has(FileAccess.get_file_as_string("res://out.txt"), ",9,Steady,")
	_write("res://in.txt", "id,weight\nlamp,heavy")
	var run := run_godot(command + ["import", "in.txt"])
	check(run.code == 1 and 'Row 2, column "weight"' in run.log)


func _write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _add_glow_class() -> void:
	if not FileAccess.file_exists("res://glow.gd"):
		_write("res://glow.gd", GLOW)
		EditorInterface.get_resource_filesystem().scan()
	var is_glow := func(it): return it["class"] == &"GlowFragment"
	await until(func(): return ProjectSettings.get_global_class_list().any(is_glow), "", 60.0)


## Takes an entry of the menu, chooses a file, and reads and closes the dialog that follows.
func _choose(entry: String, path: String) -> String:
	var menu: MenuButton = find("table_menu")
	EditorInterface.set_main_screen_editor("Items")
	await press(menu.text, menu.get_parent())
	var popup := menu.get_popup()
	popup.set_focused_item(range(popup.item_count).map(popup.get_item_text).find(entry))
	hit(KEY_ENTER)
	await frames(2)
	var files: EditorFileDialog = find_shown("EditorFileDialog", menu)[0]
	files.file_selected.emit(ProjectSettings.globalize_path(path))
	var dialog: AcceptDialog = find("import_dialog")
	var shown := read(dialog)
	await press("OK", dialog)
	var project := EditorInterface.get_resource_filesystem()
	await until(func(): return not project.is_scanning(), "", 60.0)
	return shown
