extends RefCounted
## The views and panels of a screen. They last as long as it does, so that what a game sets on one
## stays set. A view that is not in use has no inventory, and so costs nothing.

const NsViewOptions := preload("../panels/view_options.gd")
const NsViewSignals := preload("../view_signals.gd")

var _screen: NsInventoryScreen
var _views: Dictionary[String, NsInventoryView] = {}
var _panels: Array[NsInventoryPanel] = []


func _init(screen: NsInventoryScreen) -> void:
	_screen = screen


## Shows [param inventory] in the view that has this [param role], with [param settings] where the
## game has set no others.
func show(
	role: String, parent: Node, inventory: NsInventory, settings: Dictionary
) -> NsInventoryView:
	var is_new := role not in _views
	if is_new:
		_views[role] = NsInventoryView.new()
		_views[role].show_sort_buttons = true
		NsViewSignals.forward(_views[role], _screen)
		parent.add_child(_views[role])
	var view := _views[role]
	_configure(view)
	for setting: StringName in settings:
		NsViewOptions.give(view, setting, settings[setting])
	view.inventory = inventory
	view.show()
	if is_new:
		_screen.view_added.emit(view)
	return view


func rest(role: String) -> void:
	if role in _views:
		_views[role].inventory = null
		_views[role].hide()


## All whose roles begin with [param prefix], but those in [param kept].
func rest_all(prefix: String, kept: Array[String] = []) -> void:
	for role in _views:
		if role.begins_with(prefix) and role not in kept:
			rest(role)


func search(text: String) -> void:
	for view: NsInventoryView in _views.values():
		NsViewOptions.give(view, &"search_text", text)


func adopt(panel: NsInventoryPanel) -> void:
	if panel not in _panels:
		_panels.append(panel)
		NsViewSignals.forward(panel, _screen)
	hand_down()


func hand_down() -> void:
	_panels.assign(_panels.filter(is_instance_valid))
	for panel in _panels:
		if _screen.is_ancestor_of(panel):
			panel.agent = _screen.agent
			NsViewOptions.hand_down(_screen, panel)


func _configure(view: NsInventoryView) -> void:
	if view.agent != _screen.agent:
		view.agent = _screen.agent
	NsViewOptions.hand_down(_screen, view)
	NsViewOptions.give(view, &"slot_sizes", _screen.slot_sizes)
