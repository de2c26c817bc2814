@tool
extends AcceptDialog
## Tells what an import or an export did, with its errors and warnings.

const NsEditorWidgets := preload("../editor_widgets.gd")
const NsImportSummary := preload("import_summary.gd")

var _summary := Label.new()
var _messages := RichTextLabel.new()


func _init() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_messages.selection_enabled = true
	_messages.context_menu_enabled = true
	_messages.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_messages.custom_minimum_size = Vector2(680, 260) * EditorInterface.get_editor_scale()
	_messages.add_theme_constant_override(&"paragraph_separation", 6)
	var column := VBoxContainer.new()
	column.add_child(_summary)
	column.add_child(_messages)
	add_child(column)


## Opens with the report on the file at [param path].
func show_import(path: String, report: NsImportReport) -> void:
	_messages.clear()
	_add_lines(report.errors, &"StatusError")
	_add_lines(report.warnings, &"StatusWarning")
	_messages.visible = not (report.errors + report.warnings).is_empty()
	_open(path, NsImportSummary.of(report))


## Opens to say whether the file at [param path] was written.
func show_export(path: String, is_written: bool) -> void:
	_messages.hide()
	_open(path, "Exported the items." if is_written else "It failed. The Output panel says why.")


# A file's own words are in these lines, so they are never parsed as BBCode.
func _add_lines(lines: PackedStringArray, icon_name: StringName) -> void:
	for line in lines:
		_messages.add_image(NsEditorWidgets.icon(icon_name))
		_messages.add_text(" %s\n" % line)


func _open(path: String, summary: String) -> void:
	title = path.get_file()
	_summary.text = summary
	reset_size()
	popup_centered()
