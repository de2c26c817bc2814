@icon("../icons/ns_inventory_screen.svg")
class_name NsInventoryScreen
extends Control
## The whole inventory screen of the local player: equipment, portrait, what is carried, and loot.
##
## Put it in a [CanvasLayer] and set [member agent]. It starts closed, fills its parent and scales
## with it. While it is open, no press reaches [method Node._unhandled_input], and it goes on
## working if the game pauses.

# Its parts emit these.
@warning_ignore_start("unused_signal")

## The screen has opened.
signal opened
## The screen has closed.
signal closed
## See [signal NsInventoryView.item_used].
signal item_used(item: NsItem)
## See [signal NsInventoryView.item_hovered].
signal item_hovered(item: NsItem)
## See [signal NsInventoryView.menu_opening].
signal menu_opening(menu: NsItemMenu)
## See [signal NsInventoryView.tooltip_opening].
signal tooltip_opening(item: NsItem, lines: Array[String])
## See [signal NsInventoryView.refused].
signal refused(code: int)
## See [signal NsInventoryView.dropping].
signal dropping(drop: NsItemDrop)
## See [signal NsInventoryView.dragging_over].
signal dragging_over(drop: NsItemDrop)

@warning_ignore_restore("unused_signal")

# gdlint: disable=load-constant-name
const _Panels := preload("internal/screen/panels.gd")
const _ScreenInput := preload("internal/screen/screen_input.gd")
# gdlint: enable=load-constant-name

## The player's agent. While it is another peer's, the screen stays closed, so the screen may be a
## part of the player's scene.
@export var agent: NsBackpackAgent:
	set = _set_agent,
	get = _get_agent

## If [code]true[/code], [constant NsInventoryInput.TOGGLE] opens and closes the screen.
@export var handle_toggle := true

## If [code]true[/code], a captured or hidden mouse is set free while the screen is open.
@export var release_mouse := true

## In a parent that is larger than this, the screen is magnified. It shrinks only where its contents
## would not fit. A smaller value gives larger cells and text.
@export var reference_size := Vector2i(1280, 720):
	set(value):
		reference_size = value.maxi(1)
		_panels.fit()

## See [member NsInventoryView.usable_tags].
@export var usable_tags: Array[StringName] = [&"usable"]:
	set(value):
		usable_tags = value
		_panels.rebuild()

## See [member NsInventoryView.slot_sizes].
@export var slot_sizes: Dictionary[StringName, Vector2i] = {}:
	set(value):
		slot_sizes = value
		_panels.rebuild()

## See [member NsInventoryView.audio_bus].
@export var audio_bus := &"Master":
	set(value):
		audio_bus = value
		_panels.rebuild()

## The heading of the loot, which is not translated. If it is empty, the loot is named after its
## item, its container's [code]display_name[/code] or its node.
var loot_title := "":
	set(value):
		loot_title = value
		_panels.update_texts()

var _is_open := false
var _mouse_mode := Input.MOUSE_MODE_VISIBLE
var _panels := _Panels.new(self)


func _init() -> void:
	NsInventoryInput.add_defaults()
	hide()
	mouse_force_pass_scroll_events = false
	add_child(_ScreenInput.new(self, _panels), false, INTERNAL_MODE_FRONT)
	add_child(_panels, false, INTERNAL_MODE_FRONT)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_READY:
			visible = _is_open
			# Not before, since the editor saves a new control with a size of 40 by 40.
			if get_parent() is not Container:
				set_anchors_and_offsets_preset(PRESET_FULL_RECT)
		NOTIFICATION_VISIBILITY_CHANGED:
			if is_node_ready() and visible != _is_open:
				toggle()
		NOTIFICATION_EXIT_TREE:
			_restore_mouse()


## Shows the screen, unless its agent is another peer's.
func open() -> void:
	if _is_open:
		return
	if _is_foreign():
		hide()
		return
	if get_parent() is Node2D:
		push_warning("NsInventoryScreen %s cannot fill a Node2D. Put it in a CanvasLayer." % name)
	_is_open = true
	show()
	if release_mouse:
		_mouse_mode = Input.mouse_mode
		if _mouse_mode != Input.MOUSE_MODE_CONFINED:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_panels.rebuild()
	opened.emit()


## Hides the screen, and closes the loot.
func close() -> void:
	if not _is_open:
		return
	_is_open = false
	hide()
	_restore_mouse()
	_panels.rebuild()
	if agent and agent.is_local() and agent.get_loot():
		agent.request_close()
	closed.emit()


## Opens the screen if it is closed, and closes it if it is open.
func toggle() -> void:
	if _is_open:
		close()
	else:
		open()


## Whether the screen is open.
func is_open() -> bool:
	return _is_open


## Adds a line to the status panel, or changes the one that has this [param key]. [param label] and
## [param value] are shown as they are.
func set_status(key: StringName, label: String, value: String) -> void:
	_panels.status.set_line(key, [label, value])


## Removes a line from the status panel, if it is there.
func remove_status(key: StringName) -> void:
	_panels.status.set_line(key, [])


## The views on the screen now, without those of container windows. Most are made anew each time
## that it opens.
func get_views() -> Array[NsInventoryView]:
	return _panels.get_views()


func _get_agent() -> NsBackpackAgent:
	return agent if is_instance_valid(agent) else null


func _set_agent(value: NsBackpackAgent) -> void:
	if agent:
		agent.loot_changed.disconnect(_on_loot_changed)
		agent.peer_id_changed.disconnect(_close_if_foreign)
		agent.request_finished.disconnect(_on_request_finished)
		agent.tree_exiting.disconnect(_on_agent_leaving)
	agent = value
	if agent:
		agent.loot_changed.connect(_on_loot_changed)
		agent.peer_id_changed.connect(_close_if_foreign)
		agent.request_finished.connect(_on_request_finished)
		agent.tree_exiting.connect(_on_agent_leaving)
	_close_if_foreign()
	_panels.rebuild()


func _is_foreign() -> bool:
	return agent != null and not agent.is_local()


func _close_if_foreign() -> void:
	if _is_foreign():
		close()


func _restore_mouse() -> void:
	if _mouse_mode != Input.MOUSE_MODE_VISIBLE:
		Input.mouse_mode = _mouse_mode
		_mouse_mode = Input.MOUSE_MODE_VISIBLE


func _on_agent_leaving() -> void:
	close.call_deferred()


func _on_loot_changed() -> void:
	if agent.get_loot() and not _is_open:
		open()
	elif _is_open:
		_panels.show_loot()


func _on_request_finished(_request: int, result: int) -> void:
	if _is_open and result != OK and is_inside_tree():
		_panels.show_refusal(result)
