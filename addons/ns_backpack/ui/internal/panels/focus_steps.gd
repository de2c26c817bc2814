extends RefCounted
## Moves the focus on from a button or a list of a panel. Godot's own rules would enter a view at
## its first cell, follow only the first gamepad, and let another player's pad move it.

const NsDirectionKeys := preload("../input/direction_keys.gd")
const NsEvents := preload("../input/events.gd")
const NsNeighbor := preload("../input/neighbor.gd")
const NsOverlay := preload("../overlay.gd")
const NsViewportSpace := preload("../viewport_space.gd")

## A stick that has brought the focus here is still pushed.
const SETTLE_MSEC := 200
const ARRIVED_AT := &"_ns_arrived_at"
const FOCUS_ACTIONS: Array[StringName] = [
	&"ui_left", &"ui_right", &"ui_up", &"ui_down", &"ui_accept", &"ui_select"
]


static func note_arrival(control: Control) -> void:
	control.set_meta(ARRIVED_AT, Time.get_ticks_msec())


## The step that [param event] asks of [param control], or zero.
static func read(control: Control, keys: NsDirectionKeys, event: InputEvent) -> Vector2i:
	var arrived_at: int = control.get_meta(ARRIVED_AT, 0)
	if event is InputEventJoypadMotion and Time.get_ticks_msec() < arrived_at + SETTLE_MSEC:
		return Vector2i.ZERO
	var repeated := keys.poll()
	var pressed := keys.read(event)
	return pressed if pressed else repeated


## Returns whether the press is used up. At the edge of a lone panel it is left to Godot.
static func leave(control: Control, from: Rect2, direction: Vector2i) -> bool:
	var screen := NsViewportSpace.find_screen(control)
	var around: Control = screen
	for ancestor in NsViewportSpace.get_ancestors(control):
		if not screen and ancestor is NsInventoryPanel:
			around = ancestor
	var next := NsNeighbor.new(NsViewportSpace.to_viewport(control, from), direction)
	next.consider_views(control, null)
	if around:
		next.consider_focusable(around)
	if next.location:
		var view := next.control as NsInventoryView
		NsViewportSpace.reveal(view, view.get_location_rect(next.location))
		NsOverlay.of(view).cursor.enter(view, next.location)
	elif next.control:
		next.control.grab_focus()
	return next.control != null or screen != null


## For [method Node._input]. It lends the focus away for the moment of another player's press.
static func let_other_pads_pass(holder: Control, event: InputEvent) -> void:
	if NsEvents.is_for(event, NsViewportSpace.get_device(holder)):
		return
	var focused := holder.get_viewport().gui_get_focus_owner()
	if focused and focused is not NsInventoryView and holder.is_ancestor_of(focused):
		if FOCUS_ACTIONS.any(event.is_action):
			focused.release_focus()
			_take_back.call_deferred(weakref(focused))


static func _take_back(lender: WeakRef) -> void:
	var control: Control = lender.get_ref()
	if control and control.is_visible_in_tree():
		if not control.get_viewport().gui_get_focus_owner():
			control.grab_focus()
