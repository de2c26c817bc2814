extends "input_case.gd"
## The base of the tests of panels: a player in a town, and ways to read and work a list.

const RowList := preload("res://addons/ns_backpack/ui/internal/panels/row_list.gd")
const Town := preload("town_kit.gd")


func before_each() -> void:
	await super()
	NsClock.set_speed(0.0)
	Town.item("copper")


## A body named so, whose Agent has a Bag of 12 slots and a Trade.
func add_player(player_name: String, its_agent := NsBackpackAgent.new()) -> NsBackpackAgent:
	var body := Town.player(12, "", its_agent)
	body.name = player_name
	add(body)
	if not agent:
		agent = its_agent
		mine = body.get_node("Bag").inventory
	return its_agent


func add_place(place_name: String, backpack: Node) -> NsInventory:
	var place := Town.placed(backpack)
	place.name = place_name
	add(place)
	return backpack.inventory


## Puts a panel beside a view of the player's bag.
func add_lone(panel: NsInventoryPanel) -> NsInventoryPanel:
	add_view(mine).agent = agent
	panel.agent = agent
	panel.position = Vector2(600, 20)
	panel.size = Vector2(340, 500)
	return add(panel)


func open(inventory: NsInventory) -> void:
	agent.request_open(inventory)
	await until(func(): return agent.get_loot() == inventory)
	await frames(4)


func stock(inventory: NsInventory, counts: Dictionary) -> void:
	for id: String in counts:
		check_eq(inventory.add(Town.item(id), counts[id]), 0, id)


func count(inventory: NsInventory, id: String) -> int:
	return inventory.count(Town.item(id))


func point_at(inventory: NsInventory, id: String) -> Vector2:
	return point(inventory, inventory.get_item(Town.find(inventory, id)).location)


func find_list() -> RowList:
	return find_shown(RowList)[-1]


## The texts of each row of the last list, joined by bars.
func read_rows() -> Array:
	var list := find_list()
	return range(list.count).map(func(index): return "|".join(list.row_of.call(index).texts))


## The middle of the row that begins with [param text].
func row(text: String) -> Vector2:
	var index := read_rows().find_custom(func(line): return line.begins_with(text))
	check_ne(index, -1, "a row named " + text)
	var list := find_list()
	return list.get_global_transform_with_canvas() * list.get_row_rect(index).get_center()


func find_button(text: String) -> Button:
	return find_shown(Button).filter(func(button): return button.text == text).pop_back()


func get_focused() -> Control:
	return get_viewport().gui_get_focus_owner()


func check_refused(code: int) -> void:
	await until(func(): return NsRefusal.describe(code) in read_screen(), "a toast")
