extends ScriptedMatch
## Plays the whole loop of the extraction demo. The first client arms itself, kills the second and
## extracts. The second trades, drops something for the host, and dies. The host fights the
## scavenger.

enum Seat { HOST, HUNTER, VICTIM }

const AHEAD := Vector3.FORWARD

var _results: Dictionary[int, int] = {}

@onready var _raid: Raid = get_parent()
@onready var _screen := ($"../Hud" as Hud).screen
@onready var _case: NsLootContainer3D = $"../Level/WeaponCase"
@onready var _stall: NsLootContainer3D = $"../Level/Trader"


func _play() -> void:
	await until(func() -> bool: return _raid.get_characters().size() == 4, "everyone to deploy")
	await _wait_for_loadout()
	await report("At the start")
	await _loot_and_equip()
	await report("The first client looted the case, and equipped and loaded a rifle")
	await _trade()
	await report("The second client bartered, sold a magazine, and bought a helmet and a case")
	await _drop_and_pick_up()
	await report("It dropped the helmet, and the host picked it up")
	await _fight_and_heal()
	await report("The host fought the scavenger and used a bandage")
	await _kill_and_search()
	await report("The first client shot the second and searched the body")
	await _extract_and_return()
	await report("Both deployed again: one with its loadout, one with its secure case")


func _loot_and_equip() -> void:
	var hunter := _find_character(Seat.HUNTER)
	var fits: Array[bool] = []
	hunter.avatar.fit.finished.connect(fits.append)
	await _go(Seat.HUNTER, _case.position - AHEAD * 1.3)
	if is_seat(Seat.HUNTER):
		var case := await _search_case()
		var own := hunter.inventory
		for id: StringName in [&"backpack", &"rifle", &"rifle_magazine", &"rifle_magazine"]:
			await _ask(hunter.agent.request_transfer(case, _find(case, id).id, own))
		var sight := NsLocation.in_slot(_find(own, &"rifle").id, &"sight")
		await _ask(hunter.agent.request_move(case, _find(case, &"scope").id, own, sight))
		await _fit_and_fold(case)
		await _load_magazine(case)
		await tap(KEY_TAB)
		await tap(KEY_R)
	await until(func() -> bool: return not fits.is_empty(), "the magazine fit to play")
	expect(fits == [true], "one whole fit, and none for the scope")
	expect(hunter.get_gun().location.slot == &"primary", "the rifle in the hands")
	var fitted := hunter.inventory.get_magazine(hunter.get_gun().id)
	expect(hunter.avatar.gear.get_model(fitted.id) != null, "a magazine on the rifle's model")
	var dot := _find(hunter.inventory, &"red_dot")
	expect(hunter.avatar.gear.get_model(dot.id) != null, "a red dot on the scope's model")


func _search_case() -> NsInventory:
	var agent := _raid.local_character.agent
	var is_unknown := func(item: NsItem) -> bool: return item.is_unknown()
	var case := NsInventory.of(_case.backpack)
	expect(case.get_items().is_empty(), "to know nothing of a closed case")
	# The first sight is noted as it arrives, since frames may be slow.
	var sights: Array[bool] = []
	var look := func(item: NsItem) -> void: sights.append(item.is_unknown())
	case.item_added.connect(look, CONNECT_ONE_SHOT)
	await _open()
	expect(sights == [true], "the case to hide its items at first")
	await until(func() -> bool: return not case.get_items().any(is_unknown), "the search")
	await until(func() -> bool: return agent.get_searched_id() == 0, "the search to stop")
	return case


func _load_magazine(case: NsInventory) -> void:
	var agent := _raid.local_character.agent
	var own := _raid.local_character.inventory
	var magazine := _find(own, &"rifle_magazine")
	var begun := Time.get_ticks_msec()
	await _ask(agent.request_move(case, _find(case, &"rifle_round").id, own, magazine.location))
	expect(own.get_round_count(magazine.id) == 30, "a full magazine")
	expect(Time.get_ticks_msec() - begun >= 1750, "thirty rounds to take 1.8 seconds")


func _fit_and_fold(case: NsInventory) -> void:
	var agent := _raid.local_character.agent
	var own := _raid.local_character.inventory
	var muzzle := NsLocation.in_slot(_find(own, &"rifle").id, &"muzzle")
	await _ask(agent.request_move(case, _find(case, &"suppressor").id, own, muzzle))
	expect(_find(own, &"rifle").get_size_at(0).x == 5, "the suppressor to lengthen the rifle")
	var rail := NsLocation.in_slot(_find(own, &"scope").id, &"top_rail")
	await _ask(agent.request_move(case, _find(case, &"red_dot").id, own, rail))
	var carbine := _find(case, &"carbine")
	expect(
		carbine.get_size_at(0).x == 5 and carbine.get_affixes().size() == 1, "a long, rare carbine"
	)
	await _ask(agent.request_set_folded(case, carbine.id, true))
	expect(_find(case, &"carbine").get_size_at(0).x == 4, "its folded stock to save a cell")


func _trade() -> void:
	await _go(Seat.VICTIM, _stall.position + Vector3(-1.0, 0.0, 1.0))
	if not is_seat(Seat.VICTIM):
		return
	var agent := _raid.local_character.agent
	var own := _raid.local_character.inventory
	var stock := await _open()
	var tape := _find(stock, &"duct_tape")
	await _ask(agent.request_transfer(stock, tape.id, own), NsRefusal.NOT_ALLOWED)
	await _buy(&"rifle", NsRefusal.CANNOT_AFFORD)
	await _choose(tape, "Buy for $16")
	await _buy(&"bandage")
	expect(_find(own, &"bandage").quantity == 3, "a third bandage")
	expect(_find(own, &"duct_tape") == null, "the tape to have paid for it")
	await _choose(_find(own, &"pistol_magazine"), "Sell for $16")
	expect(_find(stock, &"pistol_magazine") != null, "the magazine to be for sale again")
	await _buy(&"helmet")
	await _buy(&"helmet", NsRefusal.SOLD_OUT)
	await _buy(&"secure_case")
	expect(own.count(Hud.CASH) == 200 - 16 + 16 - 140 - 20, "to have paid and been paid")
	var inside := NsLocation.on_grid(_find(own, &"secure_case").id, 0, Vector2i.ZERO)
	await _ask(
		agent.request_move(own, _find(own, &"pistol").id, own, inside), NsRefusal.NOT_ALLOWED
	)
	await _ask(agent.request_move(own, _find(own, &"bandage").id, own, inside))
	await tap(KEY_TAB)


func _buy(id: StringName, expected: int = OK) -> void:
	_screen.get_vendor_panel().select_offer(_find_offer(id))
	# The terms of the offer move the button.
	for _frame in 2:
		await get_tree().process_frame
	await _press("Buy", expected)


# Picks an entry from an item's menu, with the mouse.
func _choose(item: NsItem, entry: String) -> void:
	for view in _screen.get_views():
		var rect := view.get_item_rect(item.id)
		if rect.has_area():
			var point := view.get_global_transform_with_canvas() * rect.get_center()
			await click_at_once(point, MOUSE_BUTTON_RIGHT)
	await _press(entry, OK)


func _press(text: String, expected: int) -> void:
	_results.clear()
	for button: Button in get_tree().root.find_children("*", "Button", true, false):
		if button.text == text and button.is_visible_in_tree():
			await click_at_once(button.get_global_transform_with_canvas() * (button.size / 2.0))
			break
	await until(func() -> bool: return not _results.is_empty(), 'an answer to "%s"' % text)
	expect(_results.values() == [expected], "the answer %d, not %s" % [expected, _results])


func _find_offer(id: StringName) -> NsOffer:
	for offer in _screen.get_vendor_panel().get_vendor().offers:
		if offer.results[0].definition == NsCatalog.find(id):
			return offer
	return null


func _drop_and_pick_up() -> void:
	await _go(Seat.VICTIM, Vector3(2.0, 0.0, 8.0))
	var before := _find_world_items()
	await meet()
	if is_seat(Seat.VICTIM):
		var own := _raid.local_character.inventory
		await _ask(_raid.local_character.agent.request_drop(own, _find(own, &"helmet").id))
	await until(func() -> bool: return _find_world_items().size() > before.size(), "the drop")
	await _go(Seat.HOST, Vector3(2.0, 0.0, 8.4))
	if is_seat(Seat.HOST):
		await _interact()
	var host := _find_character(Seat.HOST)
	await until(func() -> bool: return _find(host.inventory, &"helmet") != null, "a worn helmet")
	await until(func() -> bool: return _find_world_items() == before, "the world item to go")


func _fight_and_heal() -> void:
	var post := ($"../Level/Scavenger" as Node3D).position
	await _go(Seat.HOST, post + Vector3.RIGHT * 2.5)
	if not is_seat(Seat.HOST):
		return
	var host := _raid.local_character
	var chest := post + Vector3.UP
	await _ask(host.request_fire(chest))
	await until(func() -> bool: return host.health < Character.MAX_HEALTH, "return fire")
	while host.attacker.agent.alive:
		await _ask(host.request_fire(chest))
	var wounded := host.health
	await tap(KEY_F)
	await until(func() -> bool: return host.health > wounded, "the bandage to heal")
	expect(_find(host.inventory, &"bandage").quantity == 1, "one bandage to be used up")


func _kill_and_search() -> void:
	var hunter := _find_character(Seat.HUNTER)
	var victim := _find_character(Seat.VICTIM)
	await _go(Seat.VICTIM, Vector3(-1.0, 0.0, 9.0))
	await _go(Seat.HUNTER, Vector3(-1.0, 0.0, 10.4))
	if is_seat(Seat.VICTIM):
		(victim.get_node(^"Save") as NsBackpackSave).save_now()
	await meet()
	if is_seat(Seat.HUNTER):
		var own := hunter.inventory
		for _shot in 4:
			await _ask(hunter.request_fire(victim.get_eye()))
		expect(own.get_round_count(hunter.get_gun().id) == 26, "four of thirty rounds to be spent")
		await until(func() -> bool: return not victim.agent.alive, "four hits to kill")
		var body := await _open()
		await _ask(hunter.agent.request_transfer(body, _find(body, &"cash").id, own))
		expect(own.count(Hud.CASH) == 240, "the victim's cash")
		expect(_find(body, &"secure_case") == null, "the secure case to have left the body")
		await tap(KEY_TAB)
		await _fire_and_reload_pistol(hunter)


func _fire_and_reload_pistol(hunter: Character) -> void:
	await tap(KEY_Q)
	await until(func() -> bool: return hunter.drawn_slot == &"sidearm", "the pistol to be drawn")
	var rounds := hunter.inventory.get_round_count.bind(hunter.get_gun().id)
	await tap(KEY_SPACE)
	await until(func() -> bool: return rounds.call() == 11, "a pistol shot")
	await tap(KEY_R)
	await until(func() -> bool: return rounds.call() == 13, "a full magazine and a chambered round")


func _extract_and_return() -> void:
	var old_body := _raid.local_character
	var carried := _list(old_body.inventory)
	var deploy: Button = $"../Hud".get_node(^"%Deploy")
	if is_seat(Seat.HUNTER):
		old_body.position = ($"../Level/LandingPad" as Node3D).position
	if not is_seat(Seat.HOST):
		await until(deploy.is_visible_in_tree, "the end of the run")
		await tap(KEY_ENTER)
		await until(func() -> bool: return not deploy.is_visible_in_tree(), "a new body")
		await _wait_for_loadout()
	var own := _raid.local_character.inventory
	if is_seat(Seat.HUNTER):
		expect(_list(own) == carried, "the loadout of the last run")
	if is_seat(Seat.VICTIM):
		# The server hands it out once the save has loaded, which may be after its first answer.
		await until(func() -> bool: return own.count(Hud.CASH) == 200, "a new starting kit")
		var kept := _find(own, &"secure_case")
		expect(
			kept != null and own.get_children(kept.id).size() == 1, "the secure case, with bandages"
		)


# What others carry is private, so this has only what they wear. Crates are private too.
func _describe() -> PackedStringArray:
	var lines := PackedStringArray()
	for character in _raid.get_characters():
		var state := "%d health" % character.health if character.agent.alive else "dead"
		var gear := ", ".join(_list_gear(character.inventory, 0))
		lines.append("%s (%s): %s" % [character.display_name, state, gear])
	lines.sort()
	lines.append("Trader: " + ", ".join(_list(NsInventory.of(_stall.backpack))))
	var ground := PackedStringArray()
	for world_item: NsWorldItem3D in _find_world_items():
		ground.append_array(_list(world_item.inventory))
	ground.sort()
	lines.append("Ground: " + ", ".join(ground))
	return lines


func _list(inventory: NsInventory) -> PackedStringArray:
	var entries := PackedStringArray()
	for item: NsItem in inventory.get_items():
		var rounds := inventory.get_round_count(item.id)
		entries.append(describe_item(item) + (" with %d rounds" % rounds if rounds > 0 else ""))
	entries.sort()
	return entries


func _list_gear(inventory: NsInventory, host_id: int) -> PackedStringArray:
	var entries := PackedStringArray()
	for slot: StringName in inventory.get_slot_names(host_id):
		var item := inventory.get_item_at(NsLocation.in_slot(host_id, slot))
		if item:
			entries.append(describe_item(item))
			entries.append_array(_list_gear(inventory, item.id))
	return entries


func _find(inventory: NsInventory, id: StringName) -> NsItem:
	var found: NsItem = null
	for item: NsItem in inventory.get_items():
		# One that lies loose comes before one that is on a gun.
		if item.definition == NsCatalog.find(id) and (not found or _is_looser(item, found)):
			found = item
	return found


func _is_looser(item: NsItem, other: NsItem) -> bool:
	return item.location.slot.is_empty() and not other.location.slot.is_empty()


func _find_character(seat: Seat) -> Character:
	for character in _raid.get_characters():
		if character.peer_id == peers[seat] and character.has_node(^"Save"):
			return character
	return null


func _find_world_items() -> Array[Node]:
	return _raid.find_children("*", "NsWorldItem3D", true, false)


# Every peer calls it, and waits to see the character there.
func _go(seat: Seat, point: Vector3) -> void:
	var character := _find_character(seat)
	if is_seat(seat):
		character.position = point
	await until(func() -> bool: return character.position.distance_to(point) < 0.1, "a step")
	await meet()


func _interact() -> void:
	var controls: Controls = _raid.local_character.get_node(^"Controls")
	await until(func() -> bool: return controls.find_interactable() != null, "something in reach")
	await tap(KEY_E)


func _open() -> NsInventory:
	await _interact()
	await until(_screen.is_open, "the inventory screen")
	return _raid.local_character.agent.get_loot()


# Until a save has been loaded, or found missing, requests are answered with NOT_READY.
func _wait_for_loadout() -> void:
	var own := _raid.local_character
	own.agent.request_finished.connect(_on_request_finished)
	await until(func() -> bool: return own.get_gun() != null, "the kit")
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while await _answer(own.agent.request_action(&"wait", own.inventory)) == NsRefusal.NOT_READY:
		expect(Time.get_ticks_msec() < deadline, "the loadout")


func _ask(request: int, expected: int = OK) -> void:
	var result := await _answer(request)
	expect(result == expected, "the answer %d, not %d" % [expected, result])


func _answer(request: int) -> int:
	_results.erase(request)
	await until(func() -> bool: return request in _results, "an answer")
	return _results[request]


func _on_request_finished(request: int, result: int) -> void:
	_results[request] = result
