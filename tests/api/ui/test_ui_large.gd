extends "res://support/look_case.gd"
## A view builds what is on screen, however much it holds.

## The rows that the scroller shows, and those that are built around them.
const MOST_BUILT := 10 * (10 + 8)


func add_stash(rows: int) -> NsInventoryView:
	mine = add_grid(Vector2i(10, rows))
	mine.add(Items.find(&"apple"), 10 * rows)
	var view := add_scrolled_view(mine)
	await frames(3)
	return view


func is_built(view: NsInventoryView, location: NsLocation) -> bool:
	return mine.get_item_at(location).id in view._item_layer.field._tiles


func test_scrolling_builds_the_rows_that_appear_before_they_are_drawn() -> void:
	var view := await add_stash(500)
	check_at_most(count_built(view), MOST_BUILT)
	var far := mine.get_item_at(cell(3, 400)).id
	check_eq(view.get_item_rect(far), Rect2(132, 17600, 44, 44), "though it is off screen")
	await frames(1)
	view.get_parent().scroll_vertical = 17600
	await frames(1)
	check_eq([400, 409, 0].map(func(row): return is_built(view, cell(9, row))), [true, true, false])
	check_at_most(count_built(view), MOST_BUILT)


func test_a_view_follows_a_canvas_layer_that_moves_and_rests_while_hidden() -> void:
	var view := await add_stash(500)
	var layer: CanvasLayer = add(CanvasLayer.new())
	view.reparent(layer)
	await frames(2)
	layer.offset.y = -8800.0
	await frames(2)
	check(is_built(view, cell(0, 205)))
	view.hide()
	await frames(2)
	check_false(view._item_layer.is_processing())
	view.show()
	layer.offset.y = 0.0
	await frames(2)
	check(is_built(view, cell(0, 0)))


func test_a_small_view_does_not_watch_where_it_is() -> void:
	var view := await add_stash(20)
	check_false(view._item_layer.is_processing())


func test_a_tall_item_is_built_while_any_of_it_is_on_screen() -> void:
	mine = add_grid(Vector2i(10, 200))
	var pole := Items._define("pole", Vector2i(1, 60))
	var id := mine.add_at(pole, 1, cell(0, 0))
	var view := add_scrolled_view(mine)
	await frames(2)
	view.get_parent().scroll_vertical = 44 * 55
	await frames(2)
	check_eq(view._item_layer.field._tiles.keys(), [id])


func test_scenes_are_used_again_as_the_view_scrolls() -> void:
	var view := await add_stash(500)
	view.tile_scene = make_scene()
	var seen := {}
	for row in range(0, 200, 7):
		view.get_parent().scroll_vertical = 44 * row
		await frames(1)
		for scene in find_scenes(view):
			seen[scene] = true
	check_at_most(seen.size(), 2 * MOST_BUILT)
	for scene in find_scenes(view):
		check_eq(scene.get_rect(), view.get_item_rect(scene.item.id))
	check_eq(find_scenes(view).size(), count_built(view))


func test_changes_off_screen_remake_no_tile() -> void:
	var view := await add_stash(500)
	var asked := []
	view.price_of = func(item): asked.append(item.id)
	await frames(2)
	asked.clear()
	var near := mine.get_item_at(cell(0, 0)).id
	for index in 2000:
		mine.set_data(mine.get_slot_item(1000 + index).id, {worn = true})
	mine.set_data(near, {worn = true})
	await frames(2)
	check_eq(asked, [near])


func test_after_one_change_of_thousands_of_items_the_view_is_right_and_goes_on() -> void:
	var view := await add_stash(500)
	var last := mine.get_item_at(cell(9, 499)).id
	NsInventory.transaction(
		func():
			mine.consume(Items.find(&"apple"), 4999)
			return mine.move(last, mine, cell(1, 1)) == OK
	)
	await frames(2)
	check_eq(view._item_layer.field._tiles.keys(), [last])
	mine.move(last, mine, cell(2, 2))
	check_eq(view.get_item_rect(last), Rect2(88, 88, 44, 44))


func test_a_long_list_of_slots_is_built_in_part_too() -> void:
	mine = add_list(5000)
	mine.add(Items.find(&"apple"), 5000)
	var view := add_scrolled_view(mine)
	view.columns = 7
	await frames(3)
	view.get_parent().scroll_vertical = 1 << 20
	await frames(2)
	check(is_built(view, cell(4999, 0)))
	check_at_most(count_built(view), MOST_BUILT)


func test_a_layout_of_many_grids_is_kept_until_they_change() -> void:
	mine = add_grid(Vector2i(2, 2))
	var grids: Array[Vector2i] = []
	grids.resize(100)
	grids.fill(Vector2i(2, 2))
	mine.backpack.extra_grids = grids
	mine.backpack.equipment_slots = [&"back"]
	var view := add_scrolled_view(mine)
	await frames(3)
	var layout := view._item_layer.get_layout()
	put(mine, &"apple", cell(0, 0))
	check_eq(view._item_layer.get_layout(), layout)
	var pack := put(mine, &"pack", slot(&"back"))
	check(view.get_location_rect(cell(0, 0, 0, pack)).has_area())
	mine.backpack.extra_grids = grids + ([Vector2i.ONE] as Array[Vector2i])
	check(view.get_location_rect(NsLocation.on_grid(0, 101, Vector2i.ZERO)).has_area())


func test_a_slot_widens_for_a_long_item_that_is_registered_later() -> void:
	mine = add_grid(Vector2i(2, 2))
	mine.backpack.equipment_slots = [&"quiver"]
	var view := add_view(mine)
	check_eq(view.get_location_rect(slot(&"quiver")).size.x, 88.0)
	Items._attach(
		Items._define("bow", Vector2i(4, 1)), NsEquipmentFragment.new(), {slots = [&"quiver"]}
	)
	put(mine, &"apple", cell(0, 0))
	check_eq(view.get_location_rect(slot(&"quiver")).size.x, 176.0)
