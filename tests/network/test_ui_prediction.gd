extends "res://support/look_case.gd"
## What views draw on a client that has yet to hear from the server, which is another process.

var server: TestPeer
var ids: Dictionary
var view: NsInventoryView
var loot: NsInventoryView


func before_each() -> void:
	await super()
	server = await start_peer()
	var peer_id := await join(await server.run("host"))
	ids = await server.run("serve", [peer_id])
	add_level()
	view = add_view(mine)
	loot = add_view(chest, Vector2(600, 20))
	view.agent = agent
	loot.agent = agent
	await until(func(): return agent.is_local() and mine.is_synced() and chest.is_synced())
	agent.request_open(chest)
	await until(func(): return agent.get_loot() == chest)
	await frames(2)
	get_tree().multiplayer_poll = false


func after_each() -> void:
	get_tree().multiplayer_poll = true
	super()


func serve(peer_id: int) -> Dictionary:
	StateItems.register_all()
	add_level()
	agent.peer_id = peer_id
	return {
		coins = put(chest, &"coin", cell(0, 0), 10),
		rounds = put(chest, &"long_round", cell(4, 0), 7),
		pack = put(chest, &"pack", cell(0, 2)),
		plank = put(mine, &"plank", cell(0, 0)),
		magazine = put(mine, &"magazine", cell(0, 2)),
	}


func block(x: int, y: int) -> void:
	put(mine, &"apple", cell(x, y))


## Lets the answers in. Gives each different value that [param look] has at the end of a frame.
func watch_answers(count: int, look: Callable) -> Array:
	var answers := record(agent.request_finished)
	var seen := [look.call()]
	var note := func():
		if look.call() != seen[-1]:
			seen.append(look.call())
		return answers.count >= count
	get_tree().multiplayer_poll = true
	await until(note)
	await frames(3)
	note.call()
	return seen


func test_a_drop_is_drawn_at_once_with_no_ghost_and_its_answer_changes_nothing() -> void:
	var hotbar := NsHotbar.new()
	hotbar.inventory = mine
	hotbar.agent = agent
	hotbar.slot_count = 5
	hotbar.selected = 4
	add(hotbar).position = Vector2(20, 600)
	await player.carry(
		point(chest, cell(0, 0)), view.position + view.get_location_rect(cell(4, 0)).get_center()
	)
	get_tree().root.push_input(player._make_button(MOUSE_BUTTON_LEFT, false))
	var look := func():
		return [view, hotbar, loot].map(func(it): return it.get_item_rect(ids.coins))
	var wanted := [
		view.get_location_rect(cell(4, 0)), hotbar.get_location_rect(cell(4, 0)), Rect2()
	]
	check_eq([look.call(), count_ghosts(), hotbar.get_selected_item().id], [wanted, 0, ids.coins])
	check_eq([view.inventory, mine.get_item(ids.coins)], [mine, null], "the replica waits")
	await player.release()
	check_eq(await watch_answers(1, look), [wanted])
	check_at(mine, ids.coins, cell(4, 0))


func test_a_refusal_takes_the_item_back_in_one_step() -> void:
	var home := view.get_item_rect(ids.plank)
	await server.run("block", [3, 3])
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(2, 3)))
	var hoped := Rect2(view.get_location_rect(cell(2, 3)).position, home.size)
	var seen := await watch_answers(1, view.get_item_rect.bind(ids.plank))
	check_eq(seen, [hoped, home])


func test_rounds_a_split_and_a_worn_packs_grids_are_drawn_before_the_answers() -> void:
	agent.request_move(chest, ids.rounds, mine, cell(0, 2))
	agent.request_split(chest, ids.coins, 4, mine, cell(4, 3))
	agent.request_move(chest, ids.pack, mine, slot(&"back"))
	var look := func():
		var part: NsItem = view._item_layer.get_item_at(cell(4, 3))
		return [
			get_tile(view, ids.magazine).count,
			get_tile(view, part.id).count if part else "none",
			get_tile(loot, ids.coins).count,
			view.get_location_rect(cell(0, 0, 0, ids.pack)).has_area(),
		]
	check_eq(await watch_answers(3, look), [["7/30", "4", "6", true]])
