extends Node3D
## The soak's level on one peer: a field of chests, and camps of players among them.
##
## Its RPCs start and end the run. None is sent while the clients play.

signal started(seconds: float)

const Stash := preload("../stash.gd")
const Station := preload("station.gd")
const CHESTS := 1000
const CHESTS_IN_A_ROW := 32
const METERS_APART := 20.0
const PLAYERS := 256
const PLAYERS_IN_A_CAMP := 8
const SIZE := Vector2i(8, 6)
## What the two recipes turn into each other.
const COINS_IN_A_BANDAGE := 10

## The chests, and then each player's backpack.
var inventories: Array[NsInventory] = []
var agents: Array[NsBackpackAgent] = []

## On the server, what the clients have told it.
var ready_clients := 0
var tallies: Array[Dictionary] = []
var digests: Array[Dictionary] = []


## Registers the items and the recipes, and gives the items.
static func define_game() -> Dictionary:
	var items := Stash.new().items
	_define_recipe(items.coin, COINS_IN_A_BANDAGE, items.bandage, 1)
	_define_recipe(items.bandage, 1, items.coin, COINS_IN_A_BANDAGE)
	return items


static func place_of_chest(chest: int) -> Vector3:
	@warning_ignore("integer_division")
	return Vector3(chest % CHESTS_IN_A_ROW, 0, chest / CHESTS_IN_A_ROW) * METERS_APART


static func camp_of(player: int) -> Vector3:
	@warning_ignore("integer_division")
	var camp := player / PLAYERS_IN_A_CAMP
	return place_of_chest(camp * 37 % CHESTS)


static func _define_recipe(from: ItemDefinition, spent: int, to: ItemDefinition, made: int) -> void:
	var ingredient := NsIngredient.new()
	ingredient.filter = NsItemFilter.new()
	ingredient.filter.definitions = [from]
	ingredient.quantity = spent
	var result := NsItemPreset.new()
	result.definition = to
	result.quantity = made
	var recipe := NsRecipe.new()
	recipe.id = to.id
	recipe.ingredients = [ingredient]
	recipe.results = [result]
	NsCatalog.register_recipe(recipe)


func _init(station: Station) -> void:
	name = "Level"
	station.add_child(self)
	for chest in CHESTS:
		_add_grid("Chest%d" % chest, place_of_chest(chest))
	for player in PLAYERS:
		var grid := _add_grid("Player%d" % player, camp_of(player))
		var agent := NsBackpackAgent.new()
		agent.name = "Agent"
		agent.backpacks = [grid]
		agent.reach = 50.0
		agent.add_child(NsTrade.new(), true)
		grid.add_sibling(agent)
		agents.append(agent)


func find_local_agent() -> NsBackpackAgent:
	for agent in agents:
		if agent.is_local():
			return agent
	return null


## By their index in [member inventories].
func digest_synced() -> Dictionary:
	var known := {}
	for index in inventories.size():
		if inventories[index].is_synced():
			known[index] = Station.digest(inventories[index])
	return known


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
	note_digests.rpc_id(1, digest_synced())


@rpc("any_peer", "reliable")
func note_digests(of_client: Dictionary) -> void:
	digests.append(of_client)


@rpc("reliable")
func dismiss() -> void:
	get_tree().quit()


func _add_grid(body_name: String, place: Vector3) -> NsBackpackGrid:
	var body := Node3D.new()
	body.name = body_name
	body.position = place
	add_child(body)
	var grid := NsBackpackGrid.new()
	grid.name = "Grid"
	grid.grid_width = SIZE.x
	grid.slot_count = SIZE.x * SIZE.y
	if multiplayer.is_server():
		var save := NsBackpackSave.new()
		save.key = body_name
		grid.add_child(save)
	body.add_child(grid)
	inventories.append(grid.inventory)
	return grid
