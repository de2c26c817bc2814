@tool
extends Object
## Small controls in the editor's own style.


## One of the editor's icons.
static func icon(icon_name: StringName) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(icon_name, &"EditorIcons")


## One of the editor's colours, such as [code]accent_color[/code].
static func color(color_name: StringName) -> Color:
	return EditorInterface.get_editor_theme().get_color(color_name, &"Editor")


## A length at the editor's display scale.
static func scaled(pixels: float) -> float:
	return roundf(pixels * EditorInterface.get_editor_scale())


## A button. Without [param text] it is a flat one, for a toolbar.
static func button(text: String, icon_name: StringName, tip: String, action: Callable) -> Button:
	var made := Button.new()
	made.text = text
	made.tooltip_text = tip
	if text.is_empty():
		made.theme_type_variation = &"FlatButton"
	keep_icon(made, icon_name)
	made.pressed.connect(action)
	return made


## Gives [param target] an icon that follows the editor between light and dark themes.
static func keep_icon(target: Button, icon_name: StringName) -> void:
	target.theme_changed.connect(func() -> void: target.icon = icon(icon_name))


## A quiet label for an author's own words, which must not be translated.
static func caption(text := "") -> Label:
	var label := Label.new()
	label.text = text
	label.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	label.self_modulate.a = 0.7
	return label


## Removes the children of [param parent].
static func clear(parent: Node) -> void:
	for child in parent.get_children():
		parent.remove_child(child)
		child.queue_free()
