extends RefCounted
## Passes on the signals of a view that the addon made itself, and a game is not connected to.

const NAMES: Array[StringName] = [
	&"item_used",
	&"item_hovered",
	&"menu_opening",
	&"tooltip_opening",
	&"refused",
	&"dropping",
	&"dragging_over",
]


## [param view] may be a panel, and [param receiver] is a screen, a panel or another view.
static func forward(view: Control, receiver: Control) -> void:
	for signal_name in NAMES:
		view.connect(signal_name, Signal(receiver, signal_name).emit)
