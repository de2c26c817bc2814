# gdlint: disable=max-public-methods
extends NetworkTestCase
## The base of the UI tests: a player, a window, and ways to read what is on the screen.

const Overlay := preload("res://addons/ns_backpack/ui/internal/overlay.gd")
const Items := preload("ui_items.gd")
const Player := preload("ui_player.gd")

const OUTSIDE := Vector2(1270, 8)

var player: Player
var agent: NsBackpackAgent
var screen: NsInventoryScreen
## The player's inventory, and a chest's.
var mine: NsInventory
var chest: NsInventory


class Hero:
	extends NsBackpackAgent

	var actions := []

	func _handle_action(action: StringName, item: NsItem, _args: Dictionary) -> int:
		actions.append([action, item.id])
		return OK


func before_each() -> void:
	get_tree().root.size = Vector2i(1280, 720)
	get_tree().root.notification(NOTIFICATION_VP_MOUSE_ENTER)
	player = add(Player.new())
	await player.move_to(OUTSIDE)


func after_each() -> void:
	var overlay := Overlay.find(self)
	if overlay:
		overlay.requests._audio_player.stop()
		overlay.queue_free()


func add_grid(size: Vector2i, grid_name := "Grid", parent: Node = self) -> NsInventory:
	var grid := NsBackpackGrid.new()
	grid.name = grid_name
	grid.grid_width = size.x
	grid.slot_count = size.x * size.y
	parent.add_child(own(grid), true)
	return grid.inventory


func add_view(inventory: NsInventory, at := Vector2(20, 20)) -> NsInventoryView:
	var view := NsInventoryView.new()
	view.backpack = inventory.backpack
	view.position = at
	return add(view)


func add_scrolled_view(inventory: NsInventory) -> NsInventoryView:
	var scroller: ScrollContainer = add(ScrollContainer.new())
	scroller.size = Vector2(480, 440)
	var view := NsInventoryView.new()
	view.inventory = inventory
	scroller.add_child(view)
	return view


## A hero with 5×4 pockets and three equipment slots, and a 6×5 chest.
func add_level() -> void:
	Items.find(&"coin")
	var body := Node3D.new()
	body.name = "Body"
	var pockets := NsBackpackGrid.new()
	pockets.name = "Pockets"
	pockets.grid_width = 5
	pockets.slot_count = 20
	pockets.equipment_slots = [&"head", &"back", &"weapon"]
	pockets.max_weight = 30.0
	body.add_child(pockets)
	agent = Hero.new()
	agent.name = "Agent"
	agent.backpacks = [pockets]
	body.add_child(agent)
	add(body)
	mine = pockets.inventory
	var crate := Node3D.new()
	crate.name = "OldChest"
	chest = add_grid(Vector2i(6, 5), "Grid", add(crate))


func add_screen() -> void:
	screen = NsInventoryScreen.new()
	screen.agent = agent
	add(CanvasLayer.new()).add_child(screen)


func add_spawner() -> void:
	var spawner := NsWorldItemSpawner.new()
	spawner.name = "Spawner"
	add(spawner)


func open_chest() -> void:
	agent.request_open(chest)
	await until(func(): return screen.is_open() and agent.get_loot() == chest)
	await frames(4)


func cell(x: int, y: int, turns := 0, parent_id := 0) -> NsLocation:
	return NsLocation.on_grid(parent_id, 0, Vector2i(x, y), turns)


func slot(slot_name: StringName, parent_id := 0) -> NsLocation:
	return NsLocation.in_slot(parent_id, slot_name)


func put(inventory: NsInventory, item: StringName, location: NsLocation, quantity := 1) -> int:
	var id := inventory.add_at(Items.find(item), quantity, location)
	check_ne(id, 0, "adding " + item)
	return id


func check_at(inventory: NsInventory, id: int, location: NsLocation) -> void:
	var item := inventory.get_item(id)
	check_eq(describe(item.location) if item else "not there", describe(location))


func describe(location: NsLocation) -> String:
	return str(
		[location.parent_id, location.slot, location.grid, location.position, location.rotation]
	)


## The last visible view that shows a place, or null.
func find_view(inventory: NsInventory, location: NsLocation) -> NsInventoryView:
	var found: NsInventoryView = null
	for view in find_shown(NsInventoryView):
		if view.inventory == inventory and view.get_location_rect(location).has_area():
			found = view
	return found


## The middle of a place, in the window.
func point(inventory: NsInventory, location: NsLocation) -> Vector2:
	var view := find_view(inventory, location)
	return view.get_global_transform_with_canvas() * view.get_location_rect(location).get_center()


func find_shown(type: Variant, node: Node = get_tree().root) -> Array:
	var found := []
	if is_instance_of(node, type) and node.is_visible_in_tree():
		found.append(node)
	for child in node.get_children(true):
		found.append_array(find_shown(type, child))
	return found


## The text of every visible label and button.
func read_screen() -> Array:
	return (find_shown(Label) + find_shown(Button)).map(func(control): return control.text)


func click_button(text: String) -> void:
	var buttons := find_shown(Button).filter(func(button): return button.text == text)
	if check_false(buttons.is_empty(), "a button named " + text):
		await player.click(get_middle(buttons[-1]))


func get_middle(control: Control) -> Vector2:
	return control.get_global_transform_with_canvas() * (control.size / 2.0)


func choose(inventory: NsInventory, location: NsLocation, entry: String) -> void:
	await player.click(point(inventory, location), MOUSE_BUTTON_RIGHT)
	await click_button(entry)


func is_dragging() -> bool:
	return find_shown(NsInventoryView).any(func(view): return view.is_dragging())


func get_sound() -> AudioStream:
	return Overlay.of(self).requests._audio_player.stream


func count_ghosts() -> int:
	return Overlay.of(self).requests.get_pending().size()


## The count that is drawn on an item.
func read_count(inventory: NsInventory, id: int) -> String:
	return find_view(inventory, inventory.get_item(id).location)._item_layer.get_tile(id).count
