extends "res://support/input_case.gd"
## A refusal is never silent, and never comes with the change that it refuses.

var view: NsInventoryView


class Strict:
	extends NsBackpackGrid

	var bans_slots := false
	var bans_requests := false

	func _can_enter(_item, location) -> bool:
		return not (bans_slots and location.slot)

	func _can_request(_agent, _action, _item, _location) -> bool:
		return not bans_requests


func before_each() -> void:
	await super()
	var bag := Strict.new()
	bag.equipment_slots = [&"head"]
	mine = add(bag).inventory
	agent = Hero.new()
	agent.backpacks = [bag]
	add(agent)
	view = add_agents_view(mine)
	await frames(2)


func alt_click(location: NsLocation) -> void:
	await player.set_key(KEY_ALT, true)
	await player.click(point(mine, location))
	await player.set_key(KEY_ALT, false)


func test_equipping_what_a_hook_vetoes_says_so_and_is_not_in_the_menu() -> void:
	put(mine, &"helmet", cell(0, 0))
	mine.backpack.bans_slots = true
	var refusals := record(view.refused)
	await alt_click(cell(0, 0))
	check_eq(refusals.calls, [[NsRefusal.NOT_ALLOWED]])
	check_eq(list_toasts(), [NsRefusal.describe(NsRefusal.NOT_ALLOWED)])
	await player.click(point(mine, cell(0, 0)), MOUSE_BUTTON_RIGHT)
	check_eq(["Pin" in read_screen(), "Equip" in read_screen()], [true, false])


func test_equipping_what_no_slot_takes_says_so() -> void:
	put(mine, &"apple", cell(0, 0))
	await alt_click(cell(0, 0))
	check_eq(list_toasts(), [NsRefusal.describe(NsRefusal.INVALID)])


func test_unequip_is_not_offered_against_a_veto() -> void:
	put(mine, &"helmet", slot(&"head"))
	for is_banned in [true, false]:
		mine.backpack.bans_requests = is_banned
		await player.click(point(mine, slot(&"head")), MOUSE_BUTTON_RIGHT)
		check_eq("Unequip" in read_screen(), not is_banned)


func test_a_vetoed_use_is_refused_and_not_reported_as_used() -> void:
	put(mine, &"apple", cell(0, 0))
	mine.backpack.bans_requests = true
	var events := record(view.refused).also(view.item_used)
	await player.double_click(point(mine, cell(0, 0)))
	check_eq(events.calls, [[NsRefusal.NOT_ALLOWED]])


func test_an_agent_outside_the_tree_gives_the_move_and_no_refusal() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	remove_child(agent)
	var refusals := record(view.refused)
	await player.drag(point(mine, cell(0, 0)), point(mine, cell(2, 0)))
	check_at(mine, apple, cell(2, 0))
	check_eq([refusals.count, count_ghosts()], [0, 0])


func test_a_screen_closes_while_an_item_in_a_window_is_hovered() -> void:
	view.hide()
	add_screen()
	var pack := put(mine, &"pack", cell(0, 0))
	put(mine, &"apple", cell(0, 0, 0, pack))
	await player.type([KEY_TAB])
	await frames(4)
	var hovers := record(screen.item_hovered)
	await player.double_click(point(mine, cell(0, 0)))
	await player.move_to(point(mine, cell(0, 0, 0, pack)))
	await player.type([KEY_TAB])
	await frames(3)
	check_eq([screen.is_open(), hovers.calls[-1]], [false, [null]])


func test_a_view_is_freed_while_an_item_in_its_window_is_hovered() -> void:
	var pack := put(mine, &"pack", cell(0, 0))
	put(mine, &"apple", cell(0, 0, 0, pack))
	await player.double_click(point(mine, cell(0, 0)))
	await player.move_to(point(mine, cell(0, 0, 0, pack)))
	view.free()
	await frames(3)
	check_eq(find_shown(NsInventoryView), [])
