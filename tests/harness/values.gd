extends Object
## Strict comparison and display of Variants.

const MAX_SHOWN_LENGTH := 600


## Deep equality that tells 1 from 1.0 and "a" from &"a". Objects compare by identity.
static func equal(a: Variant, b: Variant) -> bool:
	if _type_of(a) != _type_of(b):
		return false
	match _type_of(a):
		TYPE_NIL:
			return true
		TYPE_FLOAT:
			return a == b or (is_nan(a) and is_nan(b))
		TYPE_ARRAY:
			return _arrays_equal(a, b)
		TYPE_DICTIONARY:
			return _dictionaries_equal(a, b)
	return a == b


## Whether a value means the same in another process.
static func is_plain(value: Variant) -> bool:
	match _type_of(value):
		TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID:
			return false
		TYPE_ARRAY:
			return value.all(is_plain)
		TYPE_DICTIONARY:
			return is_plain(value.keys()) and is_plain(value.values())
	return true


## The value as source code, so that its type shows.
static func show(value: Variant) -> String:
	var text := var_to_str(value).replace("\n", " ") if is_plain(value) else str(value)
	if text.length() > MAX_SHOWN_LENGTH:
		return "%s... (%d characters)" % [text.left(MAX_SHOWN_LENGTH), text.length()]
	return text


# A call that is declared to return an object gives its null the type TYPE_OBJECT.
static func _type_of(value: Variant) -> int:
	if typeof(value) == TYPE_OBJECT and not is_instance_valid(value):
		return TYPE_NIL
	return typeof(value)


static func _arrays_equal(a: Array, b: Array) -> bool:
	if a.size() != b.size():
		return false
	for index in a.size():
		if not equal(a[index], b[index]):
			return false
	return true


static func _dictionaries_equal(a: Dictionary, b: Dictionary) -> bool:
	if a.size() != b.size():
		return false
	# A lookup takes a String for a StringName, so the keys' types are compared as well.
	var key_types := {}
	for key: Variant in b:
		key_types[key] = typeof(key)
	for key: Variant in a:
		if key_types.get(key) != typeof(key) or not equal(a[key], b[key]):
			return false
	return true
