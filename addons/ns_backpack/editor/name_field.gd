@tool
extends HBoxContainer
## A text field for one name or a list of them, with a menu of the names that are in use.

## The text was typed in, or changed from the menu.
signal edited
## After [signal edited], if it was the menu.
signal chosen

const NsEditorWidgets := preload("editor_widgets.gd")

## Gives the names to offer, as the keys of a dictionary.
var get_names := Callable():
	set(value):
		get_names = value
		_menu.visible = value.is_valid()
## Whether commas separate several names.
var is_list := false
var line := LineEdit.new()

var _menu := MenuButton.new()
var _has_typed := false
var _is_completing := false


func _init() -> void:
	add_theme_constant_override(&"separation", 0)
	line.size_flags_horizontal = SIZE_EXPAND_FILL
	line.text_changed.connect(_on_typed.unbind(1))
	line.gui_input.connect(_on_line_input)
	_menu.name = "Offers"
	_menu.tooltip_text = "Choose a name that is in use (Down)."
	_menu.flat = false
	_menu.focus_mode = FOCUS_NONE
	_menu.about_to_popup.connect(_fill)
	_menu.get_popup().auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_menu.get_popup().index_pressed.connect(_choose)
	NsEditorWidgets.keep_icon(_menu, &"GuiOptionArrow")
	add_child(line)
	add_child(_menu)


## The names between the commas of [param text].
static func split(text: String) -> PackedStringArray:
	var names := PackedStringArray()
	for part in text.split(","):
		if part.strip_edges() and part.strip_edges() not in names:
			names.append(part.strip_edges())
	return names


## With [param is_typed], the menu offers to complete it.
func set_text(text: String, is_typed := false) -> void:
	line.text = text
	line.caret_column = text.length()
	_has_typed = is_typed


## Whether the menu is open, which takes the focus from the text.
func is_choosing() -> bool:
	return _menu.get_popup().visible


func _on_typed() -> void:
	_has_typed = true
	edited.emit()


func _on_line_input(event: InputEvent) -> void:
	if _menu.visible and event.is_action_pressed(&"ui_down"):
		line.accept_event()
		_menu.show_popup()


# The name that is being typed, after a comma or the "+=" of a change to many items.
func _get_word() -> String:
	var start := maxi(line.text.rfind(","), line.text.find("=")) + 1 if is_list else 0
	return line.text.substr(start).strip_edges(true, false)


func _fill() -> void:
	var uses: Dictionary = get_names.call()
	var word := _get_word() if _has_typed else ""
	var completes := func(offer: String) -> bool: return offer != word and offer.containsn(word)
	var offers := uses.keys().filter(completes)
	_is_completing = not offers.is_empty() or _has_typed and word.is_empty()
	var present := split(line.text) if is_list else PackedStringArray([line.text])
	var popup := _menu.get_popup()
	popup.clear()
	for offer: String in offers if offers else uses.keys():
		if is_list:
			popup.add_check_item(offer)
		else:
			popup.add_radio_check_item(offer)
		popup.set_item_checked(-1, offer in present)
	if uses.is_empty():
		popup.add_item("None is in use yet")
		popup.set_item_disabled(-1, true)


func _choose(index: int) -> void:
	var offer := _menu.get_popup().get_item_text(index)
	if not is_list:
		set_text(offer)
	elif _is_completing:
		set_text(line.text.trim_suffix(_get_word()) + offer)
	else:
		var names := split(line.text)
		if offer in names:
			names.remove_at(names.find(offer))
		else:
			names.append(offer)
		set_text(", ".join(names))
	edited.emit()
	chosen.emit()
