@tool
extends RefCounted
## An import that has happened, as one undo step.

signal files_changed

var _report: NsImportReport


func _init(report: NsImportReport) -> void:
	_report = report


## Redoes the import. It does nothing to one that is in force.
func apply() -> void:
	_set_applied(true)


## Gives the items their old values, and removes the files that were new.
func revert() -> void:
	_set_applied(false)


func _set_applied(is_applied: bool) -> void:
	var inspected := EditorInterface.get_inspector().get_edited_object() as Resource
	var had_file := inspected != null and inspected.resource_path in _report.paths
	_report.call(&"_set_applied", is_applied)
	if had_file and inspected.resource_path.is_empty():
		EditorInterface.inspect_object(null)
	EditorInterface.get_resource_filesystem().scan()
	files_changed.emit()
