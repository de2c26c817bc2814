extends Object
## For a class that a trimmed engine may lack. Naming it in code would keep the whole file from
## loading there.

const Supervisor := preload("supervisor.gd")


## A new object of that class. Without the class, the test fails.
static func make(type: StringName) -> Variant:
	if ClassDB.class_exists(type):
		return ClassDB.instantiate(type)
	Supervisor.tell("failure", {"message": "the engine lacks %s" % type})
	return null


## A RegEx for [param pattern].
static func regex(pattern: String) -> Variant:
	var compiled: Variant = make(&"RegEx")
	compiled.compile(pattern)
	return compiled
