extends SceneTree
## A user's first script, run in an otherwise empty project.


func _initialize() -> void:
	await process_frame
	var apple := ItemDefinition.new()
	apple.id = &"apple"
	apple.max_stack = 5
	apple.fragments.append(NsGridShapeFragment.new())
	var backpack := NsBackpack.new()
	root.add_child(backpack)
	backpack.add_item(apple, 7)
	print("HOLDS %d + %d" % [backpack.get_slot(0).quantity, backpack.get_slot(1).quantity])
	quit()
