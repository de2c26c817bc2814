@icon("../icons/ns_inventory_panel.svg")
class_name NsInventoryPanel
extends PanelContainer
## The base of the list, the quick bar, and the panels for crafting, vendors and trade.
##
## Extend it for a panel of your own: override [method refresh], and pass each request to
## [method track]. It works alone, or in a screen with [method NsInventoryScreen.add_panel].

# Its views emit these.
@warning_ignore_start("unused_signal")

## See [signal NsInventoryView.item_used].
signal item_used(item: NsItem)
## See [signal NsInventoryView.item_hovered].
signal item_hovered(item: NsItem)
## See [signal NsInventoryView.menu_opening].
signal menu_opening(menu: NsItemMenu)
## See [signal NsInventoryView.tooltip_opening].
signal tooltip_opening(item: NsItem, lines: Array[String])
## See [signal NsInventoryView.dropping].
signal dropping(drop: NsItemDrop)
## See [signal NsInventoryView.dragging_over].
signal dragging_over(drop: NsItemDrop)
## See [signal NsInventoryView.refused].
signal refused(code: int)

@warning_ignore_restore("unused_signal")

## [method applies] now gives another answer.
signal applies_changed

# A subclass cannot declare a name of its base again, so these leave the usual ones free.
# gdlint: disable=load-constant-name
const _FocusSteps := preload("internal/panels/focus_steps.gd")
const _BaseOverlay := preload("internal/overlay.gd")
const _BaseWidgets := preload("internal/panels/panel_widgets.gd")
const _ViewOptions := preload("internal/panels/view_options.gd")
const _ViewSignals := preload("internal/view_signals.gd")
const _ViewStyle := preload("internal/style/view_style.gd")
const _ViewportSpace := preload("internal/viewport_space.gd")
# gdlint: enable=load-constant-name

const _VIEW_COLUMNS := 6

## The player's agent. While it is another peer's, the panel does not apply, so it may be a part of
## the player's scene.
@export var agent: NsBackpackAgent:
	set = _set_agent,
	get = _get_agent

## If [code]true[/code], the panel hides itself when it ceases to apply, and shows itself when it
## applies again. In between, you may show and hide it.
@export var auto_hide := true

@export_group("Views")

## See [member NsInventoryView.tile_scene].
@export var tile_scene: PackedScene:
	set(value):
		tile_scene = value
		_hand_down()

## See [member NsInventoryView.keep_stock_tile].
@export var keep_stock_tile := false:
	set(value):
		keep_stock_tile = value
		_hand_down()

## See [member NsInventoryView.empty_slot_scene].
@export var empty_slot_scene: PackedScene:
	set(value):
		empty_slot_scene = value
		_hand_down()

## See [member NsInventoryView.tooltip_scene].
@export var tooltip_scene: PackedScene:
	set(value):
		tooltip_scene = value
		_hand_down()

## See [member NsInventoryView.lower_is_better].
@export var lower_is_better: Array[StringName] = []:
	set(value):
		lower_is_better = value
		_hand_down()

## See [member NsInventoryView.carry_mode].
@export_enum("Drag", "Click") var carry_mode := NsInventoryView.CARRY_DRAG:
	set(value):
		carry_mode = value
		_hand_down()

## The one gamepad that works it, or -1 for any.
@export_range(-1, 15) var device := -1:
	set(value):
		device = value
		_hand_down()

## See [member NsInventoryView.usable_tags].
@export var usable_tags: Array[StringName] = [&"usable"]:
	set(value):
		usable_tags = value
		_hand_down()

## See [member NsInventoryView.audio_bus].
@export var audio_bus := &"Master":
	set(value):
		audio_bus = value
		_hand_down()

var _made_views: Array[NsInventoryView] = []
var _watched: Array[Signal] = []
var _awaited: Dictionary[int, bool] = {}
var _is_update_queued := false
var _applied := true
var _was_hidden_by_game := false


func _init() -> void:
	_ViewStyle.install()
	NsInventoryInput.add_defaults()
	theme_type_variation = &"NsPanel"
	add_to_group(_ViewportSpace.SURFACES)
	add_to_group(_BaseWidgets.PANELS)
	set_meta(_ViewportSpace.PLAYER, true)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE, NOTIFICATION_VISIBILITY_CHANGED, NOTIFICATION_TRANSLATION_CHANGED:
			queue_refresh()


func _input(event: InputEvent) -> void:
	_FocusSteps.let_other_pads_pass(self, event)


## Override it to say whether there is anything to show. By default there is while the agent is this
## peer's. It is asked after every change, so keep it cheap.
func applies() -> bool:
	return agent != null and agent.is_local()


## Override it to name the panel's tab in a screen. The text is shown as it is.
func get_title() -> String:
	return tr(String(name).capitalize())


## Override it to bring the controls up to date. It is called at most once for a burst of changes,
## and only while the panel applies and can be seen.
func refresh() -> void:
	pass


## Override it to add the signals after which the panel must be refreshed. By default they are those
## of the agent and of its inventories.
func get_watched_signals() -> Array[Signal]:
	if not agent:
		return []
	var signals: Array[Signal] = [
		agent.ready,
		agent.tree_exited,
		agent.peer_id_changed,
		agent.loot_changed,
		agent.alive_changed
	]
	for inventory in agent.get_inventories():
		signals.append(inventory.changed)
	return signals


## Override it to add entries to an item's menu. While the panel can be seen, it is called for every
## view of the same agent, before that view's [signal NsInventoryView.menu_opening].
func extend_menu(_menu: NsItemMenu) -> void:
	pass


## The same for the lines of an item's tooltip.
func extend_tooltip(_item: NsItem, _lines: Array[String]) -> void:
	pass


## Has [method refresh] called at the end of this frame.
func queue_refresh() -> void:
	if not _is_update_queued:
		_is_update_queued = true
		_update_panel.call_deferred()


## Waits for the answer to [param request] of the agent, and tells the player if it is refused.
func track(request: int) -> void:
	_awaited[request] = true


## Tells the player of an [NsRefusal] code, and emits [signal refused].
func refuse(code: int) -> void:
	if is_inside_tree():
		_BaseOverlay.of(self).popups.show_toast(self, NsRefusal.describe(code))
	refused.emit(code)


## A new view, for you to add as a child. It has the panel's agent and settings, and the panel emits
## its signals.
func make_view() -> NsInventoryView:
	var view := NsInventoryView.new()
	view.columns = _VIEW_COLUMNS
	_ViewSignals.forward(view, self)
	_made_views.append(view)
	_hand_down()
	return view


## The panel's views, shown or not. What you set on one stays set.
func get_views() -> Array[NsInventoryView]:
	var views: Array[NsInventoryView] = []
	views.assign(_made_views.filter(is_instance_valid))
	return views


## Gives the keyboard and the gamepad to the panel's first control. It never takes them by itself.
func take_focus() -> void:
	_update_panel()
	var first := _BaseWidgets.find_focusable(self)
	if first and first.is_visible_in_tree():
		first.grab_focus()


func _get_agent() -> NsBackpackAgent:
	return agent if is_instance_valid(agent) else null


func _set_agent(value: NsBackpackAgent) -> void:
	if agent == value:
		return
	if agent:
		agent.request_finished.disconnect(_on_tracked_answer)
	agent = value
	_awaited.clear()
	if agent:
		agent.request_finished.connect(_on_tracked_answer)
	_hand_down()


func _hand_down() -> void:
	for view in get_views():
		view.agent = agent
		_ViewOptions.hand_down(self, view)
	queue_refresh()


func _update_panel() -> void:
	if not is_inside_tree():
		_is_update_queued = false
		return
	if applies() != _applied:
		_applied = not _applied
		if auto_hide and not _applied:
			_was_hidden_by_game = not visible
		if auto_hide and not _was_hidden_by_game:
			visible = _applied
		applies_changed.emit()
	_is_update_queued = false
	if _applied and is_visible_in_tree():
		refresh()
	_watch_for_refresh(get_watched_signals())


func _watch_for_refresh(signals: Array[Signal]) -> void:
	var listener := _on_watched_signal
	for source in _watched:
		if source not in signals and source.get_object() and source.is_connected(listener):
			source.disconnect(listener)
	_watched = signals
	for source in signals:
		if not source.is_connected(listener):
			source.connect(listener)


# A signal may have arguments.
func _on_watched_signal(_a: Variant = null, _b: Variant = null, _c: Variant = null) -> void:
	queue_refresh()


func _on_tracked_answer(request: int, result: int) -> void:
	if _awaited.erase(request):
		queue_refresh()
		# Only the player or the game cancels, so that needs no telling.
		if result != OK and result != NsRefusal.CANCELLED:
			refuse(result)
