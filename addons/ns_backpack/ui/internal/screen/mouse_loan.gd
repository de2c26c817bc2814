extends RefCounted
## Frees the mouse while any screen is open. The mode is the game's, so it is put back only if the
## game has not chosen another one since.

const FREED: Dictionary[Input.MouseMode, Input.MouseMode] = {
	Input.MOUSE_MODE_CAPTURED: Input.MOUSE_MODE_VISIBLE,
	Input.MOUSE_MODE_HIDDEN: Input.MOUSE_MODE_VISIBLE,
	Input.MOUSE_MODE_CONFINED_HIDDEN: Input.MOUSE_MODE_CONFINED,
}

# There is one mouse for all screens of a split screen.
static var _borrowers: Dictionary[int, bool] = {}
static var _games_mode := Input.MOUSE_MODE_VISIBLE


static func borrow(screen: Control) -> void:
	if _borrowers.is_empty() or Input.mouse_mode in FREED:
		_games_mode = Input.mouse_mode
	_borrowers[screen.get_instance_id()] = true
	if Input.mouse_mode in FREED:
		Input.mouse_mode = FREED[Input.mouse_mode]


static func give_back(screen: Control) -> void:
	if not _borrowers.erase(screen.get_instance_id()) or not _borrowers.is_empty():
		return
	if _games_mode in FREED and Input.mouse_mode == FREED[_games_mode]:
		Input.mouse_mode = _games_mode
