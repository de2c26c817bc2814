@icon("../icons/ns_item_list.svg")
class_name NsItemList
extends NsInventoryPanel
## An inventory as rows, with columns, a filter and a search box.
##
## Its items have the tooltips and menus of a view, and can be carried to and from views. With
## [member read_only] it is a menu to choose an item from. Only the rows that can be seen are drawn.

## The player has selected [param item], or the selected item has gone and this is the next or null.
signal item_selected(item: NsItem)
## The player has double-clicked [param item], or pressed [constant NsInventoryInput.GRAB] on it.
signal item_activated(item: NsItem)

# gdlint: disable=load-constant-name
const _ItemColumns := preload("internal/panels/item_columns.gd")
const _ItemOrder := preload("internal/panels/item_order.gd")
const _ItemRows := preload("internal/panels/item_rows.gd")
const _ListRow := preload("internal/panels/list_row.gd")
const _ListTarget := preload("internal/panels/panel_drop_target.gd")
const _Native := preload("internal/native.gd")
const _PanelWidgets := preload("internal/panels/panel_widgets.gd")
const _RowList := preload("internal/panels/row_list.gd")
const _StandIn := preload("internal/input/stand_in.gd")
const _TextFormat := preload("internal/style/text_format.gd")
const _Widgets := preload("internal/style/widgets.gd")
# gdlint: enable=load-constant-name

## What to list: a backpack of either kind, a world item or a loot container. By default it is the
## agent's first backpack.
@export var backpack: Node:
	set(value):
		backpack = value
		queue_refresh()

## If [code]true[/code], the contents of containers are listed too.
@export var include_contents := false:
	set(value):
		include_contents = value
		queue_refresh()

## If [code]true[/code], the player can only select and activate, and nothing follows from either.
@export var read_only := false:
	set(value):
		read_only = value
		_use.is_read_only = value
		_drop_target.enabled = not value

@export_group("Columns")

## Each is [code]name[/code], [code]category[/code], [code]quantity[/code], [code]weight[/code],
## [code]durability[/code], an id given to [method define_column], or the name of a stat.
@export var columns: Array[StringName] = [&"name", &"quantity"]:
	set(value):
		columns = value
		reload()

## If [code]true[/code], the columns have titles, and a click on one sorts by it.
@export var show_titles := true:
	set(value):
		show_titles = value
		queue_refresh()

## The column to sort by, which need not be shown. If it is empty, the order is the inventory's.
## Sorting a list moves no item.
@export var sort_column := &"":
	set(value):
		sort_column = value
		reload()

## If [code]true[/code], the largest value comes first.
@export var sort_descending := false:
	set(value):
		sort_descending = value
		queue_refresh()

@export_group("Search")

## Only the items that match it are listed.
@export var filter: NsItemFilter:
	set(value):
		filter = value
		reload()

## Only the items whose names have each of its words are listed. Case does not matter.
@export var search_text := "":
	set(value):
		search_text = value
		reload()

## If [code]true[/code], the player can type the [member search_text].
@export var show_search := false:
	set(value):
		show_search = value
		queue_refresh()

## What to list, in place of that of [member backpack].
var inventory: NsInventory:
	set(value):
		inventory = value
		queue_refresh()

## The item whose contents are listed, or 0 for the inventory's own.
var parent_id := 0:
	set(value):
		parent_id = value
		queue_refresh()

var _rows := _RowList.new()
var _stand_in := make_view()
var _use := _ItemRows.new(_rows, _stand_in, _get_item_at)
var _drop_target := _ListTarget.new(_check_drop, _describe_drop)
var _search: LineEdit
var _columns := _ItemColumns.new()
var _order := _ItemOrder.new()
var _ids := PackedInt64Array()
var _selected_id := 0


func _init() -> void:
	super()
	var box := _Widgets.add_box(self, true)
	_search = _PanelWidgets.add_search_box(box, func() -> void: search_text = _search.text)
	box.add_child(_rows)
	_stand_in.parts = 0
	_StandIn.hide_in(_rows, _stand_in)
	_rows.add_child(_drop_target)
	_drop_target.item_dropped.connect(_take)
	_rows.row_of = _make_row
	_rows.selection_changed.connect(_announce_selection)
	_rows.activated.connect(_activate)
	_rows.title_pressed.connect(_sort_by)
	_rows.language_changed.connect(reload)
	menu_opening.connect(_add_move_entry)


## A list applies while it has an inventory, and needs no agent where this peer may change that.
func applies() -> bool:
	return _get_inventory() != null and (not agent or super())


## See [method NsInventoryPanel.get_watched_signals].
func get_watched_signals() -> Array[Signal]:
	var signals := super()
	if is_instance_valid(backpack):
		signals.append_array([backpack.ready, backpack.tree_exited])
	if _get_inventory():
		signals.append_array([_get_inventory().synced, _get_shown().changed])
	return signals


## See [method NsInventoryPanel.refresh].
func refresh() -> void:
	_search.visible = show_search
	if _search.text != search_text:
		_search.text = search_text
	_stand_in.inventory = _get_inventory()
	_order.key_of = _get_key if filter or search_text or sort_column else Callable()
	_order.is_sorted = not sort_column.is_empty()
	_order.is_descending = sort_descending
	_ids = _order.list(_get_shown(), parent_id, include_contents)
	_rows.titles = PackedStringArray(columns.map(_columns.get_title) if show_titles else [])
	_rows.sorted_column = columns.find(sort_column)
	_rows.is_descending = sort_descending
	_rows.empty_text = tr("Nothing found") if search_text else tr("Nothing here")
	var index := _ids.find(_selected_id)
	_rows.show_rows(_ids.size(), index if index >= 0 else mini(_rows.selected, _ids.size() - 1))
	_announce_selection()


## Reads every item again. Call it when you have edited the filter, or when the callable of a column
## would now give another answer.
func reload() -> void:
	_order.forget_all()
	queue_refresh()


## Defines a column of your own, for [member columns]. [param title] is translated.
## [param value_of] takes an [NsItem], and gives a number or a text that is shown as it is.
func define_column(id: StringName, title: String, value_of: Callable) -> void:
	_columns.define(id, title, value_of)
	reload()


## The ids of the listed items, from the top, as of the last refresh.
func get_item_ids() -> PackedInt64Array:
	return _ids.duplicate()


## The selected item, or null.
func get_selected_item() -> NsItem:
	return _get_item_at(_rows.selected)


## Selects the item [param id] and scrolls to it. If it is not listed, nothing is selected.
func select(id: int) -> void:
	if applies():
		refresh()
	_rows.select(_ids.find(id))


## The row of the item [param id], in this control's coordinates. Empty if it cannot be seen.
func get_item_rect(id: int) -> Rect2:
	var rect := _rows.get_visible_rect(_ids.find(id))
	var from_rows := get_global_transform().affine_inverse() * _rows.get_global_transform()
	return from_rows * rect if rect.has_area() else Rect2()


func _get_inventory() -> NsInventory:
	var listed := inventory
	if not listed and is_instance_valid(backpack):
		listed = NsInventory.of(backpack)
	elif not listed and agent and not agent.get_inventories().is_empty():
		listed = agent.get_inventories()[0]
	return listed if listed and listed.backpack else null


func _get_shown() -> NsInventory:
	return _Native.get_shown(agent, _get_inventory())


func _get_item_at(index: int) -> NsItem:
	var is_listed := index >= 0 and index < _ids.size() and applies()
	return _get_shown().get_item(_ids[index]) if is_listed else null


func _get_key(item: NsItem) -> Variant:
	if item.is_unknown() and (filter or search_text):
		return null
	if item.is_unknown():
		return _ItemOrder.LAST
	if filter and not filter.matches(item):
		return null
	if search_text and not _TextFormat.has_words(_TextFormat.get_item_name(item), search_text):
		return null
	var value: Variant = _columns.get_value(sort_column, item) if sort_column else 0
	return value if value is int or value is float else str(value).to_lower()


func _make_row(index: int) -> _ListRow:
	var row := _ListRow.new()
	var item := _get_item_at(index)
	if item and item.is_unknown():
		row.texts = [tr("Not searched yet")]
		row.is_dimmed = true
	elif item:
		row.icon = item.definition.icon
		row.color = item.get_rarity().color if item.get_rarity() else Color.TRANSPARENT
		row.texts = PackedStringArray(columns.map(_columns.get_text.bind(item)))
	return row


func _announce_selection() -> void:
	var item := get_selected_item()
	if (item.id if item else 0) != _selected_id:
		_selected_id = item.id if item else 0
		item_selected.emit(item)


func _activate(index: int) -> void:
	var item := _get_item_at(index)
	if item and item.is_unknown():
		refuse(NsRefusal.NOT_SEARCHED)
	elif item:
		_use.activate(item)
		item_activated.emit(item)


func _sort_by(column: int) -> void:
	sort_descending = columns[column] == sort_column and not sort_descending
	sort_column = columns[column]


func _add_move_entry(menu: NsItemMenu) -> void:
	if menu.item and menu.item.id in _ids:
		_use.add_move_entry(menu)


func _check_drop(item: NsItem, _quantity: int) -> int:
	if not applies() or parent_id != 0:
		return NsRefusal.NOT_ALLOWED
	var plan := _Native.plan_transfer(agent, item, [_get_inventory()])
	return plan.result if plan else OK


func _describe_drop(item: NsItem, _quantity: int) -> String:
	return tr("Transfer") if item.inventory != _get_inventory() else ""


func _take(item: NsItem, quantity: int) -> void:
	if item.inventory == _get_inventory():
		return
	if agent:
		track(agent.request_transfer(item.inventory, item.id, _get_inventory(), quantity))
		return
	if item.inventory.transfer_quantity(item.id, quantity, _get_inventory()) != 0:
		refuse(NsRefusal.NO_ROOM)
