extends "res://support/agent_case.gd"
## Inventories that must be searched, as the host's player meets them.

const SaveKit := preload("res://support/save_kit.gd")
const Town := preload("res://support/town_kit.gd")

var _agent: NsBackpackAgent


func before_each() -> void:
	load_level()
	_agent = node(AGENT)
	node(CHEST).search_seconds = AGES


func test_an_unfound_item_shows_only_its_footprint() -> void:
	var plank := put(CHEST, &"plank", 1, [0, 1, 1])
	inventory(CHEST).set_data(plank, {secret = true})
	await answer(node(^"Chest").interact(_agent))

	var unknown := seen(CHEST).get_items()[0]

	check_eq([unknown.is_unknown(), unknown.size, unknown.data], [true, Vector2i(2, 1), {}])
	check_eq([unknown.get_display_name(), unknown.weight], ["Unknown item", 0.0])
	check_eq(unknown.get_cells(), inventory(CHEST).get_item(plank).get_cells())
	check_eq([seen(CHEST).get_item(plank), real_lines(CHEST)], [null, ["1 plank at 1,1"]])
	check_eq(_agent.get_searched_id(), unknown.id)
	await until(func(): return _agent.get_search_progress() > 0.0)


func test_items_are_found_one_by_one_and_a_container_before_its_contents() -> void:
	put(CHEST, &"gem", 1, [put(CHEST, &"sack"), 0, 0])
	put(CHEST, &"clip", 1, [put(CHEST, &"gun"), &"magazine"])
	var shown := [seen_lines(CHEST)]
	var copy := seen(CHEST)
	copy.changed.connect(func() -> void: shown.append(seen_lines(CHEST)))
	var searched := {}
	_agent.search_changed.connect(func() -> void: searched[_agent.get_searched_id()] = true)
	_agent.open(copy)

	for _item in 3:
		await _find_one()

	check_eq(shown.size(), 4)
	check_eq(shown[0], ["? at 0,0", "? at 1,0"])
	check_has(shown[1], "1 sack at 0,0")
	check_has(shown[1], "? at 0,0 in sack")
	check_eq(shown[3], real_lines(CHEST))
	check_eq([searched.size(), searched.keys()[-1]], [4, 0], "each item is announced, and the end")
	check_eq([_agent.get_searched_id(), _agent.get_search_progress()], [0, 0.0])
	check_eq(seen_lines(CHEST, "Bob"), shown[0], "each player searches alone")


func test_requests_cannot_touch_what_is_unfound() -> void:
	var nails := put(CHEST, &"nail", 2)
	var own := put(BAG, &"nail", 3)
	_agent.open(inventory(CHEST))
	var unknown := seen(CHEST).get_items()[0].id
	var requests := [
		send("Ann", "transfer", [CHEST, unknown, BAG]),
		send("Ann", "transfer", [CHEST, nails, BAG]),
		send("Ann", "sort", [CHEST, 0, NsInventory.SORT_BY_NAME]),
		send("Ann", "move", [BAG, own, CHEST, [0, 0, 0]]),
	]
	var unsearched := NsRefusal.NOT_SEARCHED
	check_eq(
		await answers(requests), [unsearched, NsRefusal.NO_ACCESS, unsearched, NsRefusal.NO_ROOM]
	)
	await answer(send("Ann", "transfer_all", [CHEST, BAG]))
	check_eq(count(BAG, &"nail"), 3)

	check_eq(await answer(send("Ann", "transfer", [BAG, own, CHEST])), OK)
	check_eq(seen_lines(CHEST), ["3 nail at 1,0", "? at 0,0"], "a player knows what they put in")


func test_a_craft_uses_only_what_was_found() -> void:
	inventory(CHEST).add(Town.item("wood"), 2)
	var chests: Array[NsInventory] = [inventory(CHEST)]
	check_eq(
		await answer(_agent.request_craft(Town.recipe("coal"), 1, chests)), NsRefusal.MISSING_ITEMS
	)
	_agent.open(chests[0])
	await _find_one()
	check_eq(await answer(_agent.request_craft(Town.recipe("coal"), 1, chests)), OK)


func test_closing_stops_the_search_and_finds_stay_until_it_is_reset() -> void:
	put(CHEST, &"gem")
	put(CHEST, &"nail")
	_agent.open(inventory(CHEST))
	await _find_one()
	_agent.close()
	check_eq(_agent.get_searched_id(), 0)
	_agent.open(inventory(CHEST))
	put(CHEST, &"plank")
	check_eq(seen_lines(CHEST), ["1 gem at 0,0", "? at 1,0", "? at 2,0"])

	inventory(CHEST).reset_search()
	check_eq(seen_lines(CHEST), ["? at 0,0", "? at 1,0", "? at 2,0"])
	node(CHEST).search_seconds = 0.0
	check_eq(seen_lines(CHEST), real_lines(CHEST))


func test_a_body_shows_what_it_wears_and_its_owner_sees_everything() -> void:
	node(^"Bob/Bag").search_seconds = AGES
	put(^"Bob/Bag", &"gem", 1, [put(^"Bob/Bag", &"sack", 1, [0, &"back"]), 1, 1])
	check_eq(seen_lines(^"Bob/Bag", "Bob"), real_lines(^"Bob/Bag"))
	node(^"Bob/Agent").alive = false

	check_eq(await answer(send("Ann", "open", [^"Bob/Bag"])), OK)

	check_eq(seen_lines(^"Bob/Bag"), ["1 sack on back", "? at 1,1 in sack"])
	await _find_one(^"Bob/Bag")
	check_eq(seen_lines(^"Bob/Bag"), real_lines(^"Bob/Bag"))


func test_a_crate_is_saved_whole_in_mid_search_and_is_searched_anew_after_loading() -> void:
	ProjectSettings.set_setting("ns_backpack/save_folder", "user://searched")
	var save := SaveKit.make_save("crate")
	node(CHEST).add_child(save)
	await frames(2)
	put(CHEST, &"gem")
	put(CHEST, &"nail", 4)
	_agent.open(inventory(CHEST))
	await _find_one()

	check(save.save_now())
	check_eq(seen(CHEST).serialize(), inventory(CHEST).serialize())
	save.load_now()

	check_eq(real_lines(CHEST), ["1 gem at 0,0", "4 nail at 1,0"])
	check_eq(
		[seen_lines(CHEST), inventory(CHEST).get_overflow().size()], [["? at 0,0", "? at 1,0"], 0]
	)


func test_a_search_time_under_zero_is_refused() -> void:
	expect_error("search_seconds cannot be")
	for bad in [-1.0, NAN]:
		node(CHEST).search_seconds = bad
		check_eq(node(CHEST).search_seconds, AGES)


## Searches faster until the next item is found. A slow frame may find more than one.
func _find_one(path := CHEST) -> void:
	await until(func(): return _agent.get_searched_id() != 0)
	node(path).search_seconds = 0.25
	var searched := _agent.get_searched_id()
	await until(func(): return _agent.get_searched_id() != searched)
	node(path).search_seconds = AGES
