extends "arena_peer.gd"
## Directs a game in the level of arena.gd. The test's own process is the server.


## One of the level's players, and the process that plays it.
class Player:
	var name: String
	var bag: NodePath
	var agent: NodePath
	## Null if the server plays it.
	var peer: TestPeer
	var _case: Node

	func _init(case: Node, player_name: String, process: TestPeer) -> void:
		_case = case
		name = player_name
		bag = name + "/Bag"
		agent = name + "/Agent"
		peer = process

	func run(method: String, arguments := []) -> Variant:
		if peer:
			return await peer.run(method, arguments)
		return await _case.callv(method, arguments)

	func ask(request: String, arguments := []) -> Variant:
		return (await run("repeat", [1, name, request, arguments]))[0]

	## An answer comes after all that the server did before.
	func catch_up() -> void:
		await ask("action", [&"ping", null, 0, {}])

	func sees(path: NodePath) -> Variant:
		await catch_up()
		return await run("contents", [path])

	func get_loot() -> Variant:
		await catch_up()
		return await run("invoke", [agent, "get_loot"])


## Starts a client, and gives it the level and a player.
func admit(player_name: String, port: int, transport := Transport.ENET) -> Player:
	var player := Player.new(self, player_name, await start_client(port, transport))
	await player.run("load_level", [is_flat])
	node(player.agent).peer_id = await player.run("get_peer_id")
	await player.peer.until("invoke", [player.agent, "is_local"])
	return player


func play_here(player_name: String) -> Player:
	return Player.new(self, player_name, null)


## Makes a stack on the server, and returns its id.
func put(path: NodePath, item: StringName, quantity := 1, location := []) -> int:
	var definition := Arena.item(item)
	var target := inventory(path)
	var at = _inflate(location) if location else target.find_free_location(definition)
	var id := target.add_at(definition, quantity, at)
	check_ne(id, 0, "%s fits %s" % [item, path])
	return id


## Makes a magazine with rounds, and returns its id.
func put_clip(path: NodePath, rounds: int, location := []) -> int:
	var clip := put(path, &"clip", 1, location)
	var target := inventory(path)
	check_eq(target.move(put(path, &"bullet", rounds), target, target.get_item(clip).location), OK)
	return clip


## Spawns a world item, and returns its path.
func lay(item: StringName, quantity := 1, meters := 1.0) -> NodePath:
	return invoke(^"Spawner", "spawn_item", [item, quantity, Arena.spot(meters, is_flat)])


func count(path: NodePath, item: StringName) -> int:
	return inventory(path).count(Arena.item(item))


func walk(player: Player, meters: float) -> void:
	node(player.name).position = Arena.spot(meters, is_flat)


## Checks that a client comes to know just what the server knows.
func check_mirror(client: TestPeer, path: NodePath) -> void:
	await client.until("contents", [path], contents(path), 30.0)


## Empties the level, and closes all views.
func tidy() -> void:
	for path: NodePath in [CHEST, SHELF, ^"Ann/Bag", ^"Bob/Bag"]:
		for held in inventory(path).get_children(0):
			inventory(path).remove(held.id)
		node(path).asked.clear()
	for player_name in ["Ann", "Bob"]:
		node(player_name + "/Agent").close()
		node(player_name).position = Arena.spot(0, is_flat)
	for world_item in node(^"Spawner").get_world_items():
		world_item.queue_free()
	await frames(2)
