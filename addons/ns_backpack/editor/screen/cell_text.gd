@tool
extends Object
## A cell's value as text, and what typed text makes of it.

const NsNameField := preload("../name_field.gd")
const NsSheetColumn := preload("sheet_column.gd")

const VECTORS: Array[Variant.Type] = [
	TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_VECTOR4, TYPE_VECTOR4I
]
const OPERATORS: PackedStringArray = ["+=", "-=", "*=", "/="]
const DECIMALS := 9


## Whether a column's values can be typed. The others are edited in the inspector.
static func can_type(column: NsSheetColumn) -> bool:
	var is_plain := column.type in [TYPE_STRING, TYPE_STRING_NAME, TYPE_INT, TYPE_FLOAT, TYPE_COLOR]
	return is_plain or column.type in VECTORS or column.is_name_list()


## One line, which is empty for null.
static func write(column: NsSheetColumn, value: Variant) -> String:
	if value is int and column.hint == PROPERTY_HINT_ENUM:
		var option: Variant = column.get_options().find_key(value)
		return str(option if option != null else value)
	return _write(value).replace("\n", "\\n")


## The value that [param text] gives a cell that has [param old]. With [code]+=[/code] and its like
## in front, it changes a number or a list.
static func read(column: NsSheetColumn, text: String, old: Variant) -> NsReading:
	var operator := text.strip_edges().left(2)
	var operand := text.strip_edges().substr(2)
	if operator not in OPERATORS or not (column.is_number() or column.is_name_list()):
		operator = ""
		operand = text
	elif old == null and (column.is_number() or operator != "+="):
		return NsReading.new(null)
	if column.is_number():
		return _read_number(column, operator, operand.strip_edges(), old)
	if column.is_name_list():
		return _read_list(operator, NsNameField.split(operand), old)
	if column.type in VECTORS:
		return _read_vector(column.type, text)
	return _read_word(column, text)


static func _write(value: Variant) -> String:
	var text := "" if value == null else str(value)
	var parts := PackedStringArray()
	if value is float:
		var number: float = value
		text = String.num(number, DECIMALS).trim_suffix(".0")
	elif value is Color:
		var color: Color = value
		text = "#" + color.to_html(color.a < 1.0)
	elif value is Resource:
		var resource: Resource = value
		var label := resource.resource_name if resource.resource_name else resource.get_class()
		text = label if resource.is_built_in() else resource.resource_path.get_file()
	elif typeof(value) in VECTORS:
		text = text.lstrip("(").rstrip(")").replace(", ", "×" if value is Vector2i else ", ")
	elif value is Dictionary:
		for key: Variant in value:
			parts.append("%s: %s" % [_write(key), _write(value[key])])
		text = ", ".join(parts)
	elif typeof(value) >= TYPE_ARRAY:
		for element: Variant in value:
			parts.append(_write(element))
		text = ", ".join(parts)
	return text


static func _read_word(column: NsSheetColumn, text: String) -> NsReading:
	var word := text.strip_edges()
	if column.hint == PROPERTY_HINT_ENUM:
		var options := column.get_options()
		for option in options:
			if option.nocasecmp_to(word) == 0:
				return NsReading.new([option, options[option]][int(column.type == TYPE_INT)])
		return NsReading.new(null, "Choose one of %s." % ", ".join(options.keys()))
	if column.type == TYPE_COLOR:
		if not word.is_valid_html_color():
			return NsReading.new(null, '"%s" is not a colour, such as #ff8800.' % word)
		return NsReading.new(Color.html(word))
	if column.hint == PROPERTY_HINT_MULTILINE_TEXT:
		word = word.replace("\\n", "\n")
	return NsReading.new(type_convert(word, column.type))


static func _read_number(
	column: NsSheetColumn, operator: String, text: String, old: Variant
) -> NsReading:
	if text.is_empty() and operator.is_empty() and column.entry:
		return NsReading.new(null)
	if not text.is_valid_float():
		return NsReading.new(null, '"%s" is not a number, such as 2.5 or *= 1.1.' % text)
	var number := text.to_float()
	if operator:
		var base: float = old
		number = [base + number, base - number, base * number, base / number][OPERATORS.find(
			operator
		)]
		# Or 0.1 *= 3 would be stored as 0.30000000000000004.
		number = String.num(number, DECIMALS).to_float() if is_finite(number) else number
	if not absf(number) < 2.0 ** 53:
		return NsReading.new(null, "The result is too large.")
	if column.hint == PROPERTY_HINT_RANGE:
		var bounds := column.hint_text.split(",")
		number = number if "or_less" in bounds else maxf(number, bounds[0].to_float())
		number = number if "or_greater" in bounds else minf(number, bounds[1].to_float())
	return NsReading.new(
		type_convert(number if column.type == TYPE_FLOAT else roundf(number), column.type)
	)


static func _read_list(operator: String, names: PackedStringArray, old: Variant) -> NsReading:
	if operator.is_empty():
		return NsReading.new(names)
	if operator not in ["+=", "-="]:
		return NsReading.new(null, "A list takes += and -=.")
	var list := PackedStringArray()
	for entry: String in old if old != null else []:
		if operator == "+=" or entry not in names:
			list.append(entry)
	for entry in names:
		if operator == "+=" and entry not in list:
			list.append(entry)
	return NsReading.new(list)


static func _read_vector(type: Variant.Type, text: String) -> NsReading:
	var parts := text.replace("×", " ").replace("x", " ").replace(",", " ").split(" ", false)
	var count := 2 + (VECTORS.find(type) >> 1)
	var vector := Vector4.ZERO
	for index in count:
		if parts.size() != count or not parts[index].is_valid_float():
			return NsReading.new(null, '"%s" is not %d numbers, such as 2, 3.' % [text, count])
		vector[index] = parts[index].to_float()
	var by_count := [Vector2(vector.x, vector.y), Vector3(vector.x, vector.y, vector.z), vector]
	return NsReading.new(type_convert(by_count[count - 2], type))


## A value, or why there is none.
class NsReading:
	var value: Variant
	var error: String

	func _init(new_value: Variant, new_error := "") -> void:
		value = new_value
		error = new_error
