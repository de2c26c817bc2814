extends NetworkTestCase
## A town of town_kit.gd on a server and its clients. The test's own process is the server.
##
## Arguments cross processes, so a path stands for a node, or for its inventory if it is a backpack,
## a name for a recipe, and [code]{offer = n}[/code] for one of the shop's offers.

const Town := preload("town_kit.gd")

const PLAYERS: Array[String] = ["Ann", "Bob", "Cid"]
const BENCH := ^"Bench/Bag"
const CHEST := ^"Chest/Bag"
const FURNACE := ^"Furnace/Bag"
const SHOP := ^"Shop/Bag"
const VENDOR := ^"Shop/Bag/Vendor"

var _port := 0
var _answers := {}
var _heard: SignalRecorder


## Starts a client, and gives it the town and a player.
func admit(player: String) -> TestPeer:
	if not _port:
		_port = host()
		NsClock.set_speed(0.0)
		load_town()
	var peer := await start_client(_port)
	await peer.run("load_town")
	node(player + "/Agent").peer_id = await peer.run("get_peer_id")
	await peer.until("invoke", [player + "/Agent", "is_local"])
	return peer


func load_town() -> void:
	var offers := [
		Town.offer("gem", {price = 5, stock = 1}), Town.offer("ore", {limit_per_player = 2})
	]
	var places := {
		Bench = Town.placed(Town.bench()),
		Chest = Town.placed(NsBackpack.new(), 100.0),
		Furnace = Town.placed(Town.furnace()),
		Shop = Town.placed(Town.shop({offers = offers, buys = NsItemFilter.new(), purse = 100})),
	}
	for player in PLAYERS:
		places[player] = Town.player()
		places[player].get_node("Agent").request_finished.connect(_note_answer)
	var level := Node2D.new()
	level.name = "Level"
	for title: String in places:
		places[title].name = title
		level.add_child(places[title])
	add(level)


func node(path: NodePath) -> Node:
	return $Level.get_node(path)


func stock(path: NodePath, counts: Dictionary) -> void:
	for id: String in counts:
		check_eq(node(path).inventory.add(Town.item(id), counts[id]), 0, id)


func find(path: NodePath, id: String) -> int:
	return Town.find(node(path).inventory, id)


func tally(path: NodePath) -> Dictionary:
	return Town.tally(node(path).inventory)


## Nodes come back as their paths, recipes as their ids, and inventories as their tallies.
func invoke(path: NodePath, method: String, arguments := []) -> Variant:
	return _flatten(node(path).callv(method, arguments.map(_inflate)))


## Makes a request of an agent or a trade, and returns its number.
func send(path: NodePath, request: String, arguments := []) -> int:
	return invoke(path, "request_" + request, arguments)


func answer(number: int) -> Variant:
	await until(func(): return _answers.has(number), "no answer")
	return _answers.get(number)


func ask(path: NodePath, request: String, arguments := []) -> Variant:
	return await answer(send(path, request, arguments))


## An answer comes after all that the server did before.
func catch_up(player: String) -> void:
	await ask(player + "/Agent", "craft", [&"coal", 0])


## Starts a new record of these signals of a node.
func listen(path: NodePath, signals: Array) -> void:
	_heard = own(SignalRecorder.new())
	for signal_name: String in signals:
		_heard.also(Signal(node(path), signal_name))


## Each emission since the last call: the signal's name, and then its arguments.
func take_heard() -> Array:
	var heard := range(_heard.count).map(
		func(at): return [str(_heard.names[at])] + _heard.calls[at]
	)
	_heard.clear()
	return _flatten(heard)


func _inflate(value: Variant) -> Variant:
	if value is Array:
		return value.map(_inflate)
	if value is Dictionary:
		return node(VENDOR).offers[value.offer]
	if value is NodePath:
		return node(value).inventory if node(value) is NsBackpack else node(value)
	return Town.recipe(value) if value is StringName else value


func _flatten(value: Variant) -> Variant:
	if value is Array:
		return ([] + value).map(_flatten)
	if value is NsInventory:
		return Town.tally(value)
	if value is Node:
		return $Level.get_path_to(value)
	return value.id if value is NsRecipe else value


func _note_answer(number: int, result: int) -> void:
	_answers[number] = result
