extends RefCounted
## The screen's panels for crafting, a station, a vendor and a trade. Each is made when it is first
## needed, so a game that has no use for it does not pay for it.

signal made(panel: NsInventoryPanel)

var _screen: NsInventoryScreen
var _panels: Dictionary[int, NsInventoryPanel] = {}


func _init(screen: NsInventoryScreen) -> void:
	_screen = screen


func get_panel(part: int) -> NsInventoryPanel:
	if part not in _panels:
		_panels[part] = _make(part)
		made.emit(_panels[part])
	return _panels[part]


## The panel that stands in for a plain view of [param loot], or null.
func find_for_loot(loot: NsInventory) -> NsInventoryPanel:
	if _has(NsInventoryScreen.PART_VENDOR) and NsVendor.of(loot):
		return get_panel(NsInventoryScreen.PART_VENDOR)
	if _has(NsInventoryScreen.PART_STATION) and NsCraftingStation.of(loot):
		var panel: NsCraftingPanel = get_panel(NsInventoryScreen.PART_STATION)
		panel.station = NsCraftingStation.of(loot)
		return panel
	return null


## Those that have a tab of their own now.
func get_tabbed() -> Array[NsInventoryPanel]:
	var tabbed: Array[NsInventoryPanel] = []
	if _has(NsInventoryScreen.PART_TRADE) and NsTrade.of(_screen.agent):
		if get_panel(NsInventoryScreen.PART_TRADE).applies():
			tabbed.append(get_panel(NsInventoryScreen.PART_TRADE))
	if _has(NsInventoryScreen.PART_CRAFTING) and not NsCatalog.get_recipes(&"").is_empty():
		var panel: NsCraftingPanel = get_panel(NsInventoryScreen.PART_CRAFTING)
		if panel.grid or not panel.get_recipes().is_empty():
			tabbed.append(panel)
	# The screen opens at its first tab, which should not be a mere list of who is near.
	var trade := NsTrade.of(_screen.agent) if tabbed.size() > 1 else null
	if trade and not (trade.is_trading() or trade.get_invitee() or trade.get_inviters()):
		tabbed.reverse()
	return tabbed


## The backpack that the crafting panel shows, which is then not shown a second time.
func get_crafting_grid() -> Node:
	var panel: NsCraftingPanel = _panels.get(NsInventoryScreen.PART_CRAFTING)
	var is_shown := panel and _has(NsInventoryScreen.PART_CRAFTING)
	return panel.grid if is_shown and is_instance_valid(panel.grid) else null


func _has(part: int) -> bool:
	return _screen.parts & part != 0


func _make(part: int) -> NsInventoryPanel:
	if part == NsInventoryScreen.PART_VENDOR:
		return NsVendorPanel.new()
	if part == NsInventoryScreen.PART_TRADE:
		return NsTradePanel.new()
	var panel := NsCraftingPanel.new()
	var is_by_hand := part == NsInventoryScreen.PART_CRAFTING
	panel.mode = NsCraftingPanel.NsMode.HAND if is_by_hand else NsCraftingPanel.NsMode.STATION
	return panel
