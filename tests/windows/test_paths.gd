extends "res://support/save_case.gd"
## The folders and files that a player on Windows has.


func test_each_process_of_the_tests_has_a_user_folder_of_its_own() -> void:
	check_eq(OS.get_name(), "Windows")
	check_has(OS.get_user_data_dir(), "/runner/")


func test_a_folder_may_have_backslashes_any_letters_and_a_long_path() -> void:
	var absolute := ProjectSettings.globalize_path(folder)
	var deep := "/".join(["d".repeat(100), "e".repeat(100), "f".repeat(100)])
	for path in [absolute.replace("/", "\\"), folder + "/Zoë 存档", folder.path_join(deep)]:
		check_eq(_add_a_coin_in(path), 1, path)
		check_eq(_add_a_coin_in(path), 2, path)


func test_a_folder_is_the_same_in_any_case() -> void:
	check_eq(_add_a_coin_in(folder + "/World"), 1)
	check_eq(_add_a_coin_in(folder + "/WORLD"), 2)


func test_a_folder_that_windows_forbids_is_refused_by_name() -> void:
	expect_error("what?")
	check_false(NsSaveGame.open(folder + "/what?"))


func test_a_save_that_notepad_has_rewritten_loads() -> void:
	Kit.write("a", "\ufeff" + Kit.coins(5).replace(", ", ",\r\n") + "\r\n")
	check_eq(Kit.count(add_chest("a")), 5)


## Plays a game in a folder, and returns how many coins its chest then has.
func _add_a_coin_in(path: String) -> int:
	check(NsSaveGame.open(path), path)
	var chest := add_chest("con")
	chest.add_item(coin)
	var coins := Kit.count(chest)
	chest.free()
	NsSaveGame.close()
	return coins
