extends SceneTree
## A dedicated server at 60 Hz, whose 64 clients make 10 requests a second each among 1,000 chests.
##
## Its argument is the number of seconds. Every client watches every inventory, which is the
## default and the dearest case.

const Level := preload("parts/soak_level.gd")
const Measure := preload("parts/measure.gd")
const Stash := preload("stash.gd")
const Station := preload("parts/station.gd")
const CLIENT_PROCESSES := 2
const ITEMS_PER_CHEST := 8
const MEMORY_SAMPLES := 4
## For the clients to load and sync, and again for them to check their replicas.
const SPARE_SECONDS := 200.0

var seconds := float(OS.get_cmdline_user_args()[0])
var server: Station
var level: Level
var processes: Array[int] = []
var frame_start := 0


func _initialize() -> void:
	Engine.max_fps = 60
	await process_frame
	server = Station.new(self, "Server")
	server.host()
	level = Level.new(server)
	fill_chests()
	var goods := count_goods()
	server.multiplayer.peer_connected.connect(give_agent)
	start_clients()
	if not await wait_for_clients(func() -> int: return level.ready_clients, "syncs"):
		return

	level.start.rpc(seconds)
	var stacks := count_stacks()
	await measure_play()
	Measure.report("stacks that the players' splits added", count_stacks() - stacks, "")
	if not await wait_for_clients(func() -> int: return level.tallies.size(), "finishes"):
		return
	report_tallies()
	# An RPC may overtake the last updates.
	await Measure.wait(2.0)
	level.ask_for_digests.rpc()
	if await wait_for_clients(func() -> int: return level.digests.size(), "tells its state"):
		check_outcome(goods)
		await dismiss_clients()


## The engine calls this first, then polls the network, then processes the nodes.
func _process(_delta: float) -> bool:
	frame_start = Time.get_ticks_usec()
	return false


func _finalize() -> void:
	for process in processes.filter(OS.is_process_running):
		OS.kill(process)


## An item that does not stack gets a serial number, so that each is accounted for singly.
func fill_chests() -> void:
	var kinds := Stash.new().items.values()
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for serial in Level.CHESTS * ITEMS_PER_CHEST:
		var kind: ItemDefinition = kinds[random.randi() % kinds.size()]
		var data := {"serial": serial} if kind.max_stack == 1 else {}
		level.inventories[serial % Level.CHESTS].add_with_data(kind, kind.max_stack, data)


func count_goods() -> Dictionary:
	var goods := {}
	for inventory in level.inventories:
		for item in inventory.get_items():
			var kind := "%s %s" % [item.definition.id, item.data]
			goods[kind] = goods.get(kind, 0) + item.quantity
	return goods


func count_stacks() -> int:
	var count := 0
	for inventory in level.inventories:
		count += inventory.get_items().size()
	return count


func give_agent(peer: int) -> void:
	level.find_local_agent().peer_id = peer


func start_clients() -> void:
	var each := Level.PLAYERS / CLIENT_PROCESSES
	for index in CLIENT_PROCESSES:
		var arguments := ["--headless", "--no-header"]
		arguments += ["--path", ProjectSettings.globalize_path("res://")]
		arguments += ["--script", "res://bench/parts/soak_clients.gd", "--"]
		arguments += [server.get_port(), index * each, each, seconds + 2 * SPARE_SECONDS].map(str)
		processes.append(OS.create_process(OS.get_executable_path(), arguments))


func wait_for_clients(count: Callable, deed: String) -> bool:
	var is_done := func() -> bool: return count.call() == Level.PLAYERS
	var is_over := func() -> bool: return is_done.call() or not processes.all(OS.is_process_running)
	await Measure.until(is_over, "the clients answer in time", SPARE_SECONDS)
	return Measure.require(is_done.call(), "every client " + deed)


func measure_play() -> void:
	# Allocated now, or the samples themselves would look like a leak.
	var busy := PackedInt64Array()
	busy.resize(int(seconds * 120))
	busy.fill(0)
	var memory := PackedInt64Array()
	var frames := 0
	var polling := 0
	var total := 0
	var processor_start := Measure.processor_microseconds()
	var start := Time.get_ticks_msec()
	server.take_sent()
	while memory.size() < MEMORY_SAMPLES:
		await process_frame
		polling += Time.get_ticks_usec() - frame_start
		# A timer of no length ends after the nodes of this frame have been processed.
		await create_timer(0.0).timeout
		busy[frames] = Time.get_ticks_usec() - frame_start
		total += busy[frames]
		frames += 1
		if Time.get_ticks_msec() - start >= seconds * 1000.0 * (memory.size() + 1) / MEMORY_SAMPLES:
			memory.append(Measure.resident_bytes())
	var processor := Measure.processor_microseconds() - processor_start
	busy.resize(frames)

	Measure.report("64 clients, 1,000 chests, played for", seconds, "s")
	Measure.report("the server's frames", frames / seconds, "a second")
	Measure.report_frame_share("the addon and the network poll, mean", float(total) / frames, 10)
	Measure.report_frame_share("the poll alone: ENet and synchronizers", float(polling) / frames)
	Measure.report_frame_share("both, 99th percentile", Measure.quantile(busy, 0.99))
	if processor > 0.0:
		Measure.report_frame_share("processor time of the whole main thread", processor / frames)
	Measure.report("sent to each client", server.take_sent() / seconds / Level.PLAYERS, "B/s")
	report_memory(memory)


func report_memory(memory: PackedInt64Array) -> void:
	if memory[0] == 0:
		return
	for index in MEMORY_SAMPLES:
		var time := seconds * (index + 1) / MEMORY_SAMPLES
		Measure.report("the server's memory at %d s" % time, memory[index] / 1e6, "MB")
	var growth := 100.0 * memory[-1] / memory[MEMORY_SAMPLES / 2 - 1] - 100.0
	Measure.report("its growth in the second half", growth, "%", 1)


func report_tallies() -> void:
	var asked := 0
	var granted := 0
	var growth := -INF
	for tally in level.tallies:
		Measure.require(tally.answered == tally.asked, "each request is answered once")
		asked += tally.asked
		granted += tally.granted
		if tally.memory[0] > 0:
			growth = maxf(growth, 100.0 * tally.memory[1] / tally.memory[0] - 100.0)
	if is_finite(growth):
		Measure.report("the most that a process of clients grew in it", growth, "%")
	Measure.report("requests, each answered once", asked, "")
	Measure.report("granted", 100.0 * granted / asked, "%")


func check_outcome(goods_at_start: Dictionary) -> void:
	var truth := level.digest_all()
	var wrong := 0
	for digests in level.digests:
		for index in truth.size():
			wrong += int(digests[index] != truth[index])
	var goods := count_goods()
	var astray := 0
	for kind: String in goods.merged(goods_at_start):
		astray += absi(goods.get(kind, 0) - goods_at_start.get(kind, 0))
	Measure.report("wrong replicas, of %d" % (truth.size() * Level.PLAYERS), wrong, "", 0)
	Measure.report("units lost or doubled", astray, "", 0)
	if wrong + astray > 0:
		push_error("The soak ended in a wrong state.")


func dismiss_clients() -> void:
	level.dismiss.rpc()
	var have_ended := func() -> bool: return not processes.any(OS.is_process_running)
	if await Measure.until(have_ended, "the clients end"):
		var codes := processes.map(OS.get_process_exit_code)
		if Measure.require(codes.count(0) == codes.size(), "the clients end well"):
			quit()
