extends RefCounted
## Items and nodes for the tests of saving.


## Makes the items known in this process.
static func register_items() -> void:
	if NsCatalog.find(&"save_coin"):
		return
	var pockets := NsContainerFragment.new()
	pockets.grids = [Vector2i(2, 2)]
	define(&"save_coin", 99)
	define(&"save_gem")
	define(&"save_bag", 1, [pockets])


## Makes and registers a definition.
static func define(id: StringName, max_stack := 1, fragments := []) -> ItemDefinition:
	var definition := ItemDefinition.new()
	definition.id = id
	definition.max_stack = max_stack
	definition.fragments.assign(fragments)
	NsCatalog.register(definition)
	return definition


## The definition of a coin, gem or bag.
static func item(kind: String) -> ItemDefinition:
	register_items()
	return NsCatalog.find("save_" + kind)


## A backpack with the children Save and Agent. It starts with one coin.
static func make_body(key: String, save := NsBackpackSave.new()) -> NsBackpack:
	var backpack := NsBackpack.new()
	var start := NsStartItem.new()
	start.item = item("coin")
	backpack.start_items = [start]
	save.name = "Save"
	save.key = key
	backpack.add_child(save)
	var agent := NsBackpackAgent.new()
	agent.name = "Agent"
	agent.backpacks = [backpack]
	backpack.add_child(agent)
	return backpack


## A backpack with the child Save, and no agent. It starts with [param start_coins].
static func make_chest(key: String, start_coins := 0) -> NsBackpack:
	var chest := make_body(key)
	chest.get_node("Agent").free()
	chest.start_items[0].quantity = start_coins
	if start_coins == 0:
		chest.start_items = []
	return chest


## A save node that is named Save.
static func make_save(key: String) -> NsBackpackSave:
	var save := NsBackpackSave.new()
	save.name = "Save"
	save.key = key
	return save


## A spawner with the child Save.
static func make_ground(key: String) -> NsWorldItemSpawner:
	return _with_save(NsWorldItemSpawner.new(), key)


## A world item as a level's author places it, with the child Save.
static func make_placed_coins(key: String, quantity: int) -> NsWorldItem2D:
	var pile := NsWorldItem2D.new()
	pile.definition = item("coin")
	pile.quantity = quantity
	return _with_save(pile, key)


## Makes a scene of a node and all under it, and frees them.
static func pack(root: Node) -> PackedScene:
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


## How many of a kind are in a backpack or a world item, or on a spawner's ground.
static func count(node: Node, kind := "coin") -> int:
	var total := 0
	for holder: Node in node.get_world_items() if node is NsWorldItemSpawner else [node]:
		total += holder.inventory.count(item(kind))
	return total


## The file of a key.
static func path_of(key: String) -> String:
	var save := NsBackpackSave.new()
	save.key = key
	var path := save.get_file_path()
	save.free()
	return path


## Writes the file of a key, as a person would.
static func write(key: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path_of(key).get_base_dir())
	FileAccess.open(path_of(key), FileAccess.WRITE).store_string(text)


## The text in the file of a key; empty if there is none.
static func read(key: String) -> String:
	return FileAccess.get_file_as_string(path_of(key))


## How many of a kind are in the file of a key; -1 if there is none.
static func count_stored(key: String, kind: String) -> int:
	register_items()
	var reader := NsBackpack.new()
	reader.replicated = false
	var is_read := reader.inventory.deserialize(read(key)).ok
	var total := count(reader, kind) if is_read else -1
	reader.free()
	return total


## A save of some coins.
static func coins(quantity: int) -> String:
	return '(version: 1, items: [(item: "save_coin", quantity: %d, at: (0, 0))])' % quantity


static func _with_save(node: Node, key: String) -> Node:
	node.add_child(make_save(key))
	return node
