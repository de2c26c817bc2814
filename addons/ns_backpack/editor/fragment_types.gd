@tool
extends Object
## The classes of fragment, built in and a game's own.

const NsNative := preload("../ui/internal/native.gd")


## The entries of the global class list that descend from [ItemFragment], by name.
static func list(classes := ProjectSettings.get_global_class_list()) -> Array[Dictionary]:
	var types: Array[Dictionary] = []
	var bases: Array[String] = ["ItemFragment"]
	while not bases.is_empty():
		var base: String = bases.pop_back()
		for type in classes:
			if _get_base(type) == base:
				types.append(type)
				bases.append(str(type["class"]))
	types.sort_custom(
		func(a: Dictionary, b: Dictionary) -> bool: return str(a["class"]) < str(b["class"])
	)
	return types


## Its class name, or else that of its file.
static func class_of(script: Script) -> String:
	var type := String(script.get_global_name())
	return type if type else script.resource_path.get_file().get_basename().to_pascal_case()


## "Grid Shape" for [code]NsGridShapeFragment[/code].
static func readable_name(script: Script) -> String:
	return class_of(script).capitalize().trim_prefix("Ns ").trim_suffix(" Fragment")


## Unlike [code]new()[/code], this runs no code of a script that is not a tool.
static func make(script: Script) -> ItemFragment:
	var fragment := ItemFragment.new()
	fragment.set_script(script)
	fragment.resource_name = readable_name(script)
	return fragment


## What a property of any object holds names of, such as [code]"tag"[/code]. Empty if it holds none.
static func get_name_kind(object: Object, property: String) -> String:
	var kind := NsNative.get_name_kind(object.get_class(), property)
	var script: Script = object.get_script()
	while script != null and kind.is_empty():
		kind = NsNative.get_name_kind(script.get_global_name(), property)
		script = script.get_base_script()
	return kind


## A C# class cannot extend [ItemFragment], so its name says that it is meant for one.
static func _get_base(type: Dictionary) -> String:
	var is_csharp := str(type.language) == "C#" and str(type.base) == "Resource"
	return (
		"ItemFragment" if is_csharp and str(type["class"]).ends_with("Fragment") else str(type.base)
	)
