extends "loot_button.gd"
## Asks for all of the loot, for one of the agent's inventories after another.

## The button is hidden if the game forbids taking each of so many items.
const MOST_ITEMS_ASKED := 32

var _untried: Array[NsInventory] = []
# The request that awaits its answer, or 0.
var _request := 0


func _init() -> void:
	super()
	pressed.connect(take_all)


func follow(player: NsBackpackAgent, open: NsInventory) -> void:
	if player != agent or open != loot:
		_request = 0
	super(player, open)


func take_all() -> void:
	if _request == 0 and is_following() and has_work():
		_untried = agent.get_inventories().duplicate()
		_ask_next()


## To be told of each answer that the agent gets.
func note_answer(request: int) -> void:
	if request == _request and _request != 0 and is_following():
		_ask_next()


func get_caption() -> String:
	return tr("Take all")


func has_work() -> bool:
	for item in list_first(loot, MOST_ITEMS_ASKED, false):
		if NsNative.offers_transfer(agent, item, agent.get_inventories()):
			return true
	return false


## The first inventory with room for the first item comes first, as in a transfer of that item.
func _ask_next() -> void:
	_request = 0
	var left := list_first(loot, 1, false)
	var plan := NsNative.plan_transfer(agent, left[0], _untried) if left else null
	if plan:
		_untried.erase(plan.target)
		_request = agent.request_transfer_all(loot, plan.target, false)
		requested.emit(_request)
