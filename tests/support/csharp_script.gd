extends Object
## Stand-ins for C# scripts, as the engine sees those: they extend the engine's own class and not
## the addon's, their methods have C# names, and one that throws gives null.


## Gives [param object] a script with [param members], and a variable [code]answer[/code].
static func attach(object: Object, members: String, answer: Variant = false) -> Object:
	var base := object.get_class()
	while ClassDB.class_get_api_type(base) == ClassDB.API_EXTENSION:
		base = ClassDB.get_parent_class(base)
	var script := GDScript.new()
	script.source_code = "extends %s\nvar answer\n%s" % [base, members]
	script.reload()
	object.set_script(script)
	object.answer = answer
	return object
