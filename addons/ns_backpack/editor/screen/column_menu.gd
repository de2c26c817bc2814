@tool
extends MenuButton
## Chooses the table's columns. The editor remembers them, with their widths, for each project.

signal columns_changed

const NsEditorWidgets := preload("../editor_widgets.gd")
const NsSheetColumn := preload("sheet_column.gd")
const NsSheetColumns := preload("sheet_columns.gd")

const SECTION := "ns_backpack"
const SETTING := "columns"
## It is always shown, and comes first.
const NAME := "display_name"
## Keys, with widths at a display scale of 1.
const DEFAULTS := {
	NAME: 220,
	"id": 140,
	"category": 110,
	"tags": 160,
	"max_stack": 96,
	"weight": 80,
	"NsGridShapeFragment.size": 64,
}

## All that could be shown, by key.
var all: Dictionary[String, NsSheetColumn] = {}

var _widths := {}


func _init() -> void:
	text = "Columns"
	tooltip_text = "Show any property of the items or of their fragments."
	flat = false
	theme_type_variation = &"FlatMenuButton"
	var settings := EditorInterface.get_editor_settings()
	for pair: Array in settings.get_project_metadata(SECTION, SETTING, []):
		_widths[pair[0]] = pair[1]
	if _widths.is_empty():
		_widths = DEFAULTS.duplicate()
	about_to_popup.connect(_fill)
	_prepare(get_popup())


## Finds the columns that [param items] have.
func read(items: Array[ItemDefinition]) -> void:
	var old := all
	all = NsSheetColumns.list(items)
	for key in all:
		# The table may be resizing one.
		if key in old and old[key].type == all[key].type and old[key].fragment == all[key].fragment:
			old[key].hint_text = all[key].hint_text
			all[key] = old[key]
		elif key in _widths:
			var width: float = _widths[key]
			all[key].width = NsEditorWidgets.scaled(width)


## In the order in which they were chosen.
func get_shown() -> Array[NsSheetColumn]:
	var shown: Array[NsSheetColumn] = [all[NAME]]
	for key: String in _widths:
		if key in all and key != NAME:
			shown.append(all[key])
	return shown


## Shows or hides a column.
func toggle(key: String) -> void:
	if not _widths.erase(key):
		_widths[key] = 0
	remember()
	columns_changed.emit()


## Stores the choice and the widths.
func remember() -> void:
	for column in get_shown():
		_widths[column.key] = column.width / EditorInterface.get_editor_scale()
	# A dictionary would come back sorted.
	var pairs := _widths.keys().map(func(key: String) -> Array: return [key, _widths[key]])
	EditorInterface.get_editor_settings().set_project_metadata(SECTION, SETTING, pairs)


func _prepare(menu: PopupMenu) -> PopupMenu:
	menu.hide_on_checkable_item_selection = false
	menu.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	menu.index_pressed.connect(_on_pressed.bind(menu))
	return menu


func _fill() -> void:
	get_popup().clear(true)
	var menu := get_popup()
	for column: NsSheetColumn in all.values():
		var label := column.title
		if column.property.is_empty():
			if menu == get_popup():
				menu.add_separator("Fragments")
			menu = _prepare(PopupMenu.new())
			get_popup().add_submenu_node_item(label, menu)
			label = "Has This Fragment"
		elif column.entry:
			label = "%s: %s" % [column.property.capitalize(), column.entry]
		menu.add_check_item(label)
		menu.set_item_metadata(-1, column.key)
		menu.set_item_checked(-1, column.key in _widths)
		menu.set_item_disabled(-1, column.key == NAME)


func _on_pressed(index: int, menu: PopupMenu) -> void:
	menu.toggle_item_checked(index)
	toggle(str(menu.get_item_metadata(index)))
