extends "res://support/save_peers.gd"
## A phone pauses a game, runs no more of its frames, and may end it without another word.

const GAME := "user://game"


class Level:
	extends Node

	func _notification(what: int) -> void:
		if what == NOTIFICATION_APPLICATION_PAUSED:
			NsSaveGame.set_data({"checkpoint": 3})


func test_a_saved_game_keeps_even_what_its_level_changes_on_hearing_of_the_pause() -> void:
	var phone := await start_peer("player")
	await phone.run("open_game")
	await phone.run("change_level")
	await phone.run("stop_autosaving")
	await phone.run("give_and_pause")
	await phone.kill()

	phone = await start_peer("player")
	await phone.run("open_game")

	check_eq(await phone.run("get_wealth"), [1, 1])
	check_eq(await phone.run("get_game_data"), {"checkpoint": 3})


func test_a_client_writes_the_save_that_it_keeps_for_a_server() -> void:
	var started := await start_server()
	var server: TestPeer = started[0]
	var phone := await start_peer("player")
	for peer: TestPeer in [server, phone]:
		await peer.run("set", ["storage", NsBackpackSave.STORAGE_PLAYER])
	await phone.run("join", [started[1]])
	await spawn(server, phone)
	await phone.until("count_stored", ["player", "coin"], 1)
	await phone.run("stop_autosaving")

	await server.run("give", ["gem", 1])

	await phone.until("pause_and_count_stored_gems", [], 1)


func open_game() -> void:
	NsSaveGame.open(GAME)
	add_body()
	set_delay(INF)


## The level enters the tree after the addon's own nodes, as after any change of scene.
func change_level() -> void:
	get_tree().root.add_child(own(Level.new()))
	await frames(2)


func get_game_data() -> Dictionary:
	return NsSaveGame.get_data()


## From here on, only a pause writes anything.
func stop_autosaving() -> void:
	get_tree().root.get_node("NsBackpackSaveDriver").set_process(false)


func give_and_pause() -> void:
	give("gem", 1)
	_pause()


func pause_and_count_stored_gems() -> int:
	_pause()
	return count_stored("player", "gem")


func _pause() -> void:
	get_tree().notification(MainLoop.NOTIFICATION_APPLICATION_PAUSED)
