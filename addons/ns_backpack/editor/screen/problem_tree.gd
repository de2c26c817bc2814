@tool
extends Tree
## Every problem of the project. A click goes to it, and its tick accepts it as meant.

const NsEditorWidgets := preload("../editor_widgets.gd")
const NsProjectReview := preload("../review/project_review.gd")
const NsSubjects := preload("../review/subjects.gd")

const MAX_ROWS := 200


func _init() -> void:
	hide_root = true
	hide_folding = true
	allow_reselect = true
	scroll_horizontal_enabled = false
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	custom_minimum_size.y = NsEditorWidgets.scaled(150)
	item_selected.connect(_open)
	button_clicked.connect(_accept.unbind(3))


## Replaces the rows.
func show_problems(problems: Array[NsProjectReview.NsProblem]) -> void:
	clear()
	var root := create_item()
	for problem: NsProjectReview.NsProblem in problems.slice(0, MAX_ROWS):
		var row := root.create_child()
		row.set_text(0, problem.text)
		row.set_icon(0, NsEditorWidgets.icon(&"NodeWarning"))
		row.set_metadata(0, problem)
		if problem.key:
			var tip := 'This is meant. Adds "%s" to the project setting %s.'
			tip = tip % [problem.key, NsProjectReview.ACCEPTED_SETTING]
			row.add_button(0, NsEditorWidgets.icon(&"ImportCheck"), 0, false, tip)
	if problems.size() > MAX_ROWS:
		var rest := root.create_child()
		rest.set_text(0, "…and %d more" % (problems.size() - MAX_ROWS))
		rest.set_selectable(0, false)


func _open() -> void:
	var problem: NsProjectReview.NsProblem = get_selected().get_metadata(0)
	NsSubjects.open(problem.subjects[-1])


func _accept(row: TreeItem) -> void:
	var problem: NsProjectReview.NsProblem = row.get_metadata(0)
	var accepted := NsProjectReview.get_accepted()
	var setting := NsProjectReview.ACCEPTED_SETTING
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Accept Problem", UndoRedo.MERGE_DISABLE, ProjectSettings)
	history.add_do_property(ProjectSettings, setting, accepted + PackedStringArray([problem.key]))
	history.add_do_method(ProjectSettings, &"save")
	history.add_undo_property(ProjectSettings, setting, accepted)
	history.add_undo_method(ProjectSettings, &"save")
	history.commit_action()
