@tool
class_name PowerFragment
extends ItemFragment
## A game's own fragment: what an item adds to a fight.

## The item's own strength.
@export var power := 0
## What it adds to each weapon that it touches on a grid.
@export var bonus := 0
