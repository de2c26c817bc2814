extends BoxContainer
## The entries of a menu, one of which is selected.

const NsDialog := preload("dialog.gd")
const NsMenuEntries := preload("menu_entries.gd")
const NsWidgets := preload("../style/widgets.gd")

const WIDTH := 140.0
## These are never selected until the player goes to them.
const DESTRUCTIVE: Array[StringName] = [&"drop", &"sell", &"buy"]

var _buttons: Array[Button] = []
var _selected := -1


func _init(dialog: NsDialog, menu: NsItemMenu) -> void:
	vertical = true
	theme_type_variation = &"NsList"
	dialog.panel.theme_type_variation = &"NsMenu"
	dialog.panel.custom_minimum_size.x = WIDTH
	dialog.stepped.connect(_step)
	dialog.confirmed.connect(_confirm)
	var entries := NsMenuEntries.of(menu)
	for id in entries.texts:
		var action := dialog.choose.bind(entries.actions[id])
		var button := NsWidgets.add_button(self, entries.texts[id], action, &"NsMenuButton")
		button.alignment = HORIZONTAL_ALIGNMENT_LEFT
		button.toggle_mode = true
		button.focus_mode = FOCUS_NONE
		button.gui_input.connect(_follow_mouse.bind(_buttons.size()))
		_buttons.append(button)
	if menu.get_entry_ids()[0] not in DESTRUCTIVE:
		_selected = 0


func _ready() -> void:
	for button in _buttons:
		_style(button)
	_select(_selected)


# Not `mouse_entered`: until they are laid out, all entries lie under the mouse, the last on top.
func _follow_mouse(event: InputEvent, index: int) -> void:
	var motion := event as InputEventMouseMotion
	var is_laid_out := index == 0 or _buttons[index].position.y > 0.0
	if motion and motion.relative and is_laid_out:
		_select(index)


func _step(direction: Vector2i) -> void:
	if direction.y:
		_select(posmod(_selected + direction.y, _buttons.size()) if _selected >= 0 else 0)


func _confirm() -> void:
	if _selected >= 0:
		_buttons[_selected].pressed.emit()


func _select(index: int) -> void:
	_selected = index
	for other in _buttons.size():
		_buttons[other].set_pressed_no_signal(other == index)


## The selected entry is the pressed one, and looks as it would with the focus.
func _style(button: Button) -> void:
	var frame: StyleBox = button.get_theme_stylebox(&"focus").duplicate()
	for side: Side in [SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM]:
		frame.set_content_margin(side, button.get_theme_stylebox(&"normal").get_margin(side))
	for state: String in ["pressed", "hover_pressed"]:
		button.add_theme_stylebox_override(state, frame)
		var color := button.get_theme_color(&"font_focus_color")
		button.add_theme_color_override("font_%s_color" % state, color)
