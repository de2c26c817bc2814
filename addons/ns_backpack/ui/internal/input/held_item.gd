extends RefCounted
## What the player has in hand. It still lies in its inventory, so it cannot be lost from here.

const NsItemLayer := preload("../drawing/item_layer.gd")
const NsOverlay := preload("../overlay.gd")
const NsPlan := preload("../moves/plan.gd")
const NsStandIn := preload("stand_in.gd")
const NsViewportSpace := preload("../viewport_space.gd")

## The view that it lies in, or a stand-in for that.
var view: NsInventoryView:
	get:
		return view if is_instance_valid(view) else null
var item: NsItem:
	set(value):
		item = value
		_inventory = item.inventory
var quantity: int
var turns: int
## The point that is held, in cells from the item's corner.
var grab_offset: Vector2
## Grows whenever [member item] is read anew.
var revision := 0
## The request whose answer decides what is in hand next, or null.
var awaited: NsPlan

var _overlay: NsOverlay
# That of the item, which is asked for several times in a frame.
var _inventory: NsInventory
var _view_revision: int
# Where the item may reappear, if one of the requests that were open when it was lifted is refused.
var _former_views := []
var _spare: NsInventoryView


## With a [param grab_point] of [constant Vector2.INF] it is held by its middle cell.
func _init(source: NsInventoryView, lifted: NsItem, count: int, grab_point: Vector2) -> void:
	_overlay = NsOverlay.of(source)
	view = source
	item = lifted
	quantity = count
	turns = item.location.rotation
	_former_views = _overlay.requests.get_waiting_views()
	var items := NsItemLayer.of(view)
	_view_revision = items.revision
	grab_offset = ((Vector2(item.get_size_at(turns)) - Vector2.ONE) / 2.0).floor() + Vector2.ONE / 2
	if grab_point.is_finite() and items.get_layout().find_area(item.location).is_shaped():
		var corner := view.get_item_rect(item.id).position
		grab_offset = (grab_point - corner) / items.get_style().cell_size


func rotate() -> void:
	grab_offset = Vector2(item.get_size_at(turns).y - grab_offset.y, grab_offset.x)
	turns = (turns + 1) % 4


## Lets the item stay in hand if [param control], such as a tab, puts its view away.
func outlast_view(control: Control) -> void:
	if view == _spare or not view or awaited:
		return
	release()
	var screen := NsViewportSpace.find_screen(control)
	if screen:
		_spare = NsStandIn.add_to(screen, screen)
	else:
		_spare = NsStandIn.add_to(control, NsOverlay.get_origin(view))
	for setting: StringName in [&"agent", &"inventory", &"carry_mode", &"device", &"audio_bus"]:
		_spare.set(setting, view.get(setting))


## Lets go of all that it made or waits for.
func release() -> void:
	if is_instance_valid(_spare):
		_spare.queue_free()
	_spare = null
	awaited = null


## Reads the item anew after a change. False if it has been taken, moved or has spoiled.
func refresh(is_over_target: bool) -> bool:
	if not NsOverlay.is_showing(view, _inventory):
		if not is_over_target or not NsOverlay.is_showing(_spare, _inventory):
			return false
		view = _spare
	elif awaited:
		var requests := _overlay.requests
		return awaited in requests.get_pending() and awaited not in requests.get_timed()
	elif NsItemLayer.of(view).revision == _view_revision:
		return true
	var now := _overlay.find_item(view, item.id)
	if _former_views:
		now = now if now else _follow_rollback()
	elif now and not now.location.equals(item.location):
		return false
	if not now:
		return false
	_view_revision = NsItemLayer.of(view).revision
	quantity = now.quantity if quantity == item.quantity else mini(quantity, now.quantity)
	item = now
	grab_offset = grab_offset.min(Vector2(item.get_size_at(turns)))
	revision += 1
	return true


func _follow_rollback() -> NsItem:
	for entry: Variant in _former_views:
		var former: NsInventoryView = entry if is_instance_valid(entry) else null
		var is_shown := former != null and NsOverlay.is_showing(former, former.inventory)
		var found := _overlay.find_item(former, item.id) if is_shown else null
		if found:
			view = former
			return found
	return null
