extends "res://support/looting_case.gd"
## Rarity, wear, freshness, pins, blocked slots and taking all.


func add_rare_sword(at: NsLocation) -> int:
	var sword := put(chest, &"sword", at)
	var affixes: Array[NsAffix] = [NsCatalog.find_affix(&"ui_keen")]
	check_eq(chest.roll_affixes(sword, NsCatalog.find_rarity(&"ui_rare"), affixes, 0, 1), OK)
	return sword


func read_tooltip(at: NsLocation, title: String) -> Array:
	await player.move_to(point(chest, at))
	await until(func(): return title in read_screen())
	return read_screen()


func test_rarity_colors_the_tile_of_that_item_alone() -> void:
	var rare := add_rare_sword(cell(0, 0))
	var plain := put(chest, &"sword", cell(0, 1))
	check_eq(get_tile(chest, rare).appearance.border_color, Color.DODGER_BLUE)
	check_ne(get_tile(chest, plain).appearance.border_color, Color.DODGER_BLUE)


func test_the_tooltip_has_the_rolled_name_in_its_color_with_stats_and_wear() -> void:
	chest.wear(add_rare_sword(cell(0, 0)), 19.5)
	var title := "[b]Keen[/b] Sword"
	var texts := await read_tooltip(cell(0, 0), title)
	for text in ["RARE", "Damage", "12", "+2 Damage", "Durability", "61 / 80"]:
		check_has(texts, text)
	var label: Label = find_shown(Label).filter(func(shown): return shown.text == title)[0]
	check_eq(label.get_theme_color(&"font_color"), Color.DODGER_BLUE)


func test_a_stat_that_only_an_affix_gives_is_in_the_tooltip_once() -> void:
	var plank := put(chest, &"plank", cell(0, 0))
	chest.roll_affixes(plank, null, [NsCatalog.find_affix(&"ui_keen")])
	check_false("Damage" in await read_tooltip(cell(0, 0), "+2 Damage"))


func test_a_parts_tooltip_says_what_it_changes() -> void:
	put(chest, &"scope", cell(0, 0))
	var texts := await read_tooltip(cell(0, 0), "Scope")
	check_has(texts, "+25% Range")
	check_false("Range" in texts)


func test_the_bar_follows_wear_and_a_plain_item_has_none() -> void:
	var sword := put(chest, &"sword", cell(0, 0))
	var apple := get_tile(chest, put(chest, &"apple", cell(0, 1)))
	check_eq(apple.condition, apple.NO_CONDITION)
	check_near(get_tile(chest, sword).condition, 1.0)
	chest.wear(sword, 60.0)
	check_near(get_tile(chest, sword).condition, 0.25)


func test_the_bar_and_the_tooltip_follow_freshness_though_nothing_signals() -> void:
	var fish := put(chest, &"fish", cell(0, 0))
	await frames(2)
	var changes := record(chest.changed)
	NsClock.advance(40000.0)
	await until(func(): return is_equal_approx(get_tile(chest, fish).condition, 0.6))
	check_has(await read_tooltip(cell(0, 0), "Freshness"), "60%")
	check_eq(changes.count, 0)


func test_no_timer_runs_for_a_view_that_is_hidden_or_has_no_food() -> void:
	var view := find_view(chest, cell(0, 0))
	var is_timed := func(): return view._item_layer.field._freshness_timer != null
	check_false(is_timed.call())
	put(chest, &"fish", cell(0, 0))
	await until(is_timed)
	view.hide()
	await until(func(): return not is_timed.call())
	view.show()
	await until(is_timed)


func test_food_that_spoils_in_mid_drag_ends_the_drag_and_moves_nothing() -> void:
	put(chest, &"fish", cell(0, 0), 3)
	var refusals := record(screen.refused)
	await player.carry(point(chest, cell(0, 0)), point(mine, cell(1, 1)))
	check(is_dragging())
	NsClock.advance(100001.0)
	await until(func(): return not is_dragging())
	await player.release()
	check_eq([mine.get_items().size(), count_ghosts(), refusals.count], [0, 0, 0])
	await player.drag(point(chest, cell(0, 0)), point(mine, cell(1, 1)))
	check_eq(mine.count(Items.find(&"rot")), 3)


func test_the_menu_pins_and_unpins_and_the_tile_shows_it() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	await choose(mine, cell(0, 0), "Pin")
	await until(func(): return get_tile(mine, apple).is_pinned)
	await choose(mine, cell(0, 0), "Unpin")
	await until(func(): return not get_tile(mine, apple).is_pinned)


func test_a_slot_that_a_two_handed_sword_blocks_shows_it_and_refuses_a_drop() -> void:
	var layer := find_view(mine, slot(&"back"))._item_layer
	var sword := put(mine, &"sword", slot(&"weapon"))
	var taken := layer.make_blocker_tiles().map(func(tile): return tile.rect)
	check_eq(taken, [find_view(mine, slot(&"back")).get_location_rect(slot(&"back"))])
	var pack := put(chest, &"pack", cell(0, 0))
	var refusals := record(screen.refused)
	await frames(2)
	await player.drag(point(chest, cell(0, 0)), point(mine, slot(&"back")))
	check_at(chest, pack, cell(0, 0))
	check_eq(refusals.count, 1)
	mine.remove(sword)
	check_eq(layer.make_blocker_tiles().size(), 0)


func test_take_all_empties_the_loot_and_is_offered_only_while_there_is_some() -> void:
	check_false("Take all" in read_screen())
	put(chest, &"coin", cell(0, 0), 4)
	put(chest, &"plank", cell(0, 1))
	await frames(2)
	await click_button("Take all")
	await until(func(): return chest.get_items().is_empty())
	check_eq([mine.count(Items.find(&"coin")), mine.count(Items.find(&"plank"))], [4, 1])
	check_false("Take all" in read_screen())


func test_take_all_goes_on_to_the_agents_next_inventory() -> void:
	var small := add_grid(Vector2i(1, 1), "Small", $Body)
	agent.backpacks = [small.backpack, mine.backpack]
	put(chest, &"apple", cell(0, 0))
	put(chest, &"plank", cell(0, 1))
	await player.type([KEY_L])
	await until(func(): return chest.get_items().is_empty())
	check_eq([small.count(Items.find(&"apple")), mine.count(Items.find(&"plank"))], [1, 1])


func test_a_gamepads_trigger_takes_all_once() -> void:
	put(chest, &"anvil", cell(0, 0))
	var answers := record(agent.request_finished)
	for value in [0.8, 0.9, 1.0, 0.0]:
		await player.tilt(JOY_AXIS_TRIGGER_RIGHT, value)
	check_eq(answers.count, 1)
