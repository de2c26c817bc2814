extends Control
## The few words above a carried item, which say what a drop would do.
##
## Shaping a label's text is the dearest part of a drag's frame, so each text keeps its own label.

const MAX_LABELS := 16
const GAP := 8.0

var _labels: Dictionary[String, Label] = {}
var _shown: Label


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE


## An empty text hides it.
func show_text(text: String) -> void:
	if _shown and _shown.text == text:
		return
	if _shown:
		_shown.hide()
	_shown = _get_label(text) if text else null
	if _shown:
		_shown.show()


## Above an item of [param width], where no pointer or finger hides it, and within [param room].
func place(width: float, room: Rect2) -> void:
	if _shown:
		var wanted := Vector2((width - _shown.size.x) / 2.0, -_shown.size.y - GAP)
		_shown.position = wanted.min(room.end - _shown.size).max(room.position).round()


## The next drag may have another theme.
func clear() -> void:
	for label: Label in _labels.values():
		label.hide()
		label.queue_free()
	_labels.clear()
	_shown = null


func _get_label(text: String) -> Label:
	if text not in _labels:
		if _labels.size() >= MAX_LABELS:
			clear()
		var label := Label.new()
		label.theme_type_variation = &"NsNote"
		label.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
		label.text = text
		add_child(label)
		label.reset_size()
		_labels[text] = label
	return _labels[text]
