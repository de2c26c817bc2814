@tool
extends NsDropTarget
## A drop target whose hint depends on the item.

var _describe: Callable
var _described_quantity := 0


## Both take an item and a quantity. [param check] gives a result, and [param describe] a text.
func _init(check: Callable, describe: Callable) -> void:
	super()
	can_drop = check
	_describe = describe
	drag_entered.connect(write_hint)


func write_hint() -> void:
	var item := get_carried_item()
	_described_quantity = get_carried_quantity()
	hint = _describe.call(item, _described_quantity) if item else ""


# What is in hand gets less as the player puts down one after another.
func check_drop(item: NsItem, quantity: int) -> int:
	if get_carried_quantity() != _described_quantity:
		write_hint()
	return super(item, quantity)
