extends NetworkTestCase
## The base of tests in which every process has one soldier, whose loadout is private.

const Soldier := preload("soldier.gd")

var soldier: Soldier
var fits: SignalRecorder


## Adds the soldier to this process.
func load_level() -> void:
	Soldier.register_items()
	soldier = Soldier.new()
	soldier.backpack.visibility = NsInventory.VISIBLE_TO_VIEWERS
	fits = record(soldier.fit.started).also(soldier.fit.finished)
	add(soldier)


## Starts a client, and waits until it has the soldier's state.
func start_watcher(port: int) -> TestPeer:
	var client := await start_client(port)
	await client.run("load_level")
	await client.until("is_synced", [], true)
	return client


func is_synced() -> bool:
	return soldier.backpack.is_synced()


func find_socket(id: int) -> String:
	return soldier.find_socket(id)
