extends TestCase
## Where a type is expected, a game's global class or autoload wins over a script's own constant or
## enum of that name, and it makes an inner class of that name a parse error.

const AddonScripts := preload("res://support/addon_scripts.gd")

const LOCAL_TYPE := r'(?m)^\t*(?:class |enum |const (?=\w+.*?= \(?\s*preload\(\s*".*\.gd"))(\w+)'


func test_no_local_type_has_a_name_that_a_game_might_use() -> void:
	var types := AddonScripts.search(LOCAL_TYPE)
	for known in ["NsTile", "_Board", "NsPiece", "NsKind"]:
		check_has(types, known)
	for type in types:
		check(type.begins_with("Ns") or type.begins_with("_"), "%s in %s" % [type, types[type]])
		check_false(ClassDB.class_exists(type), type)
	for global in ProjectSettings.get_global_class_list():
		check_false(types.has(global["class"]), global["class"])


# An export has neither the editor's classes nor, as a rule, the addon's editor folder.
func test_no_script_of_the_game_needs_the_editor() -> void:
	var need := r'(?m)^(?:[^#"\n]*?)(\bEditor[A-Z]\w+|\bNsIconStudio|load\(\s*"[^"]*editor/)'
	check_has(AddonScripts.search(need, AddonScripts.ADDON + "/editor"), "EditorInterface")
	for folder in ["ui", "world", "fragments"]:
		check_eq(AddonScripts.search(need, AddonScripts.ADDON.path_join(folder)).keys(), [])
