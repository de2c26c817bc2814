class_name Hud
extends CanvasLayer
## Everything on the local player's screen. The inventory and the hotbar are the addon's controls.

## The player wants a new body.
signal deploy_pressed

const CASH := preload("res://items/cash.tres")
const NOTICE_SECONDS := 2.0

var _controls: Controls
var _character: Character
var _notice_fade: Tween

@onready var screen: NsInventoryScreen = $InventoryScreen
@onready var _hotbar: NsHotbar = %Hotbar
@onready var _overlay: Control = $Overlay
@onready var _ending: Control = $Ending
@onready var _notice: Label = %Notice
@onready var _health: ProgressBar = %Health


func _ready() -> void:
	screen.get_vendor_panel().price_format = "${0}"


func _process(_delta: float) -> void:
	var is_playing := (
		is_instance_valid(_controls) and _controls.is_inside_tree() and _character.agent.alive
	)
	screen.handle_toggle = is_playing
	_overlay.visible = is_playing and not screen.is_open()
	_hotbar.listen_to_input = _overlay.visible
	if not is_playing:
		return
	(%ClickHint as Control).visible = Input.mouse_mode != Input.MOUSE_MODE_CAPTURED
	_health.value = _character.health
	screen.set_status(&"health", "Health", str(_character.health))
	screen.set_status(&"cash", "Cash", "$%d" % _character.inventory.count(CASH))
	_show_gun(_character.get_gun())
	var target := _controls.find_interactable()
	(%Prompt as Control).visible = target != null
	(%PromptText as Label).text = target.call(&"get_interaction_text") if target else ""
	var extraction: ProgressBar = %Extraction
	extraction.value = _character.extraction_progress
	extraction.visible = extraction.value > 0.0


func _unhandled_input(event: InputEvent) -> void:
	if _overlay.visible and event.is_action_pressed(&"use"):
		_hotbar.use_selected()


## Shows a new body of this peer's.
func follow(controls: Controls) -> void:
	_controls = controls
	_character = controls.character
	controls.screen = screen
	var agent := _character.agent
	agent.alive_changed.connect(_show_death)
	agent.request_finished.connect(_on_request_finished)
	screen.agent = agent
	_hotbar.agent = agent
	_hotbar.inventory = _character.inventory
	_ending.hide()


## Tells the player that they got out with gear and cash of this [param worth].
func show_extraction(worth: int) -> void:
	($Chime as AudioStreamPlayer).play()
	_end(
		"Extracted", "You got out with $%d in gear and cash.\nIt is yours in the next run." % worth
	)


func _show_death() -> void:
	_end("You died", "You keep only a secure case.\nThe rest goes to whoever finds your body.")


func _end(heading: String, text: String) -> void:
	screen.close()
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	(%EndingTitle as Label).text = heading
	(%EndingText as Label).text = text
	_ending.show()
	(%Deploy as Button).grab_focus()


func _show_gun(gun: NsItem) -> void:
	(%GunName as Label).text = gun.get_display_name() if gun else "Unarmed"
	(%Rounds as Label).text = str(gun.inventory.get_round_count(gun.id)) if gun else "–"


func _on_request_finished(_request: int, result: int) -> void:
	if result == OK or screen.is_open():
		return
	_notice.text = NsRefusal.describe(result)
	_notice.modulate.a = 1.0
	if _notice_fade:
		_notice_fade.kill()
	_notice_fade = create_tween()
	_notice_fade.tween_property(_notice, ^"modulate:a", 0.0, 0.4).set_delay(NOTICE_SECONDS)


func _on_deploy_pressed() -> void:
	deploy_pressed.emit()
