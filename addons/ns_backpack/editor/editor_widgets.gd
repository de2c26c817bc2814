@tool
extends Object
## Small controls in the editor's own style.

const ROWS_IN_SIGHT := 12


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


## Makes [param menu] look like the inspector's own buttons that add something.
static func style_add_menu(menu: MenuButton, text: String, tip: String) -> void:
	menu.text = text
	menu.tooltip_text = tip
	menu.flat = false
	menu.theme_type_variation = &"Button"
	menu.size_flags_horizontal = Control.SIZE_SHRINK_CENTER
	keep_icon(menu, &"Add")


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


## Makes [param tree] as high as its [param rows], or lets it scroll if they are many.
static func fit_height(tree: Tree, rows: int) -> void:
	tree.scroll_vertical_enabled = rows > ROWS_IN_SIGHT
	tree.custom_minimum_size.y = scaled(25 * ROWS_IN_SIGHT) if rows > ROWS_IN_SIGHT else 0.0
	tree.update_minimum_size()


## Where a picture lies when it is fitted into [param area].
static func fit(picture: Texture2D, area: Rect2) -> Rect2:
	var ratio := area.size / picture.get_size().maxf(1.0)
	var fitted := picture.get_size() * minf(ratio.x, ratio.y)
	return Rect2(area.get_center() - fitted / 2.0, fitted)


## The inspector's own editor of a property, among the siblings of one of this addon's tools.
static func find_editor(beside: Control, property: StringName) -> EditorProperty:
	for sibling in beside.get_parent().get_children():
		var editor := sibling as EditorProperty
		if editor != null and editor.get_edited_property() == property:
			return editor
	return null


## Removes the children of [param parent].
static func clear(parent: Node) -> void:
	for child in parent.get_children():
		parent.remove_child(child)
		child.queue_free()
