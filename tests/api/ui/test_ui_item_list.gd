extends "res://support/panel_case.gd"
## The list, beside a view of the player's bag. It lists an open chest.

var list: NsItemList


func before_each() -> void:
	await super()
	add_player("Ann")
	chest = add_place("Chest", NsBackpack.new())
	stock(chest, {pelt = 3, ore = 7, gem = 1})
	list = add_lone(NsItemList.new())
	list.backpack = chest.backpack
	await open(chest)


func test_it_lists_items_in_columns_and_follows_changes() -> void:
	list.define_column(&"loud", "Loud", func(item): return item.get_display_name().to_upper())
	list.columns = [&"name", &"quantity", &"value", &"loud"]
	chest.set_quantity(Town.find(chest, "ore"), 2)
	await frames(2)
	check_eq(read_rows(), ["pelt|3|6|PELT", "ore|2|4|ORE", "gem|1|100|GEM"])


func test_a_title_sorts_both_ways_and_a_changed_item_finds_its_new_place() -> void:
	var title := find_list().get_global_rect().position + Vector2(find_list().size.x - 10.0, 8.0)
	await player.click(title)
	check_eq(read_rows(), ["gem|1", "pelt|3", "ore|7"])
	await player.click(title)
	chest.set_quantity(Town.find(chest, "pelt"), 9)
	await frames(2)
	check_eq(read_rows(), ["pelt|9", "ore|7", "gem|1"])


func test_a_filter_and_a_typed_search_leave_rows_out() -> void:
	list.filter = Town.Items.fill(
		NsItemFilter.new(), {definitions = ["pelt", "gem"].map(Town.item)}
	)
	list.show_search = true
	await frames(3)
	check_eq(read_rows(), ["pelt|3", "gem|1"])
	await player.click(get_middle(find_shown(LineEdit)[0]))
	await write("ge")
	check_eq(read_rows(), ["gem|1"])


func test_contents_are_listed_only_if_asked() -> void:
	stock(chest, {pouch = 1})
	chest.add_at(Town.item("nail"), 2, cell(0, 0, 0, Town.find(chest, "pouch")))
	await frames(2)
	check_false("nail|2" in read_rows())
	list.include_contents = true
	await until(func(): return "nail|2" in read_rows())


func test_rows_are_dragged_out_and_items_dropped_in() -> void:
	await player.drag(row("ore"), point(mine, cell(2, 0)))
	check_eq([mine.get_slot_item(2).quantity, read_rows()], [7, ["pelt|3", "gem|1"]])
	await player.drag(point(mine, cell(2, 0)), row("gem"))
	check_eq([count(chest, "ore"), count(mine, "ore")], [7, 0])


func test_rows_have_tooltips_menus_and_shortcuts() -> void:
	list.tooltip_opening.connect(func(item, lines): lines.append("About %d" % item.quantity))
	await player.move_to(row("ore"))
	await until(func(): return "About 7" in read_screen())
	await player.click(row("ore"), MOUSE_BUTTON_RIGHT)
	await click_button("Transfer")
	await player.click(row("pelt"))
	await player.type([KEY_T])
	check_eq(Town.tally(mine), {"ore": 7, "pelt": 3})
	check_eq(list.get_selected_item().definition, Town.item("gem"), "the next row")


func test_a_gamepad_carries_a_row_to_a_view() -> void:
	list.take_focus()
	await player.push([JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_X])
	await until(func(): return find_button("Move") != null)
	for step in 6:
		if get_focused() != find_button("Move"):
			await player.push([JOY_BUTTON_DPAD_DOWN])
	await player.push([JOY_BUTTON_A, JOY_BUTTON_DPAD_LEFT, JOY_BUTTON_A])
	check_eq(Town.tally(mine), {"ore": 7})


func test_read_only_it_is_a_menu_to_choose_from() -> void:
	list.read_only = true
	var choices := record(list.item_activated)
	await player.drag(row("ore"), point(mine, cell(2, 0)))
	await player.type([KEY_T, KEY_DOWN, KEY_ENTER])
	check_eq([Town.tally(mine), choices.count], [{}, 1])
	check_eq(choices.calls[0][0].definition, Town.item("gem"))


func test_it_reads_only_the_rows_that_can_be_seen_and_scrolls_by_wheel_and_finger() -> void:
	var stash := add_grid(Vector2i(10, 500))
	stock(stash, {gem = 5000})
	var read := {}
	list.define_column(&"id", "Id", func(item): return read.get_or_add(item.id, item.id))
	list.columns = [&"name", &"id"]
	list.inventory = stash
	await frames(3)
	var ids := list.get_item_ids()
	check_eq(ids.size(), 5000)
	check_at_most(read.size(), 20)
	await player.click(get_middle(list), MOUSE_BUTTON_WHEEL_DOWN)
	check_false(list.get_item_rect(ids[0]).has_area())
	await player.touch(get_middle(list), true)
	await player.slide(get_middle(list) + Vector2(0, 100))
	await player.touch(get_middle(list) + Vector2(0, 100), false)
	check_eq([list.get_item_rect(ids[0]).has_area(), list.get_selected_item()], [true, null])
	list.select(ids[-1])
	check(list.get_item_rect(ids[-1]).has_area())


func test_it_tells_nothing_of_items_that_have_not_been_found() -> void:
	var crate := NsBackpack.new()
	crate.search_seconds = 60.0
	stock(add_place("Crate", crate), {gem = 1})
	list.backpack = crate
	list.sort_column = &"value"
	await open(crate.inventory)
	check_eq(read_rows(), ["Not searched yet"])
	list.search_text = "gem"
	await frames(2)
	check_eq(read_rows(), [])


func test_without_an_agent_it_changes_the_inventory_itself() -> void:
	list.agent = null
	find_view(mine, cell(0, 0)).agent = null
	stock(mine, {nail = 4})
	await frames(2)
	await player.drag(point_at(mine, "nail"), row("gem"))
	check_eq(count(chest, "nail"), 4)
