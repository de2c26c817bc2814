extends "../support/arena_case.gd"
## Item state as a real client sees it and asks for it.

const Kit := preload("../support/state_kit.gd")
const ANN := ^"Ann/Bag"
const BOB := ^"Bob/Bag"

var _ann: Player


func load_level(flat := false) -> void:
	Kit.item(&"stone")
	super(flat)


func test_parts_folding_and_pins() -> void:
	await _start()
	var rifle := put(ANN, &"kit_rifle", 1, [0, 0, 0])
	var parts := {&"muzzle": put(ANN, &"kit_suppressor", 1, [0, 0, 2])}
	parts[&"stock"] = put(ANN, &"kit_stock", 1, [0, 0, 3])
	for slot: StringName in parts:
		check_eq(await _ann.ask("move", [ANN, parts[slot], ANN, [rifle, slot]]), OK)
	var seen := await _seen(ANN, rifle)
	check_eq([seen.size, seen.stats], [Vector2i(4, 1), [40.0, 3.0]])
	check_eq(await _ann.ask("set_folded", [ANN, rifle, true]), OK)
	check_eq(await _ann.ask("set_pinned", [ANN, rifle, true]), OK)
	seen = await _seen(ANN, rifle)
	check_eq([seen.size, seen.folded, seen.pinned], [Vector2i(3, 1), true, true])
	put(ANN, &"kit_stone", 1, [0, 3, 0])
	for x in 4:
		put(ANN, &"kit_stone", 1, [0, x, 1])
	check_eq(await _ann.ask("set_folded", [ANN, rifle, false]), NsRefusal.NO_ROOM)
	check_eq(await _ann.run("try_direct_calls", [rifle]), [NsRefusal.NOT_AUTHORITY])
	await _check_same(ANN)


func test_wear_affixes_and_freshness_follow_the_server() -> void:
	await _start()
	var sword := put(ANN, &"kit_sword", 1, [0, &"hand"])
	var fish := put(ANN, &"kit_fish", 3)
	inventory(ANN).wear(sword, 2.5)
	inventory(ANN).roll_affixes(sword, Kit.rare(), Kit.affixes())
	await _ann.catch_up()
	NsClock.advance(40.0)
	var seen := await _seen(ANN, sword)
	check_eq(
		[seen.name, seen.durability, seen.rarity], ["Keen Sword of the Bear", 7.5, &"kit_rare"]
	)
	check_eq(await _ann.run("get_damage"), 12.0)
	check_near((await _seen(ANN, fish)).freshness, 0.6)
	await _check_same(ANN)
	NsClock.advance(61.0)
	check_eq(count(ANN, &"kit_rot"), 3)
	await _check_same(ANN)


func test_an_onlooker_sees_the_shape_of_what_is_worn_and_none_of_its_state() -> void:
	await _start()
	var preset := Kit.rifle_preset()
	preset.slot = &"hand"
	preset.rarity = Kit.rare()
	check_eq(inventory(BOB).add_preset(preset), OK)
	var rifle := inventory(BOB).get_children(0)[0].id
	check_eq(
		[inventory(BOB).set_pinned(rifle, true), inventory(BOB).set_folded(rifle, true)], [OK, OK]
	)
	var seen := await _seen(BOB, rifle)
	check_eq([seen.size, seen.folded], [Vector2i(3, 1), true])
	check_eq([seen.name, seen.uid, seen.pinned, seen.rarity], ["Rifle", 0, false, &""])
	check_eq(seen.stats, [40.0, 3.0])
	inventory(BOB).remove(rifle)
	var sword := put(BOB, &"kit_sword", 1, [0, &"hand"])
	inventory(BOB).wear(sword, 4.0)
	check_eq((await _seen(BOB, sword)).durability, 10.0)
	check_eq(await _ann.ask("set_pinned", [BOB, sword, true]), NsRefusal.NO_ACCESS)


func test_a_client_quick_stacks_takes_all_and_sorts_in_its_own_language() -> void:
	await _start()
	put(ANN, &"kit_stone", 1, [0, 0, 0])
	for kind: StringName in [&"kit_stone", &"kit_berry", &"kit_hilt"]:
		put(CHEST, kind)
	check_eq(await _ann.ask("transfer_all", [CHEST, ANN]), NsRefusal.NO_ACCESS)
	check_eq(await _ann.ask("open", [CHEST]), OK)
	check_eq(await _ann.ask("transfer_all", [CHEST, ANN, true]), OK)
	check_eq([_names(CHEST), count(ANN, &"kit_stone")], [["Berry", "Hilt"], 2])
	check_eq([await _ann.ask("transfer_all", [CHEST, ANN]), _names(CHEST)], [OK, []])
	put(ANN, &"kit_stone", 1, [0, 3, 3])
	await _ann.run("speak_french")
	await _ann.catch_up()
	check_eq(await _ann.ask("sort", [ANN, 0, NsInventory.SORT_BY_NAME]), OK)
	check_eq(_names(ANN), ["Stone", "Stone", "Hilt", "Berry"], "Caillou, Épée, Mûre")
	check_eq(await _ann.ask("sort_with", [ANN, 0, NsInventory.SORT_BY_NAME]), OK)
	check_eq(_names(ANN), ["Stone", "Hilt", "Berry"])


func test_a_looter_takes_all_but_the_case_that_is_kept_on_death() -> void:
	await _start()
	var case := put(BOB, &"kit_case")
	var kept := put(BOB, &"kit_sword", 1, [case, 0, 0])
	put(BOB, &"kit_stone", 2)
	node(^"Bob/Agent").alive = false
	check_eq(await _ann.ask("open", [BOB]), OK)
	for id: int in [case, kept]:
		check_eq(await _ann.ask("transfer", [BOB, id, ANN]), NsRefusal.NO_ACCESS)
	check_eq(await _ann.ask("transfer_all", [BOB, ANN]), OK)
	check_eq([_names(ANN), _names(BOB)], [["Stone"], ["Case", "Sword"]])
	check_eq([inventory(BOB).transfer_kept(inventory(SHELF)), _names(BOB)], [OK, []])
	await _check_same(SHELF)


func describe_item(path: NodePath, id: int) -> Dictionary:
	return Kit.describe(inventory(path).get_item(id))


func describe_all(path: NodePath) -> Array:
	return Kit.describe_all(inventory(path))


func get_damage() -> float:
	return inventory(ANN).get_stat(&"damage")


## The different answers that a client gets when it does not ask the server.
func try_direct_calls(id: int) -> Array:
	expect_warning("only the server can change")
	var bag := inventory(ANN)
	var answers := {}
	for code: int in [
		bag.set_pinned(id, false),
		bag.set_folded(id, false),
		bag.wear(id, 1.0),
		bag.repair(id),
		bag.roll_affixes(id, Kit.rare()),
		bag.add_preset(Kit.preset(&"stone")),
		bag.transfer_kept(inventory(SHELF)),
		bag.sort_with(0, NsInventory.SORT_BY_NAME),
	]:
		answers[code] = true
	check_eq([bag.transfer_all(inventory(SHELF)), bag.consume_where(Kit.filter(), 1)], [0, false])
	node(ANN).slot_filters = {&"hand": Kit.filter()}
	node(ANN).spoil_rate = 0.0
	check_eq([node(ANN).slot_filters.size(), node(ANN).spoil_rate], [0, 1.0])
	return answers.keys()


func speak_french() -> void:
	var french := Translation.new()
	french.locale = "fr"
	for pair in [["Stone", "Caillou"], ["Hilt", "Épée"], ["Berry", "Mûre"]]:
		french.add_message(pair[0], pair[1])
	TranslationServer.add_translation(french)
	TranslationServer.set_locale("fr")


func _start() -> void:
	var port := host()
	NsClock.set_speed(0.0)
	load_level()
	_ann = await admit("Ann", port)


func _seen(path: NodePath, id: int) -> Dictionary:
	await _ann.catch_up()
	return await _ann.run("describe_item", [path, id])


func _check_same(path: NodePath) -> void:
	await _ann.peer.until("describe_all", [path], describe_all(path))


func _names(path: NodePath) -> Array:
	return describe_all(path).map(func(it): return it.name)
