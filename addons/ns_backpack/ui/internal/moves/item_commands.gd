extends RefCounted
## What the player can do with one item short of dragging it: its menu and its shortcuts.

const NsMove := preload("move.gd")
const NsOverlay := preload("../overlay.gd")
const NsPlanner := preload("planner.gd")
const NsViewportSpace := preload("../viewport_space.gd")

var _overlay: NsOverlay
var _view: NsInventoryView
var _item: NsItem
var _planner: NsPlanner


func _init(overlay: NsOverlay, view: NsInventoryView, item: NsItem) -> void:
	_overlay = overlay
	_view = view
	_item = item
	_planner = NsPlanner.new(view.agent, item, item.quantity)


## Opens the menu at [param point] of the viewport.
func open_menu(point: Vector2) -> void:
	var menu := NsItemMenu.new()
	menu.item = _item
	var is_worn := not _item.location.slot.is_empty()
	var is_gun := _item.definition.find_fragment(NsFirearmFragment) != null
	var has_rounds := _item.inventory.get_round_count(_item.id) > 0
	_offer(menu, can_use() and _may(&"use"), &"use", tr("Use"))
	_offer(menu, _can_open(), &"open", tr("Open"))
	_offer(menu, not _is_worn_by_player() and _plan_equip() != null, &"equip", tr("Equip"))
	_offer(menu, is_worn and _is_own(), &"unequip", tr("Unequip"))
	_offer(menu, _can_transfer(), &"transfer", tr("Transfer"))
	_offer(menu, _can_split(), &"split", tr("Split"))
	_offer(menu, is_gun and _may(&"reload"), &"reload", tr("Reload"))
	_offer(menu, has_rounds and _may(&"unload"), &"unload", tr("Unload"))
	_offer(menu, _planner.drop() != null and _may(&"drop"), &"drop", tr("Drop"))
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
	return _item.definition.tags.any(func(tag: StringName) -> bool: return tag in _view.usable_tags)


func use() -> void:
	if _view.agent:
		var number := _view.agent.request_action(&"use", _item.inventory, _item.id)
		_overlay.requests.track(_view, _view.agent, number)
	_view.item_used.emit(_item)


func open() -> void:
	_overlay.popups.show_window(_view, _item)


func toggle_equipped() -> void:
	if _is_worn_by_player():
		unequip()
	else:
		equip()


func equip() -> void:
	var move := _plan_equip()
	if move:
		_overlay.requests.perform(_view, move)


func unequip() -> void:
	_overlay.requests.perform(_view, _planner.unequip())


func transfer() -> void:
	var target := _find_transfer_target()
	if target:
		_overlay.requests.perform(_view, _planner.start(NsMove.NsKind.TRANSFER, target))


func split() -> void:
	_overlay.popups.show_split(_view, _item)


func reload() -> void:
	var request := func(agent: NsBackpackAgent) -> int:
		return agent.request_reload(_item.inventory, _item.id)
	_overlay.requests.run(_view, request, _item.inventory.reload.bind(_item.id))


func unload() -> void:
	var request := func(agent: NsBackpackAgent) -> int:
		return agent.request_unload(_item.inventory, _item.id)
	_overlay.requests.run(_view, request, _item.inventory.unload.bind(_item.id))


func drop() -> void:
	var move := _planner.drop()
	if move:
		_overlay.requests.perform(_view, move)


## The entry calls the method that is named [param id], on the item as it is by then.
func _offer(menu: NsItemMenu, applies: bool, id: StringName, text: String) -> void:
	var action := func() -> void:
		var item := _item.inventory.get_item(_item.id)
		if item:
			_overlay.get_commands(_view, item).call(id)
	if applies:
		menu.add_entry(id, text, action)


func _may(action: StringName) -> bool:
	return NsPlanner.is_allowed(_view, action, _item.id)


## Whether there is a target, and neither end forbids it. A lack of room is told when it is tried.
func _can_transfer() -> bool:
	var target := _find_transfer_target()
	return target != null and _planner.may_transfer_to(target)


## Whether a part of the stack would be allowed anywhere at hand.
func _can_split() -> bool:
	var targets := _get_transfer_candidates()
	targets.append(_item.inventory)
	var part := NsPlanner.new(_view.agent, _item, 1)
	return _item.quantity > 1 and targets.any(part.is_welcome_in)


func _can_open() -> bool:
	var inventory := _item.inventory
	return not (
		inventory.get_grid_sizes(_item.id).is_empty()
		and inventory.get_slot_names(_item.id).is_empty()
	)


func _is_own() -> bool:
	return not _view.agent or _item.inventory in _view.agent.get_inventories()


func _is_worn_by_player() -> bool:
	return _is_own() and not _item.location.slot.is_empty()


func _plan_equip() -> NsMove:
	if _view.agent:
		return _planner.equip(_view.agent.get_inventories())
	var wearers := _get_other_shown()
	wearers.push_front(_item.inventory)
	return _planner.equip(wearers)


## The first candidate that has room, else the first.
func _find_transfer_target() -> NsInventory:
	var candidates := _get_transfer_candidates()
	candidates.erase(_item.inventory)
	for candidate in candidates:
		if candidate.find_free_location(_item.definition):
			return candidate
	return null if candidates.is_empty() else candidates[0]


func _get_transfer_candidates() -> Array[NsInventory]:
	if is_instance_valid(_view.transfer_target) and NsInventory.of(_view.transfer_target):
		return [NsInventory.of(_view.transfer_target)]
	var agent := _view.agent
	if not agent:
		return _get_other_shown()
	if _is_own() and agent.get_loot():
		return [agent.get_loot()]
	return agent.get_inventories()


func _get_other_shown() -> Array[NsInventory]:
	var shown: Array[NsInventory] = []
	for view in NsViewportSpace.get_views(_view):
		if view.inventory != _item.inventory and view.inventory not in shown:
			shown.push_front(view.inventory)
	return shown
