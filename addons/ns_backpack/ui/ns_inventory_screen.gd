@icon("../icons/ns_inventory_screen.svg")
class_name NsInventoryScreen
extends Control
## The whole inventory screen of the local player: equipment, portrait, what is carried, and loot.
##
## Put it in a [CanvasLayer] and set [member agent]. It starts closed, fills its parent and scales
## with it. While it is open, no press reaches [method Node._unhandled_input], and it goes on
## working if the game pauses. Panels for crafting, a vendor and a trade appear when they apply.

# Its parts emit these.
@warning_ignore_start("unused_signal")

## The screen has opened.
signal opened
## The screen has closed.
signal closed
## The screen has made a view, which it keeps. What you set on it stays set.
signal view_added(view: NsInventoryView)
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

## Where [method add_panel] puts a control.
enum NsPlace {
	## In a tab of its own, beside those of the loot.
	TAB,
	## Below the equipment slots.
	EQUIPMENT,
	## Below what the player carries.
	CARRIED,
	## Below all columns, as for a quick bar.
	BOTTOM,
}

## The equipment slots.
const PART_EQUIPMENT := 1
## The picture of the agent's 3D body.
const PART_PORTRAIT := 2
## The agent's backpacks, and what it wears that holds items.
const PART_CARRIED := 4
## The inventories that the agent has open.
const PART_LOOT := 8
## The weight, and the lines of [method set_status].
const PART_STATUS := 16
## The bar that lists the controls.
const PART_HINTS := 32
## The button that takes all of the loot.
const PART_TAKE_ALL := 64
## The button that adds to the loot's stacks.
const PART_QUICK_STACK := 128
## The menu for crafting by hand, if the catalog has recipes for that.
const PART_CRAFTING := 256
## The panel of an open station. Without it, a station looks like a chest.
const PART_STATION := 512
## The panel of an open vendor. Without it, only the vendor's goods are shown.
const PART_VENDOR := 1024
## The panel of a trade.
const PART_TRADE := 2048
## Everything.
const PART_ALL := 4095

# gdlint: disable=load-constant-name
const _MouseLoan := preload("internal/screen/mouse_loan.gd")
const _Panels := preload("internal/screen/panels.gd")
const _ScreenInput := preload("internal/screen/screen_input.gd")
const _TradeWatch := preload("internal/screen/trade_watch.gd")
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

## The stock parts to show, as a sum of the [code]PART_[/code] constants. To replace one, leave it
## out and call [method add_panel].
@export_flags(
	"Equipment",
	"Portrait",
	"Carried",
	"Loot",
	"Status",
	"Hints",
	"Take all",
	"Quick-stack",
	"Crafting",
	"Station",
	"Vendor",
	"Trade"
)
var parts := PART_ALL:
	set(value):
		parts = value
		_hand_down()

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

## See [member NsInventoryView.slot_sizes].
@export var slot_sizes: Dictionary[StringName, Vector2i] = {}:
	set(value):
		slot_sizes = value
		_hand_down()

## The heading of the loot, which is not translated. If it is empty, the loot is named after its
## item, its container's [code]display_name[/code] or its node.
var loot_title := "":
	set(value):
		loot_title = value
		_panels.update_texts()

var _is_open := false
var _panels := _Panels.new(self)
var _trade_watch := _TradeWatch.new(self, _panels.side)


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
			_MouseLoan.give_back(self)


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
		_MouseLoan.borrow(self)
	_panels.rebuild()
	_panels.focus.borrow.call_deferred()
	opened.emit()


## Hides the screen, closes the loot, and cancels a trade that it shows.
func close() -> void:
	if not _is_open:
		return
	_is_open = false
	_panels.focus.give_back()
	hide()
	_MouseLoan.give_back(self)
	_panels.rebuild()
	if agent and agent.is_local() and agent.get_loot():
		agent.request_close()
	_trade_watch.cancel()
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


## Shows [param text] as it is for a moment, as the screen does a refusal, and in place of any other
## toast. It works while the screen is closed, so it suits the answers to your own requests.
func show_toast(text: String) -> void:
	_panels.show_toast(text)


## The views that can be seen on the screen now, without those of container windows.
func get_views() -> Array[NsInventoryView]:
	return _panels.get_views()


## Puts a control of your own, which has no parent yet, into the screen. [param title] names its
## tab, and is translated. An [NsInventoryPanel] gets the screen's agent and settings, and shows
## only while it applies. To take the control out again, free it or remove it from its parent.
func add_panel(panel: Control, place := NsPlace.TAB, title := "") -> void:
	if not panel or panel.get_parent():
		push_error("NsInventoryScreen.add_panel() needs a control that has no parent.")
		return
	_panels.add_panel(panel, place, title)


## Opens the screen at the tab of [param panel], such as [method get_crafting_panel].
func show_panel(panel: Control) -> void:
	open()
	_panels.side.select(panel)


## The menu for crafting by hand.
func get_crafting_panel() -> NsCraftingPanel:
	return _panels.side.stock.get_panel(PART_CRAFTING)


## The panel that shows an open station.
func get_station_panel() -> NsCraftingPanel:
	return _panels.side.stock.get_panel(PART_STATION)


## The panel that shows an open vendor.
func get_vendor_panel() -> NsVendorPanel:
	return _panels.side.stock.get_panel(PART_VENDOR)


## The panel that shows invitations and a trade.
func get_trade_panel() -> NsTradePanel:
	return _panels.side.stock.get_panel(PART_TRADE)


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
	_trade_watch.follow(agent)
	_close_if_foreign()
	_panels.rebuild()


func _hand_down() -> void:
	_panels.rebuild()


func _is_foreign() -> bool:
	return agent != null and not agent.is_local()


func _close_if_foreign() -> void:
	if _is_foreign():
		close()


func _on_agent_leaving() -> void:
	close.call_deferred()


func _on_loot_changed() -> void:
	if _is_open:
		_panels.side.follow_loot()
	elif agent.get_loot():
		open()


func _on_request_finished(request: int, result: int) -> void:
	var is_own := _panels.side.note_answer(request)
	if _is_open and result != OK and result != NsRefusal.CANCELLED and is_inside_tree():
		show_toast(NsRefusal.describe(result))
		# Views and panels emit it for their own requests.
		if is_own:
			refused.emit(result)
