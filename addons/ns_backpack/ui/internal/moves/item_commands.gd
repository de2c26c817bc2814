extends RefCounted
## What the player can do with one item short of dragging it: its menu and its shortcuts.

const NsEvents := preload("../input/events.gd")
const NsItemLayer := preload("../drawing/item_layer.gd")
const NsNative := preload("../native.gd")
const NsOverlay := preload("../overlay.gd")
const NsPanelWidgets := preload("../panels/panel_widgets.gd")
const NsPlan := preload("plan.gd")
const NsViewportSpace := preload("../viewport_space.gd")

## The methods that keys call.
const SHORTCUTS: Dictionary[StringName, StringName] = {
	NsInventoryInput.TRANSFER: &"transfer",
	NsInventoryInput.EQUIP: &"toggle_equipped",
	NsInventoryInput.DROP: &"_drop_unless_pinned",
}
## The methods that a click calls while a modifier is held.
const CLICKS: Dictionary[StringName, StringName] = {
	NsInventoryInput.TRANSFER_MODIFIER: &"transfer",
	NsInventoryInput.EQUIP_MODIFIER: &"toggle_equipped",
}

var _overlay: NsOverlay
var _view: NsInventoryView
var _item: NsItem
var _shown: NsInventory
var _agent: NsBackpackAgent
var _is_for_show: bool


func _init(overlay: NsOverlay, view: NsInventoryView, item: NsItem) -> void:
	_overlay = overlay
	_view = view
	_item = item
	_shown = NsItemLayer.of(view).get_shown()
	_agent = view.agent
	_is_for_show = NsNative.is_for_show(_agent, item.inventory)


## Calls the method [param command], unless the item is unknown or on its way somewhere.
func run(command: StringName) -> void:
	if _item.is_unknown():
		_overlay.requests.refuse(_view, NsRefusal.NOT_SEARCHED)
	elif not _overlay.requests.is_busy(_item.id):
		call(command)


## Returns whether [param event] is a shortcut. A menu opens at [param point] of the viewport.
func run_shortcut(event: InputEvent, point: Vector2) -> bool:
	if NsEvents.presses(event, NsInventoryInput.MENU):
		open_menu(point)
		return true
	for action in SHORTCUTS:
		# Ctrl+G or Alt+Delete is meant for something else.
		if NsEvents.presses(event, action, action == NsInventoryInput.DROP):
			run(SHORTCUTS[action])
			return true
	return false


## Returns whether the modifier that is held makes [param press] a shortcut.
func run_modified_click(press: InputEvent) -> bool:
	for modifier in CLICKS:
		if NsEvents.is_held(modifier, press):
			run(CLICKS[modifier])
			return true
	return false


## Opens the menu at [param point] of the viewport. A finger cannot hover, and gets the tooltip too.
func open_menu(point: Vector2, is_by_finger := false) -> void:
	if _item.is_unknown():
		_overlay.requests.refuse(_view, NsRefusal.NOT_SEARCHED)
		return
	var menu := NsItemMenu.new()
	menu.item = _item
	var timed := _overlay.requests.get_timed_for(_item.id)
	if timed:
		menu.add_entry(&"cancel", tr("Cancel"), _overlay.requests.cancel.bind(timed))
	if not _overlay.requests.is_busy(_item.id):
		_add_entries(menu)
		for panel in NsPanelWidgets.get_panels_of(_view):
			panel.extend_menu(menu)
	_view.menu_opening.emit(menu)
	if is_instance_valid(_view):
		_overlay.popups.show_menu(_view, menu, point)
		if is_by_finger:
			_overlay.popups.describe_for_finger(_view, _item, point)


## What a double click does.
func activate() -> void:
	if _can_open():
		open()
	elif can_use():
		use()
	elif _is_worn_by_player() or _plan_equip():
		toggle_equipped()


func can_use() -> bool:
	if _is_for_show:
		return false
	return _item.definition.tags.any(func(tag: StringName) -> bool: return tag in _view.usable_tags)


func use() -> void:
	if not _may(&"use"):
		_overlay.requests.refuse(_view, NsRefusal.NOT_ALLOWED)
		return
	_submit(NsNative.plan_action(_agent, &"use", _item))
	if is_instance_valid(_view):
		_view.item_used.emit(_item)


func open() -> void:
	_overlay.popups.show_window(_view, _item)


func toggle_equipped() -> void:
	if _is_worn_by_player():
		unequip()
	else:
		equip()


func equip() -> void:
	var plan := _plan_equip()
	if plan:
		_submit(plan)
	elif not _is_for_show and _get_wearers().any(_has_slots):
		_overlay.requests.refuse(_view, NsRefusal.INVALID)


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
	var plan := _plan_drop()
	if not plan or _is_for_show:
		return
	var asked := plan.describe_drop(_view)
	_view.dropping.emit(asked)
	plan.follow(asked)
	if is_instance_valid(_view):
		_submit(plan)


## One key is too easily pressed by mistake for an item that the player has pinned.
func _drop_unless_pinned() -> void:
	if _item.pinned and _plan_drop():
		_overlay.requests.refuse(_view, NsRefusal.PINNED)
	else:
		drop()


func _submit(plan: NsPlan) -> void:
	if not _is_for_show:
		_overlay.requests.submit(_view, plan)


func _add_entries(menu: NsItemMenu) -> void:
	var is_worn := _is_worn_by_player()
	var is_gun := _item.definition.find_fragment(NsFirearmFragment) != null
	var has_rounds := _shown.get_round_count(_item.id) > 0
	var targets := _get_transfer_targets()
	_offer(menu, can_use() and _may(&"use"), &"use", tr("Use"))
	_offer(menu, _can_open(), &"open", tr("Open"))
	_offer(menu, not is_worn and _is_offered(_plan_equip()), &"equip", tr("Equip"))
	var comes_off := is_worn and _is_offered(NsNative.plan_unequip(_agent, _item))
	_offer(menu, comes_off, &"unequip", tr("Unequip"))
	_offer(menu, NsNative.offers_transfer(_agent, _item, targets), &"transfer", tr("Transfer"))
	_offer(menu, NsNative.offers_split(_agent, _item, targets), &"split", tr("Split"))
	_offer(menu, is_gun and _may(&"reload"), &"reload", tr("Reload"))
	_offer(menu, has_rounds and _may(&"unload"), &"unload", tr("Unload"))
	var folds := _shown.can_fold(_item.id) and _may(&"fold")
	_offer(menu, folds and not _item.folded, &"fold", tr("Fold"))
	_offer(menu, folds and _item.folded, &"unfold", tr("Unfold"))
	_offer(menu, _plan_drop() != null and _may(&"drop"), &"drop", tr("Drop"))
	_offer(menu, not _item.pinned and _is_own() and _may(&"pin"), &"pin", tr("Pin"))
	_offer(menu, _item.pinned and _may(&"pin"), &"unpin", tr("Unpin"))


## What the game vetoes is left out. Other refusals are worth telling the player.
func _is_offered(plan: NsPlan) -> bool:
	return plan != null and plan.result != NsRefusal.NOT_ALLOWED


## The entry calls the method that is named [param id], on the item as it is by then.
func _offer(menu: NsItemMenu, applies: bool, id: StringName, text: String) -> void:
	var action := func() -> void:
		var item := _overlay.find_item(_view, _item.id)
		if item:
			_overlay.get_commands(_view, item).run(id)
	if applies and (id == &"open" or not _is_for_show):
		menu.add_entry(id, text, action)


func _may(action: StringName) -> bool:
	return NsNative.offers_action(_agent, action, _shown, _item.id)


func _can_open() -> bool:
	return not (
		_shown.get_grid_sizes(_item.id).is_empty() and _shown.get_slot_names(_item.id).is_empty()
	)


func _is_own() -> bool:
	return not _agent or _item.inventory in _agent.get_inventories()


func _is_worn_by_player() -> bool:
	return _is_own() and not _item.location.slot.is_empty()


func _plan_equip() -> NsPlan:
	return NsNative.plan_equip(_agent, _item, _get_wearers())


func _get_wearers() -> Array[NsInventory]:
	if _agent:
		return _agent.get_inventories()
	var wearers := _get_other_shown()
	wearers.push_front(_item.inventory)
	return wearers


func _has_slots(wearer: NsInventory) -> bool:
	return not wearer.get_slot_names(0).is_empty()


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
