@tool
extends VBoxContainer
## The progress of a bake with a way to cancel it, and then its report.

const NsBakeReport := preload("../baking/bake_report.gd")
const NsBaker := preload("../baking/baker.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")

var _progress := HBoxContainer.new()
var _bar := ProgressBar.new()
var _log := RichTextLabel.new()


func _init(baker: NsBaker) -> void:
	size_flags_vertical = SIZE_EXPAND_FILL
	_bar.size_flags_horizontal = SIZE_EXPAND_FILL
	_bar.size_flags_vertical = SIZE_SHRINK_CENTER
	_progress.add_child(_bar)
	_progress.add_child(
		NsEditorWidgets.button("Cancel", &"Stop", "Stop, and change no icon.", baker.cancel)
	)
	_progress.hide()
	add_child(_progress)
	_log.size_flags_vertical = SIZE_EXPAND_FILL
	_log.custom_minimum_size.y = NsEditorWidgets.scaled(48)
	_log.selection_enabled = true
	_log.add_theme_stylebox_override(&"normal", StyleBoxEmpty.new())
	add_child(_log)
	baker.progressed.connect(_show_progress)
	baker.finished.connect(_show_report)


## Replaces the report with one line.
func say(text: String) -> void:
	_log.clear()
	_log.add_text(text)


func _show_progress(done: int, total: int) -> void:
	_bar.max_value = total
	_bar.value = done
	_progress.show()
	_log.hide()


func _show_report(report: NsBakeReport) -> void:
	_progress.hide()
	_log.show()
	say(report.summarize())
	_add_lines(report.errors, &"error_color")
	_add_lines(report.skipped, &"warning_color")


func _add_lines(lines: PackedStringArray, color: StringName) -> void:
	_log.push_color(NsEditorWidgets.color(color))
	for line in lines:
		_log.add_text("\n" + line)
	_log.pop()
