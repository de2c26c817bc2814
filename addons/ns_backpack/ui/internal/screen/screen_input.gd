extends Control
## Opens and closes a screen by its actions, and keeps presses from the game while it is open.
##
## It is a control because Godot gives shortcut input to plain nodes first, ahead of any popup.

const NsEvents := preload("../input/events.gd")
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
	var focused := get_viewport().gui_get_focus_owner()
	if _screen.is_open() and _toggles(event) and not (focused is LineEdit or focused is TextEdit):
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
	return _screen.handle_toggle and NsEvents.presses(event, NsInventoryInput.TOGGLE, true)


## Releases pass, so that the game hears the end of a press that began before the screen opened.
func _handle_unused(event: InputEvent) -> void:
	if not _screen.is_open():
		if _screen.can_process() and _toggles(event):
			_open()
	elif event.is_pressed():
		accept_event()
		if NsEvents.presses(event, NsInventoryInput.CANCEL):
			_screen.close()
		elif NsEvents.presses(event, NsInventoryInput.TAKE_ALL):
			# A trigger sends a stream of presses.
			if Input.is_action_just_pressed(NsInventoryInput.TAKE_ALL):
				_panels.take_all_button.take_all()
		elif not get_viewport().gui_get_focus_owner():
			_panels.take_focus()


func _open() -> void:
	if not _screen.agent and _should_warn:
		push_warning("NsInventoryScreen %s stays closed until its agent is set." % _screen.name)
	_should_warn = false
	if _screen.agent and _screen.agent.is_local():
		accept_event()
		_screen.open()
