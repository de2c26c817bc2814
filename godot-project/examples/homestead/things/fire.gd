extends Sprite2D
## Shows while the furnace works.


func _process(_delta: float) -> void:
	visible = ($"../Backpack/Station" as NsCraftingStation).is_working()
