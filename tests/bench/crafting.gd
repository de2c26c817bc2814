extends SceneTree
## What 2,000 recipes cost a menu and a grid, and what working stations cost between completions.

const Measure := preload("parts/measure.gd")
const Stash := preload("stash.gd")
const RECIPES := 2000
const MATERIALS := 300
const TAGS := 30
const STACKS := 160
const STATIONS := 10_000
const BATCHES := 30
const SYMBOLS := "ABCD"

var random := RandomNumberGenerator.new()
var materials: Array[ItemDefinition] = []


func _initialize() -> void:
	await process_frame
	random.seed = 1
	for index in MATERIALS:
		materials.append(Stash.define("material_%d" % index, Vector2i.ONE, 50))
		materials[-1].tags = ["tag_%d" % (index % TAGS)]
	for index in RECIPES:
		NsCatalog.register_recipe(make_recipe(index))
	measure_listing()
	measure_matching()
	await measure_stations()
	quit()


## Every other one has a pattern of 3 × 3 cells, and one ingredient in four goes by a tag.
func make_recipe(index: int) -> NsRecipe:
	var recipe := NsRecipe.new()
	recipe.id = "recipe_%04d" % index
	recipe.results = [make_result(materials[index % MATERIALS])]
	var count := random.randi_range(2, SYMBOLS.length())
	for position in count:
		var material := materials[random.randi() % MATERIALS]
		var ingredient := make_ingredient(material, random.randi() % 4 == 0)
		ingredient.symbol = SYMBOLS[position]
		ingredient.quantity = 1 if index % 2 else random.randi_range(1, 8)
		recipe.ingredients.append(ingredient)
	if index % 2:
		var cells := SYMBOLS.left(count)
		while cells.length() < 9:
			cells = cells.insert(random.randi() % cells.length(), cells[random.randi() % count])
		recipe.pattern = [cells.substr(0, 3), cells.substr(3, 3), cells.substr(6, 3)]
	return recipe


func make_ingredient(material: ItemDefinition, is_by_tag: bool) -> NsIngredient:
	var ingredient := NsIngredient.new()
	ingredient.filter = NsItemFilter.new()
	if is_by_tag:
		ingredient.filter.any_tags = material.tags
	else:
		ingredient.filter.definitions = [material]
	return ingredient


func make_result(item: ItemDefinition) -> NsItemPreset:
	var preset := NsItemPreset.new()
	preset.definition = item
	return preset


func measure_listing() -> void:
	var stash := NsBackpackGrid.new()
	stash.reset_grid(10, 64)
	root.add_child(stash)
	for slot in STACKS:
		stash.place_item(materials[random.randi() % MATERIALS], random.randi_range(1, 50), slot, 0)
	var sources: Array[NsInventory] = [stash.inventory]

	var start := Time.get_ticks_usec()
	var listed := NsCatalog.get_craftable(sources)
	var first := Time.get_ticks_usec() - start
	var is_possible := func(recipe: NsRecipe) -> bool: return recipe.count_possible(sources) > 0
	var is_right := listed == NsCatalog.get_recipes().filter(is_possible)
	Measure.require(is_right and listed.size() > 100, "the list has what each recipe allows")

	var list := func() -> bool: return NsCatalog.get_craftable(sources).size() == listed.size()
	var what := "list the %d of 2,000 recipes that 160 stacks can make" % listed.size()
	Measure.report(what, fastest(list, 5), "µs", 1000)
	var count := func() -> bool: return listed.all(is_possible)
	Measure.report(
		"count how often one of them can be made", fastest(count, 1) / listed.size(), "µs"
	)
	Measure.report("the first list, which reads every recipe", first / 1000.0, "ms")
	stash.free()


func measure_matching() -> void:
	var recipe := NsCatalog.find_recipe(&"recipe_1001")
	var bench := NsBackpackGrid.new()
	bench.reset_grid(3, 3)
	root.add_child(bench)
	var cells := "".join(recipe.pattern)
	for cell in cells.length():
		var filter := recipe.ingredients[SYMBOLS.find(cells[cell])].filter
		var fits := func(it: ItemDefinition) -> bool:
			return it in filter.definitions or it.tags == filter.any_tags
		bench.place_item(materials[materials.find_custom(fits)], 1, cell, 0)
	var inventory := bench.inventory
	var finds := func(expected: NsRecipe) -> bool:
		return NsCatalog.match_recipe(inventory) == expected

	var time := fastest(finds.bind(recipe), 200)
	Measure.report("match a full 3×3 grid among 2,000 recipes", time, "µs", 10)
	bench.remove_from_slot(8, 1)
	Measure.report("find that no recipe lies there", fastest(finds.bind(null), 200), "µs", 10)
	bench.free()


func measure_stations() -> void:
	var smelting := NsRecipe.new()
	smelting.id = &"smelting"
	smelting.station = &"furnace"
	smelting.duration = 3600.0
	smelting.ingredients = [make_ingredient(materials[0], false)]
	smelting.results = [make_result(materials[1])]
	NsCatalog.register_recipe(smelting)

	var level := Node.new()
	root.add_child(level)
	for _index in STATIONS:
		var backpack := NsBackpack.new()
		backpack.extra_grids = [Vector2i.ONE]
		backpack.add_item(materials[0], 5)
		level.add_child(backpack)
	var plain := await time_frame()

	var stations: Array[NsCraftingStation] = []
	for backpack in level.get_children():
		stations.append(NsCraftingStation.new())
		stations[-1].kind = &"furnace"
		stations[-1].automatic = true
		backpack.add_child(stations[-1])
	var working := await time_frame()
	var is_working := func(it: NsCraftingStation) -> bool: return it.is_working()
	Measure.require(stations.all(is_working), "every station is working")

	Measure.report("a frame with 10,000 plain backpacks", plain, "µs")
	Measure.report_frame_share("more when each is a working station", working - plain, 0.1)
	level.free()


## Microseconds for each call, in the fastest batch.
func fastest(run: Callable, calls: int) -> float:
	var best := INF
	var has_worked := true
	for _batch in BATCHES:
		var start := Time.get_ticks_usec()
		for _call in calls:
			has_worked = run.call() and has_worked
		best = minf(best, Time.get_ticks_usec() - start)
	Measure.require(has_worked, "each call gave what it should")
	return best / calls


## The median, in microseconds, with no limit on the frame rate.
func time_frame() -> int:
	await Measure.wait(0.5)
	var samples := PackedInt64Array()
	var last := Time.get_ticks_usec()
	var end := last + 2_000_000
	while last < end:
		await process_frame
		var now := Time.get_ticks_usec()
		samples.append(now - last)
		last = now
	return Measure.quantile(samples, 0.5)
