extends "res://support/ui_case.gd"
## The screen by keyboard alone. The gamepad's tests run these too, with its buttons.

const KEYS := {
	left = KEY_LEFT,
	right = KEY_RIGHT,
	up = KEY_UP,
	down = KEY_DOWN,
	grab = KEY_ENTER,
	cancel = KEY_ESCAPE,
	rotate = KEY_R,
	menu = KEY_M,
	transfer = KEY_T,
	equip = KEY_E,
	drop = KEY_G,
	sort = KEY_O,
	toggle = KEY_TAB,
}


func before_each() -> void:
	await super()
	add_level()
	add_screen()
	await play("toggle")
	await frames(3)


func play(moves: String) -> void:
	await player.type(Array(moves.split(" ")).map(func(move): return KEYS[move]))


func hold_split(is_down: bool) -> void:
	await player.set_key(KEY_SHIFT, is_down)


func test_the_toggle_opens_and_closes_and_cancel_closes() -> void:
	check(screen.is_open())
	await play("toggle")
	check_false(screen.is_open())
	await play("toggle cancel")
	check_false(screen.is_open())


func test_an_item_is_lifted_turned_and_put_down() -> void:
	var plank := put(mine, &"plank", cell(0, 0))
	await play("grab right right down rotate grab")
	check_at(mine, plank, cell(2, 1, 1))


func test_the_cursor_crosses_an_item_in_one_step() -> void:
	put(mine, &"plank", cell(0, 0))
	var apple := put(mine, &"apple", cell(3, 0))
	await play("right grab down grab")
	check_at(mine, apple, cell(3, 1))


func test_an_item_is_carried_from_the_loot_into_the_pockets() -> void:
	var apple := put(chest, &"apple", cell(0, 0))
	await open_chest()
	await play("grab left grab")
	check_at(mine, apple, cell(4, 0))


func test_an_item_is_carried_into_an_equipment_slot() -> void:
	var pack := put(mine, &"pack", cell(0, 0))
	await play("grab left grab")
	check_at(mine, pack, slot(&"back"))


func test_a_refused_place_keeps_the_item_in_hand_and_cancel_puts_it_back() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	put(mine, &"plank", cell(0, 1))
	put(mine, &"coin", cell(1, 0))  # Else the plank would fit where the apple is.
	await play("grab down grab")
	check(is_dragging())
	await play("cancel")
	check_eq([is_dragging(), screen.is_open()], [false, true])
	check_at(mine, apple, cell(0, 0))


func test_the_modifier_splits() -> void:
	put(mine, &"coin", cell(0, 0), 10)
	await hold_split(true)
	await play("grab")
	await hold_split(false)
	await play("right grab")
	check_eq(mine.get_item_at(cell(1, 0)).quantity, 5)


func test_the_menu_splits_off_a_chosen_number() -> void:
	put(mine, &"coin", cell(0, 0), 10)
	await play("menu grab left left grab down grab")
	check_eq(mine.get_item_at(cell(0, 1)).quantity, 3)


func test_the_menu_is_walked_and_cancel_closes_only_the_menu() -> void:
	add_spawner()
	var apple := put(mine, &"apple", cell(0, 0))
	await play("menu cancel")
	check_eq(["Use" in read_screen(), screen.is_open()], [false, true])
	await play("menu down grab")
	check_eq(mine.get_item(apple), null, "the second entry drops it")


func test_shortcuts_equip_transfer_and_drop() -> void:
	add_spawner()
	var helmet := put(chest, &"helmet", cell(0, 0))
	var apple := put(chest, &"apple", cell(0, 2))
	var coin := put(chest, &"coin", cell(0, 3))
	await open_chest()
	await play("equip down down transfer down drop")
	check_at(mine, helmet, slot(&"head"))
	check_at(mine, apple, cell(0, 0))
	check_eq([chest.get_item(coin), mine.get_item(coin)], [null, null])


func test_a_grid_is_sorted() -> void:
	var coin := put(mine, &"coin", cell(0, 0))
	var apple := put(mine, &"apple", cell(3, 3))
	await play("sort grab")
	check_at(mine, apple, cell(0, 0))
	check_at(mine, coin, cell(1, 0))


func test_a_window_takes_the_cursor_and_gives_it_back() -> void:
	var pack := put(mine, &"pack", cell(0, 0))
	var apple := put(mine, &"apple", cell(0, 0, 0, pack))
	await play("menu grab grab right grab")
	check_at(mine, apple, cell(1, 0, 0, pack))
	await play("cancel equip")
	check_at(mine, pack, slot(&"back"))


func test_the_cursor_shows_a_tooltip() -> void:
	put(mine, &"apple", cell(1, 0))
	await play("right")
	await until(func(): return "Apple" in read_screen())


func test_the_cursor_scrolls_a_tall_grid_into_view() -> void:
	chest.backpack.reset_grid(6, 40)
	await open_chest()
	await play(" ".join(range(20).map(func(_step): return "down")))
	var y := point(chest, cell(0, 20)).y
	check(y > 100 and y < 660, "row 20 is at %d" % y)
