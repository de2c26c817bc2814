extends "test_hooks.gd"


func _init() -> void:
	node_class = "NsBackpackGrid"
