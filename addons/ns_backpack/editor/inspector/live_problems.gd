@tool
extends "../live_panel.gd"
## What is wrong with the inspected resource or node, kept up to date as the author types.

const NsProblemList := preload("../problem_list.gd")

var _find_problems: Callable
var _list := NsProblemList.new()


func _init(subject: Object, find_problems: Callable) -> void:
	_find_problems = find_problems
	add_child(_list)
	if subject is Resource:
		(subject as Resource).changed.connect(queue_refresh)


func _refresh() -> void:
	if _find_problems.is_valid():
		var problems: PackedStringArray = _find_problems.call()
		_list.show_problems(problems)
