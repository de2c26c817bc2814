@tool
extends "../live_panel.gd"
## What is wrong with the inspected resource or node. Its own mistakes show as the author types, and
## those that involve others, such as a repeated id, with the next review.

const NsProblemList := preload("../problem_list.gd")
const NsReviewer := preload("../review/reviewer.gd")
const NsSubjects := preload("../review/subjects.gd")

var _subject: Object
var _find_problems: Callable
var _reviewer: NsReviewer
# The review has these too, and keeps one that is mended a moment longer.
var _own: Dictionary[String, bool] = {}
var _list := NsProblemList.new()


func _init(subject: Object, find_problems: Callable, reviewer: NsReviewer) -> void:
	_subject = subject
	_find_problems = find_problems
	_reviewer = reviewer
	_reviewer.watch(self)
	_reviewer.reviewed.connect(queue_refresh)
	add_child(_list)
	if subject is Resource:
		(subject as Resource).changed.connect(queue_refresh)


func _refresh() -> void:
	if not _find_problems.is_valid() or not is_instance_valid(_reviewer):
		return
	var problems: PackedStringArray = _find_problems.call()
	for problem in problems:
		_own[problem] = true
	for problem in _reviewer.review.get_problems_of(NsSubjects.of(_subject)):
		if problem not in _own:
			problems.append(problem)
	_list.show_problems(problems)
