@tool
extends Node
## Keeps a review of the project up to date while a tool that shows it can be seen. It works for a
## few milliseconds a frame, so that typing stays smooth in a project of any size.

## [member review] is a new one.
signal reviewed

const NsNative := preload("../../ui/internal/native.gd")
const NsProjectFiles := preload("project_files.gd")
const NsProjectReview := preload("project_review.gd")

const FRAME_USEC := 8000
## A run of keystrokes gets one review.
const PAUSE_MSEC := 200

## The last whole one. It is empty at first.
var review := NsProjectReview.new()

var _files := NsProjectFiles.new()
var _watchers: Array[Control] = []
# The next one is the last.
var _steps: Array[Callable] = []
var _is_stale := true
var _have_files_changed := true
var _changed_at := 0
var _ids_hash := 0


func _ready() -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.history_changed.connect(note_edit)
	history.version_changed.connect(note_edit)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(note_files)
	ProjectSettings.settings_changed.connect(note_files)


func _process(_delta: float) -> void:
	# An item cannot be loaded before its icon and its mesh have been imported.
	if EditorInterface.get_resource_filesystem().is_scanning():
		return
	if _steps.is_empty() and _is_due():
		_begin()
	var deadline := Time.get_ticks_usec() + FRAME_USEC
	while not _steps.is_empty() and Time.get_ticks_usec() < deadline:
		var step: Callable = _steps.pop_back()
		step.call()


## Reviews are made while [param watcher] can be seen.
func watch(watcher: Control) -> void:
	watcher.tree_entered.connect(_add_watcher.bind(watcher))
	watcher.tree_exiting.connect(_remove_watcher.bind(watcher))


## Something in memory has changed.
func note_edit() -> void:
	_is_stale = true
	_changed_at = Time.get_ticks_msec()


## Files have come, gone or changed.
func note_files() -> void:
	_have_files_changed = true
	note_edit()


## Whether [member review] has every change in it.
func is_current() -> bool:
	return not _is_stale and _steps.is_empty()


func _add_watcher(watcher: Control) -> void:
	_watchers.append(watcher)


func _remove_watcher(watcher: Control) -> void:
	_watchers.erase(watcher)


func _is_due() -> bool:
	if not _is_stale or Time.get_ticks_msec() < _changed_at + PAUSE_MSEC:
		return false
	return _watchers.any(func(watcher: Control) -> bool: return watcher.is_visible_in_tree())


func _begin() -> void:
	_steps = [_plan_review, _update_catalogue.bind(_have_files_changed)]
	if _have_files_changed:
		var paths := _files.begin()
		paths.reverse()
		for path in paths:
			_steps.append(_files.read.bind(path))
	_is_stale = false
	_have_files_changed = false


# The catalogue does not notice that an id has been typed over.
func _update_catalogue(have_files_changed: bool) -> void:
	var ids := []
	for resource in _files.resources:
		ids.append([resource.get(&"id"), resource.get(&"former_ids")])
	if have_files_changed or [ids, NsNative.get_catalog_revision()].hash() != _ids_hash:
		NsCatalog.rescan()
		_ids_hash = [ids, NsNative.get_catalog_revision()].hash()


func _plan_review() -> void:
	var next := NsProjectReview.new()
	_steps = next.plan(_files, EditorInterface.get_edited_scene_root())
	_steps.append(_publish.bind(next))
	_steps.reverse()


func _publish(next: NsProjectReview) -> void:
	review = next
	reviewed.emit()
