extends Object
## Lists the addon's public API, one member a line, as the running engine reports it.
##
## A line is a kind, a name, and the rest. Nothing in it may depend on the engine's version or the
## OS, so lines are sorted here, and values and types are written by api_text.gd.

const InternalClasses := preload("res://harness/internal_classes.gd")

const Text := preload("api_text.gd")

const ADDON := "res://addons/ns_backpack/"
const SETTINGS := "ns_backpack/"
const NOT_A_PROPERTY := (
	PROPERTY_USAGE_CATEGORY
	| PROPERTY_USAGE_GROUP
	| PROPERTY_USAGE_SUBGROUP
	| PROPERTY_USAGE_INTERNAL
)


static func of_addon() -> PackedStringArray:
	var lines := PackedStringArray()
	for type in get_native_classes():
		if type not in InternalClasses.NAMES:
			lines += of_native_class(type)
	var classes := ProjectSettings.get_global_class_list()
	classes.sort_custom(func(a, b): return String(a["class"]) < String(b["class"]))
	for entry in classes:
		if entry.path.begins_with(ADDON):
			lines += of_script(load(entry.path), entry["class"])
	for part in [_settings(), _actions(), _commands(), _theme_items()]:
		lines += _sorted(part)
	return lines


static func get_native_classes() -> PackedStringArray:
	var is_ours := func(type): return ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
	return _sorted(Array(ClassDB.get_class_list()).filter(is_ours))


static func of_native_class(type: String) -> PackedStringArray:
	var instance: Object = ClassDB.instantiate(type) if ClassDB.can_instantiate(type) else null
	var head := "class %s extends %s" % [type, ClassDB.get_parent_class(type)]
	var lines := _members(
		type, ClassDB.class_get_method_list(type, true), ClassDB.class_get_signal_list(type, true)
	)
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		var value := ClassDB.class_get_integer_constant(type, constant)
		lines.append("const %s.%s = %d" % [type, constant, value])
	for property in ClassDB.class_get_property_list(type, true):
		if _is_public_property(property):
			var is_writable := ClassDB.class_get_property_setter(type, property.name) != &""
			lines.append(_property(type, property, instance, is_writable))
	head += "" if instance else " (no new)"
	_release(instance)
	return PackedStringArray([head]) + _sorted(lines)


## Scenes and resources name a script by its path and its uid, so those are listed too.
static func of_script(script: GDScript, type: String) -> PackedStringArray:
	var base := script.get_base_script()
	var parent := base.get_global_name() if base else script.get_instance_base_type()
	var head := "class %s extends %s" % [type, parent]
	if script.resource_path:
		var uid := FileAccess.get_file_as_string(script.resource_path + ".uid").strip_edges()
		head += " (%s, %s)" % [script.resource_path.trim_prefix(ADDON), uid]
	var inherited := _script_members(base, type) if base else []
	var own := _script_members(script, type).filter(func(line): return line not in inherited)
	return PackedStringArray([head]) + _sorted(own)


## What differs between two listings: the [code]breaks[/code], and the [code]additions[/code].
static func compare(recorded: PackedStringArray, actual: PackedStringArray) -> Dictionary:
	var fresh := {}
	for line in actual:
		if line not in recorded:
			fresh[_identify(line)] = line
	var breaks := []
	for line in recorded:
		if fresh.has(_identify(line)):
			breaks.append("changed: %s\n     to: %s" % [line, fresh[_identify(line)]])
			fresh.erase(_identify(line))
		elif line not in actual:
			breaks.append("removed: " + line)
	return {"breaks": breaks, "additions": fresh.values().map(func(line): return "added: " + line)}


static func _identify(line: String) -> String:
	return " ".join(line.get_slice("(", 0).split(" ").slice(0, 2)).trim_suffix(":")


static func _script_members(script: GDScript, type: String) -> Array:
	var methods := script.get_script_method_list()
	var lines := _members(type, methods, script.get_script_signal_list())
	var needs_arguments := false
	for method in methods:
		if method.name == "_init" and not method.args.is_empty():
			lines.append("func %s.new(%s)" % [type, Text.arguments(method)])
			needs_arguments = method.args.size() > method.default_args.size()
	var constants := script.get_script_constant_map()
	for constant: String in constants:
		var value: Variant = constants[constant]
		if constant.begins_with("_") or value is Script:
			continue
		# An enum may gain entries.
		var entries: Dictionary = value if value is Dictionary else {"": value}
		for key: String in entries:
			var path := ("%s.%s.%s" % [type, constant, key]).trim_suffix(".")
			lines.append("const %s = %s" % [path, Text.value(entries[key])])
	var instance: Object = null if needs_arguments else script.new()
	for property in script.get_script_property_list().filter(_is_public_property):
		lines.append(_property(type, property, instance, true))
	_release(instance)
	return lines


static func _members(type: String, methods: Array, signals: Array) -> Array:
	var lines := []
	for method: Dictionary in methods:
		var is_hook: bool = method.flags & METHOD_FLAG_VIRTUAL
		if is_hook or _is_public(method.name):
			var result := Text.type(method["return"], "void")
			var line := "%s.%s(%s) -> %s" % [type, method.name, Text.arguments(method), result]
			var is_static: bool = method.flags & METHOD_FLAG_STATIC
			lines.append(
				("hook " if is_hook else "func ") + line + (" (static)" if is_static else "")
			)
	for info: Dictionary in signals:
		if _is_public(info.name):
			lines.append("signal %s.%s(%s)" % [type, info.name, Text.arguments(info)])
	return lines


static func _property(type: String, info: Dictionary, instance: Object, can_set: bool) -> String:
	var default: Variant = instance.get(info.name) if instance else null
	var line := "var %s.%s: %s" % [type, info.name, Text.type_of_property(info, default)]
	if not can_set:
		return line + " (read-only)"
	if instance:
		line += " = " + Text.value(default)
	return line + (" (exported)" if info.usage & PROPERTY_USAGE_STORAGE else "")


## The names of a script's getters and setters start with @.
static func _is_public(member: String) -> bool:
	return not member.begins_with("_") and not member.begins_with("@")


static func _is_public_property(info: Dictionary) -> bool:
	return _is_public(info.name) and not info.usage & NOT_A_PROPERTY


static func _settings() -> Array:
	var lines := {}
	for setting in _find_in_scripts('"(%s\\w+)"' % SETTINGS):
		lines[setting] = "setting %s (editor)" % setting
	for info in ProjectSettings.get_property_list():
		if info.name.begins_with(SETTINGS):
			var default := Text.value(ProjectSettings.property_get_revert(info.name))
			lines[info.name] = "setting %s: %s = %s" % [info.name, type_string(info.type), default]
	return lines.values()


static func _actions() -> Array:
	NsInventoryInput.add_defaults()
	var actions := InputMap.get_actions().filter(func(action): return not action.begins_with("ui_"))
	return actions.map(func(action): return "action %s" % action)


static func _commands() -> Array:
	var lines := _find_in_scripts('"(--[a-z-]+)"').map(func(flag): return "flag " + flag)
	for path in _scripts_under(ADDON):
		if "\nextends SceneTree\n" in "\n" + FileAccess.get_file_as_string(path):
			lines.append("command " + path.trim_prefix(ADDON))
	return lines


## Names only: the default look may change.
static func _theme_items() -> Array:
	var theme: Theme = load(ADDON + "ui/default_theme.tres")
	var lines := []
	for info in theme.get_property_list():
		if info.name.begins_with("Ns") and "/" in info.name and not info.usage & NOT_A_PROPERTY:
			var is_base: bool = info.name.ends_with("/base_type")
			lines.append("theme " + info.name + (" = %s" % theme.get(info.name) if is_base else ""))
	return lines


static func _find_in_scripts(pattern: String) -> Array:
	var found := {}
	for path in _scripts_under(ADDON):
		for hit in TestCase.OptionalClass.regex(pattern).search_all(
			FileAccess.get_file_as_string(path)
		):
			found[hit.get_string(1)] = true
	return found.keys()


static func _scripts_under(folder: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		paths += _scripts_under(folder.path_join(child))
	return paths


static func _sorted(lines: Array) -> PackedStringArray:
	var sorted := PackedStringArray(lines)
	sorted.sort()
	return sorted


static func _release(instance: Object) -> void:
	if instance and instance is not RefCounted:
		instance.free()
