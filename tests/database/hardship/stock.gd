extends SceneTree
## Gives each player of the hardship test coins, two gems, and a bag with a gem and coins in it.

const Kit := preload("../../support/save_kit.gd")
const Player := preload("player.gd")
const Supervisor := preload("../../harness/supervisor.gd")

var _stocked := 0


func _initialize() -> void:
	await process_frame
	if not NsSaveGame.open(Supervisor.arguments("address")[0]):
		quit(1)
		return
	var players := int(Supervisor.arguments("players")[0])
	for number in players:
		var player := Player.new(number)
		player.save.loaded.connect(_stock.bind(player.inventory).unbind(1))
		root.add_child(player)
	while _stocked < players:
		await process_frame
	if await NsSaveGame.flush().finished:
		print("STOCKED")
	quit()


func _stock(inventory: NsInventory) -> void:
	_stocked += 1
	inventory.add(Kit.item("coin"), 120)
	inventory.add(Kit.item("gem"), 2)
	inventory.add_at(Kit.item("bag"), 1, NsLocation.on_grid(0, 0, Vector2i(4, 0)))
	var bag := inventory.get_slot_item(4).id
	inventory.add_at(Kit.item("gem"), 1, NsLocation.on_grid(bag, 0, Vector2i(0, 0)))
	inventory.add_at(Kit.item("coin"), 30, NsLocation.on_grid(bag, 0, Vector2i(1, 0)))
