class_name GroundLoot
extends Marker3D
## Where an item lies when the raid begins.

## What lies here.
@export var item: ItemDefinition
## How many.
@export var quantity := 1
