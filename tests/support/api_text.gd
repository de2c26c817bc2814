extends Object
## Writes types and values for the API listing. The engine's own text for floats, objects and typed
## collections differs between its versions.


static func arguments(method: Dictionary) -> String:
	var texts := PackedStringArray()
	var first_optional: int = method.args.size() - method.default_args.size()
	for index: int in method.args.size():
		var text := "%s: %s" % [method.args[index].name, type(method.args[index])]
		if index >= first_optional:
			text += (
				" = " + _default(method.args[index], method.default_args[index - first_optional])
			)
		texts.append(text)
	return ", ".join(texts)


## [param nothing] stands for a type that was left out.
static func type(info: Dictionary, nothing := "Variant") -> String:
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else nothing
	if info.type in [TYPE_OBJECT, TYPE_INT] and info["class_name"]:
		return info["class_name"]
	if info.hint in [PROPERTY_HINT_ARRAY_TYPE, PROPERTY_HINT_DICTIONARY_TYPE] and info.hint_string:
		return "%s[%s]" % [type_string(info.type), info.hint_string.replace(";", ", ")]
	return type_string(info.type)


## An export's hint is written for the inspector, so its value tells what a collection holds.
static func type_of_property(info: Dictionary, default: Variant) -> String:
	if default is Array and default.is_typed():
		var element := _element(
			default.get_typed_builtin(), default.get_typed_class_name(), default.get_typed_script()
		)
		return "Array[%s]" % element
	if default is Dictionary and default.is_typed():
		var key := _element(
			default.get_typed_key_builtin(),
			default.get_typed_key_class_name(),
			default.get_typed_key_script()
		)
		var entry := _element(
			default.get_typed_value_builtin(),
			default.get_typed_value_class_name(),
			default.get_typed_value_script()
		)
		return "Dictionary[%s, %s]" % [key, entry]
	return type(info)


static func value(given: Variant) -> String:
	var text := str(given)
	match typeof(given):
		TYPE_NIL, TYPE_OBJECT:
			text = "null" if given == null else "<%s>" % given.get_class()
		TYPE_FLOAT:
			text = ("%.4f" % given).rstrip("0").trim_suffix(".")
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			text = '"%s"' % text.c_escape()
		TYPE_VECTOR2:
			text = _list([given.x, given.y], "(%s)")
		TYPE_VECTOR3:
			text = _list([given.x, given.y, given.z], "(%s)")
		TYPE_COLOR:
			text = "#" + given.to_html()
		TYPE_CALLABLE:
			text = "Callable()"
		TYPE_DICTIONARY:
			text = _list(given.keys().map(func(key): return [key, given[key]]), "{%s}")
		var kind when kind >= TYPE_ARRAY:
			text = _list(Array(given), "[%s]")
	return text


## Whether a script's [code][][/code] or [code]{}[/code] is reported or is null is up to the engine.
static func _default(argument: Dictionary, given: Variant) -> String:
	if given == null and argument.type >= TYPE_DICTIONARY:
		return value({} if argument.type == TYPE_DICTIONARY else [])
	return value(given)


static func _list(values: Array, frame: String) -> String:
	return frame % ", ".join(values.map(value))


static func _element(builtin: int, native: String, script: Script) -> String:
	if script and script.get_global_name():
		return script.get_global_name()
	return native if native else type_string(builtin).replace("Nil", "Variant")
