extends SceneTree
## The largest inventories that can be made: saved, loaded, and sent over ENet.

const LocalGame := preload("parts/local_game.gd")
const Measure := preload("parts/measure.gd")
const Stash := preload("stash.gd")
const LARGEST_GRID := Vector2i(256, 256)

var game: LocalGame


func _initialize() -> void:
	await process_frame
	var key := Stash.define(&"key")
	game = LocalGame.new(self, 1)
	await game.wait_for_clients()

	var hoard := game.server.add_grid("Hoard", LARGEST_GRID)
	hoard.extra_grids = [LARGEST_GRID]
	Measure.require(hoard.inventory.add(key, 100_001) == 1, "it holds 100,000 items")
	await measure("100,000 items", hoard)

	var library := game.server.add_grid("Library", LARGEST_GRID)
	var rest := library.inventory.add_with_data(key, 5000, {"text": "x".repeat(16_000)})
	Measure.require(rest > 0 and rest < 1000, "it stops at about 64 MiB")
	await measure("64 MiB of item data", library)
	quit()


func measure(what: String, grid: NsBackpackGrid) -> void:
	var count := grid.inventory.get_items().size()
	var start := Time.get_ticks_msec()
	var text := grid.inventory.serialize()
	Measure.report(what + ": save", Time.get_ticks_msec() - start, "ms")

	start = Time.get_ticks_msec()
	var report := grid.inventory.deserialize(text)
	Measure.report(what + ": load", Time.get_ticks_msec() - start, "ms")
	Measure.require(report.ok and grid.inventory.get_items().size() == count, "all of it loads")

	start = Time.get_ticks_msec()
	var replicas := await game.share(grid)
	Measure.report(what + ": first sync, at no frame limit", Time.get_ticks_msec() - start, "ms")
	Measure.require(replicas[0].inventory.serialize() == text, "the replica is right")
	replicas[0].free()
	grid.free()
