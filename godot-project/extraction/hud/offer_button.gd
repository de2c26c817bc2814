class_name OfferButton
extends Button
## One offer of a vendor: its goods, what they cost, and how many are left.

const OUT_OF_REACH := Color(0.9, 0.42, 0.38)

## Set it before the button enters the tree.
var offer: NsOffer


func _ready() -> void:
	var goods := offer.results[0]
	(%Icon as TextureRect).texture = goods.definition.icon
	(%Goods as Label).text = _describe(goods.definition, goods.quantity)
	tooltip_text = goods.definition.description


## Shows the price and the stock as they are now for [param agent].
func show_terms(vendor: NsVendor, agent: NsBackpackAgent) -> void:
	var costs := PackedStringArray()
	var price := vendor.get_price(offer, agent)
	if price > 0:
		costs.append("$%d" % price)
	for ingredient in offer.ingredients:
		costs.append(_describe(ingredient.filter.definitions[0], ingredient.quantity))
	var label: Label = %Price
	label.text = " + ".join(costs)
	label.remove_theme_color_override(&"font_color")
	if agent.check_buy(vendor, offer) != OK:
		label.add_theme_color_override(&"font_color", OUT_OF_REACH)
	var left := vendor.get_stock_left(offer, agent)
	var note := "Barter" if offer.ingredients else ""
	(%Stock as Label).text = "Sold out" if left == 0 else "%d left" % left if left > 0 else note
	disabled = left == 0
	modulate.a = 0.5 if disabled else 1.0


func _describe(item: ItemDefinition, quantity: int) -> String:
	return item.display_name if quantity == 1 else "%d × %s" % [quantity, item.display_name]
