extends SceneTree
## Drags an item over a full 10 × 68 view, to another cell in every frame.
##
## The time covers the input event, every `_process` and every `_draw` of a frame.

const Measure := preload("parts/measure.gd")
const Stash := preload("stash.gd")

const FRAMES := 260
const CHANGES := 31


func _initialize() -> void:
	await process_frame
	root.size = Vector2i(1280, 720)
	var view := _add_full_view()
	await process_frame
	await process_frame
	var dragging := await _time_drag(view)
	if not view.is_dragging():
		push_error("The drag did not last.")
	view.cancel_drag()
	var changing := await _time_changes(view)
	Measure.report_frame_share(
		"a full 10×68 view during a drag, script time", Measure.quantile(dragging, 0.5), 10
	)
	Measure.report_frame_share(
		"the same view, in a frame in which an item changes", Measure.quantile(changing, 0.5)
	)
	quit()


func _add_full_view() -> NsInventoryView:
	var grid := NsBackpackGrid.new()
	root.add_child(grid)
	grid.reset_grid(10, 68)
	var items: Dictionary = Stash.new().items
	for index in 680:
		var item: ItemDefinition = items[[&"coin", &"key", &"bandage"][index % 3]]
		grid.place_item(item, maxi(item.max_stack - 1, 1), index, 0)
	var scroller := ScrollContainer.new()
	scroller.size = Vector2(460, 700)
	root.add_child(scroller)
	var view := NsInventoryView.new()
	view.backpack = grid
	scroller.add_child(view)
	return view


func _time_drag(view: NsInventoryView) -> Array:
	var press := InputEventMouseButton.new()
	press.button_index = MOUSE_BUTTON_LEFT
	press.pressed = true
	press.position = Vector2(20, 20)
	root.push_input(press)
	var times := []
	for frame in FRAMES:
		var cell := Vector2i(frame % 10, 2 + frame % 13)
		var motion := InputEventMouseMotion.new()
		motion.button_mask = MOUSE_BUTTON_MASK_LEFT
		motion.position = view.get_location_rect(NsLocation.on_grid(0, 0, cell)).get_center()
		times.append(await Measure.time_frame(root.push_input.bind(motion)))
	return times


func _time_changes(view: NsInventoryView) -> Array:
	var id := view.inventory.get_slot_item(0).id
	var times := []
	for quantity in range(1, CHANGES + 1):
		times.append(await Measure.time_frame(view.inventory.set_quantity.bind(id, quantity)))
	return times
