extends SceneTree
## Starting a saved game of 20,000 chests, and loading a ground of 8,000 world items.

const Remote := preload("parts/remote.gd")
const Level := preload("parts/start_level.gd")
const Measure := preload("parts/measure.gd")
const MEGABYTE := 1_000_000.0


func _initialize() -> void:
	await process_frame
	var folder := "user://bench_start/%d" % OS.get_process_id()
	await _run("write_game", [folder])
	var chests := await _run("load_chests", [folder])
	var nodes := await _run("add_bare_chests", [folder])
	Measure.report("starting with 20,000 saved chests", chests.milliseconds, "ms", 1000)
	Measure.report("their memory", chests.bytes / MEGABYTE, "MB", 100)
	Measure.report("as many plain nodes, and reading the files", nodes.milliseconds, "ms")
	Measure.report("the memory of those", nodes.bytes / MEGABYTE, "MB")

	var ground := await _run("load_ground", [folder])
	var bodies := await _run("add_bare_bodies")
	Measure.report("loading a ground of 8,000", ground.milliseconds, "ms", 500)
	Measure.report("as many plain bodies, with a mesh and a shape", bodies.milliseconds, "ms")
	quit()


## Each has a process of its own, so that none finds the memory that another has freed.
func _run(method: String, arguments := []) -> Dictionary:
	var remote := Remote.new(Level)
	var result: Dictionary = await remote.run(method, arguments)
	await remote.stop()
	return result
