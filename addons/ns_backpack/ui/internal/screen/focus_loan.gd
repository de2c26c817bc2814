extends RefCounted
## The keyboard focus of an open screen. It is never taken from a text field or another player, and
## it goes back to the game's control when the screen closes.

const NsKeyboardFocus := preload("../input/keyboard_focus.gd")
const NsOverlay := preload("../overlay.gd")

var _screen: NsInventoryScreen
# Gives the control that should have the keys, or null. Told true, it gives only a view.
var _choose: Callable
var _lender: Control


func _init(screen: NsInventoryScreen, choose: Callable) -> void:
	_screen = screen
	_choose = choose


func is_typing() -> bool:
	return NsKeyboardFocus.is_text_field(_get_focused())


## For a screen that has just opened.
func borrow() -> void:
	if not _is_open():
		return
	if _is_spoken_for():
		# The gamepad needs no focus to work a view.
		var view: NsInventoryView = _choose.call(true)
		if view:
			NsOverlay.of(view).cursor.follow_focus(view)
		return
	if _get_focused() and not _is_inside():
		_lender = _get_focused()
	_take()


## For a screen whose contents have changed. A player who is going through the tabs stays there.
func move() -> void:
	var is_on_tab := _is_inside() and _get_focused().theme_type_variation == &"NsTab"
	if not _is_open() or is_on_tab or NsOverlay.find_carrying(_screen):
		return
	if not _get_focused() or _is_inside() or _is_spoken_for():
		borrow()


## For a screen whose focused control has gone.
func recover() -> void:
	if not _get_focused():
		move()


func give_back() -> void:
	var is_ours := not _get_focused() or _is_inside()
	if is_ours and is_instance_valid(_lender) and _lender.is_visible_in_tree():
		if _lender.focus_mode != Control.FOCUS_NONE:
			_lender.grab_focus()
	_lender = null


func _take() -> void:
	var control: Control = _choose.call(false)
	if control and control.is_visible_in_tree():
		control.grab_focus()


func _is_open() -> bool:
	return is_instance_valid(_screen) and _screen.is_open() and _screen.is_inside_tree()


func _is_spoken_for() -> bool:
	return is_typing() or NsKeyboardFocus.is_another_players(_get_focused(), _screen)


func _get_focused() -> Control:
	var is_placed := is_instance_valid(_screen) and _screen.is_inside_tree()
	return NsKeyboardFocus.find_owner(_screen) if is_placed else null


func _is_inside() -> bool:
	return _get_focused() != null and _screen.is_ancestor_of(_get_focused())
