@tool
class_name PriceFragment
extends ItemFragment
## Lets the trader deal in an item.

## What the trader asks for one. He pays half of it.
@export var price := 0
