@tool
extends VBoxContainer
## A panel that refreshes after any edit, at most once a frame and only while it can be seen.
##
## It listens to the undo history, because a game's fragments and the entries of arrays emit no
## [signal Resource.changed].

var _is_stale := true


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_READY:
			var history := EditorInterface.get_editor_undo_redo()
			history.history_changed.connect(queue_refresh)
			history.version_changed.connect(queue_refresh)
			_refresh_if_stale()
		NOTIFICATION_THEME_CHANGED:
			queue_refresh()
		NOTIFICATION_VISIBILITY_CHANGED:
			_refresh_if_stale.call_deferred()


## Refreshes at the end of the frame, or when the panel is next shown.
func queue_refresh() -> void:
	if not _is_stale:
		_is_stale = true
		_refresh_if_stale.call_deferred()


## Shows the present state.
func _refresh() -> void:
	pass


func _refresh_if_stale() -> void:
	if _is_stale and is_visible_in_tree():
		_is_stale = false
		_refresh()
