@tool
@icon("../icons/ns_inventory_view.svg")
class_name NsInventoryView
extends Control
## Draws an inventory, and lets the player rearrange it by mouse, touch, keyboard or gamepad.
##
## Set [member backpack], and it works. Items can be dragged between any views of one viewport.
## The view takes the size that its contents need, so put a large one in a [ScrollContainer].
## In the editor it shows the start items of its backpack, or empty slots if it has none yet.
## Its theme type is [code]NsInventoryView[/code].

# Its parts emit these.
@warning_ignore_start("unused_signal")

## The player chose to use [param item]. With an [member agent], the action [code]use[/code] is
## requested too.
signal item_used(item: NsItem)
## The pointer or the cursor came to [param item], or with null, left it.
signal item_hovered(item: NsItem)
## A context menu is about to open, and its entries may be changed.
signal menu_opening(menu: NsItemMenu)
## A tooltip is about to open. What is appended to [param lines] is shown at its end.
signal tooltip_opening(item: NsItem, lines: Array[String])
## Something that the player began in this view was refused, with an [NsRefusal] code.
signal refused(code: int)
## The player has put an item down on this view, or has taken one from it to the world or to an
## [NsDropTarget]. No request has been made yet, and a handler may accept or refuse the drop.
signal dropping(drop: NsItemDrop)
## As [signal dropping], for each place that the item is carried over. It decides only the preview.
signal dragging_over(drop: NsItemDrop)

@warning_ignore_restore("unused_signal")

## Equipment slots, or an item's mounts.
const PART_SLOTS := 1
## The first grid: a backpack's numbered slots.
const PART_MAIN_GRID := 2
## All further grids.
const PART_EXTRA_GRIDS := 4
## The grids and mounts of worn items.
const PART_WORN := 8
## Everything.
const PART_ALL := PART_SLOTS | PART_MAIN_GRID | PART_EXTRA_GRIDS | PART_WORN

## An item is carried while a button or a finger holds it.
const CARRY_DRAG := 0
## A click picks an item up, and the next puts it down. A right click takes half, or puts down one.
const CARRY_CLICK := 1

# gdlint: disable=load-constant-name
const _EditorPreview := preload("internal/drawing/editor_preview.gd")
const _HighlightLayer := preload("internal/drawing/highlight_layer.gd")
const _ItemLayer := preload("internal/drawing/item_layer.gd")
const _Overlay := preload("internal/overlay.gd")
const _Pointer := preload("internal/input/pointer.gd")
const _ThemeLookup := preload("internal/style/theme_lookup.gd")
const _ViewStyle := preload("internal/style/view_style.gd")
const _ViewportSpace := preload("internal/viewport_space.gd")
# gdlint: enable=load-constant-name

## What to show: a backpack of either kind, a world item or a loot container.
@export var backpack: Node:
	set = _set_backpack,
	get = _get_backpack

## Who acts. Without an agent the view changes the inventory itself, which a client cannot do.
## While the agent is another peer's, the view is empty, so it may be a part of the player's scene.
@export var agent: NsBackpackAgent:
	set = _set_agent,
	get = _get_agent

## The backpack that a quick transfer goes to. By default it goes between the agent's own
## inventories and its loot, or else to that of another visible view.
@export var transfer_target: Node

## Items with one of these tags get the menu entry "Use".
@export var usable_tags: Array[StringName] = [&"usable"]

## The bus that plays the items' [member ItemDefinition.pickup_sound] and
## [member ItemDefinition.drop_sound].
@export var audio_bus := &"Master"

@export_group("Input")

## How the player picks items up here: [constant CARRY_DRAG] or [constant CARRY_CLICK].
@export_enum("Drag", "Click") var carry_mode := CARRY_DRAG

## The one gamepad that works this view, or -1 for any. Views with the same value belong to one
## player, who has a cursor of their own and carries items among those views only.
@export_range(-1, 15) var device := -1

@export_group("Layout")

## Which parts to show, as a sum of the [code]PART_[/code] constants.
@export_flags("Slots", "Main grid", "Extra grids", "Worn") var parts := PART_ALL:
	set(value):
		parts = value
		_invalidate()

## The named slots to show, in this order. If it is empty, all are shown.
@export var slot_names: Array[StringName] = []:
	set(value):
		slot_names = value
		_invalidate()

## The sizes of named slots, in cells. Others are wide if the catalog has a long item for them.
@export var slot_sizes: Dictionary[StringName, Vector2i] = {}:
	set(value):
		slot_sizes = value
		_invalidate()

## The first of the numbered slots to show, counted from 0.
@export_range(0, 100, 1, "or_greater") var first_slot := 0:
	set(value):
		first_slot = maxi(value, 0)
		_invalidate()

## How many of the numbered slots to show. With 0 they are shown to the end.
@export_range(0, 100, 1, "or_greater") var slot_count := 0:
	set(value):
		slot_count = maxi(value, 0)
		_invalidate()

## The one grid to show, with no named slots and nothing worn. With -1, [member parts] decides.
@export_range(-1, 8, 1, "or_greater") var grid_index := -1:
	set(value):
		grid_index = value
		_invalidate()

## The width, in cells, at which slots and grids wrap. With 0 it is the view's own, or at least 10.
@export_range(0, 32, 1, "or_greater") var columns := 0:
	set(value):
		columns = value
		_invalidate()

## If [code]true[/code], grids get a heading with a sort button.
@export var show_sort_buttons := false:
	set(value):
		show_sort_buttons = value
		_invalidate()

@export_group("Look")

## Stands for each item in place of the stock tile. Its root is a [Control], whose method
## [code]set_item(item: NsItem)[/code] is called whenever it has an item to show.
@export var tile_scene: PackedScene:
	set(value):
		tile_scene = value
		_item_layer.restyle()

## If [code]true[/code], the stock tile stays beneath [member tile_scene] and [member draw_tile].
@export var keep_stock_tile := false:
	set(value):
		keep_stock_tile = value
		refresh()

## Stands in each empty slot or cell. Its root's variable [code]location[/code] is set, and its
## [code]set_item()[/code] gets null, or the item that blocks the slot.
@export var empty_slot_scene: PackedScene:
	set(value):
		empty_slot_scene = value
		_item_layer.restyle()

## Takes the place of the stock tooltip. Its root's [code]set_item()[/code] gets the item.
@export var tooltip_scene: PackedScene

## The stats for which a tooltip shows less than what is worn as a gain, such as recoil.
@export var lower_is_better: Array[StringName] = []

@export_group("Search")

## Items whose names lack this text are dimmed. Case does not matter.
@export var search_text := "":
	set(value):
		search_text = value
		refresh()

## Items that do not match it are dimmed.
@export var filter: NsItemFilter:
	set(value):
		filter = value
		refresh()

## Draws each item in place of the stock tile. It takes a [CanvasItem] to draw on, the [NsItem] and
## its [Rect2].
var draw_tile: Callable:
	set(value):
		draw_tile = value
		refresh()

## Draws in each empty slot or cell. It takes a [CanvasItem] to draw on, the [NsLocation], its
## [Rect2], and the [NsItem] that blocks the slot or null.
var draw_empty_slot: Callable:
	set(value):
		draw_empty_slot = value
		refresh()

## Takes an [NsItem], and gives the [Color] of its name and edge, or null for that of its rarity.
var color_of: Callable:
	set(value):
		color_of = value
		refresh()

## Takes an [NsItem], and gives the price to show on its tile and in its tooltip, or "" for none.
var price_of: Callable:
	set(value):
		price_of = value
		refresh()

## The inventory that is shown. Setting [member backpack] sets it. On a client it is the server's
## state, and the view draws that with the agent's pending requests applied.
var inventory: NsInventory:
	set = _set_inventory

## The item whose contents are shown, or 0 for the inventory's own.
var parent_id := 0:
	set(value):
		parent_id = value
		_invalidate()

## Outline colors by item id. Changing an entry does not redraw them: assign the dictionary.
var highlights: Dictionary[int, Color] = {}:
	set(value):
		highlights = value
		_highlight_layer.queue_redraw()

# The addon's other scripts find each layer by its `of(view)`.
var _item_layer := _ItemLayer.new(self)
var _highlight_layer := _HighlightLayer.new(self, _item_layer)
var _pointer := _Pointer.new(self)
var _editor_preview: _EditorPreview


func _init() -> void:
	_ViewStyle.install()
	theme_type_variation = &"NsInventoryView"
	focus_mode = FOCUS_ALL
	mouse_filter = MOUSE_FILTER_PASS
	_item_layer.invalidated.connect(update_minimum_size)
	add_child(_item_layer, false, INTERNAL_MODE_FRONT)
	add_child(_highlight_layer, false, INTERNAL_MODE_FRONT)
	if Engine.is_editor_hint():
		_editor_preview = _EditorPreview.new(self)
		add_child(_editor_preview, false, INTERNAL_MODE_FRONT)
		return
	NsInventoryInput.add_defaults()
	add_to_group(_ViewportSpace.VIEWS)
	gui_input.connect(_pointer.handle)
	mouse_exited.connect(_pointer.leave)


# Notifications and signals, unlike virtual methods, still work when a game extends this class.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			if not Engine.is_editor_hint():
				_ThemeLookup.smooth_icons(self)
		NOTIFICATION_THEME_CHANGED, NOTIFICATION_TRANSLATION_CHANGED:
			_item_layer.restyle()
		NOTIFICATION_RESIZED:
			if _item_layer.depends_on_width():
				_invalidate()
		NOTIFICATION_FOCUS_ENTER:
			_pointer.take_focus.call_deferred()
		NOTIFICATION_FOCUS_EXIT:
			_highlight_layer.queue_redraw()


func _get_minimum_size() -> Vector2:
	return _item_layer.get_layout().minimum_size


## The place at [param point], in this control's coordinates. Null if there is none.
func get_location_at(point: Vector2) -> NsLocation:
	return _item_layer.get_layout().location_at(point)


## The rectangle of the cell or slot at [param location]. Empty if it is not shown.
func get_location_rect(location: NsLocation) -> Rect2:
	return _item_layer.get_layout().rect_of(location)


## The rectangle of the item [param id]. Empty if it is not shown.
func get_item_rect(id: int) -> Rect2:
	var tile := _item_layer.get_tile(id)
	return tile.rect if tile else Rect2()


## Draws the items again. Call it when one of your callables would now give another answer.
func refresh() -> void:
	_item_layer.refresh()


## Whether the player is dragging an item out of this view.
func is_dragging() -> bool:
	var overlay := _Overlay.find(self)
	return overlay != null and overlay.drag.is_from(self)


## Ends a drag out of this view, and moves nothing.
func cancel_drag() -> void:
	if is_dragging():
		_Overlay.find(self).drag.cancel()


func _get_agent() -> NsBackpackAgent:
	return agent if is_instance_valid(agent) else null


func _set_agent(value: NsBackpackAgent) -> void:
	agent = value
	_item_layer.follow()


func _get_backpack() -> Node:
	return backpack if is_instance_valid(backpack) else null


func _set_backpack(value: Node) -> void:
	if backpack and backpack.ready.is_connected(_follow_backpack):
		backpack.ready.disconnect(_follow_backpack)
	backpack = value
	# A world item or a loot container may have no inventory until it is ready.
	if value and not value.is_node_ready():
		value.ready.connect(_follow_backpack)
	_follow_backpack()


func _follow_backpack() -> void:
	if _editor_preview:
		_editor_preview.queue_refresh()
		return
	inventory = NsInventory.of(backpack) if backpack else null
	if backpack and backpack.is_node_ready() and not inventory:
		push_error("NsInventoryView: %s has no inventory to show." % backpack.name)


func _set_inventory(value: NsInventory) -> void:
	if inventory != value:
		inventory = value
		_item_layer.follow()


func _invalidate() -> void:
	_item_layer.invalidate()
