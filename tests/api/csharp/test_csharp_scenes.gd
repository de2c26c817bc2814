extends "res://support/look_case.gd"
## The UI finds the members of a game's scenes under their C# names.

const CSharp := preload("res://support/csharp_script.gd")
const TextFormat := preload("res://addons/ns_backpack/ui/internal/style/text_format.gd")

const TILE := """extends Control
var View: Control
var Location: RefCounted
var Price: String
var seen := []
func SetItem(item: RefCounted) -> void: seen = [item.id, View, Location.position, Price]
"""


func test_a_tile_gets_its_variables_and_then_its_item() -> void:
	mine = add_grid(Vector2i(4, 2))
	var view := add_view(mine)
	view.price_of = func(_item): return "5 g"
	view.tile_scene = make_scene(TILE)
	var coin := put(mine, &"coin", cell(1, 0))
	await frames(2)
	check_eq(find_shown(ColorRect, view)[0].seen, [coin, view, Vector2i(1, 0), "5 g"])

	view.tile_scene = make_scene("extends Control\nvar Item: RefCounted")
	await frames(2)
	check_eq(find_shown(ColorRect, view)[0].Item.id, coin)


func test_a_chest_and_a_player_are_called_by_their_display_names() -> void:
	var body: Node = add(CSharp.attach(Node.new(), 'var DisplayName := "Old Tom"'))
	var backpack := NsBackpack.new()
	body.add_child(backpack)
	var other := NsBackpackAgent.new()
	other.backpacks = [backpack]
	body.add_child(other)
	check_eq(TextFormat.get_loot_name(backpack.inventory), "Old Tom")
	check_eq(own(NsTradePanel.new()).get_player_name(other), "Old Tom")
