extends "res://support/arena_case.gd"
## Runs the samples of the pages on requests and world items.

const Manual := preload("res://support/manual.gd")

var _bag: NsInventory


func before_each() -> void:
	load_level()
	_bag = inventory(^"Ann/Bag")


func test_the_pages_statements_hold() -> void:
	var given := {
		agent = node(^"Ann/Agent"),
		backpack = node(^"Ann/Bag"),
		chest = node(CHEST),
		shelf = node(SHELF),
		spawner = node(^"Spawner"),
	}
	await Manual.run(self, "requests", given)
	await Manual.run(self, "world", given)


func test_the_sample_agent_eats_its_own_turnips_only() -> void:
	var agent := _make_agent()
	agent.open(inventory(CHEST))
	check_eq(
		await _act(agent, [&"eat", inventory(CHEST), put(CHEST, &"turnip")]), NsRefusal.NOT_ALLOWED
	)
	var turnips := put(^"Ann/Bag", &"turnip", 2)
	var results := []
	for id in [put(^"Ann/Bag", &"gem"), 0, turnips, turnips, turnips]:
		results.append(await _act(agent, [&"eat", _bag, id]))
	var refused := NsRefusal.NOT_ALLOWED
	check_eq(results, [refused, refused, OK, OK, NsRefusal.NO_ACCESS])
	check_eq([agent.health, count(^"Ann/Bag", &"turnip")], [70, 0])


func test_the_sample_shop_sells_and_does_not_give() -> void:
	var agent := _make_agent()
	var shop: NsInventory = add(Manual.make("requests", "func _can_request")).inventory
	shop.add(Arena.item(&"nail"), 3)
	var nails := shop.get_items()[0].id
	put(^"Ann/Bag", &"coin", 7)
	check_eq(agent.open(shop), OK)

	agent.request_transfer(shop, nails, _bag)
	check_eq((await agent.request_finished)[1], NsRefusal.NOT_ALLOWED)
	check_eq(await _act(agent, [&"buy", shop, nails]), OK)
	var answer: int = await _act(agent, [&"buy", shop, nails])

	check_eq(NsRefusal.describe(answer), "You cannot afford that.")
	check_eq([count(^"Ann/Bag", &"coin"), count(^"Ann/Bag", &"nail")], [2, 1])


func test_the_sample_recipe_takes_two_turnips() -> void:
	var agent := _make_agent()
	put(^"Ann/Bag", &"turnip", 3)
	check_eq(
		[await _act(agent, [&"cook"]), await _act(agent, [&"cook"])], [OK, NsRefusal.NOT_ALLOWED]
	)
	check_eq([count(^"Ann/Bag", &"turnip"), count(^"Ann/Bag", &"stew")], [1, 1])


func test_every_refusal_is_listed_with_its_sentence() -> void:
	var page := Manual.read("requests")
	for constant in ClassDB.class_get_integer_constant_list("NsRefusal", true):
		var code := ClassDB.class_get_integer_constant("NsRefusal", constant)
		check("| `%s` | %s |" % [constant, NsRefusal.describe(code)] in page, constant)


func test_the_sample_area_picks_up_what_its_player_walks_over() -> void:
	unload_level()
	load_level(true)
	var area: Area2D = Manual.make("world", "extends Area2D")
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	area.add_child(shape)
	node(^"Ann").add_child(area)
	lay(&"gem", 1, 5.0)
	await until(func(): return node(^"Spawner").get_world_items()[0].get_age() > 0.25)
	check_eq(count(^"Ann/Bag", &"gem"), 0)
	walk(play_here("Ann"), 5.0)
	await until(func(): return count(^"Ann/Bag", &"gem") == 1)

	var gem: int = contents(^"Ann/Bag").keys()[0]
	check_eq(await play_here("Ann").ask("drop", [^"Ann/Bag", gem]), OK)
	await until(area.has_overlapping_bodies)
	await frames(3)
	check_eq(count(^"Ann/Bag", &"gem"), 0, "a drop at its feet stays")


func _make_agent() -> NsBackpackAgent:
	if not Arena.item(&"coin"):
		Arena.define(&"coin", 99)
		Arena.define(&"stew")
	var agent: NsBackpackAgent = add(Manual.make("requests", "func _handle_action"))
	agent.backpacks = [_bag.backpack]
	return agent


func _act(agent: NsBackpackAgent, arguments: Array) -> int:
	agent.callv("request_action", arguments)
	return (await agent.request_finished)[1]
