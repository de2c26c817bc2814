extends NetworkTestCase
## What any process can be told to do in the level of arena.gd.
##
## Arguments cross processes, so a path in the level stands for an inventory, and an array for a
## location: [code][parent_id, x, y][/code] or [code][parent_id, slot][/code].

const Arena := preload("arena.gd")
const CHEST := ^"Chest/Bag"
const SHELF := ^"Shelf"

var is_flat := false
## The player's own items at the moment of the last answer.
var items_at_answer := {}

var _answers := {}
var _heard := []


func load_level(flat := false) -> void:
	is_flat = flat
	add(Arena.level(flat))
	for player_name in ["Ann", "Bob"]:
		listen_to_answers(player_name)


func unload_level() -> void:
	$Level.free()


func listen_to_answers(player_name: String) -> void:
	var agent := node(player_name + "/Agent")
	agent.request_finished.connect(_on_request_finished.bind(agent))


func node(path: NodePath) -> Node:
	return $Level.get_node_or_null(path)


func has(path: NodePath) -> bool:
	return node(path) != null


func inventory(path: NodePath) -> NsInventory:
	return NsInventory.of(node(path))


func contents(path: NodePath) -> Variant:
	return Arena.describe(inventory(path)) if has(path) else null


func read(path: NodePath, property: String) -> Variant:
	return _flatten(node(path).get(property))


func write(path: NodePath, property: String, value: Variant) -> void:
	node(path).set(property, value)


func invoke(path: NodePath, method: String, arguments := []) -> Variant:
	return _flatten(node(path).callv(method, arguments.map(_inflate)))


## Makes a request, and returns its number.
func send(player_name: String, request: String, arguments := []) -> int:
	var number: int = invoke(player_name + "/Agent", "request_" + request, arguments)
	check_false(_answers.has(number), "answered before the call returned")
	return number


func answer(number: int) -> Variant:
	await until(func() -> bool: return _answers.has(number), "no answer", 30.0)
	return _answers.get(number)


## Makes a request many times in one frame, and returns the answers.
func repeat(times: int, player_name: String, request: String, arguments := []) -> Array:
	var numbers := range(times).map(func(_i): return send(player_name, request, arguments))
	var results := []
	for number: int in numbers:
		results.append(await answer(number))
	return results


## Starts a new record of these signals of a node, or else of its inventory.
func listen(path: NodePath, signals: Array) -> void:
	var recorder: SignalRecorder = own(SignalRecorder.new())
	for signal_name: String in signals:
		var source: Object = node(path) if node(path).has_signal(signal_name) else inventory(path)
		recorder.also(Signal(source, signal_name))
	_heard = [recorder]


## Each emission since the last call: the signal's name, then items as ids and nodes as paths.
func take_heard() -> Array:
	var recorder: SignalRecorder = _heard[0]
	var emissions := []
	for index in recorder.count:
		emissions.append([recorder.names[index]] + _flatten(recorder.calls[index]))
	recorder.clear()
	return emissions


## The addon's hidden node, which tests use to see and to damage the traffic.
func hub() -> Node:
	return get_tree().root.get_node("NsBackpackHub")


func _inflate(value: Variant) -> Variant:
	if value is NodePath:
		return node(value) if node(value) is NsBackpackAgent else inventory(value)
	if value is StringName and Arena.item(value):
		return Arena.item(value)
	if value is Array and value.size() == 2:
		return NsLocation.in_slot(value[0], value[1])
	if value is Array:
		return NsLocation.on_grid(value[0], 0, Vector2i(value[1], value[2]))
	return value


func _flatten(value: Variant) -> Variant:
	if value is Array:
		return [] + value.map(_flatten)
	if value is NsInventory:
		return _flatten(value.backpack)
	if value is Node:
		return $Level.get_path_to(value)
	if value is NsLocation:
		return [value.parent_id, value.position.x, value.position.y]
	return value.id if value is NsItem else value


func _on_request_finished(number: int, result: int, agent: NsBackpackAgent) -> void:
	check_false(_answers.has(number), "answered twice")
	_answers[number] = result
	items_at_answer = Arena.describe(agent.get_inventories()[0])
