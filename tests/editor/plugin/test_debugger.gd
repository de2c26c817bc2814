@tool
extends "../editor_test_case.gd"
## Runs a server and a client under the editor's debugger, and works in the tab of each.

const Game := preload("../debugged_game.gd")

const GAME := "res://game.tscn"
const PATIENT := 60.0

var _port := 0
var _games := []


func after_each() -> void:
	_stop_games()
	await super()


func test_each_peer_shows_its_game_and_only_the_server_changes_it() -> void:
	set_timeout(400)
	_make_game()
	_open_debug_server()
	var server := await _start("--host")
	await _until_rows(server, "Inventory", "Game/Chest|server|3|")
	await _select(server, "Inventory", "Game/Chest")
	await _until_rows(server, "Item", 'Gem|7|gem|grid 0 at 0, 0|{ "cut": "[b]rose[/b]" }')
	check_has(_rows(server, "Item"), "\n\tKnife|1|knife|grid 0 at 0, 0|durability 75.0")
	check_eq(_rows(server, "Key"), "chest|Game/Chest|waiting to be written\n")
	check_eq(_pages(server).get_tab_title(2), "Saves (1 waiting)")

	var client := await _start("--join")
	await _show(server)
	await _until_rows(server, "Time", "|gem|OK, moved 3")
	var requests := _rows(server, "Time").split("\n")
	check_has(requests[0], 'Game/Agent #3|Transfer(source: "Game/Chest"')
	check_has(requests[2], "|client ")
	check_has(requests[2], "|%d: " % NsRefusal.NO_ACCESS)
	check_has(_rows(server, "Inventory"), "Game/Bag|server|1|owned by client ")

	await _give(server, "gme", 'The game has no item with the id "gme".')
	_click_in_session(server, "Break")
	await _give(server, "knife", "Waiting for the game's next frame.")
	await _select(server, "Inventory", "Game/Bag")
	await _until_rows(server, "Item", "Gem|3|")
	check_has(_rows(server, "Inventory"), "Game/Chest|server|3|", "it looks, but changes nothing")
	_click_in_session(server, "Continue")
	await until(func(): return "Gave 1 knife." in read(server))
	await _select(server, "Inventory", "Game/Chest")
	await _until_rows(server, "Item", "Gem|4|")
	await _select(server, "Item", "Gem")
	await press("Remove", server)
	await until(func(): return "Removed 1 gem." in read(server))
	await _until_rows(server, "Item", "Gem|3|")

	await _show(client)
	await _until_rows(client, "Time", "|here|Game/Agent #3|")
	await _select(client, "Inventory", "Game/Chest")
	await _until_rows(client, "Item", "Gem|3|")
	check_has(_rows(client, "Item"), "durability 100.0", "what the server was given")
	check_has(read(client), "Only the server can change this inventory.")
	check(find_shown("Button", client).any(func(it): return it.text == "Give" and it.disabled))
	# The game refuses by itself, whatever the editor sends.
	client.message_made.emit("give", [_table(client, "Inventory").get_selected_key(), "gem", 1])
	find_all("give_bar", client)[0].show_result("", true)
	await until(func(): return "Only the server" in read(client))

	_stop_games()
	await until(func(): return "Run the game" in read(client))
	check_has(_rows(client, "Item"), "Gem|3|", "the last view stays")


func _make_game() -> void:
	var pouch := NsContainerFragment.new()
	pouch.grids = [Vector2i(2, 2)]
	var fragments := {"gem": [], "pouch": [pouch], "knife": [NsDurabilityFragment.new()]}
	for id: String in fragments:
		var item := ItemDefinition.new()
		item.max_stack = 10 if id == "gem" else 1
		item.fragments.assign(fragments[id])
		save(item, id)
	var root: Node = own(Node.new())
	root.name = "Game"
	root.set_script(Game)
	var scene := PackedScene.new()
	scene.pack(root)
	ResourceSaver.save(scene, GAME)


func _open_debug_server() -> void:
	# Other editors may be running their tests.
	var probe := TCPServer.new()
	probe.listen(0, "127.0.0.1")
	_port = probe.get_local_port()
	probe.stop()
	EditorInterface.get_editor_settings().set_setting("network/debug/remote_port", _port)
	for menu: PopupMenu in get_tree().root.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == "Keep Debug Server Open":
				menu.id_pressed.emit(menu.get_item_id(index))


## Starts the game with no window, and shows the tab of its session.
func _start(role: String) -> Control:
	var arguments := ["--path", ProjectSettings.globalize_path("res://"), "--headless", GAME]
	arguments += ["--max-fps", "30", "--remote-debug", "tcp://127.0.0.1:%d" % _port, "--", role]
	_games.append(OS.create_process(OS.get_executable_path(), arguments))
	await until(func(): return find_all("debugger_tab").size() == _games.size(), role, PATIENT)
	var tab: Control = find_all("debugger_tab")[-1]
	await _show(tab)
	await _until_rows(tab, "Inventory", "Game/Chest")
	return tab


func _stop_games() -> void:
	for game in _games.filter(OS.is_process_running):
		OS.kill(game)
	_games.clear()


func _show(tab: Control) -> void:
	var node: Node = tab
	while not node.is_class("EditorDebuggerNode"):
		if node.get_parent() is TabContainer:
			node.show()
		node = node.get_parent()
	if node.is_class("EditorDock"):  # From Godot 4.6 on.
		node.make_visible()
	else:
		find("plugin").make_bottom_panel_item_visible(node)
	node.custom_minimum_size.y = 320
	await frames(3)


func _click_in_session(tab: Control, tooltip: String) -> void:
	for button: Button in tab.get_parent().find_children("*", "Button", true, false):
		if button.tooltip_text == tooltip:
			button.pressed.emit()


func _pages(tab: Control) -> TabContainer:
	return tab.find_children("*", "TabContainer", true, false)[0]


func _table(tab: Control, first_title: String) -> Tree:
	var is_it := func(it): return it.get_column_title(0) == first_title
	return find_all("live_table", tab).filter(is_it)[0]


func _rows(tab: Control, first_title: String) -> String:
	return _lines(_table(tab, first_title).get_root(), "")


func _lines(parent: TreeItem, indent: String) -> String:
	var text := ""
	for line in parent.get_children():
		var cells := range(line.get_tree().columns).map(line.get_text)
		text += "%s%s\n%s" % [indent, "|".join(cells), _lines(line, indent + "\t")]
	return text


func _until_rows(tab: Control, first_title: String, part: String) -> void:
	if not await until(func(): return part in _rows(tab, first_title), part, PATIENT):
		fail(_rows(tab, first_title))


func _select(tab: Control, first_title: String, text: String) -> void:
	var table := _table(tab, first_title)
	for line in table.get_root().get_children():
		if line.get_text(0) == text:
			await drag(table, [table.get_item_area_rect(line, 0).get_center()])


func _give(tab: Control, id: String, answer: String) -> void:
	await type(find_shown("LineEdit", find_all("give_bar", tab)[0])[0], id)
	await press("Give", tab)
	await until(func(): return answer in read(tab), answer)
