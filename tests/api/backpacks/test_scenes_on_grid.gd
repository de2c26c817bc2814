extends "test_scenes.gd"


func _init() -> void:
	node_class = "NsBackpackGrid"
