extends Node
## The saved game of the start benchmark, and the engine's own nodes to compare with.

const Measure := preload("measure.gd")
const Stash := preload("../stash.gd")
const CHESTS := 20_000
const STACKS := 5
const DROPS := 8_000

var _kinds: Array[ItemDefinition] = []


func _init() -> void:
	for index in STACKS:
		_kinds.append(Stash.define(&"kind_%d" % index, Vector2i.ONE, 100))


## The chests are copies of one file, since 20,000 real writes would each wait for the disk.
func write_game(folder: String) -> Dictionary:
	NsSaveGame.open(folder)
	var chest := _add_saved(NsBackpack.new(), _key(0)) as NsBackpack
	for kind in _kinds:
		chest.add_item(kind, 7)
	var spawner := _add_saved(NsWorldItemSpawner.new(), "ground") as NsWorldItemSpawner
	for index in DROPS:
		spawner.spawn_item(_kinds[index % STACKS], 3, _place(index))
	var save: NsBackpackSave = chest.get_child(0)
	Measure.require(save.save_now() and spawner.get_child(0).save_now(), "the game is saved")
	var text := FileAccess.get_file_as_string(save.get_file_path())
	var namer := NsBackpackSave.new()
	for index in range(1, CHESTS):
		namer.key = _key(index)
		var file := FileAccess.open(namer.get_file_path(), FileAccess.WRITE)
		file.store_string(text.replace(_key(0), namer.key))
	namer.free()
	NsSaveGame.close()
	return {}


func load_chests(folder: String) -> Dictionary:
	var start := func() -> void:
		NsSaveGame.open(folder)
		for index in CHESTS:
			_add_saved(NsBackpack.new(), _key(index))
	var cost := await _measure(start)
	var is_full := func(chest: NsBackpack) -> bool: return chest.count_item(_kinds[-1]) == 7
	Measure.require(get_children().all(is_full), "every chest has its items")
	return cost


func add_bare_chests(folder: String) -> Dictionary:
	var files := DirAccess.get_files_at(folder)
	var start := func() -> void:
		for index in CHESTS:
			var chest := Node.new()
			chest.add_child(Node.new())
			add_child(chest)
			FileAccess.get_file_as_bytes(folder.path_join(files[index]))
	return await _measure(start)


func load_ground(folder: String) -> Dictionary:
	NsSaveGame.open(folder)
	var spawner := NsWorldItemSpawner.new()
	var cost := await _measure(_add_saved.bind(spawner, "ground"))
	var is_shown := func(item: Node) -> bool: return item.get_child_count(true) >= 2
	var shown := spawner.get_world_items().filter(is_shown)
	Measure.require(shown.size() == DROPS, "every item has its looks and its shape")
	return cost


func add_bare_bodies() -> Dictionary:
	var start := func() -> void:
		var mesh := BoxMesh.new()
		var box := BoxShape3D.new()
		box.size = Vector3.ONE * 0.3
		for index in DROPS:
			var body := RigidBody3D.new()
			var looks := MeshInstance3D.new()
			var shape := CollisionShape3D.new()
			body.position = _place(index)
			looks.mesh = mesh
			shape.shape = box
			body.add_child(looks)
			body.add_child(shape)
			add_child(body)
	return await _measure(start)


func _measure(action: Callable) -> Dictionary:
	var bytes := Measure.resident_bytes()
	var microseconds := await Measure.time_frame(action)
	return {"milliseconds": microseconds / 1000.0, "bytes": Measure.resident_bytes() - bytes}


func _add_saved(node: Node, key: String) -> Node:
	var save := NsBackpackSave.new()
	save.key = key
	node.add_child(save)
	add_child(node)
	return node


func _key(index: int) -> String:
	return "chest/%d" % index


func _place(index: int) -> Vector3:
	return Vector3(index % 100, 0.0, floori(index / 100.0))
