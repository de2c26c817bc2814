@tool
extends HSplitContainer
## The inventories, requests and saves of one running game. It asks only while it can be seen.

## For the game.
signal message_made(message: String, data: Array)

const NsGiveBar := preload("give_bar.gd")
const NsLiveTable := preload("live_table.gd")

const SECONDS_BETWEEN_LOOKS := 0.25
const SAVES_TAB := 2
const NO_GAME := "Run the game to see its inventories."

var _is_running := false
## A busy game is not sent a pile of questions.
var _awaits_view := false
var _filter := LineEdit.new()
var _inventories := NsLiveTable.new({"Inventory": 4, "Peer": 2, "Items": 0, "State": 3})
var _items := NsLiveTable.new({"Item": 3, "Count": 0, "Kind": 2, "Place": 2, "State": 5, "Id": 0})
var _requests := NsLiveTable.new(
	{"Time": 0, "From": 2, "Agent": 3, "Request": 7, "Items": 2, "Answer": 4}
)
var _saves := NsLiveTable.new({"Key": 1, "Inventory": 1, "State": 2})
var _give_bar := NsGiveBar.new()
var _pages := TabContainer.new()


func _init() -> void:
	name = "Inventories"
	_filter.placeholder_text = "Filter Inventories"
	_filter.clear_button_enabled = true
	add_child(_stack("Nodes", [_filter, _inventories, _inventories.make_details()]))
	_pages.add_child(_stack("Items", [_give_bar, _items]))
	_pages.add_child(_stack("Requests", [_requests, _requests.make_details()]))
	_pages.add_child(_stack("Saves", [_saves]))
	_pages.size_flags_horizontal = SIZE_EXPAND_FILL
	_pages.size_flags_stretch_ratio = 2.0
	add_child(_pages)

	var timer := Timer.new()
	timer.wait_time = SECONDS_BETWEEN_LOOKS
	timer.autostart = true
	timer.timeout.connect(_look)
	add_child(timer)
	_inventories.item_selected.connect(_look)
	_give_bar.kinds_wanted.connect(_send.bind("list_kinds", []))
	_give_bar.give_pressed.connect(_give)
	_give_bar.remove_pressed.connect(_remove)
	_give_bar.set_obstacle(NO_GAME)


## Takes a message from the game. Returns whether it is a known one.
func receive(message: String, data: Array) -> bool:
	match message:
		"started":
			_is_running = true
			_awaits_view = false
			for table: NsLiveTable in [_inventories, _items, _requests, _saves]:
				table.show_rows([])
		"view":
			_awaits_view = false
			var view: Dictionary = data[0]
			_show(view)
		"kinds":
			_give_bar.kinds = data[0]
		"result":
			var is_done: bool = data[0]
			_give_bar.show_result(str(data[1]), is_done)
			_look()
		_:
			return false
	return true


## The game has ended. What it last showed stays.
func stop() -> void:
	_is_running = false
	_give_bar.set_obstacle(NO_GAME)


func _stack(title: String, controls: Array[Control]) -> VBoxContainer:
	var column := VBoxContainer.new()
	column.name = title
	column.size_flags_horizontal = SIZE_EXPAND_FILL
	for control in controls:
		column.add_child(control)
	return column


func _send(message: String, data: Array) -> void:
	if _is_running:
		message_made.emit(message, data)


func _look() -> void:
	if is_visible_in_tree() and not _awaits_view:
		_awaits_view = true
		_send("look", [_inventories.get_selected_key(), _filter.text])


func _show(view: Dictionary) -> void:
	var tables := {"inventories": _inventories, "requests": _requests, "saves": _saves}
	var is_current: bool = view.selected == _inventories.get_selected_key()
	if is_current or view.selected == 0:
		tables["items"] = _items
	for list: String in tables:
		var table: NsLiveTable = tables[list]
		var rows: Array = view[list]
		table.show_rows(rows)
	var waiting: int = view.waiting_saves
	_pages.set_tab_title(SAVES_TAB, "Saves (%d waiting)" % waiting if waiting else "Saves")
	var has_inventory: bool = is_current and view.selected != 0
	_give_bar.set_obstacle(str(view.refusal) if has_inventory else "Select an inventory.")
	if not is_current and view.selected != 0:
		_look()


func _give(kind: String, quantity: int) -> void:
	_send("give", [_inventories.get_selected_key(), kind, quantity])


func _remove(quantity: int) -> void:
	if _items.get_selected_key() == 0:
		_give_bar.show_result("Select an item to remove.", false)
	else:
		_send("remove", [_inventories.get_selected_key(), _items.get_selected_key(), quantity])
