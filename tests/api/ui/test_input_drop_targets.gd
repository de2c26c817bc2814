# gdlint: disable=max-public-methods
extends "res://support/input_case.gd"
## What a game adds to carrying: handlers that step in, and controls that give and take items.

const Manual := preload("res://support/manual.gd")

var view: NsInventoryView
var panel: Control
var coins: int


class Collector:
	extends NsDropTarget

	func _can_drop(_item: NsItem, quantity: int) -> int:
		return OK if quantity > 5 else NsRefusal.CANNOT_AFFORD


func before_each() -> void:
	await super()
	add_level()
	add_spawner()
	view = add_agents_view(mine)
	view.parts = NsInventoryView.PART_MAIN_GRID
	panel = add_control(Panel.new(), Rect2(500, 20, 200, 100))
	coins = put(mine, &"coin", cell(4, 0), 9)
	await frames(2)


func list_drops(target: NsDropTarget) -> Array:
	var drops := []
	target.item_dropped.connect(func(item, quantity): drops.append([item.id, quantity]))
	return drops


func add_source() -> NsDragSource:
	var source := NsDragSource.new()
	source.agent = agent
	source.item = mine.get_item(coins)
	add_control(Button.new(), Rect2(20, 400, 200, 40)).add_child(source)
	return source


func test_a_handler_sees_the_drop_before_any_request() -> void:
	var seen := []
	var look := func(drop: NsItemDrop):
		seen.append_array([drop.item.id, drop.quantity, drop.source_view, drop.target, drop.result])
		seen.append_array([describe(drop.location), mine.get_item_at(drop.location)])
	view.dropping.connect(look)
	await player.drag(point(mine, cell(4, 0)), point(mine, cell(1, 1)))
	check_eq(seen, [coins, 9, view, mine, OK, describe(cell(1, 1)), null])
	check_at(mine, coins, cell(1, 1))


func test_a_handler_refuses_a_move_and_every_way_into_the_world() -> void:
	view.dropping.connect(func(drop): drop.refuse(NsRefusal.LOCKED))
	var refusals := record(view.refused)
	await player.drag(point(mine, cell(4, 0)), point(mine, cell(1, 1)))
	await player.drag(point(mine, cell(4, 0)), OUTSIDE)
	await choose(mine, cell(4, 0), "Drop")
	await player.move_to(point(mine, cell(4, 0)))
	await player.type([KEY_G])
	check_at(mine, coins, cell(4, 0))
	check_eq([refusals.count, list_toasts()], [4, [NsRefusal.describe(NsRefusal.LOCKED)]])


func test_the_manuals_whetstone_takes_over_a_drop_and_its_preview() -> void:
	var sample: Node = Manual.make("ui-input", "_on_dropping")
	sample.view = view
	sample.whetstone = Items.find(&"coin")
	add(sample)
	var apple := put(mine, &"apple", cell(0, 0))
	await player.carry(point(mine, cell(4, 0)), point(mine, cell(0, 0)))
	check_eq(["Sharpen" in read_screen(), agent.actions], [true, []])
	await player.release()
	check_eq(agent.actions, [[&"sharpen", apple]])
	check_at(mine, coins, cell(4, 0))


func test_the_manuals_counter_is_a_target_with_a_price() -> void:
	var counter: Control = Manual.make("ui-input", "_show_price")
	counter.agent = agent
	add_control(counter, Rect2(500, 300, 200, 100))
	await player.carry(point(mine, cell(4, 0)), get_middle(counter))
	check_has(read_screen(), "Sell for 45")
	await player.release()
	check_eq(agent.actions, [[&"sell", coins]])


func test_a_handler_may_free_the_view() -> void:
	view.dropping.connect(func(_drop): view.queue_free())
	await player.drag(point(mine, cell(4, 0)), point(mine, cell(1, 1)))
	check_eq([read_hand(), mine.count(Items.find(&"coin"))], ["", 9])


func test_a_target_takes_a_drop_from_mouse_finger_keys_and_pad() -> void:
	var target := add_target(panel, "Sell")
	var drops := list_drops(target)
	var visits := record(target.drag_entered).also(target.drag_exited)
	await player.carry(point(mine, cell(4, 0)), get_middle(panel))
	check_has(read_screen(), "Sell")
	await player.release()
	await player.touch(point(mine, cell(4, 0)), true)
	await player.slide(get_middle(panel))
	await player.touch(get_middle(panel), false)
	Overlay.of(self).cursor.enter(view, cell(4, 0))
	await player.type([KEY_ENTER, KEY_RIGHT, KEY_ENTER])
	await player.push([JOY_BUTTON_A, JOY_BUTTON_DPAD_RIGHT, JOY_BUTTON_A])
	check_eq(drops, [[coins, 9], [coins, 9], [coins, 9], [coins, 9]])
	check_eq([visits.count, count_dropped()], [8, 0])
	check_at(mine, coins, cell(4, 0))


func test_the_cursor_leaves_a_target_again_and_stops_there_only_with_an_item() -> void:
	var drops := list_drops(add_target(panel))
	Overlay.of(self).cursor.enter(view, cell(4, 0))
	await player.type([KEY_RIGHT, KEY_ENTER, KEY_RIGHT, KEY_LEFT, KEY_LEFT, KEY_ENTER])
	check_eq([drops, mine.get_item(coins).location.position.x], [[], 3])


func test_a_filter_a_hook_and_a_callable_each_refuse_with_their_reason() -> void:
	var target := Collector.new()
	panel.add_child(target)
	var drops := list_drops(target)
	var refusals := record(view.refused)
	mine.set_quantity(coins, 3)
	await player.drag(point(mine, cell(4, 0)), get_middle(panel))
	target.filter = NsItemFilter.new()
	target.filter.any_tags = [&"usable"]
	await player.drag(point(mine, cell(4, 0)), get_middle(panel))
	target.free()
	add_target(panel).can_drop = func(_item, _quantity): return NsRefusal.SOLD_OUT
	await player.drag(point(mine, cell(4, 0)), get_middle(panel))
	check_eq(drops, [])
	check_eq(
		refusals.calls, [[NsRefusal.CANNOT_AFFORD], [NsRefusal.NOT_ALLOWED], [NsRefusal.SOLD_OUT]]
	)


func test_a_target_that_is_disabled_or_covered_takes_nothing() -> void:
	var target := add_target(panel)
	var drops := list_drops(target)
	target.enabled = false
	await player.drag(point(mine, cell(4, 0)), get_middle(panel))
	target.enabled = true
	add_control(Panel.new(), panel.get_rect())
	await player.drag(point(mine, cell(4, 0)), get_middle(panel))
	check_eq([drops, count_dropped()], [[], 0])


func test_a_target_takes_drops_on_its_buttons_but_not_on_the_cells_of_its_view() -> void:
	var button := add_control(Button.new(), Rect2(10, 10, 50, 30), panel)
	var drops := list_drops(add_target(panel))
	agent.open(chest)
	panel.size = Vector2(400, 400)
	add_agents_view(chest, Vector2(520, 100)).reparent(panel)
	await frames(2)
	await player.drag(point(mine, cell(4, 0)), get_middle(button))
	await player.drag(point(mine, cell(4, 0)), point(chest, cell(1, 1)))
	check_eq(drops, [[coins, 9]])
	check_at(chest, coins, cell(1, 1))


func test_an_item_stays_in_hand_when_a_tab_gives_its_view_another_inventory() -> void:
	agent.open(chest)
	add_target(panel).drag_entered.connect(func(): view.inventory = chest)
	await player.carry(point(mine, cell(4, 0)), get_middle(panel))
	await player.move_to(point(chest, cell(1, 1)))
	await player.release()
	check_at(chest, coins, cell(1, 1))


func test_a_target_may_be_freed_under_the_item() -> void:
	add_target(panel)
	await player.carry(point(mine, cell(4, 0)), get_middle(panel))
	panel.free()
	await player.move_to(point(mine, cell(1, 1)))
	await player.release()
	check_at(mine, coins, cell(1, 1))


func test_any_control_gives_an_item_to_mouse_finger_and_keys() -> void:
	var row: Control = add_source().get_parent()
	await player.drag(get_middle(row), point(mine, cell(1, 1)))
	check_at(mine, coins, cell(1, 1))
	await player.touch(get_middle(row), true)
	await player.slide(point(mine, cell(2, 1)))
	await player.touch(point(mine, cell(2, 1)), false)
	check_at(mine, coins, cell(2, 1))
	row.grab_focus()
	await player.type([KEY_ENTER, KEY_UP, KEY_ENTER])
	check_at(mine, coins, cell(2, 3))


func test_a_source_carries_by_click_reports_refusals_and_ends_with_its_control() -> void:
	var source := add_source()
	var refusals := record(source.refused)
	source.carry_mode = NsInventoryView.CARRY_CLICK
	add_target(panel).can_drop = func(_item, _quantity): return false
	await player.click(get_middle(source.get_parent()))
	await player.click(get_middle(panel))
	check_eq([source.is_dragging(), refusals.calls], [true, [[NsRefusal.NOT_ALLOWED]]])
	await player.move_to(OUTSIDE)
	source.get_parent().hide()
	await frames(2)
	check_eq(read_hand(), "")
	check_false(source.carry(source.item))


func test_a_source_carries_a_part_and_nothing_that_is_gone() -> void:
	var source := add_source()
	check(source.carry(source.item, 4))
	await player.click(point(mine, cell(0, 0)))
	check_eq(read_row(mine, 5), ["Coin 4", "", "", "", "Coin 5"])
	mine.remove(coins)
	check_eq([source.carry(source.item), source.carry(null)], [false, false])
