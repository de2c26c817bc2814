extends SceneTree
## Times single calls from typed GDScript, in units of one call of an empty method.
##
## Each figure is the fastest of many short batches, less the cost of the loop around it. The calls
## take turns, round after round, so that a slow spell of the machine falls on none of them alone.

const Measure := preload("parts/measure.gd")
const Memory := preload("parts/memory.gd")
const Stash := preload("stash.gd")
const ROUNDS := 20
const BATCHES := 30
const CALLS := 1000
## The first cells of the stash, of which the last one is covered.
const ASKED_CELLS := 200
const EXTRA_DEFINITIONS := 10_000
const TARGETS := {
	"cell owner": 3,
	"count": 3,
	"stat of what is worn": 3,
	"stat of an item": 3,
	"weight": 3,
	"can-place": 3,
	"can-place, with no default argument": 3,
	"move": 10,
	"rotate": 10,
	"auto-placed add": 12,
	"refused add": 15,
	"sort": 1500,
	"serialize": 400,
	"deserialize": 1500,
}

var stash: Stash
var grid: NsBackpackGrid
var inventory: NsInventory
var body: NsBackpack
var loop_microseconds := 0.0


func _initialize() -> void:
	await process_frame
	stash = Stash.new()
	grid = NsBackpackGrid.new()
	root.add_child(grid)
	inventory = grid.inventory
	body = Stash.make_armed_body(root)
	Memory.measure(root, stash.items.key)
	loop_microseconds = fastest(run_nothing, CALLS)
	var few := measure_rounds()
	for index in EXTRA_DEFINITIONS:
		Stash.define("extra_%d" % index)
	var many := measure_rounds()

	Measure.report("c, an empty GDScript method", few.c * 1000.0, "ns")
	var slowdown := 0.0
	for what: String in TARGETS:
		Measure.report(what, few[what] / few.c, "c", TARGETS[what])
		slowdown = maxf(slowdown, many[what] / few[what] - 1.0)
	Measure.report("the worst of these with 10,000 definitions", slowdown * 100.0, "% slower", 20)
	grid.free()
	body.free()
	quit()


## Microseconds for each call.
func measure_rounds() -> Dictionary:
	var best := measure_calls()
	for _round in ROUNDS - 1:
		var times := measure_calls()
		for what: String in times:
			best[what] = minf(best[what], times[what])
	return best


func measure_calls() -> Dictionary:
	stash.fill(grid)
	var text := inventory.serialize()
	var times := {
		"c": fastest(run_empty_method, CALLS),
		"cell owner": fastest(run_cell_owner, ASKED_CELLS),
		"count": fastest(run_count, CALLS),
		"stat of what is worn": fastest(run_worn_stat, CALLS),
		"stat of an item": fastest(run_item_stat, CALLS),
		"weight": fastest(run_weight, CALLS),
		"can-place": fastest(run_can_place, CALLS),
		"can-place, with no default argument": fastest(run_can_place_in_full, CALLS),
		"serialize": fastest(run_serialize, 2),
		"deserialize": fastest(run_deserialize.bind(text), 2),
		"sort": fastest(run_sort, 2),
		"auto-placed add": fastest(run_add, 16, stash.fill.bind(grid)),
	}
	stash.fill(grid)
	grid.place_item(stash.items.pistol, 1, 620, 0)
	times["move"] = fastest(run_move, CALLS)
	times["rotate"] = fastest(run_rotate, CALLS)
	# Gaps remain, so a refusal has to search them.
	grid.add_item(stash.items.helmet, 1000)
	times["refused add"] = fastest(run_refused_add, CALLS)
	return times


func fastest(run: Callable, calls: int, prepare := Callable()) -> float:
	var best := INF
	for _batch in BATCHES:
		if prepare.is_valid():
			prepare.call()
		var start := Time.get_ticks_usec()
		var has_worked: bool = run.call(calls)
		best = minf(best, Time.get_ticks_usec() - start)
		if not has_worked:
			push_error("%s did not do what it times" % run.get_method())
			break
	return best / calls - loop_microseconds


func empty_method() -> void:
	pass


func run_nothing(calls: int) -> bool:
	for _call in calls:
		pass
	return true


func run_empty_method(calls: int) -> bool:
	for _call in calls:
		empty_method()
	return true


func run_cell_owner(calls: int) -> bool:
	var owner := -1
	for cell in calls:
		owner = grid.get_cell_owner(cell)
	return owner >= 0


func run_count(calls: int) -> bool:
	var coin: ItemDefinition = stash.items.coin
	var count := 0
	for _call in calls:
		count = inventory.count(coin)
	return count > 0


func run_worn_stat(calls: int) -> bool:
	var worn: NsInventory = body.inventory
	var damage := 0.0
	for _call in calls:
		damage = worn.get_stat(&"damage")
	return damage == 10.0


func run_item_stat(calls: int) -> bool:
	var sword: NsItem = body.inventory.get_items()[0]
	var damage := 0.0
	for _call in calls:
		damage = sword.get_stat(&"damage")
	return damage == 10.0


func run_weight(calls: int) -> bool:
	var weight := 0.0
	for _call in calls:
		weight = inventory.get_weight()
	return weight > 0.0


func run_can_place(calls: int) -> bool:
	var helmet: ItemDefinition = stash.items.helmet
	var fits := false
	for _call in calls:
		fits = grid.can_place(helmet, 620, 0)
	return fits


## GDScript passes variants, which are far slower, whenever a call leaves out an argument.
func run_can_place_in_full(calls: int) -> bool:
	var helmet: ItemDefinition = stash.items.helmet
	var fits := false
	for _call in calls:
		fits = grid.can_place(helmet, 620, 0, -1)
	return fits


func run_move(calls: int) -> bool:
	var has_moved := false
	for index in calls:
		has_moved = grid.move_item(620 + index % 2 * 4, 624 - index % 2 * 4, 0)
	return has_moved


func run_rotate(calls: int) -> bool:
	var has_turned := false
	for _call in calls:
		has_turned = grid.rotate_item(620)
	return has_turned


func run_add(calls: int) -> bool:
	var helmet: ItemDefinition = stash.items.helmet
	var rest := 1
	for _call in calls:
		rest = grid.add_item(helmet)
	return rest == 0


func run_refused_add(calls: int) -> bool:
	var helmet: ItemDefinition = stash.items.helmet
	var rest := 0
	for _call in calls:
		rest = grid.add_item(helmet)
	return rest == 1


## Takes turns between two orders, so that nearly every item moves each time.
func run_sort(calls: int) -> bool:
	var result: int = FAILED
	for index in calls:
		result = inventory.sort(
			0, NsInventory.SORT_BY_SIZE if index % 2 else NsInventory.SORT_BY_NAME
		)
	return result == OK


func run_serialize(calls: int) -> bool:
	var text := ""
	for _call in calls:
		text = inventory.serialize()
	return not text.is_empty()


func run_deserialize(calls: int, text: String) -> bool:
	var is_ok := false
	for _call in calls:
		is_ok = inventory.deserialize(text).ok
	return is_ok
