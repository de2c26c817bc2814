@tool
extends EditorProperty
## Edits a tag, slot, caliber, stat, station or category, or a list of them, in one line.

const NsNameField := preload("../name_field.gd")
const NsReviewer := preload("../review/reviewer.gd")

var _field := NsNameField.new()


func _init(kind: String, is_list: bool, reviewer: NsReviewer) -> void:
	reviewer.watch(self)
	_field.get_names = func() -> Dictionary: return reviewer.review.get_names(kind)
	_field.is_list = is_list
	_field.line.placeholder_text = "%s, %s" % [kind, kind] if is_list else ""
	_field.edited.connect(_store)
	add_child(_field)
	add_focusable(_field.line)


func _update_property() -> void:
	var value: Variant = get_edited_object().get(get_edited_property())
	# The text may have a comma or a space more, which the author has just typed.
	if value != _read():
		var names: PackedStringArray = value if _field.is_list else [value]
		_field.set_text(", ".join(names))


func _set_read_only(is_locked: bool) -> void:
	_field.line.editable = not is_locked
	_field.get_names = Callable() if is_locked else _field.get_names


func _read() -> Variant:
	if not _field.is_list:
		return StringName(_field.line.text.strip_edges())
	var names: Array[StringName] = []
	names.assign(NsNameField.split(_field.line.text))
	return names


func _store() -> void:
	emit_changed(get_edited_property(), _read())
