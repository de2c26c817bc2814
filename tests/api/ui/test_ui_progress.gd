extends "res://support/look_case.gd"
## Unknown items, and the rings of searches and timed requests.


func get_progress(view: NsInventoryView) -> Node:
	return view._highlight_layer.progress


func test_an_unknown_item_is_a_bare_silhouette_that_the_game_is_not_asked_about() -> void:
	add_level()
	chest.backpack.search_seconds = 1000.0
	var hook := put(chest, &"hook", cell(1, 1))
	var view := add_agents_view(chest)
	var asked := []
	view.price_of = asked.append
	view.color_of = asked.append
	view.draw_tile = func(_canvas, item, _rect): asked.append(item)
	view.tile_scene = make_scene()
	view.tooltip_scene = make_scene()
	agent.request_open(chest)
	await until(func(): return agent.get_searched_id() != 0)
	var tile := get_tile(view, agent.get_searched_id())
	check_eq([view.inventory, view.get_item_rect(hook)], [chest, Rect2()])
	check_eq([tile.rect, tile.count, tile.appearance.has_name], [Rect2(44, 44, 88, 88), "", false])
	await player.move_to(point(chest, cell(1, 1)))
	await until(func(): return read_screen() == ["Not searched yet"])
	check_eq([asked, find_scenes()], [[], []])


func test_a_ring_goes_from_item_to_item_and_rests_when_all_are_found() -> void:
	add_level()
	chest.backpack.search_seconds = 0.25
	var ids := [put(chest, &"coin", cell(0, 0), 5), put(chest, &"plank", cell(0, 1))]
	var view := add_agents_view(chest)
	var rings := get_progress(view)
	var drawn := {}
	rings.draw.connect(func(): drawn.merge(rings.get_rings(), true))
	await frames(2)
	check_false(rings.is_processing())
	agent.request_open(chest)
	await until(func(): return ids.all(func(id): return view.get_item_rect(id).has_area()))
	await frames(3)
	check_eq(drawn.size(), 2)
	check(drawn.values().any(func(share): return share > 0.0), str(drawn))
	check_eq([rings.is_processing(), get_tile(view, ids[0]).count], [false, "5"])


func test_a_magazine_that_is_being_loaded_has_a_ring_in_its_own_view_only() -> void:
	add_level()
	var magazine := put(mine, &"slow_magazine", cell(0, 0))
	put(mine, &"long_round", cell(2, 0), 3)
	var view := add_agents_view(mine)
	var other := add_agents_view(chest, Vector2(600, 20))
	await frames(2)
	await player.drag(point(mine, cell(2, 0)), point(mine, cell(0, 0)))
	var rings := get_progress(view)
	var draws := record(rings.draw)
	var tile_draws := record(view._item_layer.draw).also(get_progress(other).draw)
	await until(func(): return rings.get_rings().get(magazine, 0.0) > 0.0)
	await frames(3)
	tile_draws.clear()
	await until(func(): return draws.count > 10)
	check_eq(tile_draws.count, 0)
	agent.request_cancel()
	await until(func(): return rings.get_rings().is_empty())
	await frames(3)
	check_false(rings.is_processing())
