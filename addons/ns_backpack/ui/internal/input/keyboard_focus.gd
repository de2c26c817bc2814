extends RefCounted
## Finds who has the keyboard. All viewports of a window share one focus, but each reports only its
## own controls.

const NsViewportSpace := preload("../viewport_space.gd")


## The focused control in the viewport of [param node], in one around it, or in one with a view.
static func find_owner(node: Node) -> Control:
	var starts := node.get_tree().get_nodes_in_group(NsViewportSpace.VIEWS)
	starts.push_front(node)
	for start in starts:
		var viewport := start.get_viewport()
		while viewport:
			if viewport.gui_get_focus_owner():
				return viewport.gui_get_focus_owner()
			viewport = viewport.get_parent().get_viewport() if viewport.get_parent() else null
	return null


## Whether a text field has the focus. Keys are then its own, even those that it makes no use of.
static func is_typing(node: Node) -> bool:
	return is_text_field(find_owner(node))


static func is_text_field(control: Control) -> bool:
	return (control is LineEdit or control is TextEdit) and control.get(&"editable")


## Whether [param view] may take the focus: not from a text field, and not from another player.
static func is_free_for(view: NsInventoryView) -> bool:
	var focused := find_owner(view)
	return not focused or not (is_text_field(focused) or is_another_players(focused, view))


static func is_another_players(control: Control, node: Node) -> bool:
	if not control:
		return false
	if control.get_viewport() != node.get_viewport():
		return true
	var device := NsViewportSpace.get_device(control)
	return device >= 0 and device != NsViewportSpace.get_device(node)
