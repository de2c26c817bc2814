extends RefCounted
## One client of the soak: it opens chests, rearranges items, crafts and trades at random.

const Level := preload("soak_level.gd")
const Measure := preload("measure.gd")
const REQUESTS_PER_SECOND := 10
## The players of a camp share the chests within this distance, and so race for the same items.
const CAMP_METERS := 30.0

var level: Level
var agent: NsBackpackAgent
var partner: NsBackpackAgent
var trade: NsTrade
var chests: Array[NsInventory] = []
var random := RandomNumberGenerator.new()
var tally := {"asked": 0, "answered": 0, "granted": 0, "trades": 0}


func _init(own_level: Level, random_seed: int) -> void:
	level = own_level
	random.seed = random_seed


func play() -> void:
	if not await Measure.until(find_agent, "the player has an agent"):
		return
	var index_of_player := level.agents.find(agent)
	partner = level.agents[index_of_player ^ 1]
	for chest in Level.CHESTS:
		if Level.place_of_chest(chest).distance_to(Level.camp_of(index_of_player)) < CAMP_METERS:
			chests.append(level.inventories[chest])
	var is_synced := func(chest: NsInventory) -> bool: return chest.is_synced()
	if not await Measure.until(func() -> bool: return chests.all(is_synced), "the camp is synced"):
		return
	agent.request_finished.connect(count_answer)
	trade = NsTrade.of(agent)
	trade.ended.connect(func(result: int) -> void: tally.trades += int(result == OK))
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


func find_agent() -> bool:
	agent = level.find_local_agent()
	return agent != null


func count_answer(_request: int, result: int) -> void:
	tally.answered += 1
	tally.granted += int(result == OK)


func ask() -> void:
	var dice := random.randi() % 10
	if dice == 0 or agent.get_loot() == null:
		open_a_chest()
	elif dice == 1:
		agent.request_craft(NsCatalog.find_recipe(pick([&"coin", &"bandage"])))
	elif dice == 2:
		go_on_trading()
	else:
		rearrange(agent.get_loot())


func go_on_trading() -> void:
	var bag := agent.get_inventories()[0]
	if not trade.is_trading():
		trade.request_invite(partner)
	elif trade.get_own_offer().get_items().is_empty() and not bag.get_items().is_empty():
		trade.request_offer(bag, pick(bag.get_items()).id)
	elif trade.get_obstacle() != OK:
		trade.request_cancel()
	else:
		trade.request_accept()


func rearrange(loot: NsInventory) -> void:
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
	agent.request_open(pick(chests))


func pick(choices: Array) -> Variant:
	return null if choices.is_empty() else choices[random.randi() % choices.size()]
