@tool
extends RefCounted
## Finds a member of a game's script by its GDScript name, or by the one that C# would give it.


## Empty if [param object] has neither.
static func find_property(object: Object, property: StringName) -> StringName:
	if property in object:
		return property
	var in_csharp := StringName(property.to_pascal_case())
	return in_csharp if in_csharp in object else &""


## Empty if [param object] has neither.
static func find_method(object: Object, method: StringName) -> StringName:
	if object.has_method(method):
		return method
	var in_csharp := StringName(method.to_pascal_case())
	return in_csharp if object.has_method(in_csharp) else &""
