extends "res://support/looting_case.gd"
## Items whose parts and folding change their size.


func add_carbine(parts: Dictionary, at := cell(0, 0)) -> int:
	var carbine := put(chest, &"carbine", at)
	for part in parts:
		put(chest, part, slot(parts[part], carbine))
	return carbine


func count_cells(id: int) -> Vector2:
	return get_tile(chest, id).rect.size / 44.0


## The middle of each icon along the item, in cells from the item's own middle.
func list_icon_places(id: int) -> Array:
	var rects: Array = get_tile(chest, id).appearance.get_icon_rects()
	return rects.map(func(rect): return snappedf(rect.get_center().x / 44.0, 0.5))


func test_a_part_enlarges_the_tile_and_stands_beside_an_unstretched_icon() -> void:
	var plain := add_carbine({}, cell(0, 2))
	var long := add_carbine({&"suppressor": &"muzzle"})
	check_eq([count_cells(plain), count_cells(long)], [Vector2(3, 1), Vector2(4, 1)])
	check_near(get_tile(chest, long).appearance.get_icon_rects()[0].size.aspect(), 3.0)
	check_eq(list_icon_places(plain), [0.0])
	var places := list_icon_places(long)
	check(places.size() == 2 and places[0] < 0.0 and places[1] >= 1.0, str(places))


func test_a_gun_is_grabbed_by_its_suppressor_and_kept_on_the_grid() -> void:
	var carbine := add_carbine({&"suppressor": &"muzzle"})
	await player.drag(point(chest, cell(3, 0)), point(chest, cell(4, 2)))
	check_at(chest, carbine, cell(1, 2))
	await player.drag(point(chest, cell(1, 2)), point(chest, cell(5, 4)))
	check_at(chest, carbine, cell(2, 4))


func test_a_grown_gun_turns_about_the_cell_that_is_held() -> void:
	var carbine := add_carbine({&"scope": &"sight"})
	put(chest, &"dot", slot(&"rail", chest.get_item_at(slot(&"sight", carbine)).id))
	await player.carry(point(chest, cell(0, 0)), point(chest, cell(4, 1)))
	await player.type([KEY_R])
	await player.release()
	check_at(chest, carbine, cell(3, 1, 1))
	check_eq(count_cells(carbine), Vector2(2, 3))


func test_the_menu_folds_and_unfolds_a_guns_stock() -> void:
	var carbine := add_carbine({&"stock": &"stock", &"suppressor": &"muzzle"})
	check_eq([count_cells(carbine), list_icon_places(carbine).size()], [Vector2(5, 1), 3])
	await choose(chest, cell(0, 0), "Fold")
	await until(func(): return count_cells(carbine) == Vector2(4, 1))
	var places := list_icon_places(carbine)
	check(places.size() == 2 and places[1] >= 1.0, "the suppressor, and no stock: %s" % [places])
	await choose(chest, cell(0, 0), "Unfold")
	await until(func(): return count_cells(carbine) == Vector2(5, 1))


func test_unfolding_without_room_says_why() -> void:
	var carbine := add_carbine({&"stock": &"stock"})
	check_eq(chest.set_folded(carbine, true), OK)
	put(chest, &"plank", cell(3, 0))
	put(chest, &"plank", cell(0, 1))
	await choose(chest, cell(0, 0), "Unfold")
	await until(func(): return NsRefusal.describe(NsRefusal.NO_ROOM) in read_screen())


func test_a_view_with_no_agent_folds_and_pins_by_itself() -> void:
	screen.close()
	var carbine := add_carbine({&"stock": &"stock"})
	add_view(chest)
	await frames(2)
	await choose(chest, cell(0, 0), "Fold")
	await choose(chest, cell(0, 0), "Pin")
	check_eq([count_cells(carbine), get_tile(chest, carbine).is_pinned], [Vector2(3, 1), true])


func test_a_part_that_is_dropped_on_a_gun_goes_to_its_scope() -> void:
	var carbine := add_carbine({&"scope": &"sight"})
	var scope := chest.get_item_at(slot(&"sight", carbine)).id
	var dot := put(chest, &"dot", cell(5, 4))
	await player.carry(point(chest, cell(5, 4)), point(chest, cell(1, 0)))
	check_has(read_screen(), "Attach")
	await player.release()
	await until(func(): return count_cells(carbine) == Vector2(3, 2))
	check_at(chest, dot, slot(&"rail", scope))


func test_the_slots_of_a_worn_guns_scope_are_shown() -> void:
	var scope := put(mine, &"scope", slot(&"sight", put(mine, &"carbine", slot(&"weapon"))))
	check_ne(find_view(mine, slot(&"rail", scope)), null)


func test_a_gun_that_shrinks_in_mid_drag_is_dropped_at_its_new_size() -> void:
	var carbine := add_carbine({&"suppressor": &"muzzle"})
	await player.carry(point(chest, cell(0, 0)), point(chest, cell(5, 3)))
	chest.remove(chest.get_item_at(slot(&"muzzle", carbine)).id)
	await player.release()
	check_at(chest, carbine, cell(3, 3))
