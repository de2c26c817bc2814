@tool
extends MenuButton
## Imports and exports the items of an item folder.

## An import has changed files, or has been undone or redone.
signal imported

enum NsEntry { IMPORT_CSV, EXPORT_CSV, IMPORT_GLOOT, IMPORT_EXPRESSOBITS, FIRST_FOLDER }

const NsCatalogFiles := preload("../catalog_files.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsEdits := preload("../edits.gd")
const NsImportDialog := preload("import_dialog.gd")
const NsImportStep := preload("import_step.gd")

const TITLES: Array[String] = [
	"Import CSV", "Export CSV", "Import from GLoot", "Import from Expressobits"
]
const FILTERS: Array[String] = [
	"*.csv, *.tsv, *.txt ; Tables",
	"*.csv ; Tables",
	"*.json, *.tres ; GLoot Protosets",
	"*.tres ; Inventory Databases",
]

var _entry := NsEntry.IMPORT_CSV
var _folder := ""
var _files := EditorFileDialog.new()
var _result := NsImportDialog.new()


func _init() -> void:
	text = "Import/Export"
	tooltip_text = "Edit the items in a spreadsheet, or bring them over from another addon."
	flat = false
	theme_type_variation = &"FlatMenuButton"
	NsEditorWidgets.keep_icon(self, &"Load")
	about_to_popup.connect(_fill)
	get_popup().id_pressed.connect(_choose)
	_files.access = EditorFileDialog.ACCESS_FILESYSTEM
	_files.file_selected.connect(_run)
	add_child(_files)
	add_child(_result)


func _fill() -> void:
	var menu := get_popup()
	menu.clear()
	for entry in TITLES.size():
		if entry == NsEntry.IMPORT_GLOOT:
			menu.add_separator()
		menu.add_item(TITLES[entry] + "...", entry)
	var folders := NsCatalogFiles.get_folders()
	if _folder not in folders:
		_folder = NsCatalogFiles.DEFAULT_FOLDER if folders.is_empty() else folders[0]
	if folders.size() > 1:
		menu.add_separator("Item Folder")
		for index in folders.size():
			menu.add_radio_check_item(folders[index], NsEntry.FIRST_FOLDER + index)
			menu.set_item_checked(-1, folders[index] == _folder)


func _choose(id: int) -> void:
	if id >= NsEntry.FIRST_FOLDER:
		_folder = NsCatalogFiles.get_folders()[id - NsEntry.FIRST_FOLDER]
		show_popup.call_deferred()
		return
	_entry = id as NsEntry
	_files.filters = [FILTERS[id]]
	_files.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
	if _entry == NsEntry.EXPORT_CSV:
		_files.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
		_files.current_file = _folder.trim_suffix("/").get_file() + ".csv"
	_files.title = "%s (%s)" % [TITLES[id], _folder]
	_files.popup_file_dialog()


func _run(path: String) -> void:
	# Only one dialog can be open, and the file dialog would close after this call.
	_files.hide()
	match _entry:
		NsEntry.EXPORT_CSV:
			_result.show_export(path, NsItemTable.export_csv(path, _folder))
			EditorInterface.get_resource_filesystem().scan()
		NsEntry.IMPORT_CSV:
			_finish_import(path, NsItemTable.import_csv(path, _folder))
		NsEntry.IMPORT_GLOOT:
			_finish_import(path, NsItemTable.import_gloot(path, _folder))
		NsEntry.IMPORT_EXPRESSOBITS:
			_finish_import(path, NsItemTable.import_expressobits(path, _folder))


func _finish_import(path: String, report: NsImportReport) -> void:
	if not report.paths.is_empty():
		var step := NsImportStep.new(report)
		step.files_changed.connect(_announce)
		NsEdits.commit("Import " + path.get_file(), step)
	_result.show_import(path, report)


func _announce() -> void:
	imported.emit()
