extends "recipe_case.gd"
## Recipes that a player lays out on a grid.

var symbols := {"o": oak, "p": pine, "i": iron, "s": stick}
var hatchet: NsRecipe


func before_each() -> void:
	super()
	var needs := [need(iron, 1, {symbol = "I"}), need(&"wood", 1, {symbol = "W"})]
	hatchet = known(&"hatchet", needs, {pattern = PackedStringArray(["II", "IW", " W"])})


func test_a_pattern_matches_at_any_offset_and_mirrored() -> void:
	for rows in [["ii ", "io ", " p "], [" ii", " io", "  o"], ["ii ", "oi ", "o  "]]:
		check_eq(NsCatalog.match_recipe(_lay(rows)), hatchet, str(rows))


func test_a_pattern_does_not_match_turned_short_or_with_more() -> void:
	for rows in [
		[" o ", "io ", "ii "], ["ii ", "io "], ["iis", "io ", " o "], ["ii", "is", " o"], []
	]:
		var bench := _lay(rows)
		check_eq(
			[NsCatalog.match_recipe(bench), hatchet.count_on_grid(bench)], [null, 0], str(rows)
		)
		check_idle([bench], hatchet.craft_on_grid.bind(bench, 0, bench), NsRefusal.MISSING_ITEMS)


func test_a_recipe_without_a_pattern_matches_in_any_order() -> void:
	var torch := known(&"torch", [need(stick), need(&"wood")])
	check_eq(NsCatalog.match_recipe(_lay(["p  ", "   ", "  s"])), torch)
	check_eq(NsCatalog.match_recipe(_lay(["so"])), torch)
	check_eq(NsCatalog.match_recipe(_lay(["soi"])), null)


func test_each_cell_gives_its_own_share() -> void:
	var bench := _lay(["ii ", "io ", " p "], 3)
	bench.add(iron, 20)
	var bag: NsBackpack = row(3)
	check_eq(hatchet.count_on_grid(bench), 3)

	check_eq(hatchet.craft_on_grid(bench, 0, bag.inventory, 2), OK)

	check_slots(bench.backpack, "21 iron, 1 iron, -, 1 iron, 1 oak, -, -, 1 pine, -")
	check_slots(bag, "1 axe, 1 axe, -")


func test_a_full_target_leaves_the_grid_as_it_was() -> void:
	var bench := _lay(["ii ", "io ", " p "])
	var bag := holding([[stick, 1]], 1).inventory
	check_idle([bench, bag], hatchet.craft_on_grid.bind(bench, 0, bag), NsRefusal.NO_ROOM)


func test_the_grid_may_be_that_of_an_item() -> void:
	var bag := holding([[Items.bag(Vector2i(3, 3), 0.0, {auto_place = false}), 1]], 2)
	var kit := bag.get_slot(0).id
	_lay_in(bag.inventory, kit, [" ii", " io", "  o"], 1)
	check_eq(NsCatalog.match_recipe(bag.inventory, kit), hatchet)
	for parent: int in [0, -1, kit + 1000]:
		check_eq(NsCatalog.match_recipe(bag.inventory, parent), null)
	check_eq(hatchet.craft_on_grid(bag.inventory, kit, bag.inventory), OK)
	check_eq(names(bag.inventory), ["bag", "axe"])


func test_from_a_menu_a_pattern_only_says_how_many() -> void:
	var bag := holding([[iron, 3], [oak, 2]], 2)
	check_eq(hatchet.craft([bag.inventory], bag.inventory), OK)
	check_slots(bag, "1 axe, -")


func _lay(rows: Array, quantity := 1) -> NsInventory:
	var bench := grid(3, 3).inventory
	_lay_in(bench, 0, rows, quantity)
	return bench


func _lay_in(inventory: NsInventory, parent: int, rows: Array, quantity: int) -> void:
	for y in rows.size():
		for x in len(rows[y]):
			if rows[y][x] != " ":
				put(inventory, symbols[rows[y][x]], at(x, y, parent), quantity)
