extends "res://support/input_case.gd"
## A client handles items faster than the server answers. Packets take 100 ms each way.

var server: TestPeer
var ids: Dictionary
var view: NsInventoryView
var refusals: SignalRecorder


func before_each() -> void:
	await super()
	server = await start_peer()
	var port: int = await server.run("host")
	var peer_id := await join(start_relay(port, 0.1, 0.05, 3).port)
	ids = await server.run("serve", [peer_id])
	add_level()
	await until(func(): return agent.is_local() and mine.is_synced() and chest.is_synced())
	agent.request_open(chest)
	await until(func(): return agent.get_loot() == chest)
	view = add_agents_view(mine)
	refusals = record(view.refused).also(add_agents_view(chest, Vector2(600, 20)).refused)
	await frames(2)


func after_each() -> void:
	set_deaf(false)
	super()


func serve(peer_id: int) -> Dictionary:
	add_level()
	agent.peer_id = peer_id
	return fill()


func fill() -> Dictionary:
	return {
		apple = put(mine, &"apple", cell(0, 0)),
		rounds = put(mine, &"long_round", cell(1, 0), 40),
		coins = put(chest, &"coin", cell(0, 0), 16),
	}


func block(x: int) -> void:
	put(mine, &"short_round", cell(x, 0))


func read_rows() -> Array:
	return [read_row(mine, 5), read_row(chest, 5)]


func read_shown() -> Array:
	return [mine, chest].map(func(inventory): return read_row(agent.get_predicted(inventory), 5))


## Holds back all that the server sends, and all that it is sent, until it is called with false.
func set_deaf(is_deaf: bool) -> void:
	get_tree().multiplayer_poll = not is_deaf


func check_settles(rows: Array) -> void:
	set_deaf(false)
	await server.until("read_rows", [], rows)
	await until(func(): return read_rows() == rows and read_shown() == rows)


## Places from 5 on are the chest's.
func at(place: int) -> Vector2:
	return point(mine if place < 5 else chest, cell(place % 5, 0))


func drag_half(from: int, to: int) -> void:
	await player.set_key(KEY_SHIFT, true)
	await player.drag(at(from), at(to))
	await player.set_key(KEY_SHIFT, false)


## Each drag takes what the one before has put down, or goes where it has made room.
func play_twenty_drags() -> void:
	for move in [[0, 3], [1, 0], [3, 6], [5, 3], [6, 5], [0, 3], [0, 1]]:
		await player.drag(at(move[0]), at(move[1]))
	for move in [[1, 2], [2, 4], [4, 7]]:
		await drag_half(move[0], move[1])
	for move in [[7, 8], [8, 0], [4, 2], [2, 5], [2, 9], [3, 2], [5, 1], [0, 3], [3, 9]]:
		await player.drag(at(move[0]), at(move[1]))
	await drag_half(2, 4)


## On the server, with inventories that no client has.
func play_offline() -> Array:
	get_tree().root.size = Vector2i(1280, 720)
	player = add(Player.new())
	var served := [mine, chest]
	mine = add_grid(Vector2i(5, 4), "Bag")
	chest = add_grid(Vector2i(6, 5), "Box")
	fill()
	add_view(mine)
	add_view(chest, Vector2(600, 20))
	await play_twenty_drags()
	var rows := read_rows()
	mine = served[0]
	chest = served[1]
	return rows


func test_twenty_dependent_drags_end_as_they_would_offline() -> void:
	var offline: Array = await server.run("play_offline")
	check_eq(offline[0], ["", "Coin 14", "Long Round 20", "Apple 1", "Long Round 20"])
	var answers := record(agent.request_finished)
	await play_twenty_drags()
	check_eq(read_shown(), offline, "before the last answers")
	await check_settles(offline)
	await until(func(): return answers.count == 20)
	check_eq(refusals.count, 0)


func test_a_move_shows_and_sounds_at_the_drop_and_the_item_can_be_lifted_again() -> void:
	set_deaf(true)
	await player.drag(at(5), at(3))
	check_eq([count_ghosts(), get_sound()], [0, Items.find(&"coin").pickup_sound])
	await player.drag(at(3), at(4))
	await player.drag(at(0), at(5))
	await check_settles([["", "Long Round 40", "", "", "Coin 16"], ["Apple 1", "", "", "", ""]])


func test_a_split_stack_stays_in_hand_or_in_its_menu_when_it_gets_its_real_id() -> void:
	var answers := record(agent.request_finished)
	set_deaf(true)
	await drag_half(1, 2)
	await player.carry(at(2), at(3))
	set_deaf(false)
	await until(func(): return answers.count == 1)
	check_eq(read_hand(), "Long Round 20")
	await player.release()
	set_deaf(true)
	await drag_half(3, 4)
	await player.click(at(4), MOUSE_BUTTON_RIGHT)
	set_deaf(false)
	await until(func(): return answers.count == 3)
	await click_button("Transfer")
	await check_settles(
		[
			["Apple 1", "Long Round 20", "", "Long Round 10", ""],
			["Coin 16", "Long Round 10", "", "", ""]
		]
	)


func test_an_item_whose_move_is_refused_stays_in_hand() -> void:
	set_deaf(true)
	await server.run("block", [3])
	await player.drag(at(5), at(3))
	await player.carry(at(3), at(4))
	set_deaf(false)
	await until(func(): return refusals.count > 0)
	await frames(2)
	check_eq([read_hand(), list_toasts()], ["Coin 16", [NsRefusal.describe(NsRefusal.NO_ROOM)]])
	await player.release()
	await check_settles(
		[["Apple 1", "Long Round 40", "", "Short Round 1", "Coin 16"], ["", "", "", "", ""]]
	)


func test_a_part_whose_split_is_refused_leaves_the_hand() -> void:
	set_deaf(true)
	await server.run("block", [3])
	await drag_half(1, 3)
	await player.carry(at(3), at(4))
	set_deaf(false)
	await until(func(): return refusals.count > 0 and read_hand() == "")
	await player.release()
	check_eq(read_shown()[0], ["Apple 1", "Long Round 40", "", "Short Round 1", ""])


func test_a_chain_of_refused_moves_is_reported_once() -> void:
	var answers := record(agent.request_finished)
	set_deaf(true)
	await server.run("block", [3])
	for move in [[0, 3], [3, 4], [4, 7]]:
		await player.drag(at(move[0]), at(move[1]))
	set_deaf(false)
	await until(func(): return answers.count == 3)
	check_eq([refusals.calls, list_toasts().size()], [[[NsRefusal.NO_ROOM]], 1])
	check_at(mine, ids.apple, cell(0, 0))


func test_clicks_deal_out_and_exchange_without_waiting() -> void:
	view.carry_mode = NsInventoryView.CARRY_CLICK
	set_deaf(true)
	for place in [1, 2, 2]:
		await player.click(at(place), MOUSE_BUTTON_RIGHT)
	await player.click(at(0))
	check_eq(read_hand(), "Apple 1")
	await player.click(at(4))
	await check_settles(
		[
			["Long Round 18", "Long Round 20", "Long Round 2", "", "Apple 1"],
			["Coin 16", "", "", "", ""]
		]
	)
