@tool
extends HFlowContainer
## The controls that give and remove items, with the game's answer or the reason that they are off.

signal give_pressed(kind: String, quantity: int)
signal remove_pressed(quantity: int)
## It is about to offer [member kinds].
signal kinds_wanted

const NsEditorWidgets := preload("../editor_widgets.gd")

const MOST_OFFERED := 30
## A game at a breakpoint answers when it goes on.
const WAITING := "Waiting for the game's next frame."

## The ids of the running game's items.
var kinds := PackedStringArray():
	set(value):
		kinds = value
		_offer_kinds()

var _obstacle := ""
var _kind := LineEdit.new()
var _picker := MenuButton.new()
var _quantity := SpinBox.new()
var _give := NsEditorWidgets.button("Give", &"Add", "Add it by the game's own rules.", _on_give)
var _remove := NsEditorWidgets.button(
	"Remove", &"Remove", "Destroy that many of the selected stack, with its contents.", _on_remove
)
var _message := Label.new()


func _init() -> void:
	_kind.placeholder_text = "Item id"
	_kind.custom_minimum_size.x = NsEditorWidgets.scaled(140)
	_kind.text_submitted.connect(_on_give.unbind(1))
	_picker.tooltip_text = "Pick from the ids that contain what you have typed."
	NsEditorWidgets.keep_icon(_picker, &"GuiDropdown")
	_picker.about_to_popup.connect(kinds_wanted.emit)
	_picker.about_to_popup.connect(_offer_kinds)
	_picker.get_popup().auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_picker.get_popup().index_pressed.connect(_pick)
	_quantity.min_value = 1
	_quantity.max_value = 1_000_000
	_quantity.update_on_text_changed = true
	_quantity.tooltip_text = "How many."
	_message.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_message.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_message.custom_minimum_size.x = NsEditorWidgets.scaled(380)
	_message.size_flags_horizontal = SIZE_EXPAND_FILL
	_message.mouse_filter = MOUSE_FILTER_PASS
	for control: Control in [_kind, _picker, _quantity, _give, _remove, _message]:
		add_child(control)


## Switches the buttons off and says why, or with an empty text switches them on.
func set_obstacle(obstacle: String) -> void:
	if obstacle != _obstacle:
		_obstacle = obstacle
		_give.disabled = not obstacle.is_empty()
		_remove.disabled = _give.disabled
		show_result(obstacle, true)


## Shows a sentence, in the colour of a warning unless [param is_fine].
func show_result(text: String, is_fine: bool) -> void:
	_message.text = text
	_message.tooltip_text = text
	var color := NsEditorWidgets.color(&"font_color" if is_fine else &"warning_color")
	_message.add_theme_color_override(&"font_color", color)


func _offer_kinds() -> void:
	var typed := _kind.text.strip_edges()
	# After one pick, the next is from all again.
	if typed in kinds:
		typed = ""
	var menu := _picker.get_popup()
	menu.clear()
	for kind in kinds:
		if typed.is_empty() or kind.containsn(typed):
			menu.add_item(kind)
		if menu.item_count == MOST_OFFERED:
			menu.add_separator("Type to narrow the list")
			break
	menu.reset_size()


func _pick(index: int) -> void:
	_kind.text = _picker.get_popup().get_item_text(index)


func _on_give() -> void:
	if _obstacle.is_empty():
		show_result(WAITING, true)
		give_pressed.emit(_kind.text.strip_edges(), int(_quantity.value))


func _on_remove() -> void:
	show_result(WAITING, true)
	remove_pressed.emit(int(_quantity.value))
