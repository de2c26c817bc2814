class_name Trader
extends NsBackpackGrid
## A stock that players may look at but not take from. Each deal is one transaction, so a buyer
## with no room keeps their cash. The stock never runs out.

const CASH := preload("res://items/cash.tres")
## A game's own refusals start at 1000.
const TOO_POOR := 1000


func _ready() -> void:
	NsRefusal.register(TOO_POOR, "You do not have enough cash.")


## The trader whose stock is [param stock], or null.
static func of(stock: NsInventory) -> Trader:
	return stock.backpack as Trader if stock else null


## What a trader asks for the whole stack. Each affix adds the plain price again.
static func get_price(item: NsItem) -> int:
	var tag := item.definition.find_fragment(PriceFragment) as PriceFragment
	return tag.price * item.quantity * (1 + item.get_affixes().size()) if tag else 0


## What a trader pays for the whole stack.
static func get_offer(item: NsItem) -> int:
	return floori(get_price(item) / 2.0)


## Whether a trader takes the item. He does not take one that holds anything, which would be lost.
static func wants(item: NsItem) -> bool:
	var is_empty := item.inventory.get_children(item.id).is_empty()
	return get_offer(item) > 0 and is_empty and item.inventory.get_round_count(item.id) == 0


## Gives [param buyer] a copy of a stack in the stock, for cash. Returns OK or a refusal.
func sell_to(buyer: NsInventory, item: NsItem) -> int:
	if item.inventory != inventory:
		return NsRefusal.INVALID
	if buyer.count(CASH) < get_price(item):
		return TOO_POOR
	var deal := func() -> bool:
		return (
			buyer.consume(CASH, get_price(item)) and buyer.add(item.definition, item.quantity) == 0
		)
	return OK if NsInventory.transaction(deal) else NsRefusal.NO_ROOM


## Takes a stack from [param seller], for cash. Returns OK or a refusal.
func buy_from(seller: NsInventory, item: NsItem) -> int:
	if item.inventory != seller or not wants(item):
		return NsRefusal.INVALID
	var deal := func() -> bool:
		return seller.remove(item.id) == OK and seller.add(CASH, get_offer(item)) == 0
	return OK if NsInventory.transaction(deal) else NsRefusal.NO_ROOM


func _can_request(
	_agent: NsBackpackAgent, action: StringName, _item: NsItem, _to: NsLocation
) -> bool:
	return action == &"buy"
