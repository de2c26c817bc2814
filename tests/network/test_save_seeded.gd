extends NetworkTestCase
## Plays support/save_world.gd in a process that is killed or stopped, and started again.
##
## NS_BACKPACK_SAVE_SEEDS=FIRST-LAST plays other seeds. A seed fixes the steps, but not the moment
## of a kill.

const World := preload("res://support/save_world.gd")
const LIVES := 4
const STEPS := 60

var world: World


func test_every_coin_is_accounted_for_whatever_the_nodes_and_the_process_do() -> void:
	var seeds := OS.get_environment("NS_BACKPACK_SAVE_SEEDS")
	var ends := (seeds if seeds else "1-2").split("-")
	for random_seed in range(ends[0].to_int(), ends[-1].to_int() + 1):
		for life in LIVES:
			set_timeout(120.0)
			var peer := await start_peer("seed_%d" % random_seed)
			await peer.run("start", [random_seed * LIVES + life])
			if life == LIVES - 1:
				await peer.run("play_to_the_end")
				await peer.stop()
			else:
				await peer.run("play_for_ever")
				await peer.until("has_played", [], true, 100.0)
				await peer.kill()


func start(random_seed: int) -> void:
	world = add(World.new(self, random_seed))
	await world.start()


func play_for_ever() -> void:
	world.play(1 << 30)


func has_played() -> bool:
	return world.steps_taken >= STEPS


func play_to_the_end() -> void:
	await world.play(STEPS)
	await world.audit()
	world.stop()
