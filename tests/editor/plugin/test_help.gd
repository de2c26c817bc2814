@tool
extends "../editor_test_case.gd"
## Opens the F1 page of every class of the addon, and reads it.

const InternalClasses := preload("res://harness/internal_classes.gd")

const MISSING := "There is currently no description"


func test_every_class_and_member_has_help() -> void:
	set_timeout(300)
	var classes := Array(ClassDB.get_class_list())
	classes.append_array(ProjectSettings.get_global_class_list().map(func(it): return it["class"]))
	classes = classes.filter(
		func(it): return it.begins_with("Ns") or it in ["ItemDefinition", "ItemFragment"]
	)
	for internal in InternalClasses.NAMES:
		classes.erase(internal)
	check_has(classes, "NsInventory")
	check_has(await _read_help("NsInventory"), "Signals wait until")
	check_has(classes, &"NsAmmoFragment")
	for type: String in classes:
		var page := await _read_help(type)
		check_eq(_find_gaps(page), [], type)
		check_false("_get_setup_problems" in page or "_preview_start_items" in page, type)
		if ClassDB.class_exists(type):
			check_eq(_list_members(type).filter(func(it): return it not in page), [], type)


func test_a_member_without_help_is_noticed() -> void:
	var script := GDScript.new()
	script.source_code = "class_name Unexplained\nextends Node\n## A class.\n\nfunc bare(): pass"
	ResourceSaver.save(script, "res://unexplained.gd")
	EditorInterface.get_resource_filesystem().scan()
	var gaps := _find_gaps(await _read_help("Unexplained"))
	check(gaps.size() == 1 and "bare" in gaps[0], str(gaps))


# The editor builds its help in the background, and shows no page until then.
func _read_help(type: String) -> String:
	var editor := EditorInterface.get_script_editor()
	var pages := []
	var has_opened := func():
		editor.goto_help("class_name:" + type)
		var help := editor.find_children(type, "EditorHelp", true, false)
		if help:
			pages.assign(help[0].find_children("", "RichTextLabel", true, false))
		return not pages.is_empty() and "Inherits:" in pages[0].get_parsed_text()
	return pages[0].get_parsed_text() if await until(has_opened, type, 60.0) else ""


## The page of a Rust class leaves out a member that has no help. Accessors need none.
func _list_members(type: String) -> Array:
	var names := Array(ClassDB.class_get_integer_constant_list(type, true))
	var members := ClassDB.class_get_method_list(type, true)
	var properties := ClassDB.class_get_property_list(type, true)
	members += ClassDB.class_get_signal_list(type, true)
	members += properties.filter(func(it): return it.type != TYPE_NIL)
	for member in members:
		if not member.name.begins_with("_") or member.flags & METHOD_FLAG_VIRTUAL:
			names.append(member.name)
	for property in properties:
		names.erase("get_" + property.name)
		names.erase("set_" + property.name)
	return names


## The heading before each notice of a missing description.
func _find_gaps(page: String) -> Array[String]:
	var gaps: Array[String] = []
	var heading := ""
	for line in page.split("\n"):
		if MISSING in line:
			gaps.append(heading)
		elif line.strip_edges():
			heading = line.strip_edges()
	return gaps
