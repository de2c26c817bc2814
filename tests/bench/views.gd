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
	await _report_memory(stashes[1])
	for scene: PackedScene in [null, _make_tile_scene()]:
		var small := await _measure(stashes[0], scene)
		var large := await _measure(stashes[1], scene)
		for action: String in large:
			var what := "%s a view of 100,000 %s" % [action, "tile scenes" if scene else "items"]
			Measure.report(what, large[action] / 1000.0, "ms")
			Measure.report("the same, against 1,000", large[action] / small[action], "×", 2)
	quit()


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


# The first view of a process also loads the theme and the font.
func _report_memory(stash: NsInventory) -> void:
	var scrollers := [_add_scroller(), _add_scroller()]
	await _time_frame(_open.bind(scrollers[0], stash, null))
	var before := Measure.resident_bytes()
	await _time_frame(_open.bind(scrollers[1], stash, null))
	if before > 0:
		var megabytes := (Measure.resident_bytes() - before) / 1e6
		Measure.report("memory of a view of 100,000 items", megabytes, "MB", 10)
	for scroller: Node in scrollers:
		scroller.free()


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
			times.values()[index].append(await _time_frame(actions[index]))
		Measure.require(scroller.scroll_vertical == 176, "the view scrolled")
		scroller.free()
	for action: String in times:
		times[action] = float(Measure.quantile(times[action], 0.5))
	return times


func _time_frame(action: Callable) -> int:
	await process_frame
	var start := Time.get_ticks_usec()
	action.call()
	# Timers run after the frame's processing and its deferred redraws.
	await create_timer(0.0).timeout
	return Time.get_ticks_usec() - start
