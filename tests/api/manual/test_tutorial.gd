extends "res://support/ui_case.gd"
## Plays both tutorials. Their scenes were saved by the editor, and lack only the sprites' texture.

const Manual := preload("res://support/manual.gd")

const FOLDER := "res://fixtures/tutorial/"


func test_the_pages_have_the_scripts_and_nodes_that_are_played() -> void:
	var files := [FOLDER + "player.gd", FOLDER + "world.gd"]
	check_eq(
		Array(Manual.samples("tutorial-multiplayer")), files.map(FileAccess.get_file_as_string)
	)
	var pages := Manual.read("tutorial") + Manual.read("tutorial-multiplayer")
	for file in ["player.tscn", "world.tscn"]:
		for node in own(load(FOLDER + file).instantiate()).find_children("*"):
			var type: String = (
				node.get_script().get_global_name() if node.get_script() else node.get_class()
			)
			check("`%s`" % node.name in pages and "`%s`" % type in pages, node.name)


func test_tab_shows_a_bag_whose_items_can_be_moved() -> void:
	var body: Node = load(FOLDER + "player.tscn").instantiate()
	# The second tutorial adds these.
	body.set_script(null)
	body.get_node("MultiplayerSynchronizer").free()
	var bag: NsBackpackGrid = add(body).get_node("Bag")

	await player.type([KEY_TAB])
	await player.drag(point(bag.inventory, cell(0, 0)), point(bag.inventory, cell(3, 1)))

	await until(func(): return bag.find_item(NsCatalog.find(&"shovel")) == 7)
	await Manual.run(self, "tutorial", {bag = bag})


func test_two_players_share_the_chest() -> void:
	var port := _find_free_udp_port()
	enter_world(port, true)
	var client := await start_peer()
	await client.run("before_each")
	await client.run("enter_world", [port, false])
	await client.until("count_turnips", ["1/Bag"], 14)
	var guest := str(await client.run("get_peer_id"))
	await client.until("count_turnips", [guest + "/Bag"], 14)

	await client.run("walk_to_chest")
	await until(func(): return $World.get_node(guest).position.x == 620.0)
	check_eq($"World/1".position, Vector2(300, 300), "each walks only their own player")
	await client.run("take_stack", [0])
	await walk_to_chest()
	await take_stack(2)

	for row in [["Chest/Backpack", 10], ["1/Bag", 19], [guest + "/Bag", 24]]:
		await until(func(): return count_turnips(row[0]) == row[1], row[0])
		await client.until("count_turnips", [row[0]], row[1])
	await client.run("after_each")
	await client.stop()
	await until(func(): return not $World.has_node(guest), "the player is removed")


func enter_world(port: int, is_host: bool) -> void:
	var world: Node = load(FOLDER + "world.tscn").instantiate()
	world.port = port
	world.is_host = is_host
	add(world)


func walk_to_chest() -> void:
	var body: Node2D = $World.get_node(str(get_peer_id()))
	await player.set_key(KEY_RIGHT, true)
	await until(func(): return body.position.x > 620.0)
	await player.set_key(KEY_RIGHT, false)
	# A slow frame may have carried it past the chest.
	body.position.x = 620.0


func take_stack(column: int) -> void:
	var body: Node = $World.get_node(str(get_peer_id()))
	var loot: NsInventory = $World/Chest/Backpack.inventory
	await player.type([KEY_ENTER])
	await until(body.screen.is_open)
	await frames(2)
	await player.drag(
		point(loot, cell(column, 0)), point(body.get_node("Bag").inventory, cell(3, 3))
	)


func count_turnips(path: String) -> Variant:
	var backpack := $World.get_node_or_null(path)
	return backpack.count_item(NsCatalog.find(&"turnip")) if backpack else null
