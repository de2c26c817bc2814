extends Control
## A popup that takes its player's input until it is answered. It reads keys itself and never takes
## the focus, which a chat box or another player may have.

## An arrow, the D-pad or the stick asked for a step.
signal stepped(direction: Vector2i)
## The player confirmed.
signal confirmed

const NsDirectionKeys := preload("../input/direction_keys.gd")
const NsEvents := preload("../input/events.gd")
const NsKeyboardFocus := preload("../input/keyboard_focus.gd")
const NsOverlay := preload("../overlay.gd")

var panel := PanelContainer.new()
## Is given each other event first, and returns whether it used it.
var read_event: Callable
## Whether it is there to be typed into, and so comes before a text field that has the focus.
var takes_typing := false

var _view: NsInventoryView
var _inventory: NsInventory
var _item: NsItem
var _device: int
var _directions := NsDirectionKeys.new()


## It closes by itself if [param item], which may be null, leaves the view's inventory.
func _init(view: NsInventoryView, item: NsItem) -> void:
	_view = view
	_inventory = view.inventory
	_item = item
	_device = view.device
	add_child(panel)


func _ready() -> void:
	size = get_viewport_rect().size


func _process(_delta: float) -> void:
	var direction := _directions.poll()
	if not _is_current():
		close()
	elif direction:
		stepped.emit(direction)


func _input(event: InputEvent) -> void:
	if not NsEvents.is_for(event, _device):
		return
	if NsEvents.presses(event, NsInventoryInput.CANCEL):
		accept_event()
		close()
		return
	if event is InputEventKey and not takes_typing and NsKeyboardFocus.is_typing(self):
		return
	var direction := _directions.read(event)
	var is_press := event.is_pressed() and not NsEvents.is_pointer(event)
	if is_press and not event.is_action(NsInventoryInput.TOGGLE):
		accept_event()
	if read_event and read_event.call(event):
		accept_event()
	elif direction:
		stepped.emit(direction)
	elif NsEvents.presses(event, NsInventoryInput.GRAB):
		confirmed.emit()


# This control fills the viewport, behind its panel.
func _gui_input(event: InputEvent) -> void:
	if NsEvents.is_pointer(event) and event.is_pressed() and not NsEvents.is_emulated(event):
		accept_event()
		close()


func close() -> void:
	hide()
	process_mode = PROCESS_MODE_DISABLED
	queue_free()


## Closes it, and calls [param action] if its item is still there.
func choose(action: Callable) -> void:
	var was_open := visible
	close()
	if was_open and _is_current() and action.is_valid():
		action.call()


func _is_current() -> bool:
	if not NsOverlay.is_showing(_view, _inventory):
		return false
	return not _item or NsOverlay.of(_view).find_item(_view, _item.id) != null
