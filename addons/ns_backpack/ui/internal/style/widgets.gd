extends RefCounted
## Makes the themed controls that the screen and its popups are built from.
## Text is translated by the caller, so that a player's text is never taken for a key.


static func add_label(parent: Node, text: String, type := &"NsText") -> Label:
	var label := Label.new()
	label.text = text
	label.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	_add(parent, label, type)
	return label


## A label that takes the spare width, and is cut short if there is too little.
static func add_title(parent: Node, text: String, type := &"NsHeading") -> Label:
	var label := add_label(parent, text, type)
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	label.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	return label


static func add_button(parent: Node, text: String, action: Callable, type := &"NsButton") -> Button:
	var button := Button.new()
	button.text = text
	button.pressed.connect(action)
	_add(parent, button, type)
	return button


static func add_box(parent: Node, is_vertical: bool, type := &"NsBox") -> BoxContainer:
	var box := BoxContainer.new()
	box.vertical = is_vertical
	box.mouse_filter = Control.MOUSE_FILTER_IGNORE
	box.theme_type_variation = type
	parent.add_child(box)
	return box


static func add_rule(parent: Node) -> Control:
	var rule := HSeparator.new()
	rule.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_add(parent, rule, &"NsRule")
	return rule


## A caption on the left and a value on the right. Gives the value's label.
static func add_row(parent: Node, caption: String, value: String) -> Label:
	var row := add_box(parent, false)
	add_label(row, caption, &"NsCaption").size_flags_horizontal = Control.SIZE_EXPAND_FILL
	return add_label(row, value)


static func add_scroller(parent: Node) -> ScrollContainer:
	var scroller := ScrollContainer.new()
	scroller.size_flags_vertical = Control.SIZE_EXPAND_FILL
	scroller.get_v_scroll_bar().theme_type_variation = &"NsScrollBar"
	scroller.get_h_scroll_bar().theme_type_variation = &"NsScrollBar"
	scroller.theme_type_variation = &"NsScroller"
	parent.add_child(scroller)
	return scroller


static func clear(parent: Node) -> void:
	for child in parent.get_children():
		parent.remove_child(child)
		child.queue_free()


static func _add(parent: Node, control: Control, type: StringName) -> void:
	control.theme_type_variation = type
	control.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	parent.add_child(control)
