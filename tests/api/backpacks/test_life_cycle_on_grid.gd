extends "test_life_cycle.gd"


func _init() -> void:
	node_class = "NsBackpackGrid"
