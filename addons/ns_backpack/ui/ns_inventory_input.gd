class_name NsInventoryInput
extends RefCounted
## The input actions of the inventory controls.
##
## An action that the game's Input Map lacks gets its default events when the first control is
## made. To rebind one, define it in the Input Map. To turn it off, define it with no events.
## The cursor moves with [code]ui_left[/code], [code]ui_right[/code], [code]ui_up[/code] and
## [code]ui_down[/code].

## Opens and closes the screen.
const TOGGLE := &"ns_inventory_toggle"
## Lifts the item under the cursor, and puts it down.
const GRAB := &"ns_inventory_grab"
## Ends a drag, or closes a menu, a window or the screen.
const CANCEL := &"ns_inventory_cancel"
## Turns the dragged item.
const ROTATE := &"ns_inventory_rotate"
## Opens an item's context menu.
const MENU := &"ns_inventory_menu"
## Sends an item to the other inventory.
const TRANSFER := &"ns_inventory_transfer"
## Puts an item on, or takes it off.
const EQUIP := &"ns_inventory_equip"
## Drops an item into the world.
const DROP := &"ns_inventory_drop"
## Opens the sort menu of the grid under the cursor.
const SORT := &"ns_inventory_sort"
## Takes all of the loot, on an open screen.
const TAKE_ALL := &"ns_inventory_take_all"
## While held, a drag takes half of a stack.
const SPLIT_MODIFIER := &"ns_inventory_split_modifier"
## While held, a click transfers.
const TRANSFER_MODIFIER := &"ns_inventory_transfer_modifier"
## While held, a click equips.
const EQUIP_MODIFIER := &"ns_inventory_equip_modifier"
## Selects the hotbar's next slot.
const HOTBAR_NEXT := &"ns_hotbar_next"
## Selects the hotbar's previous slot.
const HOTBAR_PREVIOUS := &"ns_hotbar_previous"
## Presses the key of a quick bar that a gamepad has chosen.
const QUICK_BAR_USE := &"ns_quick_bar_use"
## The number of hotbar slots that have an action of their own.
const HOTBAR_ACTION_COUNT := 10
## A control in this group counts as the game world, so an item that is let go over it is dropped.
const WORLD_GROUP := &"ns_game_world"


## Adds each action that the Input Map lacks. Call it before you list them in a rebinding menu.
static func add_defaults() -> void:
	_add(TOGGLE, [_key(KEY_TAB), _key(KEY_I), _pad(JOY_BUTTON_BACK)])
	_add(GRAB, [_key(KEY_ENTER), _key(KEY_SPACE), _pad(JOY_BUTTON_A)])
	_add(CANCEL, [_key(KEY_ESCAPE), _pad(JOY_BUTTON_B)])
	_add(ROTATE, [_key(KEY_R), _pad(JOY_BUTTON_RIGHT_SHOULDER)])
	_add(MENU, [_mouse(MOUSE_BUTTON_RIGHT), _key(KEY_M), _key(KEY_MENU), _pad(JOY_BUTTON_X)])
	_add(TRANSFER, [_key(KEY_T), _pad(JOY_BUTTON_Y)])
	_add(EQUIP, [_key(KEY_E), _pad(JOY_BUTTON_LEFT_SHOULDER)])
	_add(DROP, [_key(KEY_G), _key(KEY_DELETE), _pad(JOY_BUTTON_RIGHT_STICK)])
	_add(SORT, [_key(KEY_O), _pad(JOY_BUTTON_LEFT_STICK)])
	_add(TAKE_ALL, [_key(KEY_L), _trigger(JOY_AXIS_TRIGGER_RIGHT)])
	_add(SPLIT_MODIFIER, [_key(KEY_SHIFT), _trigger(JOY_AXIS_TRIGGER_LEFT)])
	# On macOS, Ctrl and a click make a right click.
	var is_mac := OS.has_feature("macos") or OS.has_feature("web_macos")
	_add(TRANSFER_MODIFIER, [_key(KEY_META if is_mac else KEY_CTRL)])
	_add(EQUIP_MODIFIER, [_key(KEY_ALT)])
	_add(HOTBAR_NEXT, [_mouse(MOUSE_BUTTON_WHEEL_DOWN), _pad(JOY_BUTTON_RIGHT_SHOULDER)])
	_add(HOTBAR_PREVIOUS, [_mouse(MOUSE_BUTTON_WHEEL_UP), _pad(JOY_BUTTON_LEFT_SHOULDER)])
	_add(QUICK_BAR_USE, [_pad(JOY_BUTTON_DPAD_UP)])
	for index in HOTBAR_ACTION_COUNT:
		# By position, because some layouts need Shift for digits.
		var digit := InputEventKey.new()
		digit.physical_keycode = (KEY_0 + (index + 1) % 10) as Key
		_add(get_hotbar_action(index), [digit])


## The action that selects the hotbar's slot [param index]: [code]ns_hotbar_1[/code] for 0.
static func get_hotbar_action(index: int) -> StringName:
	return StringName("ns_hotbar_%d" % (index + 1))


static func _add(action: StringName, events: Array[InputEvent]) -> void:
	if InputMap.has_action(action):
		return
	InputMap.add_action(action)
	for event in events:
		event.device = -1  # Any device.
		InputMap.action_add_event(action, event)


static func _key(code: Key) -> InputEvent:
	var event := InputEventKey.new()
	event.keycode = code
	return event


static func _mouse(button: MouseButton) -> InputEvent:
	var event := InputEventMouseButton.new()
	event.button_index = button
	return event


static func _pad(button: JoyButton) -> InputEvent:
	var event := InputEventJoypadButton.new()
	event.button_index = button
	return event


static func _trigger(axis: JoyAxis) -> InputEvent:
	var event := InputEventJoypadMotion.new()
	event.axis = axis
	event.axis_value = 1.0
	return event
