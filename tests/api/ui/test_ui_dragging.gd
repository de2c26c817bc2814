# gdlint: disable=max-public-methods
extends "res://support/ui_case.gd"
## Dragging by mouse and by touch, in views that have only their backpack set.

var view: NsInventoryView


func before_each() -> void:
	await super()
	mine = add_grid(Vector2i(6, 5))
	chest = add_grid(Vector2i(4, 4))
	view = add_view(mine)
	add_view(chest, Vector2(600, 20))
	await frames(2)


func test_an_item_lands_by_the_cell_that_it_is_held_by() -> void:
	var plank := put(mine, &"plank", cell(0, 0))
	await player.drag(point(mine, cell(2, 0)), point(chest, cell(3, 2)))
	check_at(chest, plank, cell(1, 2))


func test_an_item_that_overhangs_the_edge_is_pushed_onto_the_grid() -> void:
	var plank := put(mine, &"plank", cell(0, 0))
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(5, 4)))
	check_at(mine, plank, cell(3, 4))


func test_the_preview_has_the_shape_and_place_of_the_drop() -> void:
	put(mine, &"hook", cell(0, 0))
	put(mine, &"apple", cell(4, 2))
	await player.carry(point(mine, cell(0, 0)), point(mine, cell(3, 2)))
	var move = Overlay.of(self).drag.plan
	var preview = view._highlight_layer._find_landing(move)
	var covers := func(at: NsLocation) -> bool:
		var local: Vector2 = view.get_location_rect(at).get_center() - preview.rect.position
		return preview.appearance._border.any(func(rect): return rect.has_point(local))
	check_eq(move.result, OK, "the apple is in the notch")
	check_eq(
		[cell(3, 2), cell(4, 2), cell(3, 3), cell(4, 3)].map(covers), [true, false, true, true]
	)


func test_an_item_turns_about_the_pointer_mid_drag() -> void:
	var plank := put(mine, &"plank", cell(0, 0))
	await player.carry(point(mine, cell(2, 0)), point(mine, cell(4, 3)))
	await player.type([KEY_R])
	await player.release()
	check_at(mine, plank, cell(4, 1, 1))


func test_a_refused_drop_says_why_and_changes_nothing() -> void:
	var anvil := put(mine, &"anvil", cell(0, 0))
	put(mine, &"apple", cell(3, 3))
	put(mine, &"apple", cell(4, 4))
	var refusals := record(view.refused)
	await player.carry(point(mine, cell(0, 0)), point(mine, cell(3, 3)))
	check_has(read_screen(), NsRefusal.describe(NsRefusal.NO_ROOM))
	await player.release()
	check_at(mine, anvil, cell(0, 0))
	check_eq(refusals.calls, [[NsRefusal.NO_ROOM]])


func test_a_stack_joins_another_as_far_as_it_has_room() -> void:
	var from := put(mine, &"coin", cell(0, 0), 12)
	var to := put(mine, &"coin", cell(3, 3), 15)
	await player.carry(point(mine, cell(0, 0)), point(mine, cell(3, 3)))
	check_has(read_screen(), "Add 5")
	await player.release()
	check_eq([read_count(mine, from), read_count(mine, to)], ["7", "20"])


func test_rounds_load_through_any_cell_of_a_magazine() -> void:
	put(mine, &"long_round", cell(0, 0), 7)
	var magazine := put(mine, &"magazine", cell(3, 2))
	await player.carry(point(mine, cell(0, 0)), point(mine, cell(3, 3)))
	check_has(read_screen(), "Load 7")
	await player.release()
	check_eq(read_count(mine, magazine), "7/30")


func test_the_wrong_caliber_is_named() -> void:
	put(mine, &"short_round", cell(0, 0), 7)
	put(mine, &"magazine", cell(3, 2))
	await player.carry(point(mine, cell(0, 0)), point(mine, cell(3, 2)))
	check_has(read_screen(), NsRefusal.describe(NsRefusal.WRONG_CALIBER))


func test_a_magazine_dropped_on_a_gun_is_fitted_and_a_second_takes_its_place() -> void:
	var first := put(mine, &"magazine", cell(0, 0))
	var second := put(mine, &"magazine", cell(1, 0))
	var rifle := put(mine, &"rifle", cell(1, 3))
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(3, 3)))
	check_at(mine, first, slot(&"magazine", rifle))
	await player.drag(point(mine, cell(1, 0)), point(mine, cell(3, 3)))
	check_at(mine, second, slot(&"magazine", rifle))
	check_at(mine, first, cell(1, 0))


func test_an_item_dropped_on_a_container_goes_inside() -> void:
	var plank := put(mine, &"plank", cell(0, 0))
	var pack := put(chest, &"pack", cell(1, 1))
	put(chest, &"apple", cell(1, 0, 0, pack))
	await player.drag(point(mine, cell(0, 0)), point(chest, cell(1, 1)))
	check_at(chest, plank, cell(0, 1, 0, pack))


func test_items_of_one_size_trade_places() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	var coin := put(chest, &"coin", cell(1, 1))
	await player.drag(point(mine, cell(0, 0)), point(chest, cell(1, 1)))
	check_at(chest, apple, cell(1, 1))
	check_at(mine, coin, cell(0, 0))


func test_the_split_modifier_takes_half() -> void:
	var coins := put(mine, &"coin", cell(0, 0), 9)
	await player.set_key(KEY_SHIFT, true)
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(2, 2)))
	await player.set_key(KEY_SHIFT, false)
	check_eq([mine.get_item(coins).quantity, mine.get_item_at(cell(2, 2)).quantity], [4, 5])


func test_half_a_stack_can_be_put_back() -> void:
	var coins := put(mine, &"coin", cell(0, 0), 9)
	var events := record(view.refused).also(mine.changed)
	await player.set_key(KEY_SHIFT, true)
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(0, 0)))
	await player.set_key(KEY_SHIFT, false)
	check_eq([mine.get_item(coins).quantity, events.count], [9, 0])


func test_a_modified_click_transfers_to_the_other_view() -> void:
	var apple := put(mine, &"apple", cell(2, 2))
	await player.set_key(KEY_CTRL, true)
	await player.click(point(mine, cell(2, 2)))
	await player.set_key(KEY_CTRL, false)
	check_at(chest, apple, cell(0, 0))


func test_a_key_acts_on_the_hovered_item_without_focus_and_heeds_the_transfer_target() -> void:
	var apple := put(mine, &"apple", cell(2, 2))
	var hidden := add_grid(Vector2i(2, 2))
	view.transfer_target = hidden.backpack
	await player.move_to(point(mine, cell(2, 2)))
	await player.type([KEY_T])
	check_at(hidden, apple, cell(0, 0))


func test_without_an_agent_a_drop_outside_does_nothing() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	await player.drag(point(mine, cell(0, 0)), OUTSIDE)
	check_at(mine, apple, cell(0, 0))
	check_false(is_dragging())


func test_cancel_ends_the_drag() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	await player.carry(point(mine, cell(0, 0)), point(mine, cell(3, 3)))
	check(view.is_dragging())
	await player.type([KEY_ESCAPE])
	await player.move_to(point(mine, cell(4, 3)))
	await player.release()
	check_at(mine, apple, cell(0, 0))


func test_the_drag_ends_when_its_item_view_or_backpack_goes() -> void:
	for ending in ["remove", "hide", "free view", "free backpack"]:
		var source := add_grid(Vector2i(2, 2))
		var shown := add_view(source, Vector2(20, 400))
		var apple := put(source, &"apple", cell(0, 0))
		await frames(2)
		await player.carry(point(source, cell(0, 0)), point(chest, cell(1, 1)))
		check(is_dragging(), ending)
		var endings := {
			"remove": source.remove.bind(apple),
			"hide": shown.hide,
			"free view": shown.queue_free,
			"free backpack": source.backpack.queue_free,
		}
		endings[ending].call()
		await frames(3)
		check_false(Overlay.of(self).drag.visible, ending)
		await player.release()
		check_eq(chest.get_items().size(), 0, ending)


func test_a_stack_that_shrinks_mid_drag_moves_what_is_left() -> void:
	var coins := put(mine, &"coin", cell(0, 0), 9)
	await player.carry(point(mine, cell(0, 0)), point(chest, cell(1, 1)))
	mine.set_quantity(coins, 4)
	await player.release()
	check_eq(chest.get_item(coins).quantity, 4)


func test_the_preview_follows_a_change_under_a_still_pointer() -> void:
	put(mine, &"plank", cell(0, 0))
	await player.carry(point(mine, cell(0, 0)), point(chest, cell(0, 1)))
	put(chest, &"apple", cell(2, 1))
	await until(func(): return NsRefusal.describe(NsRefusal.NO_ROOM) in read_screen())


func test_a_handler_may_free_the_view_during_the_drop() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	mine.changed.connect(func(): view.free())
	await player.drag(point(mine, cell(0, 0)), point(chest, cell(1, 1)))
	check_at(chest, apple, cell(1, 1))


func test_a_finger_drags_and_a_second_one_rotates() -> void:
	for emulates_mouse in [false, true]:
		Input.emulate_mouse_from_touch = emulates_mouse
		var plank := put(mine, &"plank", cell(0, 0))
		await player.touch(point(mine, cell(0, 0)), true)
		await player.slide(point(mine, cell(1, 1)))
		await player.slide(point(chest, cell(2, 0)))
		await player.touch(OUTSIDE, true, 1)
		await player.touch(OUTSIDE, false, 1)
		await player.touch(point(chest, cell(2, 0)), false)
		check_at(chest, plank, cell(2, 0, 1))
		chest.remove(plank)


func test_a_tap_opens_the_menu_and_another_chooses() -> void:
	put(mine, &"apple", cell(0, 0))
	var uses := record(view.item_used)
	for is_down in [true, false]:
		await player.touch(point(mine, cell(0, 0)), is_down)
	var use := get_middle(find_shown(Button)[0])
	for is_down in [true, false]:
		await player.touch(use, is_down)
	check_eq(uses.count, 1)
