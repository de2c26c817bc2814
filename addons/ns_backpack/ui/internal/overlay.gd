extends CanvasLayer
## What one player's views in a viewport share: the cursor, the drag, pending moves and popups.
## It is made when the player first touches a view, so no autoload is needed.

const NsContainerWindow := preload("popups/container_window.gd")
const NsCursor := preload("input/cursor.gd")
const NsDrag := preload("input/drag.gd")
const NsHighlightLayer := preload("drawing/highlight_layer.gd")
const NsItemCommands := preload("moves/item_commands.gd")
const NsItemLayer := preload("drawing/item_layer.gd")
const NsNative := preload("native.gd")
const NsOverlay := preload("overlay.gd")
const NsPopups := preload("popups/popups.gd")
const NsRequestTracker := preload("moves/request_tracker.gd")
const NsViewportSpace := preload("viewport_space.gd")

const KEY := &"_ns_inventory_overlay"
const LOWEST_LAYER := 100

## The player's gamepad, or -1 for any.
var device := -1
var requests := NsRequestTracker.new(self)
var popups := NsPopups.new(self)
var cursor := NsCursor.new(self)
var drag := NsDrag.new(self)


func _init() -> void:
	name = "NsInventoryOverlay"
	layer = LOWEST_LAYER
	set_meta(NsViewportSpace.PLAYER, true)
	# Games often pause while the inventory is open.
	process_mode = PROCESS_MODE_ALWAYS
	for part: Node in [requests, popups, cursor, drag]:
		add_child(part)


## Null if the player that [param node] belongs to has none yet.
static func find(node: Node) -> NsOverlay:
	var found: Variant = _get_by_device(node).get(NsViewportSpace.get_device(node))
	return found if is_instance_valid(found) else null


## The overlay in which an item is being carried that could reach [param node], or null.
static func find_carrying(node: Node) -> NsOverlay:
	for entry: Variant in _get_by_device(node).values():
		var overlay: NsOverlay = entry if is_instance_valid(entry) else null
		if overlay and overlay.drag.is_active():
			if NsViewportSpace.get_device(node) in [-1, overlay.device]:
				return overlay
	return null


static func of(node: Node) -> NsOverlay:
	var overlay := find(node)
	if not overlay:
		overlay = NsOverlay.new()
		overlay.device = NsViewportSpace.get_device(node)
		var by_device := _get_by_device(node)
		by_device[overlay.device] = overlay
		node.get_viewport().set_meta(KEY, by_device)
		node.get_viewport().add_child(overlay, false, INTERNAL_MODE_BACK)
	if node is Control:
		overlay.layer = maxi(overlay.layer, NsViewportSpace.get_layer(node as Control) + 1)
	return overlay


## Whether [param view] still exists, can be seen, is not paused, and shows [param inventory].
static func is_showing(view: Variant, inventory: NsInventory) -> bool:
	if not is_instance_valid(view):
		return false
	var shown: NsInventoryView = view
	if not inventory or shown.inventory != inventory:
		return false
	var face := shown.get_parent_control() if shown.has_meta(NsViewportSpace.STANDS_IN) else shown
	return face and face.is_visible_in_tree() and face.can_process() and inventory.backpack != null


## The view that the window of [param view] was opened from. For any other view, itself.
static func get_origin(view: NsInventoryView) -> NsInventoryView:
	var window := NsContainerWindow.around(view)
	return window.origin if window and window.origin else view


## Redraws the highlights of all views, and not their tiles.
func repaint() -> void:
	for view: NsInventoryView in _get_all_views():
		NsHighlightLayer.of(view).queue_redraw()


## The same, and their progress rings.
func repaint_requests() -> void:
	repaint()
	for view: NsInventoryView in _get_all_views():
		NsHighlightLayer.of(view).progress.queue_redraw()


func get_commands(view: NsInventoryView, item: NsItem) -> NsItemCommands:
	return NsItemCommands.new(self, view, item)


## The item under the mouse or the cursor, or null.
func get_pointed_item() -> NsItem:
	var is_placed := cursor.view != null and cursor.location != null
	return NsItemLayer.of(cursor.view).get_item_at(cursor.location) if is_placed else null


## The item as [param view] shows it now, though its id was provisional. Null if it is gone.
func find_item(view: NsInventoryView, id: int) -> NsItem:
	var shown := NsItemLayer.of(view).get_shown()
	return shown.get_item(view.agent.resolve_id(id) if view.agent else id) if shown else null


## Whether the item can be picked up. The player is told if it has yet to be searched.
func check_lift(view: NsInventoryView, item: NsItem) -> bool:
	if item.is_unknown():
		requests.refuse(view, NsRefusal.NOT_SEARCHED)
		return false
	return can_lift(view) and not requests.is_busy(item.id)


func can_lift(view: NsInventoryView) -> bool:
	return not NsNative.is_for_show(view.agent, view.inventory)


func open_sort_menu(view: NsInventoryView, parent_id: int, point: Vector2) -> void:
	var menu := NsItemMenu.new()
	var sort := _sort.bind(view, parent_id)
	menu.add_entry(&"name", tr("By name"), sort.bind(NsInventory.SORT_BY_NAME))
	menu.add_entry(&"type", tr("By type"), sort.bind(NsInventory.SORT_BY_TYPE))
	menu.add_entry(&"size", tr("By size"), sort.bind(NsInventory.SORT_BY_SIZE))
	popups.show_menu(view, menu, point)


static func _get_by_device(node: Node) -> Dictionary:
	return node.get_viewport().get_meta(KEY, {}) if node.is_inside_tree() else {}


func _get_all_views() -> Array:
	return get_tree().get_nodes_in_group(NsViewportSpace.VIEWS) if is_inside_tree() else []


func _sort(mode: int, view: NsInventoryView, parent_id: int) -> void:
	var plan := NsNative.plan_sort(view.agent, view.inventory, parent_id, mode)
	if parent_id == 0 and view.grid_index <= 0 and (view.first_slot > 0 or view.slot_count > 0):
		var first := view.first_slot
		plan = NsNative.plan_sort_range(view.agent, view.inventory, mode, first, view.slot_count)
	requests.submit(view, plan)
