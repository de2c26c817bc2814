extends "res://support/look_case.gd"
## Pixel art, and views that are scaled.

const ThemeLookup := preload("res://addons/ns_backpack/ui/internal/style/theme_lookup.gd")

const PIXEL_THEME := "res://addons/ns_backpack/ui/pixel_theme.tres"


func add_small_view(cell_size := 20) -> NsInventoryView:
	mine = add_grid(Vector2i(4, 2))
	var view := add_view(mine)
	view.add_theme_constant_override(&"cell_size", cell_size)
	return view


## Where an icon of that size is drawn in its tile.
func find_icon(view: NsInventoryView, pixels: int) -> Rect2:
	var id := mine.add_at(define_with_icon(pixels), 49, cell(0, 0))
	var appearance = get_tile(view, id).appearance
	mine.remove(id)
	return Transform2D(0.0, appearance._icon_center) * appearance.get_icon_rects()[0]


func test_an_icon_that_fits_a_small_cell_is_drawn_one_to_one_on_whole_pixels() -> void:
	var view := add_small_view()
	check_eq(find_icon(view, 16), Rect2(2, 2, 16, 16))
	check_eq(find_icon(view, 128), Rect2(2, 2, 16, 16), "one that does not fit is shrunk")
	view.add_theme_constant_override(&"cell_size", 17)
	check_eq(find_icon(view, 16), Rect2(0, 0, 16, 16))


func test_an_unfiltered_icon_grows_by_whole_numbers_unless_the_theme_fixes_its_scale() -> void:
	mine = add_grid(Vector2i(4, 2))
	check_eq(find_icon(add_view(mine), 16).size, Vector2(36, 36))
	var parent: Control = add(Control.new())
	parent.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	var view := NsInventoryView.new()
	view.inventory = mine
	parent.add_child(view)
	check_eq(view.texture_filter, CanvasItem.TEXTURE_FILTER_PARENT_NODE)
	check_eq(find_icon(view, 16), Rect2(6, 6, 32, 32))
	view.add_theme_constant_override(&"icon_scale", 1)
	check_eq(find_icon(view, 16), Rect2(14, 14, 16, 16))


func test_a_count_in_a_small_cell_covers_a_quarter_of_the_icon_at_most() -> void:
	var style = add_small_view()._item_layer.get_style()
	var ink: Rect2 = style.measure_count("49", style.count_font_size)
	check_eq(ink.size, Vector2(7, 5))
	var plate: Vector2 = ink.size + style.plate.get_minimum_size()
	check_at_most(plate.x * plate.y, 16.0 * 16.0 / 4.0)


func test_what_a_game_sets_wins_over_the_settings_for_small_cells() -> void:
	var view := add_small_view()
	check_eq(view._item_layer.get_style().icon_padding, 2.0)
	view.add_theme_constant_override(&"icon_padding", 4)
	view.theme = Theme.new()
	view.theme.set_constant(&"bar_height", &"NsInventoryView", 3)
	view.theme.default_font = SystemFont.new()
	await frames(2)
	var style = view._item_layer.get_style()
	check_eq([style.icon_padding, style.bar_height], [4.0, 3.0])
	check_eq(style.count_font, view.theme.default_font)


func test_lines_are_whole_pixels_of_the_screen_at_any_scale() -> void:
	var view := add_small_view(44)
	for entry in [[0.625, 1.0], [1.0, 1.0], [1.5, 1.0], [3.0, 3.0]]:
		view.scale = Vector2.ONE * entry[0]
		await frames(2)
		check_near(view._item_layer.get_style().to_whole_pixels(1.0) * entry[0], entry[1])


func test_the_pixel_font_has_every_text_of_the_addon_in_whole_pixels() -> void:
	var font := NsPixelFont.new()
	var template := FileAccess.get_file_as_string("res://addons/ns_backpack/ui/messages.pot")
	var letters := {}
	for letter in template.replace("\n", "") + "äÉñç×·":
		letters[letter] = true
	for letter: String in letters:
		check(font.has_char(letter.unicode_at(0)), letter)
	check_eq(font.get_string_size("Hi 7", HORIZONTAL_ALIGNMENT_LEFT, -1, 8), Vector2(14, 9))


func test_the_pixel_theme_reaches_a_views_cells_and_its_tooltip() -> void:
	mine = add_grid(Vector2i(4, 2))
	var view := add_view(mine)
	view.theme = load(PIXEL_THEME)
	await hover(view, put(mine, &"coin", cell(0, 0)))
	var title: Label = find_shown(Label)[0]
	check_eq(view.get_minimum_size(), Vector2(80, 40))
	check(title.get_theme_font(&"font") is NsPixelFont)
	check_eq(title.get_theme_font_size(&"font_size"), 8)


func test_the_pixel_theme_leaves_no_box_with_round_corners() -> void:
	var view := add_small_view()
	view.theme = load(PIXEL_THEME)
	var stock: Theme = load("res://addons/ns_backpack/ui/default_theme.tres")
	var lookup := ThemeLookup.new(view)
	for type in stock.get_stylebox_type_list():
		for item in stock.get_stylebox_list(type):
			var box := view.get_theme_stylebox(item, type)
			if type in ["NsInventoryView", "NsHotbar"]:
				box = lookup.get_stylebox(item)
			check_false(box is StyleBoxFlat and box.corner_radius_top_left > 0, type + "/" + item)


func test_a_filter_on_a_parent_reaches_lists_windows_and_the_item_in_hand() -> void:
	var parent := add_control(Control.new(), Rect2())
	parent.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	mine = add_grid(Vector2i(4, 2))
	put(mine, &"pack", cell(0, 0))
	var view := NsInventoryView.new()
	var list := NsItemList.new()
	view.inventory = mine
	list.inventory = mine
	add_control(view, Rect2(20, 20, 0, 0), parent)
	add_control(list, Rect2(800, 20, 200, 200), parent)
	await player.double_click(point(mine, cell(0, 0)))
	await player.carry(point(mine, cell(0, 0)), OUTSIDE)
	var drawers := find_shown(NsInventoryView) + [list._rows, Overlay.of(self).drag]
	check_eq(drawers.size(), 4)
	for drawer in drawers:
		check_eq(ThemeLookup.get_filter(drawer), CanvasItem.TEXTURE_FILTER_NEAREST)
	await player.release()


func test_a_tooltip_leaves_a_bag_of_small_cells_in_sight_at_320_by_180() -> void:
	get_tree().root.size = Vector2i(320, 180)
	var view := add_small_view()
	view.theme = load(PIXEL_THEME)
	var coin := put(mine, &"coin", cell(0, 0))
	for at in [Vector2(10, 10), Vector2(230, 10), Vector2(120, 10), Vector2(120, 130)]:
		await player.move_to(Vector2(1, 1))
		view.position = at
		await hover(view, coin)
		await frames(2)
		var rect: Rect2 = find_shown(PanelContainer)[0].get_global_rect()
		check_false(rect.intersects(view.get_global_rect()), str(at, rect))
		check(Rect2(0, 0, 320, 180).encloses(rect), str(at, rect))


func test_a_large_bags_window_and_a_long_tooltip_stay_inside_480_by_270() -> void:
	get_tree().root.size = Vector2i(480, 270)
	var view := add_small_view()
	var trunk := Items._define("trunk", Vector2i.ONE)
	Items._attach(trunk, NsContainerFragment.new(), {grids = [Vector2i(30, 30)]})
	view.tooltip_opening.connect(func(_item, lines): lines.assign("a,".repeat(40).split(",")))
	await hover(view, mine.add_at(trunk, 1, cell(0, 0)))
	await frames(2)
	var rects := [find_shown(PanelContainer)[0].get_global_rect()]
	await player.double_click(point(mine, cell(0, 0)))
	var window: Control = find_shown(PanelContainer)[0]
	check_eq([window.scale, window.view.parent_id != 0], [Vector2.ONE, true])
	for rect in rects + [window.get_global_rect()]:
		check(Rect2(0, 0, 480.01, 270.01).encloses(rect), str(rect))
