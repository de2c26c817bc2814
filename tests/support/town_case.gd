extends "backpack_case.gd"
## The base of tests that use town_kit.gd in one process. Game time passes only when they say so.

const Town := preload("town_kit.gd")
const SaveKit := preload("save_kit.gd")

var folder := "user://town_%d" % Time.get_ticks_usec()
var agent: NsBackpackAgent
var bag: NsInventory


func before_each() -> void:
	NsClock.set_speed(0.0)
	ProjectSettings.set_setting("ns_backpack/save_folder", folder)
	use(Town.player())


func after_each() -> void:
	get_tree().paused = false
	NsSaveGame.close()


## Adds a player, and makes it the one that [member agent] and [member bag] are of.
func use(body: Node) -> void:
	add(body)
	agent = body.get_node("Agent")
	bag = body.get_node("Bag").inventory


## Adds items by their kinds, such as [code]{ore = 2}[/code].
func stock(inventory: NsInventory, counts: Dictionary) -> void:
	for id: String in counts:
		check_eq(inventory.add(Town.item(id), counts[id]), 0, id)


## Checks that an inventory has these items and no others.
func check_holds(inventory: NsInventory, counts: Dictionary, note := "") -> void:
	var expected := {}
	for id: String in counts:
		expected[id] = counts[id]
	check_eq(Town.tally(inventory), expected, note)


## The answer to a request of [member agent], or of [param asker].
func answer(request: int, asker: NsBackpackAgent = null) -> int:
	var finished: Array = await (asker if asker else agent).request_finished
	check_eq(finished[0], request)
	return finished[1]


## Lets game time pass, after the stations have seen what has changed.
func pass_time(game_seconds: float) -> void:
	NsClock.advance(0.0)
	NsClock.advance(game_seconds)
