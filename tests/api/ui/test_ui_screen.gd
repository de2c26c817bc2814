# gdlint: disable=max-public-methods
extends "res://support/ui_case.gd"
## The screen by mouse, offline.

const Manual := preload("res://support/manual.gd")

var _leaked_presses := 0


func before_each() -> void:
	await super()
	add_level()
	add_screen()
	await open_chest()


func _unhandled_input(event: InputEvent) -> void:
	_leaked_presses += int(event.is_pressed())


func test_it_shows_equipment_portrait_pockets_worn_containers_and_loot() -> void:
	var pack := put(mine, &"pack", slot(&"back"))
	for place in [slot(&"head"), slot(&"weapon"), cell(4, 3), cell(2, 1, 0, pack)]:
		check_ne(find_view(mine, place), null, describe(place))
	check_ne(find_view(chest, cell(5, 4)), null)
	check_eq(find_shown(NsPortrait)[0].body, $Body)
	check_has(read_screen(), "OLD CHEST")


func test_closing_it_closes_the_loot() -> void:
	var closings := record(screen.closed)
	await click_button("Close (Esc)")
	await until(func(): return agent.get_loot() == null)
	check_eq([screen.visible, closings.count], [false, 1])


func test_the_loot_goes_when_the_chest_does_even_mid_drag() -> void:
	put(chest, &"apple", cell(0, 0))
	await player.carry(point(chest, cell(0, 0)), point(mine, cell(0, 0)))
	$OldChest.free()
	await until(func(): return "OLD CHEST" not in read_screen())
	await player.release()
	check_eq([is_dragging(), mine.get_items().size()], [false, 0])


func test_it_closes_when_its_agent_is_freed() -> void:
	$Body.free()
	await until(func(): return not screen.is_open())


func test_presses_reach_the_game_only_while_it_is_closed() -> void:
	for expected in [0, 3]:
		await player.click(OUTSIDE)
		await player.type([KEY_W])
		await player.push([JOY_BUTTON_START])
		check_eq(_leaked_presses, expected)
		screen.close()


func test_the_status_panel_shows_weight_against_its_limit_and_a_games_lines() -> void:
	put(mine, &"coin", cell(0, 0), 15)
	screen.set_status(&"health", "Health", "80")
	check_has(read_screen(), "7.5 / 30 kg")
	check_near(find_shown(ProgressBar)[0].value, 0.25)
	check_has(read_screen(), "80")
	screen.remove_status(&"health")
	check_false("Health" in read_screen())


func test_too_much_weight_is_named_in_the_preview() -> void:
	put(chest, &"anvil", cell(0, 0))
	await player.carry(point(chest, cell(0, 0)), point(mine, cell(1, 1)))
	check_has(read_screen(), NsRefusal.describe(NsRefusal.TOO_HEAVY))


func test_a_drop_where_the_item_is_sends_nothing() -> void:
	put(mine, &"plank", cell(1, 1))
	put(mine, &"helmet", slot(&"head"))
	var answers := record(agent.request_finished)
	for place in [cell(2, 1), slot(&"head")]:
		await player.drag(point(mine, place), point(mine, place))
	await player.drag(point(mine, cell(2, 1)), point(mine, cell(2, 2)))
	await until(func(): return answers.count > 0)
	check_eq(answers.count, 1, "only the real move")


func test_a_drop_outside_goes_to_the_world_but_one_on_a_panel_does_not() -> void:
	add_spawner()
	var apple := put(mine, &"apple", cell(0, 0))
	await player.drag(point(mine, cell(0, 0)), get_middle(find_shown(ProgressBar)[0]))
	await player.drag(point(mine, cell(0, 0)), get_middle(find_shown(NsPortrait)[0]))
	check_at(mine, apple, cell(0, 0))
	await player.drag(point(mine, cell(0, 0)), OUTSIDE)
	await until(func(): return mine.get_item(apple) == null)
	var dropped := find_shown(NsWorldItem3D)
	check_ne(NsInventory.of(dropped[0]).get_item(apple), null)
	dropped[0].free()


func test_quick_equip_fills_a_slot_then_swaps_then_takes_off() -> void:
	var helmet := put(chest, &"helmet", cell(0, 0))
	var cap := put(chest, &"cap", cell(2, 0))
	await player.set_key(KEY_ALT, true)
	await player.click(point(chest, cell(0, 0)))
	check_at(mine, helmet, slot(&"head"))
	await player.click(point(chest, cell(2, 0)))
	check_at(chest, helmet, cell(2, 0))
	await player.click(point(mine, slot(&"head")))
	await player.set_key(KEY_ALT, false)
	check_at(mine, cap, cell(0, 0))


func test_the_sound_depends_on_where_the_item_lands() -> void:
	var coin := Items.find(&"coin")
	put(chest, &"coin", cell(0, 0))
	await player.drag(point(chest, cell(0, 0)), point(mine, cell(0, 0)))
	await until(func(): return get_sound() == coin.pickup_sound)
	await player.drag(point(mine, cell(0, 0)), point(chest, cell(0, 0)))
	await until(func(): return get_sound() == coin.drop_sound)


func test_the_sort_button_sorts_its_own_grid() -> void:
	var plank := put(chest, &"plank", cell(2, 3))
	var apple := put(mine, &"apple", cell(2, 3))
	await click_button("Sort")
	await click_button("By size")
	check_at(chest, plank, cell(0, 0))
	check_at(mine, apple, cell(2, 3))


func test_a_window_takes_drops_follows_its_item_and_closes_with_it() -> void:
	var pack := put(chest, &"pack", cell(0, 0))
	var apple := put(mine, &"apple", cell(0, 0))
	var inside := cell(1, 1, 0, pack)
	await player.double_click(point(chest, cell(0, 0)))
	await player.drag(point(mine, cell(0, 0)), point(chest, inside))
	check_at(chest, apple, inside)
	chest.move(pack, chest, cell(0, 3))
	await frames(2)
	check_ne(find_view(chest, inside), null)
	chest.remove(pack)
	await until(func(): return "Pack" not in read_screen())


func test_a_window_moves_by_its_title_covers_what_is_beneath_and_closes_with_the_screen() -> void:
	var pack := put(mine, &"pack", cell(0, 0))
	var apple := put(mine, &"apple", cell(0, 3))
	await choose(mine, cell(0, 0), "Open")
	var title: Label = find_shown(Label).filter(func(label): return label.text == "Pack")[0]
	await player.drag(get_middle(title), point(chest, cell(2, 2)))
	check(get_middle(title).is_equal_approx(point(chest, cell(2, 2))))
	await player.drag(point(mine, cell(0, 3)), get_middle(title))
	check_at(mine, apple, cell(0, 3))
	screen.close()
	await until(func(): return find_view(mine, cell(0, 0, 0, pack)) == null)


func test_a_tooltip_shows_plain_text_and_a_games_lines_and_stays_current() -> void:
	var coins := put(mine, &"coin", cell(0, 0), 3)
	screen.tooltip_opening.connect(func(item, lines): lines.append("Worth %d" % item.quantity))
	await player.move_to(point(mine, cell(0, 0)))
	await until(func(): return "Worth 3" in read_screen())
	check_has(read_screen(), "[b]Shiny[/b]")
	mine.set_quantity(coins, 4)
	await until(func(): return "Worth 4" in read_screen())
	await player.move_to(OUTSIDE)
	check_false("Coin" in read_screen())


func test_use_asks_the_server_and_tells_the_game() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	var uses := record(screen.item_used)
	await choose(mine, cell(0, 0), "Use")
	await player.double_click(point(mine, cell(0, 0)))
	check_eq(agent.actions, [[&"use", apple], [&"use", apple]])
	check_eq(uses.count, 2)


func test_the_menu_splits_and_a_click_puts_the_part_down() -> void:
	put(mine, &"coin", cell(0, 0), 10)
	await choose(mine, cell(0, 0), "Split")
	await player.type([KEY_RIGHT])
	await click_button("Split")
	await player.click(point(chest, cell(2, 2)))
	check_eq(chest.get_item_at(cell(2, 2)).quantity, 6)


func test_the_menu_reloads_and_unloads() -> void:
	var rifle := put(mine, &"rifle", slot(&"weapon"))
	put(mine, &"magazine", cell(0, 0))
	put(mine, &"long_round", cell(0, 0), 7)
	await choose(mine, slot(&"weapon"), "Reload")
	check_eq(read_count(mine, rifle), "7/30")
	await choose(mine, slot(&"weapon"), "Unload")
	check_eq(mine.count(Items.find(&"long_round")), 7)


func test_a_game_edits_the_menu() -> void:
	var apple := put(chest, &"apple", cell(0, 0))
	add_spawner()
	var offered := []
	var edit := func(menu: NsItemMenu) -> void:
		offered.assign(menu.get_entry_ids())
		menu.remove_entry(&"drop")
		menu.add_entry(&"buy", "Buy", agent.request_action.bind(&"buy", chest, menu.item.id, {}))
	screen.menu_opening.connect(edit)
	await player.click(point(chest, cell(0, 0)), MOUSE_BUTTON_RIGHT)
	check_eq(offered, [&"use", &"transfer", &"drop"])
	check_false(find_shown(Button).any(func(button): return button.text == "Drop"))
	await click_button("Buy")
	check_eq(agent.actions, [[&"buy", apple]])


func test_a_menu_closes_on_a_click_elsewhere_or_with_its_item() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	for ending in [player.click.bind(OUTSIDE), mine.remove.bind(apple)]:
		await player.click(point(mine, cell(0, 0)), MOUSE_BUTTON_RIGHT)
		check_has(read_screen(), "Use")
		await ending.call()
		await until(func(): return "Use" not in read_screen())


func test_text_follows_the_language() -> void:
	var german := Translation.new()
	german.locale = "de"
	var words := {"Inventory": "Inventar", "Apple": "Apfel", "Use": "Essen", "Head": "Kopf"}
	for word in words:
		german.add_message(word, words[word])
	put(mine, &"apple", cell(0, 0))
	TranslationServer.add_translation(german)
	TranslationServer.set_locale("de")
	await player.move_to(point(mine, cell(0, 0)))
	await until(func(): return "Apfel" in read_screen())
	await player.click(point(mine, cell(0, 0)), MOUSE_BUTTON_RIGHT)
	check_has(read_screen(), "INVENTAR")
	check_has(read_screen(), "Essen")
	check_eq(find_view(mine, slot(&"head"))._item_layer.get_layout().areas[0].caption, "KOPF")
	TranslationServer.remove_translation(german)
	TranslationServer.set_locale("en")


func test_it_fits_and_works_at_any_window_size() -> void:
	chest.backpack.reset_grid(10, 68)
	var apple := put(mine, &"apple", cell(0, 0))
	for size in [
		Vector2i(1280, 720), Vector2i(1024, 768), Vector2i(3440, 1440), Vector2i(3840, 2160)
	]:
		get_tree().root.size = size
		await frames(5)
		for panel in find_shown(PanelContainer):
			check(Rect2(Vector2.ZERO, size).grow(1).encloses(panel.get_global_rect()), str(size))
		await player.drag(point(mine, cell(0, 0)), point(chest, cell(9, 5)))
		check_at(chest, apple, cell(9, 5))
		chest.move(apple, mine, cell(0, 0))
	check_near(point(mine, cell(1, 0)).x - point(mine, cell(0, 0)).x, 132.0, "a cell at 4K", 0.01)


func test_the_manuals_sample_runs() -> void:
	screen.close()
	screen.free()
	var sample: Node = Manual.make("ui", "_add_price")
	sample.agent = agent
	add(sample).screen.open()
	var coins := put(mine, &"coin", cell(0, 0), 3)
	await frames(4)
	await player.move_to(point(mine, cell(0, 0)))
	await until(func(): return "Sells for 15" in read_screen())
	await choose(mine, cell(0, 0), "Sell")
	check_eq(agent.actions, [[&"sell", coins]])


func test_a_mouse_user_sees_no_key_cursor_until_an_arrow_is_pressed() -> void:
	put(mine, &"apple", cell(2, 2))
	await choose(mine, cell(2, 2), "Use")
	check_false(Overlay.of(self).cursor.is_shown())
	await player.type([KEY_DOWN])
	check(Overlay.of(self).cursor.is_shown())
