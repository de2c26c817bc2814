extends SceneTree
## What 10,000 inventories cost while nothing happens, with 8 clients that watch them all.
##
## The clients share the server's process, so the frame time is that of all nine peers.

const LocalGame := preload("parts/local_game.gd")
const Measure := preload("parts/measure.gd")
const Stash := preload("stash.gd")
const INVENTORIES := 10_000
const CLIENTS := 8
const SECONDS := 2.0


func _initialize() -> void:
	await process_frame
	var key := Stash.define(&"key")
	var game := LocalGame.new(self, CLIENTS)
	await game.wait_for_clients()
	var without := await time_frame()

	var replicas: Array[NsBackpackGrid] = []
	for station in game.get_stations():
		for index in INVENTORIES:
			var chest := station.add_grid("Chest%d" % index, Vector2i(4, 4))
			if station == game.server:
				chest.add_item(key, 3)
			else:
				replicas.append(chest)
		await process_frame
	for replica in replicas:
		var is_right := func() -> bool: return replica.count_item(key) == 3
		if not await Measure.until(is_right, "every replica has its keys"):
			return
	await game.fall_silent()

	var with := await time_frame()
	var bytes := game.server.take_sent() + game.server.take_received()
	Measure.report("a frame of a server and 8 clients, no inventories", without, "µs")
	Measure.report_frame_share("more with 10,000 idle inventories on each", with - without, 2)
	Measure.report("traffic in that time", bytes, "B", 0)
	quit()


## The median, in microseconds, with no limit on the frame rate.
func time_frame() -> int:
	var samples := PackedInt64Array()
	await process_frame
	var last := Time.get_ticks_usec()
	var end := last + SECONDS * 1_000_000
	while last < end:
		await process_frame
		var now := Time.get_ticks_usec()
		samples.append(now - last)
		last = now
	return Measure.quantile(samples, 0.5)
