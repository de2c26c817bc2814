@tool
extends Label
## While the game runs, says why an edit of an item's rules does not reach it.

const NsEditorWidgets := preload("editor_widgets.gd")


func _init() -> void:
	text = (
		"The game is running. It reads an item's rules, such as its weight, once, so that peers and "
		+ "saves agree. Restart it to try a change."
	)
	autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	custom_minimum_size.x = NsEditorWidgets.scaled(120)
	add_theme_color_override(&"font_color", NsEditorWidgets.color(&"accent_color"))
	hide()


# The editor has no signal for it.
func _process(_delta: float) -> void:
	visible = EditorInterface.is_playing_scene()
