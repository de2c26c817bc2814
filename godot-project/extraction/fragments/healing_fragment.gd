@tool
class_name HealingFragment
extends ItemFragment
## Lets a player use an item up to heal.

## How much one restores.
@export var health := 0
