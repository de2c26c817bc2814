extends BoxContainer
## A bar for the crafts by hand that take time, and a button that cancels them.

const NsPanelWidgets := preload("panel_widgets.gd")
const NsWidgets := preload("../style/widgets.gd")

var _agent: NsBackpackAgent
# What each request makes, oldest first.
var _crafts: Dictionary[int, String] = {}
var _caption: Label
var _bar: ProgressBar
var _cancel: Button


func _init() -> void:
	theme_type_variation = &"NsBox"
	_caption = NsWidgets.add_title(self, "", &"NsCaption")
	_bar = NsPanelWidgets.add_bar(self)
	_cancel = NsPanelWidgets.add_button(self, "", _cancel_all)
	hide()


func _process(_delta: float) -> void:
	if not is_instance_valid(_agent):
		_crafts.clear()
	visible = not _crafts.is_empty()
	set_process(visible)
	if visible:
		var request: int = _crafts.keys()[0]
		_bar.value = maxf(_agent.get_request_progress(request), 0.0)
		_caption.text = _crafts[request]
		if _crafts.size() > 1:
			_caption.text += " (+%d)" % (_crafts.size() - 1)
		_cancel.text = tr("Cancel")


## Shows [param request] if it turns out to take time.
func follow(agent: NsBackpackAgent, request: int, made: String, is_timed: bool) -> void:
	if agent != _agent:
		if is_instance_valid(_agent):
			_agent.request_finished.disconnect(_on_finished)
		_agent = agent
		_crafts.clear()
		agent.request_finished.connect(_on_finished)
	if is_timed:
		_crafts[request] = made
		set_process(true)


func _on_finished(request: int, _result: int) -> void:
	_crafts.erase(request)


# The last one first, so that none starts in the place of another.
func _cancel_all() -> void:
	var requests := _crafts.keys()
	requests.reverse()
	for request: int in requests:
		_agent.request_cancel(request)
