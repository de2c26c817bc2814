extends "res://support/soldier_peers.gd"

const IDLE := {"starts": 0, "playing": false, "ik": true}
const PLAYING := {"starts": 1, "playing": true, "ik": false}
const OVER := {"starts": 1, "playing": false, "ik": true}

var port: int
var rifle: int
var fitter: TestPeer


func before_each() -> void:
	port = host()
	load_level()
	rifle = soldier.wear("rifle", &"hands")
	fitter = await start_watcher(start_relay(port, 0.1).port)
	soldier.agent.peer_id = await fitter.run("get_peer_id")
	await fitter.until("is_owner", [], true)


func test_the_owner_starts_at_once_and_every_peer_plays_once() -> void:
	var watcher := await start_watcher(port)
	soldier.stow("magazine", 0)

	check_eq(await fitter.run("reload", [rifle]), [PLAYING, OK, PLAYING])
	await watcher.until("describe_fit", [], PLAYING)
	check_eq(describe_fit(), PLAYING)

	await watcher.run("finish_animation")
	await watcher.until("describe_fit", [], OVER)
	check_eq(await fitter.run("describe_fit"), PLAYING, "each peer has its own IK")
	await fitter.run("finish_animation")
	await fitter.until("describe_fit", [], OVER)


func test_a_refusal_stops_the_owner_and_nobody_else_starts() -> void:
	var watcher := await start_watcher(port)
	check_eq(await fitter.run("reload", [rifle]), [PLAYING, NsRefusal.NO_AMMO, OVER])

	var helmet := soldier.wear("helmet", &"head")
	await watcher.until("find_socket", [helmet], "head")
	check_eq([describe_fit(), await watcher.run("describe_fit")], [IDLE, IDLE])


func test_a_late_joiner_sees_the_magazine_but_no_fit() -> void:
	var magazine := soldier.stow("magazine", 0)
	await fitter.run("reload", [rifle])

	var watcher := await start_watcher(port)
	await watcher.until("find_socket", [magazine], "hands/*/magazine")
	check_eq(await watcher.run("describe_fit"), IDLE)


func test_a_second_fit_restarts_everywhere_and_the_ik_comes_back() -> void:
	var watcher := await start_watcher(port)
	soldier.stow("magazine", 0)
	soldier.stow("magazine", 1)
	await fitter.run("reload", [rifle])
	await fitter.run("reload", [rifle])

	for peer in [fitter, watcher]:
		await peer.until("describe_fit", [], PLAYING.merged({"starts": 2}, true))
		await peer.run("finish_animation")
		await peer.until("describe_fit", [], OVER.merged({"starts": 2}, true))


## The fit before any answer can have come, the answer, and the fit after it.
func reload(gun: int) -> Array:
	soldier.agent.request_reload(soldier.inventory, gun)
	var at_once := describe_fit()
	var answer: Array = await soldier.agent.request_finished
	return [at_once, answer[1], describe_fit()]


func describe_fit() -> Dictionary:
	var starts := fits.names.count("started")
	return {"starts": starts, "playing": soldier.animations.is_playing(), "ik": soldier.ik.active}


func finish_animation() -> void:
	soldier.finish_animation()


func is_owner() -> bool:
	return soldier.agent.is_local()
