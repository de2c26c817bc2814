extends TestCase
## The mouse mode around a screen. It is here because only a real window has one.


func before_each() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_HIDDEN


func after_each() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func test_the_mode_comes_back_when_the_last_screen_closes() -> void:
	var screens := [add(NsInventoryScreen.new()), add(NsInventoryScreen.new())]
	for screen in screens:
		screen.open()
	screens[0].close()
	check_eq(Input.mouse_mode, Input.MOUSE_MODE_VISIBLE)
	screens[1].free()
	check_eq(Input.mouse_mode, Input.MOUSE_MODE_HIDDEN)


func test_a_mode_that_the_game_chose_meanwhile_stays() -> void:
	var screen: NsInventoryScreen = add(NsInventoryScreen.new())
	screen.open()
	Input.mouse_mode = Input.MOUSE_MODE_CONFINED
	screen.close()
	check_eq(Input.mouse_mode, Input.MOUSE_MODE_CONFINED)
