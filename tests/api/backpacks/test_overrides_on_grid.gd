extends "test_overrides.gd"


func _init() -> void:
	node_class = "NsBackpackGrid"
