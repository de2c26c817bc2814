extends Control
## A bag of shaped items, in which gems and whetstones strengthen the weapons that they touch.

const BOOSTED := Color("f2b84d")

@onready var _bag := NsInventory.of($Bag)
@onready var _view: NsInventoryView = %BagView


func _ready() -> void:
	_bag.changed.connect(_add_up_power)
	_add_up_power()


func _add_up_power() -> void:
	var total := 0
	var highlights: Dictionary[int, Color] = {}
	for item: NsItem in _bag.get_items():
		var bonus := _get_bonus(item)
		total += _get_power(item).power + bonus
		if bonus > 0:
			highlights[item.id] = BOOSTED
	_view.highlights = highlights
	(%Power as Label).text = "Power %d" % total


func _get_bonus(item: NsItem) -> int:
	var bonus := 0
	if item.definition.category == &"weapon":
		for neighbor: NsItem in _bag.get_neighbors(item.id):
			bonus += _get_power(neighbor).bonus
	return bonus


func _get_power(item: NsItem) -> PowerFragment:
	var fragment := item.definition.find_fragment(PowerFragment) as PowerFragment
	return fragment if fragment else PowerFragment.new()


func _on_tooltip_opening(item: NsItem, lines: Array[String]) -> void:
	if _get_bonus(item) > 0:
		lines.append("+%d from its neighbors" % _get_bonus(item))
