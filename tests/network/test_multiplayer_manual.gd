extends NetworkTestCase

const Manual := preload("res://support/manual.gd")


func test_each_peer_gives_its_screen_its_own_agent() -> void:
	var port := host()
	var client := await start_client(port)
	add_players(await client.run("get_peer_id"))
	await client.run("add_players", [1])
	check_eq(get_screens_player(), "Host")
	await client.until("get_screens_player", [], "Guest")


## Only the server knows whose the guest is.
func add_players(guest: int) -> void:
	var screen: NsInventoryScreen = add(NsInventoryScreen.new())
	screen.add_to_group(&"inventory_screen")
	for row in [["Guest", guest], ["Host", 1]]:
		var player: Node = Manual.make("multiplayer", "func _take_screen")
		player.name = row[0]
		var agent := NsBackpackAgent.new()
		agent.name = "Agent"
		agent.peer_id = row[1]
		player.add_child(agent)
		add(player)


func get_screens_player() -> String:
	var agent: Node = get_tree().get_first_node_in_group(&"inventory_screen").agent
	return agent.get_parent().name if agent else ""
