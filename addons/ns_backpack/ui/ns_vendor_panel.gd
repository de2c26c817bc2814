@icon("../icons/ns_vendor_panel.svg")
class_name NsVendorPanel
extends NsInventoryPanel
## A shop: the offers and goods of the [NsVendor] that the agent has open.
##
## The player sells an item by dropping it on the panel, or from its menu in any view of the same
## agent. Each request names the price that was shown.

# gdlint: disable=load-constant-name
const _Chooser := preload("internal/panels/chooser.gd")
const _ListRow := preload("internal/panels/list_row.gd")
const _RecipeText := preload("internal/panels/recipe_text.gd")
const _SaleTarget := preload("internal/panels/panel_drop_target.gd")
const _Widgets := preload("internal/style/widgets.gd")
# gdlint: enable=load-constant-name

## How a sum of money is written, such as [code]"{0} gold"[/code]. It is translated.
@export var price_format := "{0}":
	set(value):
		price_format = value
		queue_refresh()

var _money: Label
var _purse: Label
var _chooser := _Chooser.new()
var _goods := make_view()
var _hint: Label
var _sale_target := _SaleTarget.new(_check_sale, _show_bid)
# Of the chosen offer, as it was last drawn.
var _seen_price := -1
# By quantity, for the item in hand, as its preview last showed it.
var _seen_bid: Dictionary[int, int] = {}
var _restock: Label


func _init() -> void:
	super()
	var rows := _Widgets.add_box(self, true)
	var sums := _Widgets.add_box(rows, true, &"NsList")
	_money = _Widgets.add_row(sums, "", "")
	_purse = _Widgets.add_row(sums, "", "")
	rows.add_child(_chooser)
	rows.add_child(_goods)
	_hint = _Widgets.add_title(rows, "", &"NsCaption")
	add_child(_sale_target)
	_sale_target.item_dropped.connect(_sell_dropped)
	_goods.price_of = _write_asking_price
	_chooser.list.row_of = _make_row
	_chooser.count_most = _count_most
	_chooser.changed.connect(queue_refresh)
	_chooser.confirmed.connect(_buy_offer)


# No signal tells of the time until a restock.
func _process(_delta: float) -> void:
	var counts_down := is_instance_valid(_restock) and applies() and is_visible_in_tree()
	set_process(counts_down)
	if counts_down and get_selected_offer():
		_restock.text = _RecipeText.format_time(get_vendor().get_restock_time(get_selected_offer()))


## See [method NsInventoryPanel.applies].
func applies() -> bool:
	return super() and get_vendor() != null


## See [method NsInventoryPanel.get_watched_signals].
func get_watched_signals() -> Array[Signal]:
	var signals := super()
	if get_vendor():
		signals.append(get_vendor().changed)
	return signals


## See [method NsInventoryPanel.refresh].
func refresh() -> void:
	var vendor := get_vendor()
	var has_money := not vendor.currency.is_empty()
	_show_sum(_money, tr("Your money"), vendor.get_money_of(agent) if has_money else -1)
	_show_sum(_purse, tr("Vendor's money"), vendor.get_money() if has_money else -1)
	var offers := vendor.offers.filter(_is_listed)
	_chooser.visible = not offers.is_empty()
	_chooser.show_entries(offers, _name_offer)
	if get_selected_offer():
		_show_details(vendor, get_selected_offer())
	_goods.inventory = vendor.inventory
	_goods.visible = vendor.resells or vendor.inventory.get_children(0).size() > 0
	_goods.refresh()
	_sale_target.write_hint()
	_hint.visible = vendor.buys != null
	_hint.text = tr("Drop an item here to sell it")


## Adds Buy to the menus of the goods, and Sell to those of what the vendor would buy.
func extend_menu(menu: NsItemMenu) -> void:
	var item := menu.item
	var is_goods := item.inventory == get_vendor().inventory
	var quantities := [item.quantity, 1] if item.quantity > 1 else [1]
	for quantity: int in quantities:
		var price := _get_price(item, quantity)
		if price <= 0:
			continue
		var id := "buy" if is_goods else "sell"
		var text := tr("Buy for {0}") if is_goods else tr("Sell for {0}")
		if quantity < item.quantity:
			id += "_one"
			text = tr("Buy one for {0}") if is_goods else tr("Sell one for {0}")
		var deal := (_buy_item if is_goods else _sell).bind(item, quantity, price)
		menu.add_entry(id, text.format([format_price(price)]), deal)


## Adds what the vendor would pay.
func extend_tooltip(item: NsItem, lines: Array[String]) -> void:
	if item.inventory != get_vendor().inventory and _get_price(item, item.quantity) > 0:
		lines.append(_describe_sale(item, item.quantity))


## The vendor that the agent has open, or null.
func get_vendor() -> NsVendor:
	if agent:
		for inventory in agent.get_open_inventories():
			if NsVendor.of(inventory):
				return NsVendor.of(inventory)
	return null


## The offer whose terms are shown, or null.
func get_selected_offer() -> NsOffer:
	return _chooser.get_chosen() as NsOffer


## Selects a listed offer, and scrolls to it.
func select_offer(offer: NsOffer) -> void:
	if applies():
		refresh()
	_chooser.choose(offer)


## A sum of money as the panel writes it. Override it for coins of several kinds.
func format_price(price: int) -> String:
	return tr(price_format).format([price])


func _show_sum(label: Label, caption: String, sum: int) -> void:
	label.get_parent_control().visible = sum >= 0
	(label.get_parent().get_child(0) as Label).text = caption
	label.text = format_price(sum)


func _is_listed(offer: NsOffer) -> bool:
	return offer != null


func _name_offer(offer: NsOffer) -> String:
	return _RecipeText.name_outcome(offer.results, offer.ingredients)


func _make_row(index: int) -> _ListRow:
	var offer: NsOffer = _chooser.entries[index]
	var row := _ListRow.new()
	if not applies():
		return row
	var price := get_vendor().get_price(offer, agent)
	var left := get_vendor().get_stock_left(offer, agent)
	var terms := PackedStringArray([format_price(price)] if price > 0 else [])
	if not offer.ingredients.is_empty():
		terms.append(tr("Barter"))
	row.icon = _RecipeText.find_icon(offer.results, offer.ingredients)
	row.texts = [_name_offer(offer), tr("Sold out") if left == 0 else " + ".join(terms)]
	row.is_dimmed = agent.check_buy(get_vendor(), offer) != OK
	return row


func _show_details(vendor: NsVendor, offer: NsOffer) -> void:
	_seen_price = vendor.get_price(offer, agent)
	var result := agent.check_buy(vendor, offer, _chooser.times)
	if _seen_price > 0:
		var total := format_price(_seen_price * _chooser.times)
		_chooser.add_line(tr("Price"), total, result == NsRefusal.CANNOT_AFFORD)
	_chooser.add_ingredients(offer.ingredients, [], agent.get_inventories())
	var left := vendor.get_stock_left(offer, agent)
	if left >= 0:
		_chooser.add_line(tr("In stock"), str(left), result == NsRefusal.SOLD_OUT)
	if vendor.get_restock_time(offer) > 0.0:
		_restock = _chooser.add_line(tr("Restocks in"), "")
		_process(0.0)
	_chooser.show_action(tr("Buy"), result)


## The core has no count for this, so it is asked by halves.
func _count_most() -> int:
	var most := 0
	var too_many := _Chooser.MOST_TIMES + 1
	while applies() and too_many - most > 1:
		var times := (most + too_many) >> 1
		if agent.check_buy(get_vendor(), get_selected_offer(), times) == OK:
			most = times
		else:
			too_many = times
	return most


func _get_price(item: NsItem, quantity: int) -> int:
	if not applies():
		return -1
	if item.inventory == get_vendor().inventory:
		return get_vendor().get_asking_price(item.id, agent, quantity)
	return get_vendor().get_bid(item, agent, quantity) if _is_own(item) else -1


func _is_own(item: NsItem) -> bool:
	return item.inventory in agent.get_inventories()


func _write_asking_price(item: NsItem) -> String:
	var price := _get_price(item, item.quantity)
	return format_price(price) if price > 0 else ""


func _check_sale(item: NsItem, quantity: int) -> int:
	if not applies():
		return NsRefusal.NO_ACCESS
	return agent.check_sell(get_vendor(), item.inventory, item.id, quantity)


func _describe_sale(item: NsItem, quantity: int) -> String:
	return tr("Sell for {0}").format([format_price(_get_price(item, quantity))])


func _show_bid(item: NsItem, quantity: int) -> String:
	_seen_bid = {quantity: _get_price(item, quantity)}
	return _describe_sale(item, quantity)


func _sell_dropped(item: NsItem, quantity: int) -> void:
	var price: int = _seen_bid.get(quantity, _get_price(item, quantity))
	_sell(item, quantity, price)


func _buy_offer() -> void:
	if applies() and get_selected_offer():
		track(agent.request_buy(get_vendor(), get_selected_offer(), _chooser.times, _seen_price))


func _buy_item(item: NsItem, quantity: int, price: int) -> void:
	if applies():
		track(agent.request_buy_item(get_vendor(), item.id, quantity, price))


func _sell(item: NsItem, quantity: int, price: int) -> void:
	if applies():
		track(agent.request_sell(get_vendor(), item.inventory, item.id, quantity, price))
