extends TestCase
## GDScript does not enforce that a name with a leading underscore is private, so this does.

const AddonScripts := preload("res://support/addon_scripts.gd")

const UI := AddonScripts.ADDON + "/ui"
## The one script that may call the private methods of the Rust classes.
const NATIVE_WRAPPER := "native.gd"

const AFTER_A_DOT := r'(?m)^(?:[^#"\n]|"[^"\n]*")*?(?<!\bself|\bsuper)\.\s*(_\w+)'
const BY_NAME := r'\b(?:call|callv|call_deferred|get|set|set_deferred|connect)\(\s*&?"(_\w+)"'
const DECLARED := r"(?m)^(?:static )?(?:var|const|func|signal) (_\w+)"


func test_no_script_uses_a_private_member_of_another_object() -> void:
	check_eq(_list_files_with(AFTER_A_DOT, AddonScripts.ADDON), [NATIVE_WRAPPER])


func test_only_one_script_of_the_ui_calls_private_methods_by_name() -> void:
	check_eq(_list_files_with(BY_NAME, UI), [NATIVE_WRAPPER])


func test_no_script_of_the_ui_uses_a_private_member_of_its_base() -> void:
	var subclasses := []
	for path in AddonScripts.list(UI):
		var script: GDScript = load(path)
		if script.get_base_script():
			subclasses.append(path.get_file())
			check_eq(_find_inherited(script.source_code, script.get_base_script()), [], path)
	check_has(subclasses, "ns_hotbar.gd")


func test_each_way_to_reach_a_private_member_is_noticed() -> void:
	for line in ["view._host.emit()", "of(view)._tiles", 'f("#", views[0]._x)', "\t. _x()"]:
		check_eq(_find(AFTER_A_DOT, line).size(), 1, line)
	for line in ["_view.size", "self._own", "# Node._ready", 'f("a._b")']:
		check_eq(_find(AFTER_A_DOT, line), [], line)
	check_eq(_find(BY_NAME, 'view.call(&"_invalidate")'), ["_invalidate"])
	check_eq(_find_inherited("func _init(): _invalidate()", NsInventoryView), ["_invalidate"])


func _list_files_with(pattern: String, folder: String) -> Array:
	var matches := func(path):
		return not _find(pattern, FileAccess.get_file_as_string(path)).is_empty()
	return Array(AddonScripts.list(folder)).filter(matches).map(func(path): return path.get_file())


func _find_inherited(source: String, base: GDScript) -> Array:
	var used := _find(r"\b(_\w+)", source)
	var is_used := func(member): return member in used and member != "_init"
	return _find(DECLARED, base.source_code).filter(is_used)


func _find(pattern: String, text: String) -> Array:
	var hits: Variant = OptionalClass.regex(pattern).search_all(text)
	return hits.map(func(hit): return hit.get_string(1))
