@tool
extends Object
## Opens what the inspector has folded. Godot has no call for that, so this presses its buttons.


## Opens the editor of an array, a dictionary or a resource, and shows its present value.
static func unfold(editor: EditorProperty) -> void:
	if editor == null:
		return
	editor.update_property()
	for button: Button in editor.find_children("*", "Button", true, false):
		if button.toggle_mode:
			if not button.button_pressed:
				button.button_pressed = true
				button.pressed.emit()
			return


## Opens the editor of an array, and in it that of [param entry], if that is on its page.
static func unfold_entry(editor: EditorProperty, entry: Resource) -> void:
	if editor == null:
		return
	unfold(editor)
	for inner: EditorProperty in editor.find_children("*", "EditorProperty", true, false):
		var holder := inner.get_edited_object()
		# Each row has just replaced a placeholder, which lasts until the end of the frame.
		if holder == null or inner.is_queued_for_deletion():
			continue
		if is_same(holder.get(inner.get_edited_property()), entry):
			unfold(inner)
			return
