@tool
extends "../live_panel.gd"
## The Items main screen: the catalogue as a table, with its problems.

signal bake_requested(definitions: Array[ItemDefinition])

enum NsAction { EDIT, RENAME, DUPLICATE, DELETE, BAKE, SHOW_FILE }

const NsCatalogFiles := preload("../catalog_files.gd")
const NsCellEditor := preload("cell_editor.gd")
const NsColumnMenu := preload("column_menu.gd")
const NsDeleteDialog := preload("delete_dialog.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsItemSheet := preload("item_sheet.gd")
const NsNameDialog := preload("name_dialog.gd")
const NsProblemTree := preload("problem_tree.gd")
const NsProjectReview := preload("../review/project_review.gd")
const NsReviewer := preload("../review/reviewer.gd")
const NsRunningNote := preload("../running_note.gd")
const NsSheetColumn := preload("sheet_column.gd")
const NsSheetQuery := preload("sheet_query.gd")
const NsTableMenu := preload("../tables/table_menu.gd")

const FILTER_TIP := """Words match names, ids, categories and tags.
weight>2    caliber=5.45    tags:food    has:firearm
A - in front leaves out what matches."""
const KEYS: Dictionary[int, NsAction] = {
	KEY_F2: NsAction.RENAME,
	KEY_D | KEY_MASK_CTRL: NsAction.DUPLICATE,
	KEY_D | KEY_MASK_META: NsAction.DUPLICATE,
	KEY_DELETE: NsAction.DELETE,
}

var _reviewer: NsReviewer
var _review: NsProjectReview
var _query := NsSheetQuery.new({})
# Every item in the order of the table, so that typing a filter sorts nothing.
var _sorted: Array[ItemDefinition] = []
# An item that was inspected before it had a row, as a new one is.
var _awaited: ItemDefinition
var _sheet := NsItemSheet.new()
var _cell_editor: NsCellEditor
var _search := LineEdit.new()
var _columns := NsColumnMenu.new()
var _problems := NsProblemTree.new()
var _summary := Button.new()
var _status := NsEditorWidgets.caption()
var _menu := PopupMenu.new()
var _name_dialog := NsNameDialog.new()
var _delete_dialog: NsDeleteDialog
var _buttons: Dictionary[NsAction, Button] = {}


func _init(reviewer: NsReviewer) -> void:
	name = "Items"
	size_flags_vertical = SIZE_EXPAND_FILL
	_reviewer = reviewer
	_reviewer.watch(self)
	_reviewer.reviewed.connect(queue_refresh)
	_review = _reviewer.review
	_delete_dialog = NsDeleteDialog.new(reviewer)
	_cell_editor = NsCellEditor.new(_sheet, reviewer)
	_cell_editor.advised.connect(_show_status)
	_cell_editor.hidden.connect(queue_refresh)
	_sheet.add_child(_cell_editor)
	_sheet.sorted_by = NsColumnMenu.NAME
	_sheet.placeholder = "Reading the items…"
	_sheet.get_problems = _get_problems
	_sheet.selection_changed.connect(_show_selection)
	_sheet.item_chosen.connect(EditorInterface.edit_resource)
	_sheet.sort_requested.connect(_sort_by)
	_sheet.column_resized.connect(_columns.remember)
	_sheet.menu_requested.connect(_open_menu)
	_sheet.gui_input.connect(_on_sheet_input)
	_columns.columns_changed.connect(_show_columns)
	_menu.id_pressed.connect(_act)
	_problems.hide()
	var split := VSplitContainer.new()
	split.size_flags_vertical = SIZE_EXPAND_FILL
	split.add_child(_sheet)
	split.add_child(_problems)
	for node: Node in [_make_toolbar(), NsRunningNote.new(), split, _make_footer()]:
		add_child(node)
	for window: Window in [_menu, _name_dialog, _delete_dialog]:
		add_child(window)
	_show_selection()


func _ready() -> void:
	EditorInterface.get_inspector().edited_object_changed.connect(_follow_inspector)


func _refresh() -> void:
	_search.right_icon = NsEditorWidgets.icon(&"Search")
	_sheet.update_layout()
	# No row may move away from under a cell that is being edited.
	if _review != _reviewer.review and not _cell_editor.visible:
		_review = _reviewer.review
		_read_review()


func _make_toolbar() -> Control:
	var toolbar := HBoxContainer.new()
	var ask_for_name := _name_dialog.ask.bind(null)
	toolbar.add_child(NsEditorWidgets.button("", &"Add", "Make a new item.", ask_for_name))
	var add_button := func(action: NsAction, icon: StringName, tip: String) -> void:
		_buttons[action] = NsEditorWidgets.button("", icon, tip, _act.bind(action))
		toolbar.add_child(_buttons[action])
	add_button.call(NsAction.DUPLICATE, &"Duplicate", "Duplicate the selected item.")
	add_button.call(NsAction.RENAME, &"Rename", "Rename the selected item's id (F2).")
	add_button.call(NsAction.DELETE, &"Remove", "Delete the selected items.")
	add_button.call(NsAction.BAKE, &"Bake", "Bake the icons of the selected items.")
	_search.placeholder_text = "Filter Items"
	_search.tooltip_text = FILTER_TIP
	_search.clear_button_enabled = true
	_search.size_flags_horizontal = SIZE_EXPAND_FILL
	_search.text_changed.connect(_filter.unbind(1))
	var tables := NsTableMenu.new()
	tables.imported.connect(_reviewer.note_files)
	for control: Control in [VSeparator.new(), _search, _columns, tables]:
		toolbar.add_child(control)
	return toolbar


func _make_footer() -> Control:
	_summary.toggle_mode = true
	_summary.theme_type_variation = &"FlatButton"
	_summary.tooltip_text = "List the problems, and show only the items that have any."
	for state: StringName in [&"icon_pressed_color", &"icon_hover_pressed_color"]:
		_summary.add_theme_color_override(state, Color.WHITE)
	_summary.toggled.connect(_show_problems.unbind(1))
	_status.size_flags_horizontal = SIZE_EXPAND_FILL
	_status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	var footer := HBoxContainer.new()
	footer.add_child(_status)
	footer.add_child(_summary)
	return footer


func _read_review() -> void:
	_summary.text = NsCatalogFiles.summarize(_review.items.size(), _review.problems.size())
	_summary.icon = NsEditorWidgets.icon(&"NodeWarning" if _review.problems else &"StatusSuccess")
	_sheet.placeholder = "No item matches." if _review.items else "Press + to make an item."
	_columns.read(_review.items)
	_query = NsSheetQuery.new(_columns.all)
	_show_columns()
	_sort()
	_show_problems()
	if _awaited in _sorted:
		_sheet.go_to(_awaited)
		_awaited = null


func _show_columns() -> void:
	_sheet.columns = _columns.get_shown()
	_sheet.update_layout()


func _show_problems() -> void:
	_problems.visible = _summary.button_pressed and not _review.problems.is_empty()
	if _problems.visible:
		_problems.show_problems(_review.problems)
	_filter()


func _sort_by(column: NsSheetColumn) -> void:
	# An edit may be newer than the review.
	_query = NsSheetQuery.new(_columns.all)
	_sheet.is_descending = column.key == _sheet.sorted_by and not _sheet.is_descending
	_sheet.sorted_by = column.key
	_sort()
	_filter()


func _sort() -> void:
	var column: NsSheetColumn = _columns.all.get(_sheet.sorted_by, _sheet.columns[0])
	_sorted = _query.sort(_review.items, column, _sheet.is_descending)


func _filter() -> void:
	var shown := _query.filter(_sorted, _search.text)
	if _problems.visible:
		shown = shown.filter(
			func(item: ItemDefinition) -> bool: return not _get_problems(item).is_empty()
		)
	_sheet.show_items(shown)


func _get_problems(item: ItemDefinition) -> PackedStringArray:
	return _review.get_problems_of(item.resource_path)


func _follow_inspector() -> void:
	var item := EditorInterface.get_inspector().get_edited_object() as ItemDefinition
	_awaited = item if item not in _sorted else null
	if item != null and item not in _sheet.selected:
		_sheet.go_to(item)


func _show_selection() -> void:
	for action in _buttons:
		_buttons[action].disabled = not _can(action)
	if not _cell_editor.visible:
		_show_status("", false)


func _show_status(text: String, is_error: bool) -> void:
	_status.remove_theme_color_override(&"font_color")
	_status.self_modulate.a = 0.7
	if text.is_empty():
		text = "%d shown, %d selected" % [_sheet.items.size(), _sheet.selected.size()]
	elif is_error:
		_status.add_theme_color_override(&"font_color", NsEditorWidgets.color(&"error_color"))
		_status.self_modulate.a = 1.0
	_status.text = text


func _on_sheet_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key != null and key.pressed and key.get_keycode_with_modifiers() in KEYS:
		# Or the scene tree would take the key, and delete a node.
		_sheet.accept_event()
		_act(KEYS[key.get_keycode_with_modifiers()])


func _open_menu(at: Vector2) -> void:
	var title := _sheet.columns[_sheet.cursor.x].title
	var items := NsCatalogFiles.count(_sheet.selected.size(), "Item")
	var entries: Dictionary[NsAction, Array] = {
		NsAction.EDIT: [&"Edit", "Set %s of %s" % [title, items], KEY_ENTER],
		NsAction.RENAME: [&"Rename", "Rename ID", KEY_F2],
		NsAction.DUPLICATE: [&"Duplicate", "Duplicate…", KEY_D | KEY_MASK_CMD_OR_CTRL],
		NsAction.BAKE: [&"Bake", "Bake Icons", KEY_NONE],
		NsAction.SHOW_FILE: [&"Filesystem", "Show in FileSystem", KEY_NONE],
		NsAction.DELETE: [&"Remove", "Delete…", KEY_DELETE],
	}
	_menu.clear()
	for action in entries:
		var icon: StringName = entries[action][0]
		var key: Key = entries[action][2]
		_menu.add_icon_item(NsEditorWidgets.icon(icon), str(entries[action][1]), action, key)
		_menu.set_item_disabled(-1, not _can(action))
	_menu.popup(Rect2i(_sheet.get_screen_position() + at, Vector2i.ZERO))


func _can(action: NsAction) -> bool:
	var takes_many := action in [NsAction.EDIT, NsAction.DELETE, NsAction.BAKE]
	return _sheet.selected.size() == 1 or takes_many and not _sheet.selected.is_empty()


func _act(action: NsAction) -> void:
	if not _can(action):
		return
	var items := _sheet.get_selection()
	match action:
		NsAction.EDIT:
			_cell_editor.open()
		NsAction.RENAME:
			_sheet.cursor.x = maxi(_sheet.columns.find(_columns.all["id"]), 0)
			_sheet.go_to(items[0])
			_cell_editor.open("", _columns.all["id"])
		NsAction.DUPLICATE:
			_name_dialog.ask(items[0])
		NsAction.DELETE:
			_delete_dialog.ask(items)
		NsAction.BAKE:
			bake_requested.emit(items)
		NsAction.SHOW_FILE:
			var path := items[0].resource_path.get_slice("::", 0)
			EditorInterface.get_file_system_dock().navigate_to_path(path)
