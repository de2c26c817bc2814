@tool
extends EditorDebuggerPlugin
## Gives each running instance of the game an Inventories tab in the debugger.

const NsDebuggerTab := preload("debugger_tab.gd")

const CAPTURE := "ns_backpack"

var _tabs: Dictionary[int, NsDebuggerTab] = {}


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	var tab := NsDebuggerTab.new()
	tab.message_made.connect(_send.bind(session_id))
	session.stopped.connect(tab.stop)
	session.add_session_tab(tab)
	_tabs[session_id] = tab
	# The plugin may have been switched on while a game was running.
	if session.is_active():
		tab.receive("started", [])


func _has_capture(capture: String) -> bool:
	return capture == CAPTURE


func _capture(message: String, data: Array, session_id: int) -> bool:
	return _tabs[session_id].receive(message.trim_prefix(CAPTURE + ":"), data)


func _send(message: String, data: Array, session_id: int) -> void:
	get_session(session_id).send_message("%s:%s" % [CAPTURE, message], data)
