extends "../support/arena_case.gd"

const Manual := preload("res://support/manual.gd")


func test_the_multiplayer_pages_statements_hold() -> void:
	load_level()
	var given := {
		agent = node(^"Ann/Agent"),
		backpack = node(^"Ann/Bag"),
		chest = node(CHEST),
		spawner = node(^"Spawner"),
	}
	await Manual.run(self, "multiplayer", given)


func test_the_multiplayer_pages_action_eats_turnips_only() -> void:
	load_level()
	var agent: NsBackpackAgent = add(Manual.make("multiplayer", "func _handle_action"))
	agent.backpacks = [node(SHELF)]
	var turnips := put(SHELF, &"turnip", 2)
	var results := []
	for id in [put(SHELF, &"gem"), 0, turnips, turnips, turnips]:
		agent.request_action(&"eat", inventory(SHELF), id, {})
		results.append((await agent.request_finished)[1])
	var refused := NsRefusal.NOT_ALLOWED
	check_eq(results, [refused, refused, OK, OK, NsRefusal.NO_ACCESS])
	check_eq([agent.health, count(SHELF, &"turnip")], [70, 0])
