extends RefCounted
## The view that a player's gamepad works. A window has one focus, and two players each need a view,
## so a view keeps its pad when a text field or another player takes the focus.

const NsKeyboardFocus := preload("keyboard_focus.gd")
const NsOverlay := preload("../overlay.gd")
const NsViewportSpace := preload("../viewport_space.gd")

var view: NsInventoryView:
	get:
		return view if is_instance_valid(view) else null

var _overlay: NsOverlay
var _is_yielding := false


func _init(overlay: NsOverlay) -> void:
	_overlay = overlay


func take(entered: NsInventoryView) -> void:
	if view == entered:
		return
	if view:
		view.focus_exited.disconnect(_on_focus_exited)
	view = entered
	view.focus_exited.connect(_on_focus_exited)


## Godot would move the focus on another player's D-pad, and take that press for itself.
func yield_focus() -> void:
	if view and view.has_focus():
		_is_yielding = true
		view.release_focus()
		_is_yielding = false


func holds_without_focus() -> bool:
	if not view or view.has_focus() or not NsOverlay.is_showing(view, view.inventory):
		return false
	var focused := NsKeyboardFocus.find_owner(view)
	if not focused or NsKeyboardFocus.is_text_field(focused):
		return true
	return NsKeyboardFocus.is_another_players(focused, view)


## Whether the pad's events must be read now, since they will not come by way of the focus.
func reads_without_focus() -> bool:
	return holds_without_focus() and not _overlay.drag.is_active()


func _on_focus_exited() -> void:
	if not _is_yielding:
		_check_loss.call_deferred()


## A game that takes the focus from a lone view wants its pad back too.
func _check_loss() -> void:
	if not view or not view.is_inside_tree() or view.has_focus():
		return
	var focused := NsKeyboardFocus.find_owner(view)
	var is_displaced := (
		focused is NsInventoryView and NsKeyboardFocus.is_another_players(focused, view)
	)
	if not is_displaced and not NsViewportSpace.find_screen(NsOverlay.get_origin(view)):
		view.focus_exited.disconnect(_on_focus_exited)
		view = null
		_overlay.repaint()
