extends RefCounted
## One client of the soak: it opens chests and rearranges items at random.

const Level := preload("soak_level.gd")
const Measure := preload("measure.gd")
const REQUESTS_PER_SECOND := 10
## Half of the openings go to these few chests, so that players race for the same items.
const POPULAR_CHESTS := 8

var level: Level
var agent: NsBackpackAgent
var random := RandomNumberGenerator.new()
var tally := {"asked": 0, "answered": 0, "granted": 0}


func _init(own_level: Level, random_seed: int) -> void:
	level = own_level
	random.seed = random_seed


func play() -> void:
	var is_ready := func() -> bool: return level.find_local_agent() != null and level.is_synced()
	if not await Measure.until(is_ready, "the level is synced"):
		return
	agent = level.find_local_agent()
	agent.request_finished.connect(count_answer)
	level.note_ready.rpc_id(1)
	var seconds: float = await level.started

	var first := Time.get_ticks_msec() + random.randf() * 1000.0 / REQUESTS_PER_SECOND
	var early_memory := 0
	for index in int(seconds * REQUESTS_PER_SECOND):
		while Time.get_ticks_msec() < first + index * 1000.0 / REQUESTS_PER_SECOND:
			await level.get_tree().process_frame
		if index == int(seconds * REQUESTS_PER_SECOND / 2.0):
			early_memory = Measure.resident_bytes()
		ask()
		tally.asked += 1
	await Measure.until(func() -> bool: return tally.answered >= tally.asked, "all is answered")
	tally["memory"] = [early_memory, Measure.resident_bytes()]
	level.note_tally.rpc_id(1, tally)


func count_answer(_request: int, result: int) -> void:
	tally.answered += 1
	tally.granted += int(result == OK)


func ask() -> void:
	var loot := agent.get_loot()
	if loot == null or random.randf() < 0.1:
		open_a_chest()
		return
	var ends := [loot, agent.get_inventories()[0]]
	var source: NsInventory = pick(ends)
	var target: NsInventory = pick(ends)
	var item: NsItem = pick(source.get_items())
	var other: NsItem = pick(target.get_items())
	if item == null:
		open_a_chest()
		return
	var place := target.find_free_location(item.definition)
	var dice := random.randi() % 10
	if dice < 4 and place:
		agent.request_move(source, item.id, target, place)
	elif dice < 5 and place and item.quantity > 1:
		agent.request_split(source, item.id, 1, target, place)
	elif dice < 7 and other:
		agent.request_swap(source, item.id, target, other.id)
	elif dice < 9:
		agent.request_transfer(source, item.id, ends[1 - ends.find(source)])
	else:
		agent.request_sort(target, 0, pick([NsInventory.SORT_BY_NAME, NsInventory.SORT_BY_SIZE]))


func open_a_chest() -> void:
	var among: int = pick([POPULAR_CHESTS, Level.CHESTS])
	agent.request_open(level.inventories[random.randi() % among])


func pick(choices: Array) -> Variant:
	return null if choices.is_empty() else choices[random.randi() % choices.size()]
