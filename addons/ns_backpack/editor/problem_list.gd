@tool
extends VBoxContainer
## Problems as rows with a warning sign. It takes no room when there are none.

const NsEditorWidgets := preload("editor_widgets.gd")

const MAX_ROWS := 12

var _shown := PackedStringArray()


func _init() -> void:
	hide()


## Replaces the rows.
func show_problems(problems: PackedStringArray) -> void:
	if problems == _shown:
		return
	_shown = problems
	visible = not problems.is_empty()
	NsEditorWidgets.clear(self)
	for problem in problems.slice(0, MAX_ROWS):
		_add_row(problem)
	if problems.size() > MAX_ROWS:
		add_child(NsEditorWidgets.caption("…and %d more" % (problems.size() - MAX_ROWS)))


func _add_row(problem: String) -> void:
	var mark := TextureRect.new()
	mark.texture = NsEditorWidgets.icon(&"NodeWarning")
	mark.stretch_mode = TextureRect.STRETCH_KEEP_CENTERED
	var label := Label.new()
	label.text = problem
	label.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.custom_minimum_size.x = NsEditorWidgets.scaled(120)
	label.size_flags_horizontal = SIZE_EXPAND_FILL
	label.add_theme_color_override(&"font_color", NsEditorWidgets.color(&"warning_color"))
	var row := HBoxContainer.new()
	row.add_child(mark)
	row.add_child(label)
	add_child(row)
