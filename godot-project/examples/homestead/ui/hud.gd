class_name FarmHud
extends CanvasLayer
## The local farmer's controls, hotbar and screen.

const SPEED := 75.0
const NOTES := preload("notes.tscn")
const SLOTS := preload("slots.tscn")

var _farmer: Farmer

@onready var _camera: Camera2D = $"../Camera"
@onready var _screen: NsInventoryScreen = $Root/Screen
@onready var _hotbar: NsHotbar = %Hotbar


func _process(_delta: float) -> void:
	if not is_instance_valid(_farmer) or not _farmer.level:
		return
	var way := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	_farmer.velocity = Vector2.ZERO if _screen.is_open() else way * SPEED
	_farmer.aim = way * FarmLevel.CELL if _farmer.velocity else _farmer.aim
	var days := NsClock.get_time() / FarmLevel.DAY
	(%Day as Label).text = tr("Day %d") % (days + 1)
	(%Energy as ProgressBar).value = _farmer.hands.energy
	if _camera.position != _farmer.level.position:
		_camera.position = _farmer.level.position
		($Fade as AnimationPlayer).play(&"arrive")  # A client gets the level's items meanwhile.
	($"../Light" as CanvasModulate).color = _farmer.level.light.sample(fmod(days, 1.0))


# An open screen keeps presses to itself, so nobody works behind it.
func _unhandled_input(event: InputEvent) -> void:
	if _farmer and event is InputEventMouse:
		_farmer.aim = (_farmer.make_input_local(event) as InputEventMouse).position
	if _farmer and (event.is_action_pressed(&"fire") or event.is_action_pressed(&"interact")):
		_farmer.work(_hotbar.get_selected_item() if event.is_action(&"fire") else null)


func follow(farmer: Farmer) -> void:
	_farmer = farmer
	farmer.hands.request_finished.connect(_on_answer)
	_hotbar.agent = farmer.hands
	_hotbar.inventory = farmer.hands.bag
	_screen.agent = farmer.hands
	_screen.get_trade_panel().player_group = &"farmers"
	_screen.add_panel(NOTES.instantiate() as Control, NsInventoryScreen.NsPlace.CARRIED)
	if multiplayer.is_server():
		_screen.add_panel(SLOTS.instantiate() as Control)


func _on_answer(_request: int, result: int) -> void:
	if result != OK and result != NsRefusal.CANCELLED:
		_screen.show_toast(NsRefusal.describe(result))


# The hotbar is the bag's first row, so the screen shows the others.
func _on_view_added(view: NsInventoryView) -> void:
	view.columns = _hotbar.slot_count
	view.first_slot = _hotbar.slot_count if view.inventory == _hotbar.inventory else 0


func _on_selected_item_changed(item: NsItem) -> void:
	_farmer.held_id = item.definition.get_resolved_id() if item else &""
