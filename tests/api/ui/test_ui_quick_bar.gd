extends "res://support/ui_case.gd"
## The quick bar of a hero, beside a view of the pockets.

var bar: NsQuickBar


func before_each() -> void:
	await super()
	add_level()
	add_view(mine).agent = agent
	bar = _add_bar()
	await frames(3)


func test_an_item_that_is_dropped_on_a_key_stays_where_it_is_and_the_key_uses_it() -> void:
	var apple := put(mine, &"apple", cell(1, 1))
	await player.drag(point(mine, cell(1, 1)), _key(2))
	check_at(mine, apple, cell(1, 1))
	await player.move_to(OUTSIDE)
	await player.type([KEY_3, KEY_4])
	await player.touch(_key(2), true)
	await player.touch(_key(2), false)
	check_eq(agent.actions, [[&"use", apple], [&"use", apple]])
	await player.click(_key(2), MOUSE_BUTTON_RIGHT)
	check_eq(bar.get_item(2), null)


func test_a_binding_follows_its_item_and_then_falls_to_a_like_one() -> void:
	var other := put(mine, &"apple", cell(0, 0))
	var apple := put(mine, &"apple", cell(1, 0))
	var pack := put(mine, &"pack", slot(&"back"))
	bar.bind(0, mine.get_item(apple))
	mine.move(apple, mine, cell(0, 0, 0, pack))
	check_eq(bar.get_item(0).id, apple)
	mine.remove(apple)
	check_eq(bar.get_item(0).id, other)
	mine.move(other, chest, cell(0, 0))
	await player.type([KEY_1])
	check_has(read_screen(), NsRefusal.describe(NsRefusal.MISSING_ITEMS))
	var found := put(mine, &"apple", cell(2, 2))
	check_eq(bar.get_item(0).id, found)


func test_a_key_over_an_item_binds_it_even_in_the_screen_and_takes_it_from_another_key() -> void:
	var helmet := put(mine, &"helmet", cell(0, 0))
	add_screen()
	screen.open()
	await frames(4)
	await player.move_to(point(mine, cell(0, 0)))
	await player.type([KEY_1, KEY_2])
	check_eq([bar.get_item(0), bar.find_item(helmet)], [null, 1])
	screen.close()
	await player.type([KEY_2])
	check_at(mine, helmet, slot(&"head"))


func test_a_gamepad_binds_from_the_menu_and_presses_the_chosen_key() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	await choose(mine, cell(0, 0), "Add to quick bar")
	find_view(mine, cell(0, 0)).hide()
	await player.push([JOY_BUTTON_RIGHT_SHOULDER, JOY_BUTTON_DPAD_UP])
	check_eq(agent.actions, [[&"use", apple]])


func test_it_takes_only_the_players_items_that_match_its_filter() -> void:
	bar.filter = NsItemFilter.new()
	bar.filter.any_tags = [&"usable"]
	put(mine, &"coin", cell(0, 0))
	await player.drag(point(mine, cell(0, 0)), _key(0))
	check_has(read_screen(), NsRefusal.describe(NsRefusal.NOT_ALLOWED))
	var apple := chest.get_item(put(chest, &"apple", cell(0, 0)))
	check_eq([bar.bind(0, apple), bar.bind(99, null), bar.get_item(0)], [false, false, null])


func test_bindings_survive_json_and_a_load_of_the_inventory() -> void:
	put(mine, &"helmet", cell(0, 0))
	bar.bind(1, mine.get_item(put(mine, &"helmet", slot(&"head"))))
	bar.bind(4, mine.get_item(put(mine, &"coin", cell(4, 0), 5)))
	var saved := [JSON.stringify(bar.save_bindings()), mine.serialize()]
	for item in mine.get_children(0):
		mine.remove(item.id)
	bar = _add_bar()
	bar.restore_bindings(JSON.parse_string(saved[0]))
	await frames(2)
	mine.deserialize(saved[1])
	check_eq([bar.get_item(1).location.slot, bar.get_item(4).quantity], [&"head", 5])
	bar.restore_bindings([7, {item = 3}, null])
	check_eq(bar.save_bindings(), [{}, {}, {}, {}, {}, {}])


func test_a_games_scenes_draw_its_items_and_its_empty_keys() -> void:
	bar.tile_scene = _pack(ColorRect.new())
	bar.empty_slot_scene = _pack(Panel.new())
	bar.bind(0, mine.get_item(put(mine, &"apple", cell(0, 0))))
	await until(func(): return find_shown(ColorRect, bar).size() == 1)
	check_eq(find_shown(Panel, bar).size(), 5)
	bar.clear(0)
	await until(func(): return find_shown(ColorRect, bar).is_empty())


func _pack(root: Control) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(own(root))
	return scene


func _add_bar() -> NsQuickBar:
	var added := NsQuickBar.new()
	added.agent = agent
	added.position = Vector2(400, 640)
	return add(added)


func _key(index: int) -> Vector2:
	return bar.get_global_transform_with_canvas() * bar.get_slot_rect(index).get_center()
