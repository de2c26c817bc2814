extends BoxContainer
## Lists the controls, for the device that was used last.

signal close_pressed

enum Device { MOUSE, KEYBOARD, PAD, TOUCH }

const Keys := preload("keys.gd")
const Widgets := preload("widgets.gd")

var device := Device.MOUSE

var _pairs: BoxContainer
var _close: Button


func _init() -> void:
	theme_type_variation = &"NsHints"
	alignment = ALIGNMENT_CENTER
	mouse_filter = MOUSE_FILTER_IGNORE
	_pairs = Widgets.add_box(self, false, &"NsHints")
	_close = Widgets.add_button(self, "", close_pressed.emit, &"NsSmallButton")
	_close.focus_mode = FOCUS_NONE


func _input(event: InputEvent) -> void:
	var used := _get_device(event)
	if used != device:
		device = used
		if is_visible_in_tree():
			refresh()


func refresh() -> void:
	Widgets.clear(_pairs)
	var close_key := "" if device == Device.TOUCH else _name(NsInventoryInput.CANCEL)
	_close.text = "%s (%s)" % [tr("Close"), close_key] if close_key else tr("Close")
	if device == Device.TOUCH:
		_add(tr("Drag"), tr("Move"))
		_add(tr("Second finger"), tr("Rotate"))
		_add(tr("Tap"), tr("Options"))
		return
	if device == Device.MOUSE:
		_add(tr("Drag"), tr("Move"))
		_add_chord(NsInventoryInput.SPLIT_MODIFIER, tr("Drag"), tr("Split"))
		_add_chord(NsInventoryInput.TRANSFER_MODIFIER, tr("Click"), tr("Transfer"))
		_add_chord(NsInventoryInput.EQUIP_MODIFIER, tr("Click"), tr("Equip"))
	else:
		_add(_name(NsInventoryInput.GRAB), tr("Move"))
		_add_chord(NsInventoryInput.SPLIT_MODIFIER, _name(NsInventoryInput.GRAB), tr("Split"))
		_add(_name(NsInventoryInput.TRANSFER), tr("Transfer"))
		_add(_name(NsInventoryInput.EQUIP), tr("Equip"))
		_add(_name(NsInventoryInput.SORT), tr("Sort"))
	_add(_name(NsInventoryInput.ROTATE), tr("Rotate"))
	_add(_name(NsInventoryInput.DROP), tr("Drop"))
	_add(_name(NsInventoryInput.MENU), tr("Options"))


func _get_device(event: InputEvent) -> Device:
	if Keys.is_emulated(event) or not (event.is_pressed() or event is InputEventMouseMotion):
		return device
	if Keys.is_pointer(event):
		return Device.TOUCH if Keys.is_touch(event) else Device.MOUSE
	if Keys.is_from_pad(event):
		return Device.PAD
	# Other keys are pressed beside the mouse too.
	if Keys.DIRECTIONS.keys().any(event.is_action_pressed):
		return Device.KEYBOARD
	return Device.MOUSE if device == Device.PAD else device


func _name(action: StringName) -> String:
	return Keys.describe(action, device == Device.PAD, device == Device.MOUSE)


func _add_chord(modifier: StringName, key: String, meaning: String) -> void:
	if _name(modifier) and key:
		_add("%s + %s" % [_name(modifier), key], meaning)


func _add(key: String, meaning: String) -> void:
	if key:
		var pair := Widgets.add_box(_pairs, false)
		Widgets.add_label(pair, key, &"NsKey")
		Widgets.add_label(pair, meaning, &"NsCaption")
