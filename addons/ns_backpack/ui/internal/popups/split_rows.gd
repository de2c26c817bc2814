extends BoxContainer
## Asks how many of a stack to take: by a slider, arrows, the wheel or digits.

const NsDialog := preload("dialog.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsWheelSteps := preload("../input/wheel_steps.gd")
const NsWidgets := preload("../style/widgets.gd")

const WIDTH := 220.0
## Up and down change the number by this much.
const LARGE_STEP := 10

var _slider := HSlider.new()
var _figure: Label
var _total: int
var _wheel := NsWheelSteps.new()
# The number that the digits so far make. Any other change starts it afresh.
var _typed := 0


## [param on_chosen] is given the quantity.
func _init(dialog: NsDialog, item: NsItem, on_chosen: Callable) -> void:
	vertical = true
	theme_type_variation = &"NsBox"
	dialog.panel.theme_type_variation = &"NsPopup"
	dialog.panel.custom_minimum_size.x = WIDTH
	_total = item.quantity
	var header := NsWidgets.add_box(self, false)
	NsWidgets.add_title(header, NsTextFormat.get_item_name(item))
	_figure = NsWidgets.add_label(header, "")
	_slider.theme_type_variation = &"NsSlider"
	_slider.focus_mode = FOCUS_NONE
	_slider.scrollable = false
	_slider.min_value = 1
	_slider.max_value = _total - 1
	_slider.value = ceili(_total / 2.0)
	_slider.value_changed.connect(_show_figure)
	_show_figure(_slider.value)
	add_child(_slider)
	var confirm := dialog.choose.bind(func() -> void: on_chosen.call(int(_slider.value)))
	NsWidgets.add_button(self, tr("Split"), confirm).focus_mode = FOCUS_NONE
	dialog.confirmed.connect(confirm)
	dialog.stepped.connect(_step)
	dialog.read_event = _read
	dialog.takes_typing = true


func _show_figure(value: float) -> void:
	_typed = 0
	_figure.text = "%d / %d" % [value, _total]


func _step(direction: Vector2i) -> void:
	_slider.value += direction.x * (-1 if is_layout_rtl() else 1) - direction.y * LARGE_STEP


func _read(event: InputEvent) -> bool:
	var notches := NsWheelSteps.measure(event)
	if notches:
		_slider.value -= _wheel.add(notches.y)
		return true
	var key := event as InputEventKey
	if not key or not key.pressed:
		return false
	var digit := _get_digit(key)
	if digit >= 0:
		_type(_typed * 10 + digit)
	elif key.keycode == KEY_BACKSPACE:
		_type(floori(_slider.value / 10.0))
	return digit >= 0 or key.keycode == KEY_BACKSPACE


func _type(number: int) -> void:
	_slider.value = number
	_typed = mini(number, _total)


## -1 for other keys. The top row counts by position too, since some layouts need Shift for digits.
func _get_digit(key: InputEventKey) -> int:
	if key.keycode >= KEY_KP_0 and key.keycode <= KEY_KP_9:
		return key.keycode - KEY_KP_0
	for code: int in [key.unicode, key.keycode, key.physical_keycode]:
		if code >= KEY_0 and code <= KEY_9:
			return code - KEY_0
	return -1
