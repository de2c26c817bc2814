extends RefCounted
## Makes the controls of panels, which a gamepad must be able to work too.

const NsDirectionKeys := preload("../input/direction_keys.gd")
const NsEvents := preload("../input/events.gd")
const NsFocusSteps := preload("focus_steps.gd")
const NsThemeLookup := preload("../style/theme_lookup.gd")
const NsViewportSpace := preload("../viewport_space.gd")
const NsWidgets := preload("../style/widgets.gd")

const PANELS := &"_ns_inventory_panels"


## The panels that add to the menus and tooltips of [param view].
static func get_panels_of(view: NsInventoryView) -> Array[NsInventoryPanel]:
	var panels: Array[NsInventoryPanel] = []
	for panel: NsInventoryPanel in view.get_tree().get_nodes_in_group(PANELS):
		if panel.agent == view.agent and panel.is_visible_in_tree() and panel.applies():
			panels.append(panel)
	return panels


## The key that lifts an item presses it, since the engine's [code]ui_accept[/code] may have no pad.
static func add_button(
	parent: Node, text: String, action: Callable, type := &"NsSmallButton"
) -> Button:
	var button := NsWidgets.add_button(parent, text, action, type)
	button.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	let_pad_press(button)
	return button


static func let_pad_press(button: Button) -> void:
	button.focus_mode = Control.FOCUS_ALL
	_lead_focus(button, _press.bind(button))


static func add_bar(parent: Node, type := &"NsProgressBar") -> ProgressBar:
	var bar := ProgressBar.new()
	bar.theme_type_variation = type
	bar.show_percentage = false
	bar.max_value = 1.0
	bar.step = 0.0
	bar.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	bar.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	parent.add_child(bar)
	return bar


static func add_search_box(parent: Node, on_change: Callable) -> LineEdit:
	var box := LineEdit.new()
	box.theme_type_variation = &"NsSearchBox"
	# A line edit translates its placeholder itself, and never what is typed.
	box.placeholder_text = "Search"
	box.clear_button_enabled = true
	box.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	box.text_changed.connect(on_change.unbind(1))
	_lead_focus(box, box.edit)
	parent.add_child(box)
	return box


static func add_paragraph(parent: Node, text: String, type := &"NsCaption") -> Label:
	var label := NsWidgets.add_label(parent, text, type)
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	return label


## See theme_lookup.gd. What [param control] inherits is known only once it is in the tree.
static func smooth_icons(control: Control) -> void:
	control.tree_entered.connect(NsThemeLookup.smooth_icons.bind(control))


## A type variation would not do, since a game's style for all panels comes before the addon's.
static func remove_frame(panel: PanelContainer) -> void:
	panel.add_theme_stylebox_override(&"panel", StyleBoxEmpty.new())


## Whether it comes from another pad than that of the panel or screen around [param control].
static func is_foreign(control: Control, event: InputEvent) -> bool:
	return not NsEvents.is_for(event, NsViewportSpace.get_device(control))


## The first control in [param node] that takes the keys and is no text field, or null.
static func find_focusable(node: Node) -> Control:
	for child in node.get_children(true):
		var control := child as Control
		if not control or not control.visible or control is LineEdit or control is ScrollBar:
			continue
		if control.focus_mode == Control.FOCUS_ALL and control.get_minimum_size().x > 0.0:
			return control
		var inner := find_focusable(control)
		if inner:
			return inner
	return null


static func _lead_focus(control: Control, on_grab: Callable) -> void:
	control.gui_input.connect(_on_gui_input.bind(control, NsDirectionKeys.new(), on_grab))
	control.focus_entered.connect(_on_focus_entered.bind(control))


static func _on_focus_entered(control: Control) -> void:
	NsFocusSteps.note_arrival(control)
	NsViewportSpace.reveal(control, Rect2(Vector2.ZERO, control.size))


static func _on_gui_input(
	event: InputEvent, control: Control, keys: NsDirectionKeys, on_grab: Callable
) -> void:
	if NsEvents.is_pointer(event) or is_foreign(control, event):
		return
	var is_typed := control is LineEdit and event is InputEventKey
	if is_typed and not (event.is_action(&"ui_up") or event.is_action(&"ui_down")):
		return
	var direction := NsFocusSteps.read(control, keys, event)
	if NsEvents.presses(event, NsInventoryInput.GRAB):
		control.accept_event()
		on_grab.call()
	elif direction:
		if NsFocusSteps.leave(control, Rect2(Vector2.ZERO, control.size), direction):
			control.accept_event()
	elif NsDirectionKeys.is_pressed_by(event):
		control.accept_event()


static func _press(button: Button) -> void:
	if not button.disabled:
		button.pressed.emit()
