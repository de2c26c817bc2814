extends "res://support/look_case.gd"
## Runs the samples of the page on how items look.

const Manual := preload("res://support/manual.gd")


func test_the_settings_of_the_page_work_together() -> void:
	mine = add_list(20)
	var view := add_view(mine)
	var hotbar: NsHotbar = add(NsHotbar.new())
	hotbar.inventory = mine
	var coins := put(mine, &"coin", cell(12, 0), 3)
	mine.set_data(coins, {epic = true, stolen = true})
	# The callables belong to the page's script, and end with it.
	var source := "extends Node\nfunc run(view, hotbar):\n"
	for sample in Manual.samples("ui-look").filter(
		func(it): return it not in Manual.scripts("ui-look")
	):
		source += sample.indent("\t")
	add(Manual._compile(source).new()).run(view, hotbar)
	await frames(2)
	var tile := get_tile(view, coins)
	check_eq([tile.price, tile.appearance.name_color], ["15 g", Color.ORCHID])
	check_eq([tile.is_unmatched, tile.has_stock_look], [true, true])
	check_eq(hotbar.get_item_rect(coins), Rect2())


func test_the_tile_scene_of_the_page_shows_wear() -> void:
	var root: TextureRect = own(Manual.make("ui-look", "set_item"))
	var bar := ProgressBar.new()
	bar.name = "Wear"
	root.add_child(bar)
	bar.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	mine = add_list(2)
	add_view(mine).tile_scene = scene
	mine.wear(put(mine, &"sword", cell(0, 0)), 30.0)
	await frames(2)
	check_eq(find_shown(ProgressBar).map(func(it): return [it.value, it.max_value]), [[50.0, 80.0]])


func test_the_page_names_every_theme_item_of_a_view() -> void:
	var theme: Theme = load("res://addons/ns_backpack/ui/default_theme.tres")
	var page := Manual.read("ui-look")
	for type in ["NsInventoryView", "NsHotbar"]:
		for kind in Theme.DATA_TYPE_MAX:
			for item in theme.get_theme_item_list(kind, type):
				check("`%s`" % item in page, item)
