extends Control
## Opens a furnace, which an [NsCraftingPanel] then shows. The furnace has no script: it is an
## [NsCraftingStation] with the recipe in items/smelt_iron.tres and the fuel in burn_coal.tres.


func _ready() -> void:
	($Smith as NsBackpackAgent).request_open(($Furnace as NsBackpack).inventory)
