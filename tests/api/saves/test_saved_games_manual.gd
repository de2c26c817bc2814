extends "res://support/save_case.gd"
## Plays the game of docs/saved-games.md.

const Manual := preload("res://support/manual.gd")
const HERE := Vector2(30, 40)
const THERE := Vector2(-5, 8)

var game: Node
var player: NsBackpack
var was_open_for_player := false


func test_built_chests_outlast_a_journey_a_restart_and_a_slot() -> void:
	await _start()
	check_false(game.quick_load())
	check(hand_over(game.level.get_node("Store"), player))
	check(hand_over(player, game.build_chest(HERE).get_node("Backpack")))
	game.enter("mine")
	game.build_chest(THERE)
	check(game.quick_save())
	check_eq(await _built_chests(), [[THERE, 0]])

	game.free()
	await _start()
	check_eq([game.level_name, await _built_chests()], ["mine", [[THERE, 0]]])
	check(game.demolish(game.level.get_child(1)))
	game.build_chest(HERE)
	game.enter("farm")
	check_eq(await _built_chests(), [[HERE, 21]])
	check_false(game.demolish(game.level.get_child(1)), "it is not empty")
	check(hand_over(game.level.get_child(1).get_node("Backpack"), player))
	check(game.demolish(game.level.get_child(1)))
	game.enter("farm")
	check_eq(await _built_chests(), [])
	game.build_chest(THERE)

	check(game.quick_load())

	check_eq([game.level_name, await _built_chests()], ["mine", [[THERE, 0]]])
	check(game.quick_load())
	check_eq(await _built_chests(), [[THERE, 0]], "the level may replace itself")
	game.enter("farm")
	check_eq(await _built_chests(), [[HERE, 21]])
	check_eq([Kit.count(player), Kit.count(game.level.get_node("Store"))], [0, 0])


func test_the_game_is_open_before_the_player_loads() -> void:
	await _start()
	check(was_open_for_player)


func test_the_page_has_no_other_sample() -> void:
	check_eq(Manual.samples("saved-games").size(), 1)


func _start() -> void:
	NsSaveGame.close()
	game = Manual.make("saved-games", "build_chest")
	for level_name: String in ["farm", "mine"]:
		game.levels[level_name] = _scene_with(Kit.make_chest(level_name, 20), "Store")
	game.chest_scene = _scene_with(Kit.make_chest(""), "Backpack")
	player = Kit.make_body("player")
	player.ready.connect(func(): was_open_for_player = NsSaveGame.is_open())
	game.add_child(player)
	add(game)
	await frames(2)


func _scene_with(child: Node, child_name: String) -> PackedScene:
	var root := Node2D.new()
	child.name = child_name
	root.add_child(child)
	return Kit.pack(root)


## The position and the coins of each.
func _built_chests() -> Array:
	await frames(3)
	var describe := func(chest: Node2D) -> Array:
		return [chest.position, Kit.count(chest.get_node("Backpack"))]
	return game.level.get_children().slice(1).map(describe)
