extends Control
## Draws a furnace's bars. The furnace itself has no script: it is an [NsCraftingStation] with the
## recipe in items/smelt_iron.tres and the fuel in burn_coal.tres.

@onready var _station: NsCraftingStation = $Furnace/Station


func _ready() -> void:
	($Smith as NsBackpackAgent).request_open(_station.inventory)


func _process(_delta: float) -> void:
	(%Fire as ProgressBar).value = _station.get_fuel_share()
	(%Progress as ProgressBar).value = _station.get_progress()
