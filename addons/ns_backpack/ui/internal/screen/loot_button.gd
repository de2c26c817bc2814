extends Button
## A button above the loot, which shows while it has something to move.

## It has made this request.
@warning_ignore("unused_signal")
signal requested(request: int)

const NsNative := preload("../native.gd")
const NsPanelWidgets := preload("../panels/panel_widgets.gd")

var agent: NsBackpackAgent
var loot: NsInventory

var _watched: Array[Signal] = []
var _is_refresh_queued := false


func _init() -> void:
	theme_type_variation = &"NsSmallButton"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_vertical = SIZE_SHRINK_CENTER
	NsPanelWidgets.let_pad_press(self)


## Either is null while there is no loot to work on.
func follow(player: NsBackpackAgent, open: NsInventory) -> void:
	for source in _watched:
		if source.get_object():
			source.disconnect(_queue_refresh)
	agent = player
	loot = open
	_watched = []
	if is_following():
		for inventory: NsInventory in agent.get_inventories() + [loot]:
			_watch(NsNative.get_shown(agent, inventory).changed)
		_watch(agent.search_changed)
	refresh()


func refresh() -> void:
	_is_refresh_queued = false
	text = get_caption()
	visible = is_following() and has_work()


func get_caption() -> String:
	return ""


func has_work() -> bool:
	return false


func is_following() -> bool:
	return is_instance_valid(agent) and loot != null and loot.backpack != null


## Up to [param count] items that the player knows, without reading all of a large stash.
func list_first(inventory: NsInventory, count: int, is_deep: bool) -> Array[NsItem]:
	var shown := NsNative.get_shown(agent, inventory)
	var items: Array[NsItem] = []
	var parents: Array[int] = [0]
	while not parents.is_empty():
		var parent: int = parents.pop_front()
		for id in NsNative.list_ids(shown, parent, false):
			var item := shown.get_item(id)
			if item.is_unknown():
				continue
			items.append(item)
			if items.size() == count:
				return items
			if is_deep:
				parents.append(id)
	return items


func _watch(source: Signal) -> void:
	if source not in _watched:
		_watched.append(source)
		source.connect(_queue_refresh)


# A burst of changes lists the items once.
func _queue_refresh() -> void:
	if not _is_refresh_queued:
		_is_refresh_queued = true
		refresh.call_deferred()
