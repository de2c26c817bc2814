extends SceneTree
## A dedicated server at 60 Hz, whose 256 clients make 10 requests a second each among 1,000 chests.
##
## Its argument is the number of seconds. Interest is on, and every inventory is autosaved.

const Level := preload("parts/soak_level.gd")
const Measure := preload("parts/measure.gd")
const Station := preload("parts/station.gd")
const NEARBY := 2
## How far from their camp the players walk.
const WALK_METERS := 12.0
const ITEMS_PER_CHEST := 8
const MEMORY_SAMPLES := 4
## For the clients to load and sync, and again for them to check their replicas.
const SPARE_SECONDS := 200.0

var seconds := float(OS.get_cmdline_user_args()[0])
var server: Station
var level: Level
var clients_process := 0
var crafts := 0
var frame_start := 0


func _initialize() -> void:
	Engine.max_fps = 60
	await process_frame
	ProjectSettings.set_setting("ns_backpack/interest", NEARBY)
	NsSaveGame.open("user://soak/%d" % OS.get_process_id())
	var kinds := Level.define_game().values()
	server = Station.new(self, "Server")
	server.host()
	level = Level.new(server)
	await Measure.until(level.inventories[-1].can_change, "the saves have loaded")
	fill_chests(kinds)
	var goods := count_goods(level.inventories)
	for agent in level.agents:
		agent.crafted.connect(func(_recipe: NsRecipe, times: int) -> void: crafts += times)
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
		check_replicas()
		await check_goods(goods)
		await dismiss_clients()


## The engine calls this first, then polls the network, then processes the nodes.
func _process(_delta: float) -> bool:
	frame_start = Time.get_ticks_usec()
	return false


func _finalize() -> void:
	if clients_process and OS.is_process_running(clients_process):
		OS.kill(clients_process)


## An item that does not stack gets a serial number, so that each is accounted for singly.
func fill_chests(kinds: Array) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for serial in Level.CHESTS * ITEMS_PER_CHEST:
		var kind: ItemDefinition = kinds[random.randi() % kinds.size()]
		var data := {"serial": serial} if kind.max_stack == 1 else {}
		level.inventories[serial % Level.CHESTS].add_with_data(kind, kind.max_stack, data)


## A bandage counts as the coins that it is made of.
func count_goods(inventories: Array[NsInventory]) -> Dictionary:
	var goods := {}
	for inventory in inventories:
		for item in inventory.get_items():
			var is_bandage := item.definition.id == &"bandage"
			var kind := "%s %s" % [&"coin" if is_bandage else item.definition.id, item.data]
			var worth := Level.COINS_IN_A_BANDAGE if is_bandage else 1
			goods[kind] = goods.get(kind, 0) + item.quantity * worth
	return goods


func count_stacks() -> int:
	var count := 0
	for inventory in level.inventories:
		count += inventory.get_items().size()
	return count


func give_agent(peer: int) -> void:
	level.find_local_agent().peer_id = peer


## They share one process, which leaves the server a core of its own.
func start_clients() -> void:
	var arguments := ["--headless", "--no-header"]
	arguments += ["--path", ProjectSettings.globalize_path("res://")]
	arguments += ["--script", "res://bench/parts/soak_clients.gd", "--"]
	arguments += [server.get_port(), seconds + 2 * SPARE_SECONDS].map(str)
	clients_process = OS.create_process(OS.get_executable_path(), arguments)


func have_clients_ended() -> bool:
	return not OS.is_process_running(clients_process)


func wait_for_clients(count: Callable, deed: String) -> bool:
	var is_done := func() -> bool: return count.call() == Level.PLAYERS
	var is_over := func() -> bool: return is_done.call() or have_clients_ended()
	await Measure.until(is_over, "the clients answer in time", SPARE_SECONDS)
	return Measure.require(is_done.call(), "every client " + deed)


## Each player takes a step about once a second, so chests come into interest and leave it.
func walk(frame: int) -> void:
	for player in range(frame % 64, Level.PLAYERS, 64):
		var way := Vector3.RIGHT.rotated(Vector3.UP, player + frame / 600.0)
		level.agents[player].get_parent().position = Level.camp_of(player) + way * WALK_METERS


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
		walk(frames)
		if Time.get_ticks_msec() - start >= seconds * 1000.0 * (memory.size() + 1) / MEMORY_SAMPLES:
			memory.append(Measure.resident_bytes())
	var processor := Measure.processor_microseconds() - processor_start
	busy.resize(frames)

	Measure.report("256 clients, 1,000 chests, played for", seconds, "s")
	Measure.report("the server's frames", frames / seconds, "a second")
	Measure.report_frame_share("the addon and the network poll, mean", float(total) / frames, 15)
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
	var trades := 0
	var growth := -INF
	for tally in level.tallies:
		Measure.require(tally.answered == tally.asked, "each request is answered once")
		asked += tally.asked
		granted += tally.granted
		trades += tally.trades
		if tally.memory[0] > 0:
			growth = maxf(growth, 100.0 * tally.memory[1] / tally.memory[0] - 100.0)
	if is_finite(growth):
		Measure.report("the growth of the clients' process in it", growth, "%")
	Measure.report("requests, each answered once", asked, "")
	Measure.report("granted", 100.0 * granted / asked, "%")
	Measure.report("crafts", crafts, "")
	Measure.report("trades", trades / 2.0, "")


func check_replicas() -> void:
	var truth := level.digest_synced()
	var replicas := 0
	var wrong := 0
	for digests in level.digests:
		replicas += digests.size()
		for index: int in digests:
			wrong += int(digests[index] != truth[index])
	Measure.report("wrong replicas, of the %d in interest" % replicas, wrong, "", 0)
	Measure.require(wrong == 0 and replicas > Level.PLAYERS, "the replicas are right")


func check_goods(at_start: Dictionary) -> void:
	await NsSaveGame.flush().finished
	var saved: Array[NsInventory] = []
	for grid: NsBackpackGrid in level.find_children("Grid", "", true, false):
		var copy := NsBackpackGrid.new()
		root.add_child(copy)
		var path: String = grid.get_child(0).get_file_path()
		if FileAccess.file_exists(path):
			copy.inventory.deserialize(FileAccess.get_file_as_string(path))
		saved.append(copy.inventory)
	report_astray("units lost or doubled", at_start, count_goods(level.inventories))
	report_astray("the same in the saves", at_start, count_goods(saved))


func report_astray(what: String, expected: Dictionary, goods: Dictionary) -> void:
	var astray := 0
	for kind: String in goods.merged(expected):
		astray += absi(goods.get(kind, 0) - expected.get(kind, 0))
	Measure.report(what, astray, "", 0)
	Measure.require(astray == 0, "every unit is accounted for")


func dismiss_clients() -> void:
	level.dismiss.rpc()
	if await Measure.until(have_clients_ended, "the clients end"):
		if Measure.require(OS.get_process_exit_code(clients_process) == 0, "the clients end well"):
			quit()
