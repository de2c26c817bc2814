extends BoxContainer
## Lists the controls, for the device that was used last.

signal close_pressed

enum NsDevice { MOUSE, KEYBOARD, PAD, TOUCH }

const NsEvents := preload("../input/events.gd")
const NsKeyNames := preload("../input/key_names.gd")
const NsViewportSpace := preload("../viewport_space.gd")
const NsWidgets := preload("../style/widgets.gd")

## Controls that have nothing to act on are left out.
var has_transfer := false
var has_equip := false
var has_drop := false
var carries_by_click := false
## The keys with their meanings.
var pairs: BoxContainer

var _device := NsDevice.MOUSE
var _close: Button


func _init() -> void:
	theme_type_variation = &"NsHints"
	alignment = ALIGNMENT_CENTER
	mouse_filter = MOUSE_FILTER_IGNORE
	pairs = NsWidgets.add_box(self, false, &"NsHints")
	_close = NsWidgets.add_button(self, "", close_pressed.emit, &"NsSmallButton")
	_close.focus_mode = FOCUS_NONE


func _draw() -> void:
	draw_style_box(get_theme_stylebox(&"bar"), Rect2(Vector2.ZERO, size))


func _input(event: InputEvent) -> void:
	if not NsEvents.is_for(event, NsViewportSpace.get_device(self)):
		return
	var used := _get_device(event)
	if used != _device:
		_device = used
		if is_visible_in_tree():
			refresh()


func refresh() -> void:
	NsWidgets.clear(pairs)
	var close_key := "" if _device == NsDevice.TOUCH else _name(NsInventoryInput.CANCEL)
	_close.text = "%s (%s)" % [tr("Close"), close_key] if close_key else tr("Close")
	if _device == NsDevice.TOUCH:
		_add(tr("Drag"), tr("Move"))
		_add(tr("Second finger"), tr("Rotate"))
		_add(tr("Tap"), tr("Options"))
		return
	var transfer := tr("Transfer") if has_transfer else ""
	var equip := tr("Equip") if has_equip else ""
	if _device == NsDevice.MOUSE:
		var lift := tr("Click") if carries_by_click else tr("Drag")
		_add(lift, tr("Move"))
		_add_chord(NsInventoryInput.SPLIT_MODIFIER, lift, tr("Split"))
		_add_chord(NsInventoryInput.TRANSFER_MODIFIER, tr("Click"), transfer)
		_add_chord(NsInventoryInput.EQUIP_MODIFIER, tr("Click"), equip)
	else:
		_add(_name(NsInventoryInput.GRAB), tr("Move"))
		_add_chord(NsInventoryInput.SPLIT_MODIFIER, _name(NsInventoryInput.GRAB), tr("Split"))
		_add(_name(NsInventoryInput.TRANSFER), transfer)
		_add(_name(NsInventoryInput.EQUIP), equip)
		_add(_name(NsInventoryInput.SORT), tr("Sort"))
	_add(_name(NsInventoryInput.ROTATE), tr("Rotate"))
	_add(_name(NsInventoryInput.DROP), tr("Drop") if has_drop else "")
	_add(_name(NsInventoryInput.MENU), tr("Options"))


func _get_device(event: InputEvent) -> NsDevice:
	if NsEvents.is_emulated(event) or not (event.is_pressed() or event is InputEventMouseMotion):
		return _device
	if NsEvents.is_pointer(event):
		return NsDevice.TOUCH if NsEvents.is_touch(event) else NsDevice.MOUSE
	if NsEvents.is_from_pad(event):
		return NsDevice.PAD
	# Other keys are pressed beside the mouse too.
	if NsEvents.DIRECTIONS.keys().any(event.is_action_pressed):
		return NsDevice.KEYBOARD
	return NsDevice.MOUSE if _device == NsDevice.PAD else _device


func _name(action: StringName) -> String:
	return NsKeyNames.of_action(action, _device == NsDevice.PAD, _device == NsDevice.MOUSE)


func _add_chord(modifier: StringName, key: String, meaning: String) -> void:
	if _name(modifier) and key:
		_add("%s + %s" % [_name(modifier), key], meaning)


func _add(key: String, meaning: String) -> void:
	if key and meaning:
		var pair := NsWidgets.add_box(pairs, false)
		NsWidgets.add_label(pair, key, &"NsKey")
		NsWidgets.add_label(pair, meaning, &"NsCaption")
