extends "res://support/ui_case.gd"
## The stock UI with a station, a vendor and a trade.

const Town := preload("res://support/town_kit.gd")


func before_each() -> void:
	await super()
	NsClock.set_speed(0.0)
	add_level()


func test_a_stations_grids_are_named_and_refuse_what_is_not_for_them() -> void:
	await _open(Town.furnace())
	var areas: Array = find_view(chest, cell(0, 0))._item_layer.get_layout().areas
	check_eq(areas.map(func(area): return area.caption), ["INPUT", "FUEL", "OUTPUT"])
	mine.add_at(Town.item("ore"), 2, cell(0, 0))
	for grid in [1, 2]:
		await player.carry(point(mine, cell(0, 0)), point(chest, _corner_of(grid)))
		check_has(read_screen(), NsRefusal.describe(NsRefusal.NOT_ALLOWED), "before the drop")
		await player.release()
	check_eq(Town.tally(chest), {})

	mine.add_at(Town.item("coal"), 2, cell(1, 0))
	await player.drag(point(mine, cell(1, 0)), point(chest, _corner_of(1)))
	await until(func(): return chest.get_item_at(_corner_of(1)) != null)


func test_a_vendors_goods_can_only_be_looked_at() -> void:
	await _open(Town.shop())
	for item in [[&"helmet", 0], [&"apple", 1]]:
		put(chest, item[0], cell(item[1], 0))
	await frames(2)
	check_false("Take all" in read_screen() or "Transfer" in read_screen())
	var view := find_view(chest, cell(0, 0))
	await _check_only_looked_at(view, cell(0, 0))
	await _check_only_looked_at(view, cell(1, 0))


func test_nothing_is_offered_to_be_moved_into_a_vendor() -> void:
	await _open(Town.shop())
	put(mine, &"coin", cell(0, 0), 2)
	var menus := record(screen.menu_opening)
	await player.click(point(mine, cell(0, 0)), MOUSE_BUTTON_RIGHT)
	check_eq([] + menus.calls[0][0].get_entry_ids(), [&"split", &"pin"])


func test_a_view_draws_a_trades_offer_and_follows_it() -> void:
	var trade := NsTrade.new()
	agent.add_child(trade)
	var other := NsBackpackAgent.new()
	other.backpacks = [chest.backpack]
	$OldChest.add_child(other)
	var theirs := NsTrade.new()
	other.add_child(theirs)
	var view: NsInventoryView = add(NsInventoryView.new())
	view.inventory = trade.get_partner_offer()
	view.show_sort_buttons = true
	trade.request_invite(other)
	theirs.request_invite(agent)
	await until(trade.is_trading)
	var helmet := put(chest, &"helmet", cell(2, 2))
	theirs.request_offer(chest, helmet)
	await until(func(): return not view.inventory.get_items().is_empty())
	var shown := view.inventory.get_items()[0]
	check(view.get_item_rect(shown.id).has_area())
	for asker in [null, agent]:
		view.agent = asker
		await _check_only_looked_at(view, shown.location)

	theirs.request_withdraw(helmet)
	await until(func(): return not view.get_item_rect(shown.id).has_area())


func _open(backpack: NsBackpack) -> void:
	$OldChest.add_child(backpack)
	chest = backpack.inventory
	add_screen()
	await open_chest()


func _corner_of(grid: int) -> NsLocation:
	return NsLocation.on_grid(0, grid, Vector2i.ZERO)


func _check_only_looked_at(view: NsInventoryView, location: NsLocation) -> void:
	var attempts := record(agent.request_finished).also(view.refused).also(view.item_used)
	var menus := record(view.menu_opening)
	var at := point(view.inventory, location)
	await player.carry(at, at + Vector2(50, 0))
	check_false(is_dragging(), "by mouse")
	await player.release()
	await player.double_click(at)
	await player.type([KEY_T, KEY_E, KEY_ENTER])
	check_false(is_dragging(), "by keys")
	await player.click(at, MOUSE_BUTTON_RIGHT)
	check_eq([[] + menus.calls[0][0].get_entry_ids(), attempts.calls], [[], []])
	check_eq(find_shown(Button, view), [], "no sort button")
