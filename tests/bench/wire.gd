extends SceneTree
## The bytes of a first sync, of a move request and of a changed field, as ENet counts them.

const LocalGame := preload("parts/local_game.gd")
const Measure := preload("parts/measure.gd")
const Stash := preload("stash.gd")
const ITEMS := 500
const MOVES := 21
const CHANGING_ITEMS := 1000

var game: LocalGame


func _initialize() -> void:
	Engine.max_fps = 200
	await process_frame
	game = LocalGame.new(self, 2)
	await game.wait_for_clients()
	var stash := game.server.add_grid("Stash", Vector2i(10, 68))
	for index in 5:
		var kind := Stash.define("kind_%d" % index, Vector2i.ONE, 1 + index * 20)
		stash.add_item(kind, kind.max_stack * ITEMS / 5)

	var replicas := await game.share(stash)
	var bytes := game.clients[1].take_received()
	Measure.report("first sync of 500 plain items", float(bytes) / ITEMS, "B each", 12)

	await measure_moves(stash, replicas[0])
	var state := game.server.digest(stash.inventory)
	for replica in replicas:
		Measure.require(game.server.digest(replica.inventory) == state, "the replicas are right")
	await measure_fields()
	quit()


## Medians, since ENet sends a packet again when a busy machine delays its acknowledgement.
func measure_moves(stash: NsBackpackGrid, replica: NsBackpackGrid) -> void:
	var player := game.clients[0]
	game.server.add_agent(stash).peer_id = player.multiplayer.get_unique_id()
	var agent := player.add_agent(replica)
	await Measure.until(agent.is_local, "the player has an agent")
	await game.fall_silent()

	var request := PackedInt64Array()
	var to_watcher := PackedInt64Array()
	var to_player := PackedInt64Array()
	var id := replica.get_slot(250).id
	for index in MOVES:
		var place := NsLocation.on_grid(0, 0, Vector2i(index % 2, 67))
		agent.request_move(replica.inventory, id, replica.inventory, place)
		await Measure.wait(0.1)
		Measure.require(replica.inventory.get_item(id).location.equals(place), "the item moves")
		request.append(player.take_sent())
		to_player.append(player.take_received())
		to_watcher.append(game.clients[1].take_received())

	Measure.report("a move request, up, with its ACKs", Measure.quantile(request, 0.5), "B", 64)
	Measure.report("down to each watcher", Measure.quantile(to_watcher, 0.5), "B", 64)
	Measure.report("down to the player, with the reply", Measure.quantile(to_player, 0.5), "B")


## Each item has 20 values, of which one changes.
func measure_fields() -> void:
	var rack := game.server.add_grid("Rack", Vector2i(10, CHANGING_ITEMS / 10))
	var data := {}
	for index in 20:
		data["value_%d" % index] = index
	var gun := Stash.define(&"gun")
	rack.inventory.add_with_data(gun, CHANGING_ITEMS, data)
	var replica := (await game.share(rack))[0]
	await game.fall_silent()
	var items := rack.inventory.get_items()
	var sent := PackedInt64Array()
	for change in MOVES:
		data.value_10 = change + 11
		for item in items:
			rack.inventory.set_data(item.id, data)
		var has_arrived := func() -> bool: return replica.get_slot(CHANGING_ITEMS - 1).data == data
		await Measure.until(has_arrived, "the change arrives")
		sent.append(game.clients[0].take_received())
	var each := float(Measure.quantile(sent, 0.5)) / CHANGING_ITEMS
	Measure.report("one of 20 values changed in each of 1,000 items", each, "B each", 12)
	Measure.report("the same in every frame", each * CHANGING_ITEMS * 60 / 1e6, "MB/s")
