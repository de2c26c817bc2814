extends "res://support/look_case.gd"
## A game's own tiles, empty slots and tooltips.


func test_a_tile_scene_stands_on_each_item_and_follows_it() -> void:
	mine = add_grid(Vector2i(4, 2))
	var view := add_view(mine)
	view.tile_scene = make_scene()
	var coin := put(mine, &"coin", cell(0, 0), 3)
	var plank := put(mine, &"plank", cell(1, 1))
	await frames(2)
	var scenes := find_scenes()
	check_eq(scenes.map(func(it): return it.item.id), [coin, plank])
	check_eq(scenes[1].get_rect(), Rect2(44, 44, 132, 44))
	check_false(get_tile(view, coin).has_stock_look)
	mine.set_quantity(coin, 9)
	await frames(2)
	check_eq([scenes[0].item.quantity, scenes[0].calls, scenes[1].calls], [9, 2, 1])
	mine.remove(plank)
	await frames(2)
	check_eq(find_scenes(), [scenes[0]])
	view.tile_scene = null
	await frames(2)
	check_eq([find_scenes(), get_tile(view, coin).has_stock_look], [[], true])


func test_a_tile_scene_is_dragged_and_shows_the_part_that_is_carried() -> void:
	mine = add_grid(Vector2i(4, 2))
	var view := add_view(mine)
	view.tile_scene = make_scene()
	put(mine, &"coin", cell(0, 0), 8)
	await frames(2)
	await player.set_key(KEY_SHIFT, true)
	await player.carry(point(mine, cell(0, 0)), point(mine, cell(2, 1)))
	await player.set_key(KEY_SHIFT, false)
	check_eq(find_scenes(Overlay.of(self)).map(func(it): return it.item.quantity), [4])
	check_eq(find_scenes(view).map(func(it): return it.item.quantity), [8])
	await player.release()
	await frames(2)
	check_eq(find_scenes().map(func(it): return it.item.quantity), [4, 4])


func test_a_draw_hook_gets_each_item_and_may_keep_the_stock_tile() -> void:
	mine = add_grid(Vector2i(4, 2))
	var view := add_view(mine)
	var drawn := {}
	view.draw_tile = func(canvas: CanvasItem, item: NsItem, rect: Rect2):
		canvas.draw_rect(rect, Color.RED)
		drawn[item.id] = rect
	var plank := put(mine, &"plank", cell(1, 1))
	await frames(2)
	check_eq(drawn, {plank: Rect2(44, 44, 132, 44)})
	check_false(get_tile(view, plank).has_stock_look)
	view.keep_stock_tile = true
	check(get_tile(view, plank).has_stock_look)


func test_empty_slots_get_a_scene_or_a_hook_and_learn_what_blocks_them() -> void:
	mine = add_grid(Vector2i(2, 1))
	mine.backpack.equipment_slots = [&"weapon", &"back"]
	var view := add_view(mine)
	var drawn := []
	view.empty_slot_scene = make_scene()
	await frames(2)
	check_eq(find_scenes().size(), 4)
	view.draw_empty_slot = func(_canvas, location, rect, blocker):
		drawn.append([describe(location), rect, blocker.id if blocker else 0])
	var sword := put(mine, &"sword", slot(&"weapon"))
	put(mine, &"apple", cell(0, 0))
	await frames(2)
	var wanted := [
		[describe(slot(&"back")), view.get_location_rect(slot(&"back")), sword],
		[describe(cell(1, 0)), view.get_location_rect(cell(1, 0)), 0],
	]
	check_eq(drawn, wanted)
	var list := func(it):
		return [describe(it.location), it.get_rect(), it.item.id if it.item else 0]
	for entry in wanted:
		check_has(find_scenes().map(list), entry)
	check_eq(find_scenes().size(), 2)


func test_a_scene_whose_root_is_no_control_is_an_error_and_the_stock_tile_stays() -> void:
	expect_error("the root of tile_scene must be a Control")
	mine = add_grid(Vector2i(2, 1))
	var view := add_view(mine)
	var scene := PackedScene.new()
	scene.pack(own(Node2D.new()))
	view.tile_scene = scene
	check(get_tile(view, put(mine, &"apple", cell(0, 0))).has_stock_look)


func test_a_tooltip_scene_gets_the_item_the_lines_the_price_and_what_is_worn() -> void:
	mine = add_grid(Vector2i(4, 2))
	mine.backpack.equipment_slots = [&"head"]
	var view := add_view(mine)
	view.tooltip_scene = make_scene()
	view.price_of = func(_item): return "5 g"
	view.tooltip_opening.connect(func(_item, lines): lines.append("Cursed"))
	var helmet := put(mine, &"helmet", slot(&"head"))
	var cap := put(mine, &"cap", cell(0, 0))
	await hover(view, cap)
	var tooltip = find_scenes()[0]
	check_eq([tooltip.item.id, tooltip.lines, tooltip.price], [cap, ["Cursed"], "5 g"])
	check_eq([tooltip.worn[0].id, tooltip.size], [helmet, Vector2(90, 30)])
	check_false("Cap" in read_screen())


func test_a_game_colors_a_name_by_a_rule_of_its_own() -> void:
	mine = add_grid(Vector2i(4, 2))
	var view := add_view(mine)
	view.color_of = func(item): return Color.ORCHID if item.data.get("epic") else null
	var plain := put(mine, &"apple", cell(0, 0))
	var epic := put(mine, &"apple", cell(1, 0))
	mine.set_data(epic, {epic = true})
	check_eq(get_tile(view, epic).appearance.name_color, Color.ORCHID)
	check_eq(get_tile(view, plain).appearance.name_color, view.get_theme_color(&"font_color"))
	await hover(view, epic)
	var title: Label = find_shown(Label).filter(func(it): return it.text == "Apple")[0]
	check_eq(title.get_theme_color(&"font_color"), Color.ORCHID)


func test_a_price_is_on_the_tile_and_in_the_tooltip_and_is_asked_again_on_refresh() -> void:
	mine = add_grid(Vector2i(4, 2))
	var view := add_view(mine)
	var each := [2]
	view.price_of = func(item): return "[b]%d" % (item.quantity * each[0])
	var coin := put(mine, &"coin", cell(0, 0), 3)
	await frames(2)
	check_eq(get_tile(view, coin).price, "[b]6")
	each[0] = 5
	view.refresh()
	check_eq(get_tile(view, coin).price, "[b]15")
	await hover(view, coin)
	check_eq(read_figure("Price"), "[b]15")


func test_a_search_dims_what_does_not_match_but_not_the_bag_that_holds_a_match() -> void:
	mine = add_grid(Vector2i(6, 2))
	var view := add_view(mine)
	var ids := [put(mine, &"pack", cell(0, 0)), put(mine, &"coin", cell(2, 0))]
	ids.append(put(mine, &"long_round", cell(3, 0)))
	var list_dimmed := func():
		await frames(2)
		return ids.map(func(id): return get_tile(view, id).is_unmatched)
	view.search_text = "ROUND lo"
	check_eq(await list_dimmed.call(), [true, true, false])
	put(mine, &"long_round", cell(0, 0, 0, put(mine, &"pack", cell(0, 0, 0, ids[0]))))
	check_eq(await list_dimmed.call(), [false, true, false])
	view.search_text = ""
	view.filter = NsItemFilter.new()
	view.filter.definitions = [Items.find(&"coin")]
	check_eq(await list_dimmed.call(), [true, false, true])


func test_a_gun_shows_its_parts_on_its_tile_and_in_its_tooltip() -> void:
	mine = add_grid(Vector2i(6, 3))
	var view := add_view(mine)
	var carbine := put(mine, &"carbine", cell(0, 0))
	put(mine, &"suppressor", slot(&"muzzle", carbine))
	await frames(2)
	check_eq(get_tile(view, carbine).badges, [], "it stands beside the gun's icon instead")
	put(mine, &"dot", slot(&"rail", put(mine, &"scope", slot(&"sight", carbine))))
	check_eq(get_tile(view, carbine).badges, [Items.find(&"scope").icon])
	await hover(view, carbine)
	check_eq(["Muzzle", "Sight", "   Rail"].map(read_figure), ["Suppressor", "Scope", "Dot"])


func test_a_guns_tooltip_lists_the_chambered_round_once() -> void:
	mine = add_grid(Vector2i(4, 3))
	var view := add_view(mine)
	var rifle := put(mine, &"rifle", cell(0, 0))
	put(mine, &"magazine", cell(0, 1))
	put(mine, &"long_round", cell(0, 1), 7)
	check_eq(mine.reload(rifle), OK)
	await hover(view, rifle)
	var figures := ["Rounds", "   Chamber", "   Long Round"].map(read_figure)
	check_eq(figures, ["7 / 30", "Long Round", "6"])


func test_a_magazines_tooltip_lists_its_rounds_and_says_that_it_is_pinned() -> void:
	mine = add_grid(Vector2i(2, 2))
	var view := add_view(mine)
	var magazine := put(mine, &"magazine", cell(0, 0))
	put(mine, &"long_round", cell(0, 0), 7)
	mine.set_pinned(magazine, true)
	await hover(view, magazine)
	check_eq(["Rounds", "   Long Round"].map(read_figure), ["7 / 30", "7"])
	check_has(read_screen(), "Pinned")


func test_a_comparison_says_what_the_wearers_totals_would_gain() -> void:
	mine = add_grid(Vector2i(4, 2))
	mine.backpack.equipment_slots = [&"head"]
	var view := add_view(mine)
	var haste := NsStatModifier.new()
	haste.stat = &"speed"
	haste.percent = 10.0
	var stats := NsStatsFragment.new()
	stats.stats[&"damage"] = -2.0
	var hood := Items._define("hood", Vector2i.ONE)
	Items._attach(hood, NsEquipmentFragment.new(), {slots = [&"head"]})
	Items._attach(hood, stats, {modifiers = [haste]})
	var found := mine.add_at(hood, 1, cell(0, 0))
	mine.roll_affixes(found, null, [NsCatalog.find_affix(&"ui_keen")])
	put(mine, &"cap", slot(&"head"))
	await hover(view, found)
	check_has(read_screen(), "+2 Damage")
	check_eq(["Speed", "Damage"].map(read_figure), ["+10%", null], "the affix only makes up for -2")


func test_a_tooltip_compares_with_what_the_agent_wears() -> void:
	add_level()
	var view := add_view(chest)
	view.agent = agent
	var keen: Array[NsAffix] = [NsCatalog.find_affix(&"ui_keen")]
	var worn := put(mine, &"sword", slot(&"weapon"))
	mine.roll_affixes(worn, NsCatalog.find_rarity(&"ui_rare"), keen, 0, 1)
	var found := put(chest, &"sword", cell(0, 0))
	var get_type := func():
		return find_shown(Label).filter(func(it): return it.text == "-2")[0].theme_type_variation
	await hover(view, found)
	check_has(read_screen(), "Compared with [b]Keen[/b] Sword")
	check_eq([read_figure("Damage"), get_type.call()], ["-2", &"NsWorse"])
	view.lower_is_better = [&"damage"]
	await player.move_to(OUTSIDE)
	await hover(view, found)
	check_eq(get_type.call(), &"NsBetter")
	var own_view := add_view(mine, Vector2(500, 20))
	own_view.agent = agent
	await player.move_to(OUTSIDE)
	await hover(own_view, worn)
	check_eq(read_figure("Damage"), "12", "what is worn is compared with nothing")


func test_a_finger_gets_the_tooltip_beside_the_menu_and_alone_if_there_is_none() -> void:
	mine = add_grid(Vector2i(4, 2))
	var view := add_view(mine)
	put(mine, &"coin", cell(0, 0), 3)
	await tap(point(mine, cell(0, 0)))
	var popups := find_shown(PanelContainer)
	check_eq([read_figure("Quantity"), "Pin" in read_screen(), popups.size()], ["3 / 20", true, 2])
	check_false(popups[0].get_global_rect().intersects(popups[1].get_global_rect()))
	await tap(OUTSIDE)
	check_eq(read_screen(), [])
	view.menu_opening.connect(func(menu): menu.clear_entries())
	await tap(point(mine, cell(0, 0)))
	check_eq([read_figure("Quantity"), find_shown(PanelContainer).size()], ["3 / 20", 1])
	await tap(OUTSIDE)
	check_eq(read_screen(), [])


func test_a_containers_window_looks_like_the_view_that_it_came_from() -> void:
	mine = add_grid(Vector2i(4, 2))
	var view := add_view(mine)
	view.tile_scene = make_scene()
	view.price_of = func(_item): return "5 g"
	var coin := put(mine, &"coin", cell(0, 0, 0, put(mine, &"pack", cell(0, 0))))
	await frames(2)
	await player.double_click(point(mine, cell(0, 0)))
	await frames(2)
	check_eq(
		find_scenes(Overlay.of(self)).map(func(it): return [it.item.id, it.price]), [[coin, "5 g"]]
	)


func test_a_containers_window_follows_the_search() -> void:
	mine = add_grid(Vector2i(4, 2))
	var view := add_view(mine)
	view.search_text = "coin"
	put(mine, &"pack", cell(0, 0))
	await player.double_click(point(mine, cell(0, 0)))
	view.search_text = "apple"
	await frames(2)
	check_eq(find_shown(NsInventoryView).map(func(it): return it.search_text), ["apple", "apple"])
