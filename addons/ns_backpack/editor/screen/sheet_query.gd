@tool
extends RefCounted
## Filters and sorts the rows of the Items screen. It reads each cell once, so that typing a filter
## is quick. Make a new one when the items have changed.

const NsCatalogFiles := preload("../catalog_files.gd")
const NsCellText := preload("cell_text.gd")
const NsSheetColumn := preload("sheet_column.gd")

## A word, or a column, a sign and a value, with "-" in front to leave out what matches.
const TERM := r'(?<not>-?)(?:(?<column>[\w.]+)\s*(?<sign><=|>=|[:=<>])\s*)?(?<value>"[^"]*"|\S+)'

var _columns: Dictionary[String, NsSheetColumn]
var _words: Dictionary[ItemDefinition, String] = {}
# For each column, the cells that have been read: a number, a text or null for each item.
var _cells: Dictionary[NsSheetColumn, Dictionary] = {}


func _init(columns: Dictionary[String, NsSheetColumn]) -> void:
	_columns = columns


## The items that meet every term of [param text].
func filter(items: Array[ItemDefinition], text: String) -> Array[ItemDefinition]:
	var found := items.duplicate()
	for term in RegEx.create_from_string(TERM).search_all(text):
		var value := term.get_string("value").trim_prefix('"').trim_suffix('"')
		var meets := _has_word.bind(value)
		if term.get_string("column") == "has":
			meets = _has_any.bind(_find_columns(value))
		elif term.get_string("column"):
			var named := _find_columns(term.get_string("column"))
			meets = _compares.bind(named, term.get_string("sign"), value)
		var is_wanted := term.get_string("not").is_empty()
		found = found.filter(
			func(item: ItemDefinition) -> bool: return meets.call(item) == is_wanted
		)
	return found


## Equal items keep their order, and those without a value come last.
func sort(
	items: Array[ItemDefinition], column: NsSheetColumn, is_descending: bool
) -> Array[ItemDefinition]:
	var direction := -1 if is_descending else 1
	var keys := items.map(_read.bind(column))
	var order: Array[int] = []
	var blank: Array[ItemDefinition] = []
	for index in items.size():
		if keys[index] == null:
			blank.append(items[index])
		else:
			order.append(index)
	var by_number := func(a: int, b: int) -> bool:
		return a < b if keys[a] == keys[b] else keys[a] * direction < keys[b] * direction
	var by_text := func(a: int, b: int) -> bool:
		var first: String = keys[a]
		var second: String = keys[b]
		var result := first.naturalnocasecmp_to(second) * direction
		return a < b if result == 0 else result < 0
	order.sort_custom(by_number if column.is_number() else by_text)
	var sorted: Array[ItemDefinition] = []
	for index in order:
		sorted.append(items[index])
	return sorted + blank


# Null for a cell that is empty or has no tick.
func _read(item: ItemDefinition, column: NsSheetColumn) -> Variant:
	var cells: Dictionary = _cells.get_or_add(column, {})
	if item not in cells:
		var is_name := column.key == "display_name"
		var value: Variant = NsCatalogFiles.name_of(item) if is_name else column.read(item)
		if not column.is_number():
			var text := "" if is_same(value, false) else NsCellText.write(column, value)
			value = null
			if text:
				value = text
		cells[item] = value
	return cells[item]


# "caliber" is that of a gun, a magazine or a round.
func _find_columns(word: String) -> Array[NsSheetColumn]:
	var found: Array[NsSheetColumn] = []
	for column: NsSheetColumn in _columns.values():
		if word.to_lower() in [column.key.to_lower(), column.title.to_lower().replace(" ", "_")]:
			found.append(column)
	return found


func _has_word(item: ItemDefinition, word: String) -> bool:
	if item not in _words:
		var words := [item.display_name, item.get_resolved_id(), item.category]
		words.append_array(item.tags)
		_words[item] = "\n".join(words)
	return _words[item].containsn(word)


func _has_any(item: ItemDefinition, columns: Array[NsSheetColumn]) -> bool:
	for column in columns:
		if _read(item, column) != null:
			return true
	return false


func _compares(
	item: ItemDefinition, columns: Array[NsSheetColumn], operator: String, wanted: String
) -> bool:
	for column in columns:
		var value: Variant = _read(item, column)
		if value is String:
			if _compares_text(str(value), column.is_name_list(), operator, wanted):
				return true
		elif value != null and wanted.is_valid_float():
			var number: float = value
			if _meets(int(signf(number - wanted.to_float())), operator):
				return true
	return false


static func _compares_text(text: String, is_list: bool, operator: String, wanted: String) -> bool:
	if operator == ":":
		return text.containsn(wanted)
	for part in text.split(", ") if is_list else PackedStringArray([text]):
		if _meets(part.naturalnocasecmp_to(wanted), operator):
			return true
	return false


static func _meets(order: int, operator: String) -> bool:
	if order == 0:
		return operator not in ["<", ">"]
	return operator.begins_with("<" if order < 0 else ">")
