extends "res://support/panel_case.gd"
## The crafting panel by hand, on a grid and at a station, alone and in the screen.

const RecipeText := preload("res://addons/ns_backpack/ui/internal/panels/recipe_text.gd")

var panel: NsCraftingPanel
var _registered: Array[NsRecipe] = []


class Apprentice:
	extends NsBackpackAgent

	func _can_craft(recipe: NsRecipe, _times: int) -> bool:
		return recipe.id != &"town_pouch"


func before_each() -> void:
	await super()
	add_player("Ann")
	panel = add_lone(NsCraftingPanel.new())
	await frames(3)


func after_each() -> void:
	for recipe in _registered:
		NsCatalog.unregister_recipe(recipe)
	super()


func test_it_lists_recipes_with_what_they_take_and_crafts_by_mouse() -> void:
	stock(mine, {wood = 7})
	await frames(2)
	check_eq(read_rows(), ["coal|3", "pouch|"])
	check_has(read_screen(), "7 / 2")
	await click_button("+")
	check_has(read_screen(), "7 / 4")
	await click_button("Craft")
	check_eq(Town.tally(mine), {"wood": 3, "coal": 2})
	await click_button("Max")
	await player.double_click(row("coal"))
	check_eq(Town.tally(mine), {"wood": 1, "coal": 3})


func test_a_craft_that_is_refused_says_why() -> void:
	var refusals := record(panel.refused)
	await click_button("Craft")
	await check_refused(NsRefusal.MISSING_ITEMS)
	check_eq(refusals.calls, [[NsRefusal.MISSING_ITEMS]])


func test_keys_a_gamepad_and_a_finger_each_craft() -> void:
	stock(mine, {wood = 4, pelt = 1, nail = 1})
	panel.take_focus()
	await player.type([KEY_ENTER])
	check_eq(count(mine, "coal"), 1)
	await player.push([JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_DPAD_DOWN])
	check_eq(get_focused(), find_button("Craft"))
	await player.push([JOY_BUTTON_A])
	check_eq(count(mine, "pouch"), 1)
	await tap(row("coal"))
	await tap(get_middle(find_button("Craft")))
	check_eq(count(mine, "coal"), 2)


func test_recipes_that_the_player_has_not_learnt_are_left_out() -> void:
	panel.agent = add_player("Bob", Apprentice.new())
	await frames(2)
	check_eq(read_rows(), ["coal|"])
	panel.recipe_filter = func(_recipe): return false
	await frames(2)
	check_eq([read_rows(), find_button("Craft")], [[], null])


func test_a_long_list_can_be_searched() -> void:
	for number in 12:
		_register("extra %d" % number)
	panel.queue_refresh()
	await frames(3)
	await player.click(get_middle(find_shown(LineEdit)[0]))
	await write("pou")
	check_eq([read_rows(), panel.get_selected_recipe()], [["pouch|"], Town.recipe("pouch")])


func test_a_grid_shows_what_lies_on_it_and_makes_that() -> void:
	var bench := add_grid(Vector2i(2, 2), "Bench")
	bench.backpack.auto_place = false
	agent.backpacks = [mine.backpack, bench.backpack]
	panel.grid = bench.backpack
	stock(mine, {nail = 1, pelt = 1})
	await frames(3)
	await player.drag(point_at(mine, "nail"), point(bench, cell(1, 0)))
	check(find_button("No recipe").disabled)
	await player.drag(point_at(mine, "pelt"), point(bench, cell(1, 1)))
	await click_button("Craft pouch")
	check_eq([Town.tally(mine), Town.tally(bench)], [{"pouch": 1}, {}])


func test_nearby_chests_count_only_if_asked() -> void:
	stock(add_place("Chest", NsBackpack.new()), {wood = 2})
	check_eq(read_rows()[0], "coal|")
	panel.use_nearby_chests = true
	await frames(2)
	await click_button("Craft")
	check_eq(count(mine, "coal"), 1)


func test_at_a_furnace_it_shows_the_grids_the_progress_and_the_fuel() -> void:
	var furnace := add_place("Furnace", Town.furnace())
	stock(mine, {ore = 2, coal = 1})
	await open(furnace)
	check_eq([read_rows(), find_button("Craft")], [["ingot|2"], null])
	await player.drag(point_at(mine, "ore"), point(furnace, cell(0, 0)))
	await player.drag(
		point_at(mine, "coal"), point(furnace, NsLocation.on_grid(0, 1, Vector2i.ZERO))
	)
	NsClock.advance(5.0)
	await frames(2)
	var bars := find_shown(ProgressBar)
	check_near(bars[0].value, 0.5)
	check_near(bars[1].value, 0.8)
	agent.request_close()
	await until(func(): return read_rows() == ["coal|", "pouch|"])


func test_at_a_bench_it_orders_cancels_and_repairs() -> void:
	var bench := add_place("Bench", Town.bench())
	stock(mine, {ingot = 3, sword = 1, nail = 2})
	mine.wear(Town.find(mine, "sword"), 6.0)
	await open(bench)
	await player.click(row("4 × nail"))
	await click_button("Max")
	await click_button("Craft")
	NsClock.advance(5.0)
	await until(func(): return "4 × nail (2 left)" in read_screen())
	await click_button("Cancel")
	check_eq([count(mine, "ingot"), count(bench, "nail"), find_button("Cancel")], [2, 4, null])
	await player.double_click(row("Repair sword"))
	check_eq(mine.get_item(Town.find(mine, "sword")).get_durability(), 8.0)


func test_a_panel_for_stations_shows_only_while_one_is_open() -> void:
	panel.mode = NsCraftingPanel.NsMode.STATION
	await frames(2)
	check_false(panel.visible)
	await open(add_place("Bench", Town.bench()))
	check(panel.visible)
	$Bench.free()
	await until(func(): return not panel.visible)


func test_a_timed_craft_shows_its_progress_and_can_be_cancelled() -> void:
	_register("slow").duration = 30.0
	stock(mine, {wood = 1})
	await frames(2)
	await player.double_click(row("slow"))
	await until(func(): return find_shown(ProgressBar).any(func(bar): return bar.value > 0.0))
	var refusals := record(panel.refused)
	await click_button("Cancel")
	await until(func(): return find_shown(ProgressBar).is_empty())
	check_eq([Town.tally(mine), refusals.count], [{"wood": 1}, 0])


func test_an_ingredient_is_named_after_its_filter() -> void:
	var names := []
	for properties in [
		{},
		{any_tags = [&"wood", &"soft_stone"]},
		{all_tags = [&"metal"], no_tags = [&"rusty"]},
		{definitions = [Town.item("ore"), Town.item("coal")]},
	]:
		names.append(RecipeText.name_filter(Town.Items.fill(NsItemFilter.new(), properties)))
	check_eq(names, ["Any item", "Any Wood / Soft Stone", "Any Metal, not Rusty", "ore / coal"])


func test_the_screen_has_a_crafting_page_unless_that_part_is_off() -> void:
	panel.free()
	stock(mine, {wood = 2})
	add_screen()
	screen.show_panel(screen.get_crafting_panel())
	await frames(4)
	await player.push([JOY_BUTTON_A])
	check_eq(count(mine, "coal"), 1)
	await player.push([JOY_BUTTON_DPAD_LEFT])
	check(get_focused() is NsInventoryView, "the pad goes on to the bag")
	screen.parts &= ~NsInventoryScreen.PART_CRAFTING
	check_false("CRAFTING" in read_screen())


func _register(title: String) -> NsRecipe:
	var recipe: NsRecipe = Town.Items.fill(
		NsRecipe.new(), {ingredients = [Town.ingredient("wood")], results = [Town.preset("ash")]}
	)
	recipe.id = title.replace(" ", "_")
	recipe.display_name = title
	NsCatalog.register_recipe(recipe)
	_registered.append(recipe)
	return recipe
