@tool
class_name DamageFragment
extends ItemFragment
## What a round does to a player.

## The health that one hit takes.
@export var damage := 0
