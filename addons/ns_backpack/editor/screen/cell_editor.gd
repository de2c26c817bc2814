@tool
extends PanelContainer
## Edits the cell under the table's cursor, and with it that cell of every selected item.

## What the author should know now: how to type, or why the text was refused. Empty at the end.
signal advised(text: String, is_error: bool)

const NsCatalogFiles := preload("../catalog_files.gd")
const NsCellText := preload("cell_text.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsItemSheet := preload("item_sheet.gd")
const NsNameField := preload("../name_field.gd")
const NsReviewer := preload("../review/reviewer.gd")
const NsSheetColumn := preload("sheet_column.gd")
const NsSheetEdits := preload("sheet_edits.gd")

var _sheet: NsItemSheet
var _reviewer: NsReviewer
var _field := NsNameField.new()
var _items: Array[ItemDefinition] = []
var _column: NsSheetColumn
var _is_edited := false


func _init(sheet: NsItemSheet, reviewer: NsReviewer) -> void:
	_sheet = sheet
	_reviewer = reviewer
	_sheet.edit_requested.connect(open)
	_sheet.scrolled.connect(_leave)
	_field.line.keep_editing_on_text_submit = true
	_field.line.text_submitted.connect(_submit.unbind(1))
	_field.line.focus_exited.connect(_leave, CONNECT_DEFERRED)
	_field.line.gui_input.connect(_on_line_input)
	_field.edited.connect(func() -> void: _is_edited = true)
	_field.chosen.connect(_field.line.edit)
	add_child(_field)
	hide()


## [param typed] takes the place of the cell's text. [param column] is for one that is not shown.
func open(typed := "", column: NsSheetColumn = null) -> void:
	var item := _sheet.items[_sheet.cursor.y]
	if item not in _sheet.selected:
		_sheet.go_to(item)
	_items = _sheet.get_selection()
	_column = column if column != null else _sheet.columns[_sheet.cursor.x]
	if NsCellText.can_type(_column):
		_show_field(typed if typed else NsCellText.write(_column, _column.read(item)), typed != "")
	elif typed:
		return
	elif _column.type == TYPE_BOOL:
		NsSheetEdits.assign(_items, _column, not _column.read(item))
	elif _column.hint == PROPERTY_HINT_RESOURCE_TYPE:
		var types: Array[StringName] = []
		types.assign(_column.hint_text.split(","))
		EditorInterface.popup_quick_open(_assign_file, types)
	else:
		EditorInterface.edit_resource(item)
		advised.emit("Edit %s in the inspector." % _column.title, false)


func _show_field(text: String, is_typed: bool) -> void:
	var backdrop := StyleBoxFlat.new()
	backdrop.bg_color = NsEditorWidgets.color(&"base_color")
	add_theme_stylebox_override(&"panel", backdrop)
	var has_offers := _column.name_kind or _column.hint == PROPERTY_HINT_ENUM
	_field.get_names = _get_offers if has_offers else Callable()
	_field.is_list = _column.is_name_list()
	_field.set_text(text, is_typed)
	_is_edited = is_typed
	_sheet.reveal_cursor()
	show()
	var area := _sheet.get_cell_rect(_sheet.cursor)
	size = area.size
	position = area.position - Vector2(0, (size.y - area.size.y) / 2.0)
	_field.line.grab_focus()
	_field.line.edit()
	if not is_typed:
		_field.line.select_all()
	advised.emit(_get_advice(), false)


func _get_advice() -> String:
	if _column.is_id():
		return "The old id is kept as a former id, so saves still find the item."
	var advice := (
		"Enter sets %s of %s." % [_column.title, NsCatalogFiles.count(_items.size(), "item")]
	)
	if _column.is_number():
		advice += " += 5 or *= 1.1 changes what each has."
	elif _column.is_name_list():
		advice += " += adds to each list, and -= removes."
	return advice


func _get_offers() -> Dictionary:
	if _column.name_kind:
		return _reviewer.review.get_names(_column.name_kind)
	return _column.get_options()


func _assign_file(path: String) -> void:
	if path:
		NsSheetEdits.assign(_items, _column, load(path))


func _on_line_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		accept_event()
		_close()


func _submit() -> void:
	var error := ""
	if _is_edited or _items.size() > 1:
		error = NsSheetEdits.enter(_items, _column, _field.line.text)
	if error:
		advised.emit(error, true)
	else:
		_close()


# As in a spreadsheet, a click elsewhere keeps what was typed.
func _leave() -> void:
	if not visible or _field.is_choosing():
		return
	var error := NsSheetEdits.enter(_items, _column, _field.line.text) if _is_edited else ""
	_close()
	advised.emit(error, true)


func _close() -> void:
	if _field.line.has_focus():
		_sheet.grab_focus()
	hide()
	advised.emit("", false)
