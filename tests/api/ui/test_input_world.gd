extends "res://support/input_case.gd"
## An item falls to the ground only over the game world.

const SPOT := Vector2(800, 500)
const AROUND_SPOT := Rect2(750, 480, 100, 40)
const WHOLE := Rect2(0, 0, 1280, 720)

var view: NsInventoryView
var hud: CanvasLayer


class Minimap:
	extends Control

	func _draw() -> void:
		draw_rect(Rect2(Vector2.ZERO, size), Color.GREEN)


func before_each() -> void:
	await super()
	add_level()
	add_spawner()
	hud = add(CanvasLayer.new())
	view = add_agents_view(mine)
	view.reparent(hud)
	await frames(2)


func falls_at(at: Vector2) -> bool:
	var apple := put(mine, &"apple", cell(0, 0))
	await player.drag(point(mine, cell(0, 0)), at)
	var has_fallen := mine.get_item(apple) == null
	if not has_fallen:
		mine.remove(apple)
	return has_fallen


func ignoring_mouse(control: Control) -> Control:
	control.mouse_filter = Control.MOUSE_FILTER_IGNORE
	return control


func test_nothing_falls_over_a_games_own_controls() -> void:
	var label := Label.new()
	label.text = "Health"
	var controls := [Button.new(), Panel.new(), LineEdit.new(), label, TextureRect.new()]
	controls += [ignoring_mouse(ProgressBar.new()), ignoring_mouse(Minimap.new())]
	for control in controls + [SubViewportContainer.new()]:
		add_control(control, AROUND_SPOT, hud)
		check_false(await falls_at(SPOT), control.get_class())
		control.hide()
	check(await falls_at(SPOT), "once they are hidden")


func test_nothing_falls_over_a_touch_screens_button() -> void:
	var button := TouchScreenButton.new()
	button.texture_normal = PlaceholderTexture2D.new()
	button.texture_normal.size = AROUND_SPOT.size
	button.position = AROUND_SPOT.position
	hud.add_child(button)
	check_false(await falls_at(SPOT))
	button.hide()
	check(await falls_at(SPOT))


func test_layouts_vignettes_and_what_stands_in_the_world_are_no_interface() -> void:
	var root := add_control(Control.new(), WHOLE, hud)
	hud.move_child(root, 0)
	add_control(VBoxContainer.new(), AROUND_SPOT, root)
	add_control(ignoring_mouse(ColorRect.new()), WHOLE, hud)
	add_control(Label.new(), AROUND_SPOT, add(Node2D.new())).text = "A name above a head"
	add_control(Panel.new(), AROUND_SPOT, hud).add_to_group(NsInventoryInput.WORLD_GROUP)
	check(await falls_at(SPOT))


func test_nothing_falls_in_the_gap_between_two_panels_or_outside_the_window() -> void:
	add_control(Panel.new(), Rect2(600, 400, 194, 200), hud)
	add_control(Panel.new(), Rect2(806, 400, 194, 200), hud)
	check_eq([await falls_at(SPOT), await falls_at(Vector2(1400, 300))], [false, false])


func test_nothing_falls_between_the_panels_of_the_screen() -> void:
	view.hide()
	add_screen()
	await open_chest()
	var left := point(mine, cell(4, 3))
	var right := point(chest, cell(0, 0))
	var apple := put(mine, &"apple", cell(0, 0))
	await player.carry(point(mine, cell(0, 0)), left)
	for x in range(left.x, right.x, 6):
		await player.move_to(Vector2(x, 500))
		check_eq(Overlay.of(self).drag.site.is_world, false, str(x))
	await player.release()
	check_eq([count_dropped(), mine.get_item(apple) != null], [0, true])


func test_nothing_falls_over_a_window_or_a_control_that_appears_mid_drag() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	await player.carry(point(mine, cell(0, 0)), SPOT)
	check_has(read_screen(), "Drop")
	add_control(Panel.new(), AROUND_SPOT, hud)
	await player.release()
	check_at(mine, apple, cell(0, 0))
	mine.remove(apple)
	var window := Window.new()
	window.unfocusable = true
	window.position = Vector2i(900, 100)
	add(window)
	check_false(await falls_at(Vector2(950, 150)))


func test_a_viewport_that_shows_the_world_is_the_world_but_for_its_own_controls() -> void:
	var frame := add_control(SubViewportContainer.new(), WHOLE)
	frame.stretch = true
	frame.stretch_shrink = 2
	var inner := SubViewport.new()
	frame.add_child(inner)
	add_control(Panel.new(), Rect2(375, 240, 50, 20), inner)
	check_eq([await falls_at(SPOT), await falls_at(Vector2(1000, 200))], [false, true])


func test_the_key_drops_neither_a_pinned_item_nor_in_a_chord() -> void:
	var apple := put(mine, &"apple", cell(0, 0))
	await player.move_to(point(mine, cell(0, 0)))
	await player.set_key(KEY_CTRL, true)
	await player.type([KEY_G])
	await player.set_key(KEY_CTRL, false)
	mine.set_pinned(apple, true)
	await player.type([KEY_G])
	check_eq([count_dropped(), list_toasts()], [0, [NsRefusal.describe(NsRefusal.PINNED)]])


func test_a_menu_that_begins_with_drop_selects_nothing() -> void:
	put(mine, &"plank", cell(0, 0))
	await click_at_once(point(mine, cell(0, 0)), MOUSE_BUTTON_RIGHT)
	await player.type([KEY_ENTER])
	check_eq(count_dropped(), 0)
	await player.type([KEY_DOWN, KEY_ENTER])
	check_eq(count_dropped(), 1)
