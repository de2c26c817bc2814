extends SceneTree
## Opens, scrolls and changes a view of 1,000 items and one of 100,000, with stock tiles and scenes.
##
## A time covers every `_process` and `_draw` of a frame.

const Measure := preload("parts/measure.gd")

const SMALL := 1_000
const LARGE := 100_000
## A grid cannot hold all of the large one.
const GRID_ROWS := 5_000
const SAMPLES := 21
const COPIES := 10
const TILE_SCRIPT := """extends Label
func set_item(item: NsItem) -> void:
	text = str(item.quantity)
"""

var _gem := ItemDefinition.new()


func _initialize() -> void:
	await process_frame
	root.size = Vector2i(1280, 720)
	_gem.max_stack = 9
	_gem.icon = PlaceholderTexture2D.new()
	var stashes := [_add_stash(SMALL), _add_stash(LARGE)]
	await _report_memory(stashes)
	for scene: PackedScene in [null, _make_tile_scene()]:
		var small := await _measure(stashes[0], scene)
		var large := await _measure(stashes[1], scene)
		for action: String in large:
			var what := "%s a view of 100,000 %s" % [action, "tile scenes" if scene else "items"]
			_compare(what, large[action], small[action])
	var on_small := await _measure_screen(stashes[0])
	_compare("opening the screen on 100,000 items", await _measure_screen(stashes[1]), on_small)
	quit()


func _compare(what: String, large: float, small: float) -> void:
	Measure.report(what, large / 1000.0, "ms")
	Measure.report("the same, against 1,000", large / small, "×", 2)


func _add_stash(count: int) -> NsInventory:
	var rows := mini(floori(count / 10.0), GRID_ROWS)
	var grid := NsBackpackGrid.new()
	if count > 10 * rows:
		grid.extra_grids = [Vector2i(10, rows)]
	root.add_child(grid)
	grid.reset_grid(10, rows)
	Measure.require(grid.inventory.add(_gem, count * _gem.max_stack) == 0, "all items fit")
	return grid.inventory


func _make_tile_scene() -> PackedScene:
	var script := GDScript.new()
	script.source_code = TILE_SCRIPT
	script.reload()
	var label := Label.new()
	label.set_script(script)
	var scene := PackedScene.new()
	scene.pack(label)
	label.free()
	return scene


func _open(scroller: ScrollContainer, stash: NsInventory, scene: PackedScene) -> void:
	var view := NsInventoryView.new()
	view.inventory = stash
	view.tile_scene = scene
	view.columns = 10
	scroller.add_child(view)


func _add_scroller() -> ScrollContainer:
	var scroller := ScrollContainer.new()
	scroller.size = Vector2(460, 700)
	root.add_child(scroller)
	return scroller


# The first view of a process also loads the theme and the font. Views are kept, so that none is
# built in memory that another has freed.
func _report_memory(stashes: Array) -> void:
	var scrollers := [_add_scroller()]
	await Measure.time_frame(_open.bind(scrollers[0], stashes[0], null))
	for index in stashes.size():
		var before := _read_memory()
		for copy in COPIES:
			scrollers.append(_add_scroller())
			await Measure.time_frame(_open.bind(scrollers[-1], stashes[index], null))
		var growth := _read_memory() - before
		var megabytes := maxf(growth.x, growth.y) / 1e6 / COPIES
		var what := "memory of a view of %s items" % ["1,000", "100,000"][index]
		Measure.report(what, megabytes, "MB", 10)
	for scroller: Node in scrollers:
		scroller.free()


## The process's heap may have room to spare, and the engine's own count leaves out Rust's.
func _read_memory() -> Vector2i:
	return Vector2i(Measure.resident_bytes(), OS.get_static_memory_usage())


## The median microseconds from opening the stash as loot to the end of the frame.
func _measure_screen(stash: NsInventory) -> float:
	var bag := NsBackpack.new()
	var agent := NsBackpackAgent.new()
	var screen := NsInventoryScreen.new()
	agent.backpacks = [bag]
	agent.reach = 0.0
	screen.agent = agent
	for node: Node in [bag, agent, screen]:
		root.add_child(node)
	bag.add_item(_gem)
	var times := []
	for sample in SAMPLES:
		times.append(await Measure.time_frame(agent.open.bind(stash)))
		Measure.require(screen.get_views().size() == 2, "the screen shows the loot")
		screen.close()
		await Measure.until(func() -> bool: return agent.get_loot() == null, "the loot closed")
	for node: Node in [screen, agent, bag]:
		node.free()
	return Measure.quantile(times, 0.5)


## The median microseconds of each action.
func _measure(stash: NsInventory, scene: PackedScene) -> Dictionary:
	var times := {"opening": [], "scrolling four rows of": [], "changing one item in": []}
	for sample in SAMPLES:
		var scroller := _add_scroller()
		var actions := [
			_open.bind(scroller, stash, scene),
			scroller.set.bind(&"scroll_vertical", 176),
			stash.set_quantity.bind(stash.get_slot_item(80).id, 1 + sample % 2),
		]
		for index in actions.size():
			times.values()[index].append(await Measure.time_frame(actions[index]))
		Measure.require(scroller.scroll_vertical == 176, "the view scrolled")
		scroller.free()
	for action: String in times:
		times[action] = float(Measure.quantile(times[action], 0.5))
	return times
