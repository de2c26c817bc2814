extends TestCase
## Where a type is expected, a game's global class or autoload wins over a script's own constant or
## enum of that name, and it makes an inner class of that name a parse error.

const AddonScripts := preload("res://support/addon_scripts.gd")

const LOCAL_TYPE := r'(?m)^\t*(?:class |enum |const (?=\w+.*?= \(?\s*preload\(\s*".*\.gd"))(\w+)'


func test_no_local_type_has_a_name_that_a_game_might_use() -> void:
	var types := AddonScripts.search(LOCAL_TYPE)
	for known in ["NsTile", "_ItemLayer", "NsPiece", "NsKind"]:
		check_has(types, known)
	for type in types:
		check(type.begins_with("Ns") or type.begins_with("_"), "%s in %s" % [type, types[type]])
		check_false(ClassDB.class_exists(type), type)
	for global in ProjectSettings.get_global_class_list():
		check_false(types.has(global["class"]), global["class"])


func test_no_two_scripts_share_a_file_name_or_a_type_name() -> void:
	var paths_by_name := {}
	var preloads: Variant = OptionalClass.regex(r'const (?:Ns|_)(\w+) := preload\("(.*\.gd)"')
	for path in AddonScripts.list():
		paths_by_name.get_or_add(path.get_file(), {})[path] = true
		for hit in preloads.search_all(FileAccess.get_file_as_string(path)):
			var target := path.get_base_dir().path_join(hit.get_string(2)).simplify_path()
			paths_by_name.get_or_add(hit.get_string(1), {})[target] = true
	check_has(paths_by_name, "Widgets")
	for shared: String in paths_by_name:
		check_eq(paths_by_name[shared].size(), 1, "%s: %s" % [shared, paths_by_name[shared].keys()])


# An export has neither the editor's classes nor, as a rule, the addon's editor folder.
func test_no_script_of_the_game_needs_the_editor() -> void:
	var need := r'(?m)^(?:[^#"\n]*?)(\bEditor[A-Z]\w+|\bNsIconStudio|load\(\s*"[^"]*editor/)'
	check_has(AddonScripts.search(need, AddonScripts.ADDON + "/editor"), "EditorInterface")
	for folder in ["ui", "world", "fragments"]:
		check_eq(AddonScripts.search(need, AddonScripts.ADDON.path_join(folder)).keys(), [])
