class_name Shop
extends GridContainer
## A vendor's offers as buttons, and its prices in the screen's menus and tooltips. It only draws
## and asks: the vendor sets every price, and the screen shows any refusal.

const OFFER_BUTTON := preload("res://extraction/hud/offer_button.tscn")

var _agent: NsBackpackAgent
var _vendor: NsVendor


## [param shelf] is the screen's view of the vendor's backpack, which this is to stand above.
func _init(screen: NsInventoryScreen, shelf: NsInventoryView) -> void:
	_agent = screen.agent
	_vendor = NsVendor.of(shelf.inventory)
	columns = 2
	for offer in _vendor.offers:
		var button: OfferButton = OFFER_BUTTON.instantiate()
		button.offer = offer
		button.pressed.connect(_agent.request_buy.bind(_vendor, offer))
		add_child(button)
	ready.connect(_refresh)
	_vendor.changed.connect(_refresh)
	for inventory in _agent.get_inventories():
		inventory.changed.connect(_refresh)
	screen.menu_opening.connect(_add_entries)
	screen.tooltip_opening.connect(_add_price)
	shelf.focus_exited.connect(_take_focus_from_below)


# The screen's cursor moves only between views, and would pass the buttons by.
func _take_focus_from_below() -> void:
	if Input.is_action_pressed(&"ui_up"):
		(get_child(-columns) as Control).grab_focus.call_deferred()


func _refresh() -> void:
	for button: OfferButton in get_children():
		button.show_terms(_vendor, _agent)


func _add_entries(menu: NsItemMenu) -> void:
	var item := menu.item
	var price := _get_price(item)
	if price == 0:
		return
	if item.inventory == _vendor.inventory:
		var buy := _agent.request_buy_item.bind(_vendor, item.id, item.quantity, price)
		menu.add_entry(&"buy", "Buy for $%d" % price, buy)
	else:
		var sell := _agent.request_sell.bind(_vendor, item.inventory, item.id, item.quantity, price)
		menu.add_entry(&"sell", "Sell for $%d" % price, sell)


func _add_price(item: NsItem, lines: Array[String]) -> void:
	var price := _get_price(item)
	if price > 0:
		var deal := "buy" if item.inventory == _vendor.inventory else "sell"
		lines.append("Right-click to %s for $%d" % [deal, price])


# It is 0 for what the vendor does not deal in.
func _get_price(item: NsItem) -> int:
	if item.inventory == _vendor.inventory:
		return _vendor.get_asking_price(item.id, _agent)
	return _vendor.get_bid(item, _agent)
