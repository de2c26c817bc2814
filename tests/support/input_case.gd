extends "res://support/ui_case.gd"
## The base of the tests of how a player handles items.


func after_each() -> void:
	super()
	for overlay in get_tree().root.get_meta(Overlay.KEY, {}).values():
		if is_instance_valid(overlay):
			overlay.queue_free()


## Puts a control of the game's own at a place in the window.
func add_control(control: Control, rect: Rect2, parent: Node = self) -> Control:
	parent.add_child(own(control))
	control.position = rect.position
	control.size = rect.size
	return control


func add_target(control: Control, hint := "") -> NsDropTarget:
	var target := NsDropTarget.new()
	target.hint = hint
	control.add_child(target)
	return target


func add_agents_view(inventory: NsInventory, at := Vector2(20, 20)) -> NsInventoryView:
	var view := add_view(inventory, at)
	view.agent = agent
	return view


## A click whose press and release come in one frame, as from a trackpad.
func click_at_once(at: Vector2, button := MOUSE_BUTTON_LEFT) -> void:
	await player.move_to(at)
	player.press(button)
	await player.release(button)


func tap(at: Vector2) -> void:
	await player.touch(at, true)
	await player.touch(at, false)


func push_pad(device: int, buttons: Array) -> void:
	for button in buttons:
		for is_down in [true, false]:
			var event := InputEventJoypadButton.new()
			event.device = device
			event.button_index = button
			event.pressed = is_down
			if is_down:
				player.send(event)
			else:
				await player.send(event)


func tilt_pad(device: int, axis: JoyAxis, value: float) -> void:
	var event := InputEventJoypadMotion.new()
	event.device = device
	event.axis = axis
	event.axis_value = value
	await player.send(event)


func turn_wheel(button: MouseButton, factor: float, at: Vector2) -> void:
	for is_down in [true, false]:
		var event := InputEventMouseButton.new()
		event.button_index = button
		event.factor = factor
		event.position = at
		event.pressed = is_down
		if is_down:
			player.send(event)
		else:
			await player.send(event)


func write(text: String) -> void:
	for letter in text:
		for is_down in [true, false]:
			var event := InputEventKey.new()
			event.keycode = letter.to_upper().unicode_at(0) as Key
			event.unicode = letter.unicode_at(0)
			event.pressed = is_down
			await player.send(event)


## The name and the quantity of what is in hand, or "".
func read_hand() -> String:
	var drag = Overlay.of(self).drag
	return "%s %d" % [drag.item.get_display_name(), drag.get_quantity()] if drag.item else ""


## The name and the quantity of what lies in each of the first cells of a row, or "".
func read_row(inventory: NsInventory, length: int, y := 0) -> Array:
	var read := func(x):
		var item := inventory.get_item_at(cell(x, y))
		return "%s %d" % [item.get_display_name(), item.quantity] if item else ""
	return range(length).map(read)


func count_dropped() -> int:
	return $Spawner.get_world_items().size()


func list_toasts() -> Array:
	var is_toast := func(label): return label.theme_type_variation == &"NsToast"
	return find_shown(Label).filter(is_toast).map(func(label): return label.text)
