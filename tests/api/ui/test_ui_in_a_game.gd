# gdlint: disable=max-public-methods
extends "res://support/ui_case.gd"
## The controls among what games do around them: pausing, layers, vetoes, other peers and languages.

const AddonScripts := preload("res://support/addon_scripts.gd")


class Shop:
	extends NsBackpackGrid

	func _can_request(_agent, action, _item, _location) -> bool:
		return action == &"buy"


class Chute:
	extends NsBackpackGrid

	func _can_request(_agent, action, _item, _location) -> bool:
		return action == &"transfer"


func before_each() -> void:
	await super()
	add_level()
	add_screen()


func after_each() -> void:
	get_tree().paused = false
	Engine.time_scale = 1.0
	get_tree().root.set_layout_direction(Window.LAYOUT_DIRECTION_LTR)
	super()


func list_entries(inventory: NsInventory, location: NsLocation) -> Array:
	var menus := record(screen.menu_opening)
	await player.click(point(inventory, location), MOUSE_BUTTON_RIGHT)
	var entries := Array(menus.calls[0][0].get_entry_ids()).map(func(id): return str(id))
	if entries:
		await player.type([KEY_ESCAPE])
	return entries


func list_headings(inventory: NsInventory) -> Array:
	var sections := find_view(inventory, cell(0, 0))._item_layer.get_layout().sections
	return sections.map(func(section): return section.title)


func add_belt() -> NsHotbar:
	var belt := NsBackpack.new()
	belt.name = "ToolBelt"
	$Body.add_child(belt)
	agent.backpacks = [mine.backpack, belt]
	var hotbar := NsHotbar.new()
	hotbar.backpack = belt
	hotbar.agent = agent
	return add(hotbar)


func test_an_open_screen_works_and_closes_in_a_paused_game_but_none_opens() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	await open_chest()
	get_tree().paused = true
	await player.drag(point(mine, cell(0, 0)), point(chest, cell(1, 1)))
	await until(func(): return count_ghosts() == 0)
	check_at(chest, apple, cell(1, 1))
	for attempt in 2:
		await player.type([KEY_TAB])
		check_false(screen.is_open())


func test_a_pause_ends_the_drag_and_the_menu_of_a_view_that_it_stops() -> void:
	put(chest, &"apple", cell(0, 0))
	add_view(chest)
	await frames(2)
	var starts := [
		player.click.bind(point(chest, cell(0, 0)), MOUSE_BUTTON_RIGHT),
		player.carry.bind(point(chest, cell(0, 0)), point(chest, cell(2, 2))),
	]
	for start in starts:
		get_tree().paused = false
		await start.call()
		check(is_dragging() or "Use" in read_screen())
		get_tree().paused = true
		await frames(3)
		check_false(is_dragging() or "Use" in read_screen())


func test_tooltips_toasts_and_repeats_go_on_while_time_stands_still() -> void:
	put(chest, &"anvil", cell(0, 0))
	await open_chest()
	Engine.time_scale = 0.0
	await player.move_to(point(chest, cell(0, 0)))
	await until(func(): return "Anvil" in read_screen())
	await player.type([KEY_T])
	var toast := NsRefusal.describe(NsRefusal.TOO_HEAVY)
	await until(func(): return toast in read_screen())
	await until(func(): return toast not in read_screen())
	await player.set_key(KEY_DOWN, true)
	await until(func(): return Overlay.of(self).cursor.location.position.y == 4)
	await player.set_key(KEY_DOWN, false)


func test_a_screen_with_the_size_that_the_editor_gives_a_new_control_fills_its_parent() -> void:
	var placed := NsInventoryScreen.new()
	placed.set_anchors_preset(Control.PRESET_TOP_LEFT)
	placed.size = Vector2(40, 40)
	add(CanvasLayer.new()).add_child(placed)
	check_eq(placed.get_rect(), Rect2(0, 0, 1280, 720))


func test_a_screen_with_no_agent_or_under_a_node_2d_says_so() -> void:
	expect_warning("until its agent is set")
	screen.agent = null
	await player.type([KEY_TAB])
	check_false(screen.is_open())
	expect_warning("Put it in a CanvasLayer")
	screen.reparent(add(Node2D.new()))
	screen.open()


func test_the_screen_shrinks_only_if_it_must_and_grows_past_its_reference_size() -> void:
	var get_cell_size := func(): return point(mine, cell(1, 0)).x - point(mine, cell(0, 0)).x
	screen.open()
	get_tree().root.size = Vector2i(800, 450)
	await frames(5)
	check_near(get_cell_size.call(), 44.0)
	get_tree().root.size = Vector2i(1600, 900)
	screen.reference_size = Vector2i(800, 450)
	await frames(5)
	check_near(get_cell_size.call(), 88.0)


func test_the_controls_of_another_peers_agent_stay_out_of_the_way() -> void:
	var hotbar := add_belt()
	screen.open()
	agent.peer_id = 7
	await until(func(): return not screen.is_open())
	agent.open(chest)
	screen.show()
	await player.type([KEY_TAB, KEY_3])
	check_eq([screen.is_open(), screen.visible], [false, false])
	check_eq([hotbar.selected, hotbar.get_minimum_size()], [0, Vector2.ZERO])

	agent.peer_id = 1
	await player.type([KEY_3, KEY_TAB])
	check_eq([hotbar.selected, screen.is_open()], [2, true])


func test_own_backpacks_are_headed_by_the_names_of_their_nodes() -> void:
	var hotbar := add_belt()
	var belt := hotbar.inventory
	hotbar.hide()
	await open_chest()
	check_eq([mine, belt, chest].map(list_headings), [["Pockets"], ["Tool Belt"], ["Contents"]])
	screen.close()
	belt.backpack.name = "NsBackpack2"
	screen.open()
	check_eq(list_headings(belt), ["Contents"], "a name that the editor made up")


func test_the_loot_title_replaces_the_name_of_the_node() -> void:
	await open_chest()
	screen.loot_title = "Bo's stall"
	check_has(read_screen(), "BO'S STALL")
	screen.loot_title = ""
	check_has(read_screen(), "OLD CHEST")


func test_weight_is_shown_only_where_there_is_some_or_a_limit() -> void:
	mine.backpack.max_weight = 0.0
	screen.open()
	check_false("Weight" in read_screen())
	put(mine, &"coin", cell(0, 0), 4)
	check_has(read_screen(), "2.0 kg")


func test_dropping_is_offered_only_where_there_is_a_spawner() -> void:
	put(mine, &"plank", cell(0, 0))
	var refusals := record(screen.refused)
	await open_chest()
	check_eq(await list_entries(mine, cell(0, 0)), ["transfer", "pin"])
	await player.type([KEY_G])
	await player.drag(point(mine, cell(0, 0)), OUTSIDE)
	check_eq([refusals.count, "Drop" in read_screen()], [0, false])
	screen.close()
	add_spawner()
	await open_chest()
	check_eq(await list_entries(mine, cell(0, 0)), ["transfer", "drop", "pin"])
	check_has(read_screen(), "Drop")


func test_what_a_shop_vetoes_is_not_offered() -> void:
	add_spawner()
	var shop := Shop.new()
	$OldChest.add_child(shop)
	chest = shop.inventory
	put(chest, &"apple", cell(0, 0))
	put(chest, &"coin", cell(1, 0), 5)
	put(mine, &"apple", cell(0, 0))
	await open_chest()
	check_eq(await list_entries(chest, cell(0, 0)), [])
	check_eq(await list_entries(chest, cell(1, 0)), [])
	check_false("Take all" in read_screen())
	check_eq(await list_entries(mine, cell(0, 0)), ["use", "drop", "pin"])
	check_eq(read_screen().count("Sort"), 1, "the player's own")


func test_a_transfer_is_offered_both_ways_where_only_moves_are_vetoed() -> void:
	var chute := Chute.new()
	$OldChest.add_child(chute)
	chest = chute.inventory
	put(chest, &"apple", cell(0, 0))
	put(mine, &"apple", cell(0, 0))
	await open_chest()
	check_eq(await list_entries(chest, cell(0, 0)), ["transfer"])
	check_eq(await list_entries(mine, cell(0, 0)), ["use", "transfer", "pin"])


func test_a_view_behind_the_screen_takes_no_drop() -> void:
	var hotbar := add_belt()
	var apple := put(mine, &"apple", cell(0, 0))
	screen.open()
	await frames(4)
	await player.drag(point(mine, cell(0, 0)), hotbar.get_location_rect(cell(0, 0)).get_center())
	check_at(mine, apple, cell(0, 0))


func test_popups_stay_above_a_screen_in_a_high_layer() -> void:
	screen.get_parent().layer = 120
	var pack := put(mine, &"pack", cell(0, 0))
	await open_chest()
	await choose(mine, cell(0, 0), "Open")
	check_ne(find_view(mine, cell(0, 0, 0, pack)), null)


func test_the_default_actions_come_back_after_the_game_resets_its_input_map() -> void:
	InputMap.load_from_project_settings()
	await player.type([KEY_TAB])
	check(screen.is_open())


func test_hints_name_a_binding_with_its_modifier() -> void:
	var key := InputEventKey.new()
	key.physical_keycode = KEY_Q
	key.shift_pressed = true
	InputMap.action_erase_events(NsInventoryInput.ROTATE)
	InputMap.action_add_event(NsInventoryInput.ROTATE, key)
	screen.open()
	InputMap.erase_action(NsInventoryInput.ROTATE)
	check_has(read_screen(), "Shift+Q")


func test_the_screen_reports_hovering() -> void:
	var apple := put(mine, &"apple", cell(2, 2))
	await open_chest()
	var hovers := record(screen.item_hovered)
	await player.move_to(point(mine, cell(2, 2)))
	check_eq(hovers.calls[-1][0].id, apple)


func test_it_works_from_right_to_left() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	get_tree().root.set_layout_direction(Window.LAYOUT_DIRECTION_RTL)
	get_tree().root.size = Vector2i(1920, 1080)
	await open_chest()
	check(point(chest, cell(0, 0)).x < point(mine, cell(0, 0)).x, "the panels are mirrored")
	await player.drag(point(mine, cell(0, 0)), point(chest, cell(1, 1)))
	check_at(chest, apple, cell(1, 1))
	await player.click(point(chest, cell(1, 1)), MOUSE_BUTTON_RIGHT)
	for panel in find_shown(PanelContainer):
		check(Rect2(0, 0, 1920, 1080).grow(1).encloses(panel.get_global_rect()))
	await click_button("Transfer")
	check_at(mine, apple, cell(0, 0))


func test_the_translation_template_lists_every_text() -> void:
	var wanted := AddonScripts.search('tr\\("([^"]+)"\\)', AddonScripts.ADDON + "/ui").keys()
	check_has(wanted, "Put inside")
	for constant in ClassDB.class_get_integer_constant_list(&"NsRefusal", true):
		wanted.append(
			NsRefusal.describe(ClassDB.class_get_integer_constant(&"NsRefusal", constant))
		)
	var template := FileAccess.get_file_as_string(AddonScripts.ADDON + "/ui/messages.pot")
	for text in wanted:
		check('\nmsgid "%s"\n' % text in template, text)
