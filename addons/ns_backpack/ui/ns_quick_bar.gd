@icon("../icons/ns_quick_bar.svg")
class_name NsQuickBar
extends NsInventoryPanel
## A row of keys that stand for items which lie anywhere in the agent's inventories.
##
## Unlike an [NsHotbar] it holds nothing. The player binds an item by dropping it on a key, by
## pressing that key over it, or from its menu. A binding follows its item, and when that is used up
## or given away it falls to a like one. Bindings are local to this peer.

## The player has pressed the key [param index], which stands for [param item].
signal activated(index: int, item: NsItem)
## A key was bound or cleared. Falling to a like item, and [method restore_bindings], do not count.
signal bindings_changed

# gdlint: disable=load-constant-name
const _Binding := preload("internal/panels/binding.gd")
const _Events := preload("internal/input/events.gd")
const _KeyNames := preload("internal/input/key_names.gd")
const _KeyTarget := preload("internal/panels/panel_drop_target.gd")
const _Overlay := preload("internal/overlay.gd")
const _PanelWidgets := preload("internal/panels/panel_widgets.gd")
const _QuickSlot := preload("internal/panels/quick_slot.gd")
const _StandIn := preload("internal/input/stand_in.gd")
const _Widgets := preload("internal/style/widgets.gd")
# gdlint: enable=load-constant-name

## How many keys it has.
@export_range(1, 20) var slot_count := 6:
	set(value):
		slot_count = clampi(value, 1, 100)
		_resize()

## The items that can be bound. With none, all can.
@export var filter: NsItemFilter

## The input action of each key. If it is empty, they are those of a hotbar: 1 to 0.
@export var actions: Array[StringName] = []:
	set(value):
		actions = value
		queue_refresh()

## If [code]false[/code], keys and buttons do nothing, and only the pointer works it.
@export var listen_to_input := true

## If [code]true[/code], a key uses its item, or else puts it on or takes it off. If not, it only
## emits [signal activated].
@export var auto_use := true

## The key that a gamepad has chosen with the hotbar's next and previous actions, or -1.
## [constant NsInventoryInput.QUICK_BAR_USE] presses it.
var selected := -1:
	set(value):
		selected = clampi(value, -1, slot_count - 1)
		queue_refresh()

var _row: BoxContainer
var _stand_in := make_view()
var _slots: Array[_QuickSlot] = []
var _bindings: Array[_Binding] = []


func _init() -> void:
	super()
	_PanelWidgets.remove_frame(self)
	_row = _Widgets.add_box(self, false)
	_PanelWidgets.smooth_icons(_row)
	_row.alignment = BoxContainer.ALIGNMENT_CENTER
	_stand_in.theme_type_variation = &"NsHotbar"
	_stand_in.parts = 0
	_StandIn.hide_in(_row, _stand_in)
	_resize()


# Before an open screen, which keeps all keys from the game.
func _shortcut_input(event: InputEvent) -> void:
	var index := _find_key(event)
	var pointed := _Overlay.of(self).get_pointed_item() if index >= 0 else null
	if pointed and bind(index, pointed):
		accept_event()


func _unhandled_input(event: InputEvent) -> void:
	var index := _find_key(event)
	if _listens_to(event) and _Events.is_from_pad(event):
		if _Events.presses(event, NsInventoryInput.QUICK_BAR_USE):
			index = selected
		elif _Events.presses(event, NsInventoryInput.HOTBAR_NEXT):
			selected = posmod(selected + 1, slot_count)
		elif _Events.presses(event, NsInventoryInput.HOTBAR_PREVIOUS):
			selected = posmod(maxi(selected, 0) - 1, slot_count)
	if index >= 0 and _bindings[index].definition:
		accept_event()
		activate(index)


## See [method NsInventoryPanel.refresh].
func refresh() -> void:
	for index in slot_count:
		var slot := _slots[index]
		var action := _get_action(index)
		slot.item = get_item(index)
		slot.definition = _bindings[index].definition
		slot.count = _count_like(slot.item)
		slot.key = _KeyNames.of_action(action, false) if action else ""
		slot.is_selected = index == selected
		slot.refresh()


## Adds Bind to the menus of the player's items while a key is free, and Unbind to a bound one's.
func extend_menu(menu: NsItemMenu) -> void:
	var index := find_item(menu.item.id)
	var free := _bindings.find_custom(
		func(binding: _Binding) -> bool: return not binding.definition
	)
	if index >= 0:
		menu.add_entry(&"unbind", tr("Remove from quick bar"), clear.bind(index))
	elif free >= 0 and _check_item(menu.item, 0) == OK:
		menu.add_entry(&"bind", tr("Add to quick bar"), bind.bind(free, menu.item))


## Lets the key [param index] stand for [param item], and takes that from any other key. Returns
## false if there is no such key, or the item is not the agent's or does not match [member filter].
func bind(index: int, item: NsItem) -> bool:
	if not _has_key(index) or _check_item(item, 0) != OK:
		return false
	if find_item(item.id) >= 0:
		_bindings[find_item(item.id)].bind(null)
	_bindings[index].bind(item)
	_announce()
	return true


## Lets the key [param index] stand for nothing.
func clear(index: int) -> void:
	if _has_key(index) and _bindings[index].definition:
		_bindings[index].bind(null)
		_announce()


## The item that the key [param index] stands for now. Null if it is unbound, or none is left.
func get_item(index: int) -> NsItem:
	return _bindings[index].find(_get_inventories()) if _has_key(index) else null


## The key that stands for the item [param id], or -1.
func find_item(id: int) -> int:
	for index in slot_count:
		if get_item(index) and get_item(index).id == id:
			return index
	return -1


## Does what pressing the key [param index] does. Returns whether it stands for an item.
func activate(index: int) -> bool:
	var item := get_item(index)
	if not item or not is_inside_tree():
		if _has_key(index) and _bindings[index].definition:
			refuse(NsRefusal.MISSING_ITEMS)
		return false
	if auto_use:
		_stand_in.inventory = item.inventory
		var commands := _Overlay.of(self).get_commands(_stand_in, item)
		commands.run(&"use" if commands.can_use() else &"activate")
	activated.emit(index, item)
	return true


## The rectangle of the key [param index], in this control's coordinates.
func get_slot_rect(index: int) -> Rect2:
	return _row.get_transform() * _slots[index].get_rect() if _has_key(index) else Rect2()


## The bindings as plain values, which can be kept as JSON or in an inventory's own data.
func save_bindings() -> Array:
	return _bindings.map(func(binding: _Binding) -> Dictionary: return binding.save())


## Takes what [method save_bindings] gave. The items may be loaded before or after.
func restore_bindings(saved: Array) -> void:
	for index in slot_count:
		_bindings[index].restore(saved[index] if index < saved.size() else null)
	queue_refresh()


func _resize() -> void:
	while _slots.size() > slot_count:
		_row.remove_child(_slots[-1])
		_slots[-1].queue_free()
		_slots.pop_back()
		_bindings.pop_back()
	for index in range(_slots.size(), slot_count):
		var slot := _QuickSlot.new(_stand_in)
		var target := _KeyTarget.new(_check_item, _describe_drop)
		target.item_dropped.connect(_bind_dropped.bind(index))
		slot.pressed.connect(activate.bind(index))
		slot.cleared.connect(clear.bind(index))
		slot.add_child(target)
		_row.add_child(slot)
		_slots.append(slot)
		_bindings.append(_Binding.new())
	selected = selected


func _announce() -> void:
	queue_refresh()
	bindings_changed.emit()


func _has_key(index: int) -> bool:
	return index >= 0 and index < slot_count


func _get_inventories() -> Array[NsInventory]:
	var inventories: Array[NsInventory] = []
	if applies():
		inventories = agent.get_inventories()
	return inventories


func _count_like(item: NsItem) -> int:
	if not item or item.definition.max_stack == 1:
		return 1
	var count := 0
	for inventory in _get_inventories():
		count += inventory.count(item.definition)
	return maxi(count, item.quantity)


func _get_action(index: int) -> StringName:
	if actions.is_empty():
		var has_one := index < NsInventoryInput.HOTBAR_ACTION_COUNT
		return NsInventoryInput.get_hotbar_action(index) if has_one else &""
	return actions[index] if index < actions.size() and InputMap.has_action(actions[index]) else &""


func _listens_to(event: InputEvent) -> bool:
	if not listen_to_input or not event.is_pressed() or not applies():
		return false
	return is_visible_in_tree() and not _PanelWidgets.is_foreign(self, event)


func _find_key(event: InputEvent) -> int:
	if _listens_to(event):
		for index in slot_count:
			if _get_action(index) and _Events.presses(event, _get_action(index)):
				return index
	return -1


func _check_item(item: NsItem, _quantity: int) -> int:
	var is_own := item != null and item.inventory in _get_inventories()
	return OK if is_own and (not filter or filter.matches(item)) else NsRefusal.NOT_ALLOWED


func _describe_drop(_item: NsItem, _quantity: int) -> String:
	return tr("Add to quick bar")


func _bind_dropped(item: NsItem, _quantity: int, index: int) -> void:
	bind(index, item)
