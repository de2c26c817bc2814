extends SceneTree
## What a player waits for at a round trip of 200 ms, with 5% of packets lost each way.
##
## This process is the client. The server and the connection have one each.

const Drags := preload("parts/latency_drags.gd")
const Level := preload("parts/latency_level.gd")
const Link := preload("parts/latency_link.gd")
const Measure := preload("parts/measure.gd")
const Remote := preload("parts/remote.gd")
const Server := preload("parts/latency_server.gd")
const Station := preload("parts/station.gd")

const INTEREST := "ns_backpack/interest"
const INTEREST_NEARBY := 2
const MOVING_ITEMS := 2000
const CHESTS := 5000
const JOINS := 11
const SECONDS_BETWEEN_REQUESTS := 0.1
const REQUESTS := 150
const REQUESTS_PER_JOIN := 20
const NEAR_THINGS := 10
const FAR_THINGS := 100
const TRAFFIC_SECONDS := 5.0

var server: Remote
var link: Remote
var client: Station
var level: Level


## The times of several joins, in microseconds.
class JoinTimes:
	var bags := PackedInt64Array()
	var answers := PackedInt64Array()


func _initialize() -> void:
	Engine.max_fps = 60
	await process_frame
	server = Remote.new(Server)
	link = Remote.new(Link)
	client = Station.new(self, "Client")
	var parts := OS.get_cmdline_user_args()
	for part: String in ["drags", "moving_items", "joins", "interest"]:
		if parts.is_empty() or part in parts:
			await call("measure_" + part)
	await leave()
	await server.stop()
	await link.stop()
	quit()


func measure_drags() -> void:
	var expected := await drag_offline()
	await load_level()
	await join()
	var drags := Drags.new(level)
	var answers := []
	level.agent.request_finished.connect(func(_number, result): answers.append(result))
	await Measure.wait(0.2)
	for move: Array in Drags.MOVES:
		drags.drag(move[0], move[1], move[2])
		await process_frame
	await settle()
	var actual: Dictionary = await server.run("describe_bag")
	var cells := expected.merged(actual).keys()
	var wrong := cells.filter(func(at: Vector2i) -> bool: return actual.get(at) != expected.get(at))
	Measure.report("20 dependent drags, one a frame: cells unlike offline", wrong.size(), "", 0)
	var granted := answers.slice(0, -1).count(OK)
	Measure.report("of those drags, refused or not sent", Drags.MOVES.size() - granted, "", 0)
	Measure.report("from a drop until the view shows it", await count_frames(drags), "frames", 0)


## Waits for each move, so that the result owes nothing to prediction.
func drag_offline() -> Dictionary:
	var offline := Level.new(root)
	offline.fill()
	var drags := Drags.new(offline)
	await Measure.wait(0.2)
	for move: Array in Drags.MOVES:
		var before := offline.describe_bag()
		drags.drag(move[0], move[1], move[2])
		await Measure.until(func(): return offline.describe_bag() != before, "a drag works", 5.0)
		await process_frame
	var cells := offline.describe_bag()
	offline.queue_free()
	return cells


## The most of several drops.
func count_frames(drags: Drags) -> int:
	var key := level.get_key()
	var from := key.location.position
	var most := 0
	for to: Vector2i in [Vector2i(3, 3), Vector2i(4, 0), Vector2i(7, 2)]:
		drags.drag(from, to)
		var dropped := Engine.get_process_frames()
		await Measure.until(drags.shows.bind(key.id, to), "the key moves", 10.0)
		most = maxi(most, Engine.get_process_frames() - dropped)
		await settle()
		from = to
	return most


func measure_moving_items() -> void:
	await load_level()
	var empty_bags := await time_first_joins()
	var empty := await time_answers(REQUESTS)
	await server.run("spawn_moving", [MOVING_ITEMS, Vector3.ZERO])
	var what := "from connecting to the player's bag, with 2,000 world items moving"
	compare(what, await time_first_joins(), empty_bags)
	await wait_for_world_items(MOVING_ITEMS)
	var items := level.spawner.get_world_items()
	var places := items.map(func(item: Node3D) -> Vector3: return item.position)
	var start := await read_counters()
	client.take_received()
	var busy := await time_answers(REQUESTS)
	var spent := await read_counters() - start
	var bytes := client.take_received()
	var has_moved := func(index: int) -> bool: return items[index].position != places[index]
	var have_moved := func() -> bool: return range(MOVING_ITEMS).all(has_moved)
	await Measure.until(have_moved, "the client sees every item move")
	compare("an answer with 2,000 world items moving", busy, empty)
	var seconds := spent.z
	Measure.report("the server's frames meanwhile", spent.x / seconds, "a second")
	Measure.report("the client's frames meanwhile", spent.y / seconds, "a second")
	Measure.report("what the client receives meanwhile", bytes / seconds, "B/s")


## Each is by a client that has just loaded the level, and so has no world item yet.
func time_first_joins() -> PackedInt64Array:
	var times := PackedInt64Array()
	for _join in JOINS:
		await leave()
		level.free()
		level = Level.new(client)
		var start := await join()
		times.append(Time.get_ticks_usec() - start)
	return times


## The server's frames, the client's frames, and seconds.
func read_counters() -> Vector3:
	var server_frames: int = await server.run("count_frames")
	return Vector3(server_frames, Engine.get_process_frames(), Time.get_ticks_msec() / 1000.0)


func measure_joins() -> void:
	await load_level()
	var empty := await time_joins()
	await load_level(CHESTS)
	var busy := await time_joins()
	compare("from connecting to the player's bag, among 5,000 inventories", busy.bags, empty.bags)
	compare("an answer while those sync", busy.answers, empty.answers)
	var start := await join()
	await Measure.until(is_level_synced, "the level syncs")
	Measure.report("until all 5,000 have synced", (Time.get_ticks_usec() - start) / 1e6, "s")


func time_joins() -> JoinTimes:
	var times := JoinTimes.new()
	for _join in JOINS:
		var start := await join()
		times.bags.append(Time.get_ticks_usec() - start)
		# Answers that are asked for after the sync would flatter the figure.
		var is_over := is_level_synced if level.chests else Callable()
		times.answers.append_array(await time_answers(REQUESTS_PER_JOIN, is_over))
	return times


func is_level_synced() -> bool:
	return level.chests.all(func(chest: NsBackpack) -> bool: return chest.is_synced())


func measure_interest() -> void:
	await server.run("set_setting", [INTEREST, INTEREST_NEARBY])
	var few := await count_bytes(FAR_THINGS)
	var many := await count_bytes(10 * FAR_THINGS)
	var what := "with interest on, a client's traffic with 100 far chests and 100 far items"
	Measure.report(what, few.playing, "B/s")
	what = "with ten times as many (%d B/s)" % many.playing
	Measure.report(what, many.playing / few.playing, "×", 1.2)
	var growth: float = (many.joining - few.joining) / (9.0 * FAR_THINGS)
	Measure.report("once, on joining, for each far chest that it has loaded", growth, "B")


## Both ways, while every chest changes and every item moves.
func count_bytes(far_things: int) -> Dictionary:
	await load_level(NEAR_THINGS, far_things)
	await server.run("stir_chests")
	await server.run("spawn_moving", [NEAR_THINGS, Vector3.ZERO])
	await server.run("spawn_moving", [far_things, Level.FAR])
	await join()
	await wait_for_world_items(NEAR_THINGS)
	await Measure.wait(2.0)
	var joining := client.take_sent() + client.take_received()
	await Measure.wait(TRAFFIC_SECONDS)
	var playing := (client.take_sent() + client.take_received()) / TRAFFIC_SECONDS
	var near := level.chests.slice(0, NEAR_THINGS)
	Measure.require(near.all(func(chest): return chest.is_synced()), "the near chests are synced")
	return {"joining": joining, "playing": playing}


func load_level(near_chests := 0, far_chests := 0) -> void:
	await leave()
	if level:
		level.free()
	await server.run("load_level", [near_chests, far_chests])
	level = Level.new(client, near_chests, far_chests)


func leave() -> void:
	await server.run("drop_clients")
	client.leave()
	await process_frame


## Waits until the player can use their bag. Returns when the connection was made.
func join() -> int:
	await leave()
	client.join(await link.run("open", [await server.run("get_port")]))
	await client.multiplayer.connected_to_server
	var start := Time.get_ticks_usec()
	await Measure.until(func(): return level.bag.is_synced() and level.agent.is_local(), "it joins")
	return start


func wait_for_world_items(count: int) -> void:
	var have_come := func() -> bool: return level.spawner.get_world_items().size() >= count
	await Measure.until(have_come, "the world items arrive")


## Waits for the answers to all requests so far, with one more.
func settle() -> void:
	var last := level.agent.request_close()
	while (await level.agent.request_finished)[0] != last:
		pass
	await process_frame


## Asks for moves at a steady pace, answered or not, and gives the microseconds that each took.
func time_answers(count: int, is_over := Callable()) -> PackedInt64Array:
	var times := []
	var asked := {}
	var note := func(number: int, result: int) -> void:
		if asked.has(number):
			Measure.require(result == OK, "a request is granted")
			times.append(Time.get_ticks_usec() - asked[number])
	level.agent.request_finished.connect(note)
	var inventory := level.bag.inventory
	var key := level.get_key()
	for index in count:
		if index > 0 and is_over.is_valid() and is_over.call():
			break
		var place := Level.cell(Vector2i((key.location.position.x + index + 1) % 8, 1))
		var number := level.agent.request_move(inventory, key.id, inventory, place)
		asked[number] = Time.get_ticks_usec()
		await Measure.wait(SECONDS_BETWEEN_REQUESTS)
	await Measure.until(func(): return times.size() == asked.size(), "every request is answered")
	level.agent.request_finished.disconnect(note)
	return PackedInt64Array(times)


func compare(what: String, busy: PackedInt64Array, empty: PackedInt64Array) -> void:
	var statistics := {
		"mean": Measure.mean,
		"median": Measure.quantile.bind(0.5),
		"slowest": Measure.quantile.bind(1.0),
	}
	Measure.report("**%s**" % what, busy.size(), "samples")
	for title: String in statistics:
		var times: Array = [busy, empty].map(statistics[title])
		var row := (
			"%s: %d ms, and %d ms in an empty level" % [title, times[0] / 1e3, times[1] / 1e3]
		)
		Measure.report(row, float(times[0]) / times[1], "×", 2)
