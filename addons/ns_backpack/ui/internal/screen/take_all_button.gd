extends Button
## Asks for all of the loot, for one of the agent's inventories after another.

const NsNative := preload("../native.gd")

## The button is hidden if the game forbids taking each of so many items.
const MOST_ITEMS_ASKED := 32

var _agent: NsBackpackAgent
var _loot: NsInventory
var _untried: Array[NsInventory] = []
# The request that awaits its answer, or 0.
var _request := 0
var _is_refresh_queued := false


func _init() -> void:
	theme_type_variation = &"NsSmallButton"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_vertical = SIZE_SHRINK_CENTER
	pressed.connect(take_all)


## Both are null while the screen is closed.
func follow(agent: NsBackpackAgent, loot: NsInventory) -> void:
	if is_instance_valid(_agent):
		_agent.request_finished.disconnect(_on_request_finished)
		_agent.search_changed.disconnect(_queue_refresh)
	if _loot:
		_loot.changed.disconnect(_queue_refresh)
	_agent = agent
	_loot = loot
	_request = 0
	if agent:
		agent.request_finished.connect(_on_request_finished)
		agent.search_changed.connect(_queue_refresh)
	if loot:
		loot.changed.connect(_queue_refresh)
	refresh()


func refresh() -> void:
	_is_refresh_queued = false
	text = tr("Take all")
	visible = _has_something_to_take()


func take_all() -> void:
	if _request == 0 and _has_something_to_take():
		_untried = _agent.get_inventories().duplicate()
		_ask_next()


# A burst of changes lists the loot once.
func _queue_refresh() -> void:
	if not _is_refresh_queued:
		_is_refresh_queued = true
		refresh.call_deferred()


func _has_something_to_take() -> bool:
	if not is_instance_valid(_agent) or not _loot or not _loot.backpack:
		return false
	for item in _list_first(MOST_ITEMS_ASKED):
		if NsNative.offers_transfer(_agent, item, _agent.get_inventories()):
			return true
	return false


## The first inventory with room for the first item comes first, as in a transfer of that item.
func _ask_next() -> void:
	_request = 0
	var left := _list_first(1)
	var plan := NsNative.plan_transfer(_agent, left[0], _untried) if left else null
	if plan:
		_untried.erase(plan.target)
		_request = _agent.request_transfer_all(_loot, plan.target, false)


## Without reading all of a large stash, or what the player has not found yet.
func _list_first(count: int) -> Array[NsItem]:
	var shown := NsNative.get_shown(_agent, _loot)
	var items: Array[NsItem] = []
	for id in NsNative.list_ids(shown, 0, false):
		var item := shown.get_item(id)
		if not item.is_unknown():
			items.append(item)
		if items.size() == count:
			break
	return items


func _on_request_finished(request: int, _result: int) -> void:
	if request == _request and _request != 0 and _loot.backpack:
		_ask_next()
