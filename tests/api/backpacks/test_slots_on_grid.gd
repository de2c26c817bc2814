extends "test_slots.gd"


func _init() -> void:
	node_class = "NsBackpackGrid"
