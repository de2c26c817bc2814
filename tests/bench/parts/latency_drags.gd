extends RefCounted
## Drags on a view of the player's bag, with real input events. A whole drag takes no frame.

const Level := preload("latency_level.gd")

## From, to, and whether it takes half. Each builds on those before it.
const MOVES := [
	[Vector2i(0, 0), Vector2i(1, 0), true],
	[Vector2i(1, 0), Vector2i(2, 0), false],
	[Vector2i(2, 0), Vector2i(3, 0), true],
	[Vector2i(3, 0), Vector2i(3, 1), false],
	[Vector2i(3, 1), Vector2i(0, 0), false],
	[Vector2i(0, 1), Vector2i(1, 0), false],
	[Vector2i(2, 0), Vector2i(0, 1), false],
	[Vector2i(0, 1), Vector2i(4, 2), true],
	[Vector2i(0, 0), Vector2i(4, 2), false],
	[Vector2i(4, 2), Vector2i(0, 0), true],
	[Vector2i(0, 0), Vector2i(5, 3), true],
	[Vector2i(5, 3), Vector2i(0, 1), true],
	[Vector2i(1, 0), Vector2i(7, 0), false],
	[Vector2i(5, 3), Vector2i(1, 0), false],
	[Vector2i(1, 0), Vector2i(7, 0), false],
	[Vector2i(7, 0), Vector2i(6, 1), true],
	[Vector2i(6, 1), Vector2i(0, 0), false],
	[Vector2i(0, 0), Vector2i(2, 2), false],
	[Vector2i(2, 2), Vector2i(2, 3), true],
	[Vector2i(2, 3), Vector2i(6, 3), false],
]

var view := NsInventoryView.new()


func _init(level: Level) -> void:
	var root := level.get_tree().root
	root.size = Vector2i(1280, 720)
	root.notification(Node.NOTIFICATION_VP_MOUSE_ENTER)
	view.backpack = level.bag
	view.agent = level.agent
	level.add_child(view)


func drag(from: Vector2i, to: Vector2i, takes_half := false) -> void:
	_set_shift(takes_half)
	_move_mouse(_center_of(from), 0)
	_set_button(_center_of(from), true)
	_move_mouse(_center_of(from) + Vector2(12, 0), MOUSE_BUTTON_MASK_LEFT)
	_move_mouse(_center_of(to), MOUSE_BUTTON_MASK_LEFT)
	_set_button(_center_of(to), false)
	_set_shift(false)


func shows(id: int, at: Vector2i) -> bool:
	return view.get_item_rect(id).has_point(_center_of(at))


func _center_of(at: Vector2i) -> Vector2:
	return view.get_location_rect(Level.cell(at)).get_center()


func _set_shift(is_down: bool) -> void:
	if Input.is_key_pressed(KEY_SHIFT) != is_down:
		var event := InputEventKey.new()
		event.keycode = KEY_SHIFT
		event.physical_keycode = KEY_SHIFT
		event.pressed = is_down
		_send(event)


func _move_mouse(point: Vector2, buttons: int) -> void:
	_send_mouse(InputEventMouseMotion.new(), point, buttons)


func _set_button(point: Vector2, is_down: bool) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.pressed = is_down
	_send_mouse(event, point, MOUSE_BUTTON_MASK_LEFT if is_down else 0)


func _send_mouse(event: InputEventMouse, point: Vector2, buttons: int) -> void:
	event.position = point
	event.global_position = point
	event.button_mask = buttons
	event.shift_pressed = Input.is_key_pressed(KEY_SHIFT)
	_send(event)


func _send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()
