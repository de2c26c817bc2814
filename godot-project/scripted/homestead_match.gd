extends ScriptedMatch
## Plays the homestead with a host and one client, with the mouse and the keyboard. After each step
## the server counts every item in the world, and compares that with what the steps should have
## made and spent. Farmers are placed rather than walked between the steps.

const HOST := 0
const CLIENT := 1
const CHEST_CELL := Vector2i(12, 9)
const MINE_CHEST_CELL := Vector2i(47, 5)
const START: Dictionary[String, int] = {
	"amethyst": 2,
	"coal": 8,
	"iron_ore": 10,
	"mushroom": 8,
	"penny": 40,
	"stone": 21,
	"stone_axe": 2,
	"stone_pick": 2,
	"turnip": 6,
	"turnip_seeds": 8,
	"wood": 40,
}

var _account: Dictionary[String, int] = {}
var _me: Farmer
var _echo: Vector2
var _answers: Array[int] = []

@onready var _game: Node2D = $"../Homestead"
@onready var _farm: FarmLevel = $"../Homestead/Farm"
@onready var _mine: FarmLevel = $"../Homestead/Mine"
@onready var _screen: NsInventoryScreen = $"../Homestead/Hud/Root/Screen"
@onready var _hotbar: NsHotbar = $"../Homestead/Hud/Root/Board/Hotbar"


func _init() -> void:
	client_count = 1


func _enter_tree() -> void:
	if multiplayer.is_server():
		NsClock.set_speed(0.0)
		print("READY")


func _play() -> void:
	expect(NsCatalog.validate().is_empty(), "no mistake in the items: %s" % NsCatalog.validate())
	await until(func() -> bool: return _game.has_node(^"Farmers/Blue"), "both farmers")
	_me = _game.get_node("Farmers/Red" if is_seat(HOST) else "Farmers/Blue")
	_me.hands.request_finished.connect(func(_id: int, result: int) -> void: _answers.append(result))
	await until(func() -> bool: return _me.hands.is_local() and _count(&"penny") > 0, "a bag")
	await _step("At the start", _do_nothing, _do_nothing, START)
	await _step(
		"Red sows and Blue fells a tree",
		_sow,
		_fell,
		{"turnip_seeds": -1, "sprout": 2, "sapling": 4}
	)
	await _step("Blue crafts a chest", _cheat, _craft_chest, {"wood": -4, "chest": 1})
	await _step("Blue builds and fills it", _eat, _build, {"chest": -1, "turnip": -1})
	await _step(
		"Red shops while Blue mines", _shop, _dig, {"penny": 4, "coal": 1, "iron_rubble": 2}
	)
	await _step("Red lights the furnace, and Blue returns", _stoke, _return, {})
	await _step("They trade", _trade.bind(&"turnip_seeds"), _trade.bind(&"iron_ore"), {})
	await _step(
		"Red smelts, and Blue drops an axe",
		_smelt,
		_drop,
		{"iron_ore": -2, "iron_bar": 2, "coal": -1}
	)
	await _step("Red saves a slot", _press_slot.bind("Save"), _do_nothing, {})
	var saved := _describe()
	var saved_account := _account.duplicate()
	await _step("Red moves the chest to the mine", _move_chest, _pick_up, {})
	await _step("Blue's axe breaks", _do_nothing, _break_axe, {"stone_axe": -1, "sapling": 12})
	await _step("Blue sleeps for four nights", _do_nothing, _sleep, _list_changes_of_four_nights())
	_account = saved_account
	await _step("Red loads the slot", _load, _do_nothing, {})
	expect(_describe() == saved, "the game as it was saved")


## What a client may know: its own bag, and all that is in its level.
func _describe() -> PackedStringArray:
	var blue: Farmer = _game.get_node(^"Farmers/Blue")
	var lines := PackedStringArray()
	for inventory in _find_inventories(blue.level) + _find_inventories(blue):
		var entries := PackedStringArray(inventory.get_items().map(_describe_state))
		entries.sort()
		var holder := inventory.backpack.get_parent()
		if entries or holder.is_in_group(&"built"):
			lines.append("%s: %s" % [holder.name, ", ".join(entries)])
	lines.sort()
	lines.append("Blue is in the %s, with %d energy" % [blue.level.name, blue.hands.energy])
	return lines


func _describe_state(item: NsItem) -> String:
	var text := describe_item(item)
	if item.get_max_durability() > 0.0:
		text += " (%d uses)" % item.get_durability()
	return text


func _step(title: String, red: Callable, blue: Callable, changes: Dictionary[String, int]) -> void:
	await (red if is_seat(HOST) else blue).call()
	await report(title)
	for id in changes:
		_account[id] = _account.get(id, 0) + changes[id]
		if _account[id] == 0:
			_account.erase(id)
	if is_seat(HOST):
		var found := _count_all()
		expect(found == _account, "%s, and not %s, after: %s" % [_account, found, title])
	await meet()


func _count_all() -> Dictionary[String, int]:
	var found: Dictionary[String, int] = {}
	for inventory in _find_inventories(_game):
		expect(inventory.get_overflow().is_empty(), "no item without a place")
		for item in inventory.get_items():
			var id := String(item.definition.get_resolved_id())
			found[id] = found.get(id, 0) + item.quantity
	return found


func _find_inventories(root: Node) -> Array[NsInventory]:
	var inventories: Array[NsInventory] = []
	for type: String in ["NsBackpack", "NsWorldItem2D"]:
		for node in root.find_children("*", type, true, false):
			inventories.append(NsInventory.of(node))
	return inventories


func _do_nothing() -> void:
	pass


func _sow() -> void:
	await _work(_farm.get_node(^"Plot1"))
	await _work(_farm.get_node(^"Plot1"), FarmerHands.UNRIPE)


func _fell() -> void:
	await _select(&"stone_pick")
	await _work(_farm.get_node(^"Tree2"), FarmerHands.NEEDS_TOOL)
	await _select(&"stone_axe")
	for _stroke in 4:
		await _work(_farm.get_node(^"Tree2"))
	expect(_count(&"wood") == 4 and _find(&"stone_axe").get_durability() == 12.0, "a worn axe")


func _cheat() -> void:
	var far_tree := {"cell": Vector2i(26, 10)}
	_me.hands.request_action(&"work", _me.hands.bag, _find(&"stone_axe").id, far_tree)
	await _expect_answer(NsRefusal.NO_ACCESS)
	_me.hands.request_action(&"work", null, 0, {"cell": "here"})
	await _expect_answer(NsRefusal.INVALID)


func _craft_chest() -> void:
	await tap(KEY_TAB)
	expect(_screen.get_crafting_panel().is_visible_in_tree(), "the screen to open at crafting")
	_screen.get_crafting_panel().select_recipe(NsCatalog.find_recipe(&"make_chest"))
	await _press("Craft")
	await _expect_answer()
	await _close()


func _eat() -> void:
	await _select(&"stone_pick")
	await _work(_farm.get_node(^"Rock3"))
	await _select(&"turnip")
	await _work_at(Vector2i(14, 8))
	expect(_me.hands.energy == FarmerHands.MAX_ENERGY, "the turnip to make up for the stroke")


func _build() -> void:
	await _select(&"chest")
	await _work_at(CHEST_CELL)
	await _work_at(CHEST_CELL)
	await until(_screen.is_open, "the chest to open")
	# A right click takes half, and an item in hand follows the mouse with no button held.
	await click(_locate(_find(&"penny")), MOUSE_BUTTON_RIGHT)
	await click(_locate_slot(_me.hands.get_loot(), 4))
	await _expect_answer()
	expect(_me.hands.get_loot().get_slot_item(4).quantity == 10, "half of the pennies in the chest")
	await _close()


func _shop() -> void:
	await _open(_farm.get_node(^"Shop"))
	var vendor := NsVendor.of(_me.hands.get_loot())
	await _carry(_find(&"turnip"), _screen.get_vendor_panel().get_global_rect().get_center())
	_screen.get_vendor_panel().select_offer(vendor.offers[1])
	await _press("Buy")
	await _expect_answer()
	await _close()


func _dig() -> void:
	await _go_through(_farm, _mine)
	var on_the_farm := NsInventory.of(_farm.get_node(^"Furnace"))
	await until(func() -> bool: return not on_the_farm.is_synced(), "the farm to stop syncing")
	await _select(&"stone_pick")
	for _stroke in 2:
		await _work(_mine.get_node(^"IronVein1"))


func _stoke() -> void:
	await _open(_farm.get_node(^"Furnace"))
	await _carry(_find(&"coal"), _locate_slot(_me.hands.get_loot(), 0, 1))
	await _close()


func _return() -> void:
	await _go_through(_mine, _farm)
	await _open(_farm.get_node(^"Shop"))
	var vendor := NsVendor.of(_me.hands.get_loot())
	expect(vendor.get_stock_left(vendor.offers[1]) == 9, "the stock to show what Red has bought")
	var result := _me.hands.check_buy(vendor, vendor.offers[0])
	expect(result == OK, "an offer that Blue can buy, and not: " + NsRefusal.describe(result))
	await _close()


func _trade(offered: StringName) -> void:
	var trade := NsTrade.of(_me.hands)
	await _stand(FarmLevel.to_place(Vector2i(14 + _me.seat, 7)))
	await meet()
	if is_seat(CLIENT):
		await until(func() -> bool: return not trade.get_inviters().is_empty(), "an invitation")
	await tap(KEY_TAB)
	if is_seat(HOST):
		await _press("Trade")
	await _press("Invite" if is_seat(HOST) else "Accept")
	await _expect_answer()
	await until(trade.is_trading, "the trade to begin")
	await _carry(_find(offered), _screen.get_trade_panel().get_global_rect().get_center())
	await until(
		func() -> bool: return trade.get_partner_offer().get_items().size() == 1, "an offer"
	)
	await _press("Accept")
	await until(func() -> bool: return not trade.is_trading(), "the trade to end")
	await until(func() -> bool: return _count(offered) == 0, "the offer to be given")
	await _close()


func _smelt() -> void:
	await _open(_farm.get_node(^"Furnace"))
	var furnace := _me.hands.get_loot()
	await _carry(_find(&"iron_ore"), _locate_slot(furnace, 0))
	NsClock.advance(12.0)
	var bar := NsCatalog.find(&"iron_bar")
	await until(func() -> bool: return furnace.count(bar) == 2, "two bars")
	await _carry(furnace.get_items()[0], _locate_slot(_me.hands.bag, 9))
	expect(_count(&"iron_bar") == 2, "the bars in the bag's second row")
	await _close()


func _drop() -> void:
	await tap(KEY_TAB)
	await _carry(_find(&"stone_axe"), Vector2(450.0, 260.0))
	expect(_count(&"stone_axe") == 0, "the axe on the ground")
	await _close()


func _press_slot(button: String) -> void:
	await tap(KEY_TAB)
	await _press("Saves")
	await _press(button)
	await _close()


func _move_chest() -> void:
	await _select(&"stone_axe")
	await _work_at(CHEST_CELL, NsRefusal.HAS_CONTENTS)
	await _open(_farm.find_thing(CHEST_CELL))
	await _press("Take all")
	await _close()
	await _work_at(CHEST_CELL)
	await _go_through(_farm, _mine)
	await _select(&"chest")
	await _work_at(MINE_CHEST_CELL)
	expect(NsSaveGame.get_keys("chest/").size() == 1, "one chest in the game")


func _pick_up() -> void:
	var drops: NsWorldItemSpawner = _farm.get_node(^"Drops")
	var axe: Node2D = drops.get_world_items()[0]
	await _stand(axe.global_position)
	await until(func() -> bool: return _count(&"stone_axe") == 1, "the axe to be picked up")


func _break_axe() -> void:
	await _select(&"stone_axe")
	for stroke in 12:
		await _work(_farm.get_node("Tree%d" % (5 + (stroke >> 2))))


func _sleep() -> void:
	for _night in 4:
		await _work(_farm.get_node(^"House"))
	await until(func() -> bool: return _count(&"compost") == 3, "the turnips to spoil")


## All that was growing has grown, and all food, picked or not, has become compost.
func _list_changes_of_four_nights() -> Dictionary[String, int]:
	return {
		"sapling": -16,
		"wood": 16,
		"iron_rubble": -2,
		"iron_ore": 2,
		"sprout": -2,
		"turnip": -5,
		"mushroom": -8,
		"compost": 15,
	}


func _load() -> void:
	await _press_slot("Load")
	expect(NsClock.get_time() == 12.0, "the clock to go back")
	expect(_mine.get_node(^"Chests").get_child_count() == 0, "no chest in the mine")


func _go_through(from: FarmLevel, to: FarmLevel) -> void:
	await _stand((from.get_node(^"Door") as Node2D).global_position + Vector2(0.0, 16.0))
	Input.action_press(&"move_forward")
	await until(func() -> bool: return _me.level == to, "the door to lead on")
	Input.action_release(&"move_forward")


## Returns once the server has the new place too.
func _stand(place: Vector2) -> void:
	await get_tree().process_frame
	_me.position = place
	_echo = Vector2.INF
	while not _echo.is_equal_approx(_me.position):
		_ask_place.rpc_id(1, _me.get_path())
		await get_tree().physics_frame


@rpc("any_peer", "call_local", "reliable")
func _ask_place(farmer: NodePath) -> void:
	_tell_place.rpc_id(multiplayer.get_remote_sender_id(), (get_node(farmer) as Node2D).position)


@rpc("call_local", "reliable")
func _tell_place(place: Vector2) -> void:
	_echo = place


func _work(thing: Node, answer: int = OK) -> void:
	await _work_at(Vector2i((thing as Node2D).global_position / FarmLevel.CELL), answer)


func _work_at(cell: Vector2i, answer: int = OK) -> void:
	await _stand(FarmLevel.to_place(cell + Vector2i.DOWN))
	_answers.clear()
	await click(_game.get_canvas_transform() * FarmLevel.to_place(cell))
	await _expect_answer(answer)


func _open(thing: Node) -> void:
	var place := (thing as Node2D).global_position
	await _stand(place + Vector2(0.0, FarmLevel.CELL))
	await _move_mouse(_game.get_canvas_transform() * place, Vector2.ZERO, 0)
	await tap(KEY_E)
	await until(_screen.is_open, "%s to open" % thing.name)


func _close() -> void:
	await tap(KEY_TAB)
	await until(func() -> bool: return _me.hands.get_loot() == null, "the loot to close")
	_answers.clear()


func _expect_answer(answer: int = OK) -> void:
	await until(func() -> bool: return not _answers.is_empty(), "an answer")
	expect(_answers == [answer], "the answer %d, and not %s" % [answer, _answers])
	_answers.clear()


func _select(id: StringName) -> void:
	await tap((KEY_1 + _me.hands.bag.get_slot_index(_find(id).id)) as Key)
	expect(_me.held_id == id, "%s in hand" % id)


func _carry(item: NsItem, to: Vector2) -> void:
	await click(_locate(item))
	_answers.clear()
	await click(to)
	await _expect_answer()


func _press(text: String) -> void:
	await until(func() -> bool: return _find_button(text) != null, "a button " + text)
	await get_tree().process_frame
	await click(_find_button(text).get_global_rect().get_center())


func _find_button(text: String) -> Button:
	for button: Button in _screen.find_children("*", "Button", true, false):
		if button.text == text and button.is_visible_in_tree() and not button.disabled:
			return button
	return null


func _count(id: StringName) -> int:
	return _me.hands.bag.count(NsCatalog.find(id))


func _find(id: StringName) -> NsItem:
	var filter := NsItemFilter.new()
	filter.definitions = [NsCatalog.find(id)]
	return _me.hands.bag.find_where(filter)[0]


func _locate(item: NsItem) -> Vector2:
	return _locate_slot(item.inventory, item.location.position.x, item.location.grid)


func _locate_slot(inventory: NsInventory, slot: int, grid := 0) -> Vector2:
	for view: NsInventoryView in _screen.get_views() + [_hotbar]:
		var rect := view.get_location_rect(NsLocation.on_grid(0, grid, Vector2i(slot, 0)))
		if view.inventory == inventory and rect.has_area():
			expect(view.get_global_transform().get_scale() == Vector2.ONE, "a view at scale 1")
			return view.global_position + rect.get_center()
	expect(false, "a view of slot %d" % slot)
	return Vector2.ZERO
