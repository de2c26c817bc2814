@tool
extends ConfirmationDialog
## Asks for the name of a new or duplicated item, shows the file that it will get, and makes it.

const NsCatalogFiles := preload("../catalog_files.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsEdits := preload("../edits.gd")
const NsItemFile := preload("item_file.gd")

var _original: ItemDefinition
var _name := LineEdit.new()
var _path := NsEditorWidgets.caption()


func _init() -> void:
	ok_button_text = "Create"
	_name.placeholder_text = "Name"
	_name.text_changed.connect(_show_path)
	_path.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	var column := VBoxContainer.new()
	column.add_child(_name)
	column.add_child(_path)
	add_child(column)
	register_text_enter(_name)
	confirmed.connect(_create)


## Opens for a copy of [param original], or for a blank item if that is [code]null[/code].
func ask(original: ItemDefinition) -> void:
	_original = original
	title = "New Item" if original == null else "Duplicate Item"
	_name.text = "New Item" if original == null else NsCatalogFiles.name_of(original)
	_show_path(_name.text)
	popup_centered(Vector2i(int(NsEditorWidgets.scaled(360)), 0))
	_name.grab_focus()
	_name.select_all()


func _show_path(text: String) -> void:
	_path.text = NsItemFile.find_free_path(text, _original)
	get_ok_button().disabled = text.strip_edges().is_empty()


func _create() -> void:
	NsEdits.commit(title, NsItemFile.new(_name.text.strip_edges(), _original))
