extends ScriptedPlay
## Plays the example that [code]--example=NAME[/code] names, with the mouse and the keyboard, and
## prints [code]PLAYED[/code] at its end.

const APPLE := preload("res://examples/items/apple.tres")
const RUBY := preload("res://examples/items/ruby.tres")
const ORE := preload("res://examples/items/ore.tres")
const INGOT := preload("res://examples/items/ingot.tres")

var _example: Node


func _ready() -> void:
	var title := Lobby.get_argument("example")
	var scene: PackedScene = load("res://examples/%s/%s.tscn" % [title, title])
	_example = scene.instantiate()
	add_child(_example)
	# Containers lay their children out over the first frames.
	for _frame in 3:
		await get_tree().process_frame
	await call("_play_" + title)
	await finish()


func _play_hotbar() -> void:
	var backpack: NsBackpack = _example.get_node(^"Backpack")
	await tap(KEY_E)
	expect(backpack.get_slot(0).quantity == 10, "foraging to fill the first stack of apples")
	expect(backpack.get_slot(2).quantity == 3, "the other apples in the next free slot")
	await tap(KEY_3)
	await tap(KEY_F)
	expect(backpack.get_slot(2).quantity == 2, "an apple to be eaten from the selected slot")
	await tap(KEY_2)
	await tap(KEY_F)
	expect(_read(^"%Held") == "Shield" and backpack.count_item(APPLE) == 12, "an uneaten shield")
	await _carry(^"%Hotbar", Vector2i(1, 0), ^"%Hotbar", Vector2i(7, 0))
	await until(func() -> bool: return _read(^"%Held") == "Empty hand", "the shield to move")


func _play_adjacency() -> void:
	var shelf: NsBackpackGrid = _example.get_node(^"Shelf")
	var view: NsInventoryView = _example.get_node(^"%BagView")
	var ruby := shelf.get_cell_position(shelf.find_item(RUBY))
	await _carry(^"%ShelfView", ruby, ^"%BagView", Vector2i(1, 3))
	expect(view.inventory.count(RUBY) == 1, "a ruby in the bag")
	expect(_read(^"%Power") == "Power 5" and view.highlights.is_empty(), "no bonus across a corner")
	await _carry(^"%BagView", Vector2i(1, 3), ^"%BagView", Vector2i(1, 2))
	expect(_read(^"%Power") == "Power 8" and view.highlights.size() == 1, "a bonus along an edge")


func _play_furnace() -> void:
	var station: NsCraftingStation = _example.get_node(^"Furnace/Station")
	var furnace := station.inventory
	var pockets: NsBackpack = _example.get_node(^"Pockets")
	NsClock.set_speed(0.0)
	# Coal into the input, an apple into the fuel, and an ingot into the output.
	for grid in 3:
		await drag(_find_pocket(grid + 1), _find_furnace_grid(grid))
	expect(furnace.get_items().is_empty(), "each grid to refuse what is not for it")
	for grid in 2:
		await drag(_find_pocket(grid), _find_furnace_grid(grid))
	await until(station.is_working, "the fire to start")
	NsClock.advance(1.5)
	await until(func() -> bool: return _read_bar(0) == 0.5, "half an ingot")
	expect(_read_bar(1) == 0.75, "a quarter of a coal to be burnt")
	NsClock.advance(60.0)
	await until(func() -> bool: return furnace.count(INGOT) == 4, "four ingots from two coals")
	expect(furnace.count(ORE) == 1 and not station.is_working(), "the last ore to wait for fuel")
	await drag(_find_furnace_grid(2), _find_pocket(3))
	await until(func() -> bool: return pockets.count_item(INGOT) == 5, "the ingots in the pockets")


func _find_pocket(slot: int) -> Vector2:
	return _find_point(^"%PocketsView", Vector2i(slot, 0))


func _find_furnace_grid(grid: int) -> Vector2:
	var panel: NsCraftingPanel = _example.get_node(^"%FurnacePanel")
	return _find_point(_example.get_path_to(panel.get_views()[0]), Vector2i.ZERO, grid)


# The progress comes first, and then the fuel.
func _read_bar(index: int) -> float:
	var bar: ProgressBar = _example.find_children("*", "ProgressBar", true, false)[index]
	return snappedf(bar.value, 0.125)


func _read(label: NodePath) -> String:
	return (_example.get_node(label) as Label).text


func _carry(source: NodePath, from: Vector2i, target: NodePath, to: Vector2i) -> void:
	await drag(_find_point(source, from), _find_point(target, to))


func _find_point(view_path: NodePath, cell: Vector2i, grid := 0) -> Vector2:
	var view: NsInventoryView = _example.get_node(view_path)
	var center := view.get_location_rect(NsLocation.on_grid(0, grid, cell)).get_center()
	return view.get_global_transform_with_canvas() * center
