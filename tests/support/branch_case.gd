extends NetworkTestCase
## Peers that are branches of this one process, each with its own socket on loopback.

const Arena := preload("arena.gd")
# Godot 4.4 has no Logger, so this cannot be a class of the file.
const LOGGER := """extends Logger
var texts := []
func _log_error(_function, _file, _line, code, reason, _notify, _type, _traces):
	texts.append(code + reason)
"""

var _logger: Object
var _branches: Array[Node] = []


func before_each() -> void:
	Arena.define_items()


func after_each() -> void:
	if _logger:
		OS.call("remove_logger", _logger)
	# The test may have been resumed by a signal from inside one of them.
	await frames()
	for branch in _branches:
		var path := branch.get_path()
		branch.multiplayer.root_path = path
		branch.free()
		get_tree().set_multiplayer(null, path)


## Keeps the errors and warnings from now on, as its [code]texts[/code]. Null in Godot 4.4.
func start_logger() -> Object:
	if ClassDB.class_exists("Logger"):
		var script := GDScript.new()
		script.source_code = LOGGER
		script.reload()
		_logger = script.new()
		OS.call("add_logger", _logger)
	return _logger


func check_logged_once(text: String) -> void:
	if _logger:
		check_eq(_logger.texts.filter(func(logged): return text in logged).size(), 1, text)


func add_branch(branch_name: String) -> Node:
	var branch := add_node(self, branch_name)
	get_tree().set_multiplayer(SceneMultiplayer.new(), branch.get_path())
	_branches.append(branch)
	return branch


func add_node(parent: Node, node_name: String, node: Node = Node.new()) -> Node:
	node.name = node_name
	parent.add_child(node)
	return node


## Adds "Bag" with this many gems, if it is the server's, and its "Agent".
func add_player(parent: Node, gems := 0) -> void:
	var bag := NsBackpack.new()
	bag.slot_count = maxi(gems, 8)
	add_node(parent, "Bag", bag)
	if gems > 0:
		bag.add_item(Arena.item(&"gem"), gems)
	var agent := Arena.Hand.new()
	agent.backpacks = [bag]
	add_node(parent, "Agent", agent)


## A server and a client of it, for two branches.
func open_enet() -> Array[MultiplayerPeer]:
	var server := ENetMultiplayerPeer.new()
	server.set_bind_ip(LOOPBACK)
	server.create_server(0)
	var client := ENetMultiplayerPeer.new()
	client.set_bind_ip(LOOPBACK)
	client.create_client(LOOPBACK, server.host.get_local_port(), 0, 0, 0, _find_free_udp_port())
	return [server, client]


func join_branches(server: Node, client: Node, peers := open_enet()) -> void:
	server.multiplayer.multiplayer_peer = cap_if_asked(peers[0])
	client.multiplayer.multiplayer_peer = cap_if_asked(peers[1])
	await until(func(): return not server.multiplayer.get_peers().is_empty(), "they connect")
	await until(func(): return 1 in client.multiplayer.get_peers(), "they connect")


func count_gems(parent: Node) -> int:
	return parent.get_node("Bag").count_item(Arena.item(&"gem"))


## Gives the client the server's agent, and checks that state and a request both get through.
func check_plays(server: Node, client: Node) -> void:
	server.get_node("Agent").peer_id = client.multiplayer.get_unique_id()
	await until(client.get_node("Bag").is_synced, "the bag syncs")
	await until(client.get_node("Agent").is_local, "the agent syncs")
	check_eq(count_gems(client), count_gems(server))
	check_eq(await ask(client), OK)


## Makes a request that changes nothing, and returns its answer.
func ask(parent: Node, args := {}) -> Variant:
	var agent: NsBackpackAgent = parent.get_node("Agent")
	var answers := record(agent.request_finished)
	var number := agent.request_action(&"ping", null, 0, args)
	var is_its := func(answer: Array) -> bool: return answer[0] == number
	if not await until(func(): return answers.calls.any(is_its), "it is answered"):
		return null
	return answers.calls.filter(is_its)[0][1]
