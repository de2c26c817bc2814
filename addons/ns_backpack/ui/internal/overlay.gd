extends CanvasLayer
## What all views of a viewport share: the cursor, the drag, pending moves and popups.
## It is made when the player first touches a view, so no autoload is needed.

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

var requests := NsRequestTracker.new(self)
var popups := NsPopups.new(self)
var cursor := NsCursor.new(self)
var drag := NsDrag.new(self)


func _init() -> void:
	name = "NsInventoryOverlay"
	layer = LOWEST_LAYER
	# Games often pause while the inventory is open.
	process_mode = PROCESS_MODE_ALWAYS
	for part: Node in [requests, popups, cursor, drag]:
		add_child(part)


## Null if the viewport of [param node] has none yet.
static func find(node: Node) -> NsOverlay:
	var viewport := node.get_viewport()
	if viewport and viewport.has_meta(KEY) and is_instance_valid(viewport.get_meta(KEY)):
		return viewport.get_meta(KEY)
	return null


## The overlay in which an item is being carried that could reach [param node], or null.
static func find_carrying(node: Node) -> NsOverlay:
	var overlay := find(node)
	return overlay if overlay and overlay.drag.is_active() else null


static func of(node: Node) -> NsOverlay:
	var overlay := find(node)
	if not overlay:
		overlay = NsOverlay.new()
		node.get_viewport().set_meta(KEY, overlay)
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
	return shown.is_visible_in_tree() and shown.can_process() and inventory.backpack != null


## Redraws the highlights of all views, and not their tiles.
func repaint() -> void:
	if is_inside_tree():
		for view: NsInventoryView in get_tree().get_nodes_in_group(NsViewportSpace.VIEWS):
			NsHighlightLayer.of(view).queue_redraw()


func get_commands(view: NsInventoryView, item: NsItem) -> NsItemCommands:
	return NsItemCommands.new(self, view, item)


## The item at a place of a view, unless there is none or it awaits an answer.
func get_idle_item(view: NsInventoryView, location: NsLocation) -> NsItem:
	var item := NsItemLayer.of(view).get_item_at(location)
	return item if item and not requests.is_busy(item.id) else null


func find_item(view: NsInventoryView, id: int) -> NsItem:
	return view.inventory.get_item(id)


func check_lift(view: NsInventoryView, item: NsItem) -> bool:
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


func _sort(mode: int, view: NsInventoryView, parent_id: int) -> void:
	requests.submit(view, NsNative.plan_sort(view.agent, view.inventory, parent_id, mode))
