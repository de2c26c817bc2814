extends Node
## The soak's level on one peer: chests and players that every client watches.
##
## Its RPCs start and end the run. None is sent while the clients play.

signal started(seconds: float)

const Station := preload("station.gd")
const CHESTS := 1000
const PLAYERS := 64
const SIZE := Vector2i(8, 6)

## The chests, and then each player's backpack.
var inventories: Array[NsInventory] = []
var agents: Array[NsBackpackAgent] = []

## On the server, what the clients have told it.
var ready_clients := 0
var tallies: Array[Dictionary] = []
var digests: Array[PackedInt64Array] = []


func _init(station: Station) -> void:
	name = "Level"
	station.add_child(self)
	for index in CHESTS + PLAYERS:
		var grid := station.add_grid("Grid%d" % index, SIZE)
		inventories.append(grid.inventory)
		if index >= CHESTS:
			agents.append(station.add_agent(grid))


func find_local_agent() -> NsBackpackAgent:
	for agent in agents:
		if agent.is_local():
			return agent
	return null


func is_synced() -> bool:
	return inventories.all(func(inventory: NsInventory) -> bool: return inventory.is_synced())


func digest_all() -> PackedInt64Array:
	return PackedInt64Array(inventories.map(Station.digest))


@rpc("any_peer", "reliable")
func note_ready() -> void:
	ready_clients += 1


@rpc("reliable")
func start(seconds: float) -> void:
	started.emit(seconds)


@rpc("any_peer", "reliable")
func note_tally(tally: Dictionary) -> void:
	tallies.append(tally)


@rpc("reliable")
func ask_for_digests() -> void:
	note_digests.rpc_id(1, digest_all())


@rpc("any_peer", "reliable")
func note_digests(of_client: PackedInt64Array) -> void:
	digests.append(of_client)


@rpc("reliable")
func dismiss() -> void:
	get_tree().quit()
