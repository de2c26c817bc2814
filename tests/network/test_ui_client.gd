extends "res://support/ui_case.gd"
## The screen on a client, whose packets take 150 ms each way. The server is another process.

const SpringBack := preload("res://addons/ns_backpack/ui/internal/moves/spring_back.gd")

var server: TestPeer
var ids: Dictionary


func before_each() -> void:
	await super()
	server = await start_peer()
	var port: int = await server.run("host")
	var peer_id := await join(start_relay(port, 0.15).port)
	ids = await server.run("serve", [peer_id])
	add_level()
	add_spawner()
	add_screen()
	await until(func(): return agent.is_local() and mine.is_synced() and chest.is_synced())
	await open_chest()


func serve(peer_id: int) -> Dictionary:
	add_level()
	add_spawner()
	agent.peer_id = peer_id
	return {
		coins = put(chest, &"coin", cell(0, 0), 10),
		helmet = put(chest, &"helmet", cell(0, 1)),
		plank = put(mine, &"plank", cell(0, 0)),
		magazine = put(mine, &"magazine", cell(0, 2)),
		rounds = put(chest, &"long_round", cell(4, 0), 7),
		slow = put(mine, &"slow_magazine", cell(3, 2)),
	}


func block(x: int, y: int) -> void:
	put(mine, &"apple", cell(x, y))


func hide_loot(seconds: float) -> void:
	chest.backpack.search_seconds = seconds
	chest.reset_search()


func take(id: int) -> void:
	chest.remove(id)


func locate(id: int) -> String:
	return describe(mine.get_item(id).location) if mine.get_item(id) else ""


func locate_shown(id: int) -> String:
	var item := agent.get_predicted(mine).get_item(id)
	return describe(item.location) if item else ""


func check_arrives(id: int, location: NsLocation) -> void:
	await until(func(): return locate(id) == describe(location) and count_ghosts() == 0)
	await server.until("locate", [id], describe(location))


## Holds back all that the server sends until it is called with false.
func set_deaf(is_deaf: bool) -> void:
	get_tree().multiplayer_poll = not is_deaf


func test_a_crate_is_searched_and_a_magazine_loaded_under_a_ring_until_it_is_cancelled() -> void:
	var loot := find_view(chest, cell(0, 0))
	var rings = loot._highlight_layer.progress
	await server.run("hide_loot", [600.0])
	await until(func(): return rings.get_rings().values().any(func(share): return share > 0.0))
	check_eq(loot._item_layer.get_item_at(cell(4, 0)).is_unknown(), true)
	await server.run("hide_loot", [0.01])
	await until(func(): return loot.get_item_rect(ids.rounds).has_area())
	await player.drag(point(chest, cell(4, 0)), point(mine, cell(3, 2)))
	rings = find_view(mine, cell(0, 0))._highlight_layer.progress
	await until(func(): return rings.get_rings().get(ids.slow, 0.0) > 0.0)
	await choose(mine, cell(3, 2), "Cancel")
	await until(func(): return rings.get_rings().is_empty() and count_ghosts() == 0)
	check_eq([read_count(mine, ids.slow), read_count(chest, ids.rounds)], ["0/30", "7"])


func test_a_move_that_the_server_refuses_springs_back() -> void:
	var refusals := record(screen.refused)
	var flyers := []
	Overlay.of(self).child_entered_tree.connect(func(node): flyers.append(node is SpringBack))
	set_deaf(true)
	await server.run("block", [3, 3])
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(2, 3)))
	check_eq([locate_shown(ids.plank), flyers], [describe(cell(2, 3)), []])
	set_deaf(false)
	await until(func(): return refusals.count > 0)
	check_eq([refusals.calls, flyers, count_ghosts()], [[[NsRefusal.NO_ROOM]], [true], 0])
	check_has(read_screen(), NsRefusal.describe(NsRefusal.NO_ROOM))
	check_at(mine, ids.plank, cell(0, 0))


func test_an_item_that_someone_else_takes_ends_the_drag() -> void:
	var answers := record(agent.request_finished)
	await player.carry(point(chest, cell(0, 0)), point(mine, cell(3, 3)))
	check(is_dragging())
	await server.run("take", [ids.coins])
	await until(func(): return not is_dragging())
	await player.release()
	check_eq([count_ghosts(), answers.count], [0, 0])


func test_a_lost_server_takes_back_what_it_never_answered() -> void:
	var view := find_view(mine, cell(0, 0))
	set_deaf(true)
	await player.drag(point(chest, cell(0, 0)), point(mine, cell(3, 3)))
	check(view.get_item_rect(ids.coins).has_area())
	await server.run("leave")
	set_deaf(false)
	await until(func(): return not view.get_item_rect(ids.coins).has_area(), "", 40.0)


func test_the_mouse_splits_loads_equips_and_drops_without_waiting_between() -> void:
	await player.set_key(KEY_SHIFT, true)
	await player.drag(point(chest, cell(0, 0)), point(mine, cell(4, 3)))
	await player.set_key(KEY_SHIFT, false)
	await player.drag(point(chest, cell(4, 0)), point(mine, cell(0, 3)))
	await player.drag(point(mine, cell(0, 0)), OUTSIDE)
	await player.double_click(point(chest, cell(0, 1)))
	await check_arrives(ids.helmet, slot(&"head"))
	check_eq(mine.get_item_at(cell(4, 3)).quantity, 5)
	check_eq(read_count(mine, ids.magazine), "7/30")
	check_eq(mine.get_item(ids.plank), null)


func test_keyboard_gamepad_and_touch_each_move_an_item() -> void:
	await player.type([KEY_ENTER, KEY_LEFT, KEY_ENTER])
	await check_arrives(ids.coins, cell(4, 0))
	await player.push([JOY_BUTTON_DPAD_LEFT, JOY_BUTTON_DPAD_LEFT, JOY_BUTTON_A])
	await player.push([JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_A])
	await check_arrives(ids.plank, cell(0, 1))
	await player.touch(point(chest, cell(0, 1)), true)
	await player.slide(point(mine, slot(&"head")))
	await player.touch(point(mine, slot(&"head")), false)
	await check_arrives(ids.helmet, slot(&"head"))


func test_a_view_with_no_agent_never_edits_a_replica() -> void:
	screen.close()
	var refusals := record(add_view(mine).refused)
	await frames(2)
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(0, 1)))
	check_eq(refusals.calls, [[NsRefusal.NOT_AUTHORITY]])
	check_at(mine, ids.plank, cell(0, 0))
