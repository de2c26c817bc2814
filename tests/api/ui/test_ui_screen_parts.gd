# gdlint: disable=max-public-methods
extends "res://support/panel_case.gd"
## The screen's tabs, buttons and places for a game's own controls, and what it leaves to the game.

const Manual := preload("res://support/manual.gd")


func before_each() -> void:
	await super()
	add_level()
	add_screen()
	screen.parts &= ~NsInventoryScreen.PART_CRAFTING


func test_a_chest_alone_has_no_tabs_no_search_and_no_panel() -> void:
	await open_chest()
	check_eq([find_button("Old Chest"), find_button("Stack")], [null, null])
	check_eq(find_shown(LineEdit) + find_shown(NsInventoryPanel), [])


func test_a_closed_screen_shows_the_games_last_toast() -> void:
	screen.show_toast("You are tired.")
	screen.show_toast("That takes an [b]axe[/b].")
	await frames(1)
	check_eq([screen.is_open(), list_toasts()], [false, ["That takes an [b]axe[/b]."]])


func test_quick_stack_moves_only_unpinned_kinds_that_the_loot_has() -> void:
	put(chest, &"coin", cell(0, 0), 2)
	put(mine, &"coin", cell(0, 0), 5)
	put(mine, &"apple", cell(1, 0))
	mine.set_pinned(put(mine, &"coin", cell(2, 0), 1), true)
	await open_chest()
	await click_button("Stack")
	check_eq([Town.tally(chest), find_button("Stack")], [{"Coin": 7}, null])
	await player.push([JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_DPAD_UP])
	check_eq(get_focused(), find_button("Take all"))
	await player.push([JOY_BUTTON_A])
	check_eq(Town.tally(chest), {})


func test_a_finger_stacks_and_takes_all_and_the_screen_reports_a_refusal() -> void:
	put(chest, &"coin", cell(0, 0), 2)
	put(mine, &"coin", cell(0, 0), 5)
	await open_chest()
	var refusals := record(screen.refused)
	await tap(get_middle(find_button("Stack")))
	await until(func(): return Town.tally(chest) == {"Coin": 7})
	mine.backpack.max_weight = 0.1
	await tap(get_middle(find_button("Take all")))
	await until(func(): return refusals.count == 1)
	check_eq(list_toasts(), [NsRefusal.describe(refusals.calls[0][0])])
	mine.backpack.max_weight = 30.0
	await tap(get_middle(find_button("Take all")))
	await until(func(): return Town.tally(mine) == {"Coin": 7})


func test_a_tab_shows_its_inventory_and_takes_the_quick_transfers() -> void:
	var barrel := await _open_two()
	var apple := put(mine, &"apple", cell(0, 0))
	await click_button("Old Chest")
	check_eq(find_view(barrel, cell(0, 0)), null)
	await player.move_to(point(mine, cell(0, 0)))
	await player.type([KEY_T])
	check_at(chest, apple, cell(0, 0))
	$OldChest.free()
	await until(func(): return find_view(barrel, cell(0, 0)) != null and not find_button("Barrel"))


func test_the_backpacks_of_one_stash_name_their_tabs() -> void:
	var barrel := await _open_two()
	agent.max_open = 3
	await open(add_grid(Vector2i(2, 2), "RareGems", barrel.backpack.get_parent()))
	await until(func(): return find_button("Rare Gems") != null)
	check(find_button("Grid") and find_button("Old Chest"))
	check_eq(find_button("Barrel"), null)


func test_the_manuals_screen_keeps_the_hotbars_slots_out_of_a_sort() -> void:
	screen.free()
	screen = Manual.make("ui-look", "HOTBAR_SLOTS")
	var bag := NsBackpack.new()
	bag.slot_count = 20
	mine = add(bag).inventory
	agent.backpacks = [bag]
	screen.agent = agent
	screen.bag = bag
	add(screen).open()
	var held := put(mine, &"coin", cell(3, 0))
	var stowed := put(mine, &"apple", cell(15, 0))
	await frames(2)
	await click_button("Sort")
	await click_button("By name")
	await until(func(): return mine.get_slot_index(stowed) == 10)
	check_eq(mine.get_slot_index(held), 3)
	await player.drag(point(mine, cell(10, 0)), point(mine, cell(0, 0)))
	check_at(mine, stowed, cell(0, 0))


func test_tabs_switch_under_a_drag_and_take_a_drop() -> void:
	var barrel := await _open_two()
	var apple := put(barrel, &"apple", cell(0, 0))
	await player.carry(point(barrel, cell(0, 0)), get_middle(find_button("Old Chest")))
	await until(func(): return find_view(chest, cell(0, 0)) != null)
	await frames(3)
	await player.move_to(point(chest, cell(2, 2)))
	await player.release()
	check_at(chest, apple, cell(2, 2))
	await player.drag(point(chest, cell(2, 2)), get_middle(find_button("Barrel")))
	check_at(barrel, apple, cell(0, 0))


func test_tabs_switch_under_an_item_that_a_finger_or_a_gamepad_carries() -> void:
	var barrel := await _open_two()
	var apple := put(barrel, &"apple", cell(0, 0))
	await player.touch(point(barrel, cell(0, 0)), true)
	await player.slide(get_middle(find_button("Old Chest")))
	await until(func(): return find_view(chest, cell(0, 0)) != null)
	await frames(3)
	await player.slide(point(chest, cell(2, 0)))
	await player.touch(point(chest, cell(2, 0)), false)
	check_at(chest, apple, cell(2, 0))
	Overlay.of(self).cursor.enter(find_view(chest, cell(2, 0)), cell(2, 0))
	await player.push([JOY_BUTTON_A, JOY_BUTTON_DPAD_UP])
	await until(func(): return find_view(barrel, cell(0, 0)) != null)
	await frames(3)
	await player.push([JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_A])
	check_eq([Town.tally(barrel), Town.tally(chest)], [{"Apple": 1}, {}])


func test_the_search_dims_in_the_views_and_counts_on_the_tabs() -> void:
	put(chest, &"plank", cell(0, 0))
	var barrel := await _open_two()
	put(barrel, &"apple", cell(0, 0))
	await player.click(get_middle(find_shown(LineEdit)[0]))
	await write("plan")
	check_eq(
		[find_view(barrel, cell(0, 0)).search_text, Town.tally(barrel)], ["plan", {"Apple": 1}]
	)
	check_has(read_screen(), "Old Chest (1)")
	check_has(read_screen(), "Barrel (0)")


func test_a_games_own_controls_get_a_tab_or_a_place() -> void:
	var map := Button.new()
	map.text = "A map"
	screen.add_panel(map, NsInventoryScreen.NsPlace.TAB, "Map")
	var bar := NsQuickBar.new()
	screen.add_panel(bar, NsInventoryScreen.NsPlace.BOTTOM)
	var apple := put(mine, &"apple", cell(0, 0))
	await open_chest()
	await click_button("Map")
	check_eq([map.is_visible_in_tree(), find_view(chest, cell(0, 0))], [true, null])
	var key := bar.get_global_transform_with_canvas() * bar.get_slot_rect(0).get_center()
	await player.drag(point(mine, cell(0, 0)), key)
	check_eq(bar.find_item(apple), 0)
	map.free()
	await until(func(): return find_view(chest, cell(0, 0)) != null and not find_button("Map"))
	screen.close()
	await player.type([KEY_1])
	check_eq(agent.actions, [], "a bar in a closed screen is hidden, and takes no keys")


func test_the_manuals_list_replaces_the_grids_and_its_own_panel_works() -> void:
	screen.free()
	var sample: Node = Manual.make("ui-panels", "add_panel")
	sample.agent = agent
	screen = add(sample).screen
	screen.add_panel(Manual.make("ui-panels", "extends NsInventoryPanel"))
	screen.parts &= ~NsInventoryScreen.PART_CRAFTING
	put(mine, &"coin", cell(0, 0), 3)
	screen.open()
	await frames(4)
	check_eq([find_view(mine, cell(0, 0)), read_rows()], [null, ["Coin|3|1.5"]])
	await click_button("Pray")
	check_eq(agent.actions.size(), 1)


func test_each_part_can_be_left_out() -> void:
	put(chest, &"apple", cell(0, 0))
	await open_chest()
	screen.parts = 0
	check_eq([read_screen(), screen.get_views().size(), find_shown(NsPortrait)], [[], 0, []])


func test_its_settings_reach_every_view_but_one_that_the_game_has_set() -> void:
	var added := record(screen.view_added)
	await open_chest()
	check_eq(added.count, screen.get_views().size())
	var own := PackedScene.new()
	var loot := find_view(chest, cell(0, 0))
	loot.tooltip_scene = own
	screen.tooltip_scene = PackedScene.new()
	screen.carry_mode = NsInventoryView.CARRY_CLICK
	for view in screen.get_views() + screen.get_vendor_panel().get_views():
		check_eq(view.tooltip_scene, own if view == loot else screen.tooltip_scene)
		check_eq(view.carry_mode, NsInventoryView.CARRY_CLICK)


func test_what_a_game_sets_on_a_view_stays_after_closing_and_opening() -> void:
	screen.view_added.connect(func(view): view.search_text = "ore")
	await open_chest()
	for view in screen.get_views():
		view.columns = 3
		view.highlights = {7: Color.RED}
	screen.close()
	await frames(2)
	await open_chest()
	for view in screen.get_views():
		check_eq([view.columns, view.highlights.size(), view.search_text], [3, 1, "ore"])


func test_with_small_cells_it_fits_480_by_270_at_its_own_size() -> void:
	screen.theme = Theme.new()
	screen.theme.set_constant(&"cell_size", &"NsInventoryView", 20)
	screen.parts = NsInventoryScreen.PART_ALL
	get_tree().root.size = Vector2i(480, 270)
	var shop := Town.shop({offers = [Town.offer("ore")]})
	var furnace := Town.furnace()
	$OldChest.add_child(shop)
	$OldChest.add_child(furnace)
	for loot in [chest, shop.inventory, furnace.inventory]:
		await open(loot)
		for view in screen.get_views():
			var placed := view.get_global_transform_with_canvas()
			check_eq([placed.get_scale(), placed.origin], [Vector2.ONE, placed.origin.round()])
			check_at_most(view.get_global_rect().end.x, 480.0)


func test_a_thick_frame_does_not_shrink_it_and_a_stations_captions_are_whole() -> void:
	var frame := StyleBoxEmpty.new()
	frame.set_content_margin_all(14.0)
	screen.theme = load("res://addons/ns_backpack/ui/pixel_theme.tres").duplicate()
	screen.theme.set_stylebox(&"panel", &"NsPanel", frame)
	screen.theme.set_constant(&"cell_size", &"NsInventoryView", 12)
	get_tree().root.size = Vector2i(480, 270)
	var furnace := Town.furnace()
	furnace.resize(1)
	$OldChest.add_child(furnace)
	await open(furnace.inventory)
	var view := screen.get_station_panel().get_views()[0]
	check_eq(view.get_global_transform_with_canvas().get_scale(), Vector2.ONE)
	var left_of := func(grid):
		return view.get_location_rect(NsLocation.on_grid(0, grid, Vector2i.ZERO)).position.x
	var caption := NsPixelFont.new().get_string_size("FUEL", 0, -1, NsPixelFont.SIZE)
	check_at_most(left_of.call(1) + caption.x, left_of.call(2))


func test_no_gap_between_panels_is_the_world() -> void:
	add_spawner()
	var apple := put(mine, &"apple", cell(0, 0))
	await open_chest()
	var panels := find_shown(PanelContainer).filter(
		func(it): return it.is_in_group(&"_ns_inventory_surfaces")
	)
	for panel in panels.slice(0, -1):
		var rect: Rect2 = panel.get_global_rect()
		for gap in [Vector2(rect.end.x + 6, rect.get_center().y), rect.end + Vector2(-30, 6)]:
			await player.drag(point(mine, cell(0, 0)), gap)
	check_at(mine, apple, cell(0, 0))


func test_a_chat_box_keeps_the_keys_while_the_screen_opens_and_its_loot_goes() -> void:
	var chat: LineEdit = add(LineEdit.new())
	chat.grab_focus()
	put(chest, &"apple", cell(0, 0))
	await open_chest()
	await write("lit")
	agent.request_close()
	await frames(4)
	await write("i")
	check_eq([chat.text, screen.is_open(), Town.tally(mine)], ["liti", true, {}])


func test_the_games_button_gets_its_focus_back_unless_the_game_has_moved_it() -> void:
	var buttons := [add(Button.new()), add(Button.new())]
	buttons[0].grab_focus()
	await open_chest()
	check(get_focused() is NsInventoryView)
	screen.close()
	check_eq(get_focused(), buttons[0])
	await open_chest()
	buttons[1].grab_focus()
	agent.request_close()
	await frames(4)
	screen.close()
	check_eq(get_focused(), buttons[1])


func test_it_hears_only_its_own_pad_and_lets_the_others_reach_the_game() -> void:
	screen.device = 1
	screen.parts = NsInventoryScreen.PART_ALL
	stock(mine, {wood = 4})
	var game: Listener = add(Listener.new())
	move_child(game, 0)
	await push_pad(0, [JOY_BUTTON_BACK])
	check_false(screen.is_open())
	screen.show_panel(screen.get_crafting_panel())
	await frames(4)
	await push_pad(0, [JOY_BUTTON_A, JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_B])
	check_eq([game.presses, count(mine, "coal"), screen.is_open()], [4, 0, true])
	await push_pad(1, [JOY_BUTTON_A, JOY_BUTTON_BACK])
	check_eq([game.presses, count(mine, "coal"), screen.is_open()], [4, 1, false])


func _open_two() -> NsInventory:
	agent.max_open = 2
	var holder := Node3D.new()
	holder.name = "Barrel"
	var barrel := add_grid(Vector2i(4, 4), "Grid", add(holder))
	await open_chest()
	await open(barrel)
	return barrel


class Listener:
	extends Node

	var presses := 0

	func _unhandled_input(event: InputEvent) -> void:
		presses += int(event.is_pressed())
