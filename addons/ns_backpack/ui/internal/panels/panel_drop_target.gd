extends NsDropTarget
## A drop target whose hint depends on the item.

var _describe: Callable


## Both take an item and a quantity. [param check] gives a result, and [param describe] a text.
func _init(check: Callable, describe: Callable) -> void:
	super()
	can_drop = check
	_describe = describe
	drag_entered.connect(_write_hint)


func _write_hint() -> void:
	var item := get_carried_item()
	hint = _describe.call(item, get_carried_quantity()) if item else ""
