extends Control
## Opens and closes a screen by its actions, and keeps presses from the game while it is open.
##
## It is a control because Godot gives shortcut input to plain nodes first, ahead of any popup.

const NsEvents := preload("../input/events.gd")
const NsFocusSteps := preload("../panels/focus_steps.gd")
const NsOverlay := preload("../overlay.gd")
const NsPanels := preload("panels.gd")

var _screen: NsInventoryScreen
var _panels: NsPanels
var _should_warn := true


func _init(screen: NsInventoryScreen, panels: NsPanels) -> void:
	_screen = screen
	_panels = panels
	mouse_filter = MOUSE_FILTER_IGNORE
	# A game that pauses when the screen opens must still be able to close it.
	process_mode = PROCESS_MODE_ALWAYS


# Before the focused control, to which Tab would mean the next one.
func _input(event: InputEvent) -> void:
	NsFocusSteps.let_other_pads_pass(_screen, event)
	if _screen.is_open() and _toggles(event) and not _is_typed(event):
		accept_event()
		_screen.close()


func _shortcut_input(event: InputEvent) -> void:
	if event is InputEventJoypadButton:
		_handle_unused(event)


func _unhandled_key_input(event: InputEvent) -> void:
	_handle_unused(event)


func _unhandled_input(event: InputEvent) -> void:
	_handle_unused(event)


func _toggles(event: InputEvent) -> bool:
	if not _screen.handle_toggle or not NsEvents.is_for(event, _screen.device):
		return false
	return NsEvents.presses(event, NsInventoryInput.TOGGLE, true)


func _is_typed(event: InputEvent) -> bool:
	return event is InputEventKey and _panels.focus.is_typing()


## Releases pass, so that the game hears the end of a press that began before the screen opened.
func _handle_unused(event: InputEvent) -> void:
	if not _screen.is_open():
		if _screen.can_process() and _toggles(event):
			_open()
	elif event.is_pressed() and NsEvents.is_for(event, _screen.device):
		accept_event()
		if NsEvents.presses(event, NsInventoryInput.CANCEL):
			_screen.close()
		elif NsEvents.presses(event, NsInventoryInput.TAKE_ALL) and not _is_typed(event):
			_panels.side.take_all_button.take_all()
		elif not _run_shortcut(event):
			_panels.focus.recover()


## For the item under the mouse, while a button or a list has the focus.
func _run_shortcut(event: InputEvent) -> bool:
	var cursor := NsOverlay.of(_screen).cursor
	return event is InputEventKey and cursor.is_hovering(cursor.view) and cursor.run_shortcut(event)


func _open() -> void:
	if not _screen.agent and _should_warn:
		push_warning("NsInventoryScreen %s stays closed until its agent is set." % _screen.name)
	_should_warn = false
	if _screen.agent and _screen.agent.is_local():
		accept_event()
		_screen.open()
