extends RefCounted
## What the player can do with one item short of dragging it: its menu and its shortcuts.

const NsNative := preload("../native.gd")
const NsOverlay := preload("../overlay.gd")
const NsPlan := preload("plan.gd")
const NsViewportSpace := preload("../viewport_space.gd")

var _overlay: NsOverlay
var _view: NsInventoryView
var _item: NsItem
var _agent: NsBackpackAgent
var _is_for_show: bool


func _init(overlay: NsOverlay, view: NsInventoryView, item: NsItem) -> void:
	_overlay = overlay
	_view = view
	_item = item
	_agent = view.agent
	_is_for_show = NsNative.is_for_show(_agent, item.inventory)


## Opens the menu at [param point] of the viewport.
func open_menu(point: Vector2) -> void:
	var menu := NsItemMenu.new()
	menu.item = _item
	var is_worn := not _item.location.slot.is_empty()
	var is_gun := _item.definition.find_fragment(NsFirearmFragment) != null
	var has_rounds := _item.inventory.get_round_count(_item.id) > 0
	var targets := _get_transfer_targets()
	_offer(menu, can_use() and _may(&"use"), &"use", tr("Use"))
	_offer(menu, _can_open(), &"open", tr("Open"))
	_offer(menu, not _is_worn_by_player() and _plan_equip() != null, &"equip", tr("Equip"))
	_offer(menu, is_worn and _is_own(), &"unequip", tr("Unequip"))
	_offer(menu, NsNative.offers_transfer(_agent, _item, targets), &"transfer", tr("Transfer"))
	_offer(menu, NsNative.offers_split(_agent, _item, targets), &"split", tr("Split"))
	_offer(menu, is_gun and _may(&"reload"), &"reload", tr("Reload"))
	_offer(menu, has_rounds and _may(&"unload"), &"unload", tr("Unload"))
	var folds := _item.inventory.can_fold(_item.id) and _may(&"fold")
	_offer(menu, folds and not _item.folded, &"fold", tr("Fold"))
	_offer(menu, folds and _item.folded, &"unfold", tr("Unfold"))
	_offer(menu, _plan_drop() != null and _may(&"drop"), &"drop", tr("Drop"))
	_offer(menu, not _item.pinned and _is_own() and _may(&"pin"), &"pin", tr("Pin"))
	_offer(menu, _item.pinned and _may(&"pin"), &"unpin", tr("Unpin"))
	_view.menu_opening.emit(menu)
	if is_instance_valid(_view):
		_overlay.popups.show_menu(_view, menu, point)


## What a double click does.
func activate() -> void:
	if _can_open():
		open()
	elif can_use():
		use()
	else:
		toggle_equipped()


func can_use() -> bool:
	if _is_for_show:
		return false
	return _item.definition.tags.any(func(tag: StringName) -> bool: return tag in _view.usable_tags)


func use() -> void:
	_submit(NsNative.plan_action(_agent, &"use", _item))
	_view.item_used.emit(_item)


func open() -> void:
	_overlay.popups.show_window(_view, _item)


func toggle_equipped() -> void:
	if _is_worn_by_player():
		unequip()
	else:
		equip()


func equip() -> void:
	_submit(_plan_equip())


func unequip() -> void:
	_submit(NsNative.plan_unequip(_agent, _item))


func transfer() -> void:
	_submit(NsNative.plan_transfer(_agent, _item, _get_transfer_targets()))


func split() -> void:
	_overlay.popups.show_split(_view, _item)


func reload() -> void:
	_submit(NsNative.plan_reload(_agent, _item))


func unload() -> void:
	_submit(NsNative.plan_unload(_agent, _item))


func fold() -> void:
	_submit(NsNative.plan_fold(_agent, _item, true))


func unfold() -> void:
	_submit(NsNative.plan_fold(_agent, _item, false))


func pin() -> void:
	_submit(NsNative.plan_pin(_agent, _item, true))


func unpin() -> void:
	_submit(NsNative.plan_pin(_agent, _item, false))


func drop() -> void:
	_submit(_plan_drop())


func _submit(plan: NsPlan) -> void:
	if not _is_for_show:
		_overlay.requests.submit(_view, plan)


## The entry calls the method that is named [param id], on the item as it is by then.
func _offer(menu: NsItemMenu, applies: bool, id: StringName, text: String) -> void:
	var action := func() -> void:
		var item := _item.inventory.get_item(_item.id)
		if item:
			_overlay.get_commands(_view, item).call(id)
	if applies and (id == &"open" or not _is_for_show):
		menu.add_entry(id, text, action)


func _may(action: StringName) -> bool:
	return NsNative.offers_action(_agent, action, _item.inventory, _item.id)


func _can_open() -> bool:
	var inventory := _item.inventory
	return not (
		inventory.get_grid_sizes(_item.id).is_empty()
		and inventory.get_slot_names(_item.id).is_empty()
	)


func _is_own() -> bool:
	return not _agent or _item.inventory in _agent.get_inventories()


func _is_worn_by_player() -> bool:
	return _is_own() and not _item.location.slot.is_empty()


func _plan_equip() -> NsPlan:
	if _agent:
		return NsNative.plan_equip(_agent, _item, _agent.get_inventories())
	var wearers := _get_other_shown()
	wearers.push_front(_item.inventory)
	return NsNative.plan_equip(null, _item, wearers)


func _plan_drop() -> NsPlan:
	return NsNative.plan_drop_to_world(_agent, _item, _item.quantity)


func _get_transfer_targets() -> Array[NsInventory]:
	if is_instance_valid(_view.transfer_target) and NsInventory.of(_view.transfer_target):
		return [NsInventory.of(_view.transfer_target)]
	if not _agent:
		return _get_other_shown()
	var loot := _agent.get_loot()
	if _is_own() and loot and not NsNative.is_for_show(_agent, loot):
		return [loot]
	return _agent.get_inventories()


func _get_other_shown() -> Array[NsInventory]:
	var shown: Array[NsInventory] = []
	for view in NsViewportSpace.get_views(_view):
		var is_other := view.inventory != _item.inventory and view.inventory not in shown
		if is_other and _overlay.can_lift(view):
			shown.push_front(view.inventory)
	return shown
