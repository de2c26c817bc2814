# gdlint: disable=max-public-methods
extends "res://support/ui_case.gd"
## What a view draws and when, its theme, and its input actions.


func count_nodes(node: Node) -> int:
	return node.get_children(true).reduce(func(sum, child): return sum + count_nodes(child), 1)


func list_tiles(view: NsInventoryView) -> Dictionary:
	var tiles := {}
	view._item_layer.region = view._item_layer.get_layout().bounds
	view._item_layer.field.update()
	for id in view._item_layer.field._tiles:
		tiles[id] = [view.get_item_rect(id), view._item_layer.get_tile(id).count]
	return tiles


func add_full_stash() -> NsInventoryView:
	mine = add_grid(Vector2i(10, 68))
	mine.add(Items.find(&"coin"), 680 * 20)
	var view := add_scrolled_view(mine)
	await frames(3)
	return view


func test_one_property_shows_slots_grids_side_by_side_and_mounts() -> void:
	var backpack := NsBackpack.new()
	backpack.slot_count = 3
	backpack.extra_grids = [Vector2i(1, 2)]
	backpack.equipment_slots = [&"back", &"weapon"]
	mine = add(backpack).inventory
	var view := add_view(mine)
	var pack := put(mine, &"pack", slot(&"back"))
	var rifle := put(mine, &"rifle", slot(&"weapon"))
	var side_pocket := NsLocation.on_grid(pack, 1, Vector2i.ZERO)
	var places := [slot(&"back"), cell(2, 0), NsLocation.on_grid(0, 1, Vector2i(0, 1))]
	places += [cell(2, 1, 0, pack), side_pocket, slot(&"magazine", rifle)]
	await frames(2)
	for place in places:
		var rect := view.get_location_rect(place)
		check(Rect2(Vector2.ZERO, view.size).encloses(rect), describe(place))
		check_eq(describe(view.get_location_at(rect.get_center())), describe(place))
	check_eq(point(mine, side_pocket).y, point(mine, cell(0, 0, 0, pack)).y)


func test_a_slot_list_wraps_and_holds_any_shape_in_one_slot() -> void:
	var backpack: NsBackpack = add(NsBackpack.new())
	mine = backpack.inventory
	var view := add_view(mine)
	view.columns = 3
	var plank := put(mine, &"plank", cell(0, 0))
	var anvil := put(mine, &"anvil", cell(7, 0))
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(7, 0)))
	check_at(mine, anvil, cell(0, 0))
	check_eq(view.get_item_rect(plank), Rect2(50, 100, 44, 44))
	check_eq(view.get_location_at(Vector2(120, 120)), null, "past the last slot")


func test_a_view_may_come_before_its_backpack_and_outlive_it() -> void:
	var grid: NsBackpackGrid = own(NsBackpackGrid.new())
	var view := NsInventoryView.new()
	view.backpack = grid
	add(view)
	await frames(2)
	add_child(grid)
	await until(func(): return view.size == Vector2(176, 176))
	grid.free()
	await player.click(Vector2(10, 10))
	check_eq(view.get_minimum_size(), Vector2.ZERO)


func test_a_node_with_no_inventory_is_an_error() -> void:
	expect_error("has no inventory")
	add(NsInventoryView.new()).backpack = self


func test_a_full_stash_has_no_node_per_cell_and_redraws_only_on_change() -> void:
	var view := await add_full_stash()
	check_at_most(count_nodes(view), 20)
	var draws := record(view._item_layer.draw)
	for chunk in view._item_layer.field._chunks.values():
		draws.also(chunk.draw)
	await player.click(point(mine, cell(1, 1)), MOUSE_BUTTON_WHEEL_DOWN)
	check(view.position.y < 0.0, "the wheel scrolls")
	await player.carry(point(mine, cell(2, 4)), point(mine, cell(6, 6)))
	await player.type([KEY_ESCAPE])
	check_eq(draws.count, 0)
	for x in 5:
		mine.remove(mine.get_item_at(cell(x, 0)).id)
	await frames(3)
	check_eq(draws.count, 2, "the grid, and the one chunk that changed")


func test_tiles_that_are_kept_between_changes_equal_those_of_a_new_view() -> void:
	add_level()
	var kept := add_view(mine)
	var kinds := [&"coin", &"pack", &"rifle", &"magazine", &"long_round", &"hook", &"cap"]
	var random := RandomNumberGenerator.new()
	random.seed = 6
	var save := mine.serialize()
	for step in 150:
		var items := mine.get_items()
		var id: int = items[random.randi() % items.size()].id if items else 0
		var other: NsItem = items[random.randi() % items.size()] if items else null
		var changes := [
			mine.add.bind(Items.find(kinds[step % kinds.size()]), 1),
			mine.add.bind(Items.find(kinds[step % kinds.size()]), 1),
			mine.move.bind(id, mine, cell(step % 5, step % 4, step % 3)),
			mine.move.bind(id, mine, other.location if other else cell(0, 0)),
			mine.transfer.bind(id, chest) if step % 2 else mine.reload.bind(id),
			mine.consume_round.bind(id) if step % 3 else mine.sort.bind(0, step % 2),
		]
		changes[random.randi() % changes.size()].call()
		if step == 60:
			save = mine.serialize()
		elif step == 100:
			mine.deserialize(save)
		var fresh := add_view(mine)
		var is_same := check_eq(list_tiles(kept), list_tiles(fresh), "step %d" % step)
		fresh.free()
		if not is_same:
			return


func test_a_drag_at_the_edge_scrolls_to_the_end() -> void:
	var view := await add_full_stash()
	mine.remove(mine.get_item_at(cell(3, 67)).id)
	var coin := mine.get_item_at(cell(0, 2)).id
	await player.carry(point(mine, cell(0, 2)), Vector2(point(mine, cell(3, 2)).x, 436))
	await until(func(): return view.position.y == 440.0 - view.size.y, "", 30.0)
	await player.release()
	check_at(mine, coin, cell(3, 67))


func test_rows_that_are_scrolled_away_take_no_drop() -> void:
	mine = add_grid(Vector2i(4, 16))
	add_scrolled_view(mine)
	var apple := put(mine, &"apple", cell(0, 0))
	await frames(2)
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(0, 13)))
	check_at(mine, apple, cell(0, 0))


func test_an_item_with_no_icon_shows_its_name_inside_its_tile() -> void:
	mine = add_grid(Vector2i(2, 2))
	var view := add_view(mine)
	var appearance = view._item_layer.get_tile(put(mine, &"short_round", cell(0, 0))).appearance
	check_eq(appearance._label.get_line_count(), 2, "a word to a line")
	check(
		Rect2(0, 0, 44, 44).encloses(
			Rect2(appearance._label_transform.origin, appearance._label.get_size())
		)
	)


func test_a_games_theme_overrides_single_items_also_in_popups() -> void:
	mine = add_grid(Vector2i(2, 2))
	put(mine, &"apple", cell(0, 0))
	var parent: Control = add(Control.new())
	var view := add_view(mine)
	view.reparent(parent)
	var default_color := view.get_theme_color(&"fit_color")
	var theme := Theme.new()
	theme.set_constant(&"cell_size", &"NsInventoryView", 80)
	theme.set_color(&"font_color", &"NsMenuButton", Color.RED)
	parent.theme = theme
	await frames(2)
	check_eq(view.size, Vector2(160, 160))
	check_eq(view.get_theme_color(&"fit_color"), default_color)
	await player.click(point(mine, cell(0, 0)), MOUSE_BUTTON_RIGHT)
	check_eq(find_shown(Button)[0].get_theme_color(&"font_color"), Color.RED)


func test_a_games_own_binding_is_kept() -> void:
	NsInventoryInput.add_defaults()
	var key := InputEventKey.new()
	key.keycode = KEY_Q
	InputMap.action_erase_events(NsInventoryInput.ROTATE)
	InputMap.action_add_event(NsInventoryInput.ROTATE, key)
	mine = add_grid(Vector2i(4, 4))
	add_view(mine)
	var plank := put(mine, &"plank", cell(0, 0))
	await player.carry(point(mine, cell(0, 0)), point(mine, cell(1, 1)))
	await player.type([KEY_R, KEY_Q])
	await player.release()
	InputMap.erase_action(NsInventoryInput.ROTATE)
	check_at(mine, plank, cell(1, 1, 1))


func test_at_its_edge_a_lone_view_passes_the_focus_on() -> void:
	var view := add_view(add_grid(Vector2i(2, 1)))
	var parent: Control = add(Control.new())
	var button := Button.new()
	view.reparent(parent)
	parent.add_child(button)
	button.position = Vector2(300, 30)
	view.grab_focus()
	await frames(2)
	await player.type([KEY_RIGHT])
	check(view.has_focus())
	await player.type([KEY_RIGHT])
	check(button.has_focus())


func test_a_view_works_in_a_subviewport_that_may_be_freed_mid_drag() -> void:
	mine = add_grid(Vector2i(4, 2))
	var container: SubViewportContainer = add(SubViewportContainer.new())
	container.size = Vector2(512, 512)
	var viewport := SubViewport.new()
	container.add_child(viewport)
	var view := add_view(mine)
	view.reparent(viewport)
	var apple := put(mine, &"apple", cell(0, 0))
	await frames(2)
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(2, 1)))
	check_at(mine, apple, cell(2, 1))
	await player.carry(point(mine, cell(2, 1)), point(mine, cell(0, 0)))
	check(view.is_dragging())
	container.free()
	await player.release()
	check_at(mine, apple, cell(2, 1))


func test_hovering_is_reported() -> void:
	mine = add_grid(Vector2i(4, 2))
	var hovers := record(add_view(mine).item_hovered)
	var plank := put(mine, &"plank", cell(0, 0))
	for to in [point(mine, cell(0, 0)), point(mine, cell(2, 0)), OUTSIDE]:
		await player.move_to(to)
	check_eq(hovers.calls.map(func(call): return call[0].id if call[0] else 0), [plank, 0])


func test_highlights_outline_their_items_and_redraw_no_tile() -> void:
	mine = add_grid(Vector2i(4, 2))
	var view := add_view(mine)
	var plank := put(mine, &"plank", cell(0, 0))
	var apple := put(mine, &"apple", cell(0, 1))
	await frames(2)
	var draws := record(view._item_layer.draw)
	view.highlights = {plank: Color.RED, apple + 1000: Color.BLUE}
	await frames(2)
	var is_outlined := func(id):
		return not view._item_layer.get_tile(id).appearance._outline.is_empty()
	check_eq([plank, apple].map(is_outlined), [true, false])
	check_eq(draws.count, 0)


func test_sounds_play_on_the_views_bus() -> void:
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Menus")
	mine = add_grid(Vector2i(4, 2))
	add_view(mine).audio_bus = &"Menus"
	put(mine, &"coin", cell(0, 0))
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(2, 1)))
	check_eq(Overlay.of(self).requests._audio_player.bus, &"Menus")
	AudioServer.remove_bus(1)


func test_the_wheel_and_a_touchpad_scroll_mid_drag() -> void:
	var view := await add_full_stash()
	await player.carry(point(mine, cell(0, 4)), point(mine, cell(3, 4)))
	await player.press(MOUSE_BUTTON_WHEEL_DOWN)
	await player.release(MOUSE_BUTTON_WHEEL_DOWN)
	check_eq(view.position.y, -55.0)
	var pan := InputEventPanGesture.new()
	pan.delta = Vector2(0, 2)
	await player.send(pan)
	check_at_most(view.position.y, -165.0)
	check(view.is_dragging())


func test_a_worn_item_is_taken_off_into_the_last_row_of_a_huge_grid() -> void:
	mine = add_grid(Vector2i(64, 80))
	mine.backpack.equipment_slots = [&"head"]
	mine.add(Items.find(&"anvil"), 32 * 39)
	var helmet := put(mine, &"helmet", slot(&"head"))
	add_view(mine).parts = NsInventoryView.PART_SLOTS
	await choose(mine, slot(&"head"), "Unequip")
	check_at(mine, helmet, cell(0, 78))


func test_a_transfer_with_no_agent_says_why_it_is_refused() -> void:
	add_level()
	put(chest, &"anvil", cell(0, 0))
	var view := add_view(chest)
	view.transfer_target = mine.backpack
	var refusals := record(view.refused)
	await choose(chest, cell(0, 0), "Transfer")
	check_eq(refusals.calls, [[NsRefusal.TOO_HEAVY]])


func test_a_window_opened_from_a_window_emits_through_the_first_view() -> void:
	var bag := add_grid(Vector2i(3, 3))
	var shown := add_view(bag, Vector2(20, 400))
	var outer := put(bag, &"pack", cell(0, 0))
	var inner := put(bag, &"pack", cell(0, 0, 0, outer))
	var apple := put(bag, &"apple", cell(0, 0, 0, inner))
	var used := record(shown.item_used)
	await frames(2)
	for parent_id in [0, outer, inner]:
		await player.double_click(point(bag, cell(0, 0, 0, parent_id)))
	check_eq(used.calls.map(func(arguments): return arguments[0].id), [apple])
