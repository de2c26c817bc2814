extends Node
## A game of two levels that plays itself by a seed, and accounts for every coin.
##
## The game's data says how many coins were made or destroyed, so the sum can be checked after a
## crash. While the process lives, each key must also come back exactly as it was left.

const Kit := preload("save_kit.gd")
const GAME := "user://game"
const SLOT := "user://slot"
const LEVELS := ["farm", "mine"]
## What the children of a new level have.
const START := {"Chest": 40, "Pile": 5, "Ground": 0}
const STEPS := {
	"_transfer": 6,
	"_hand_over": 2,
	"_mint": 2,
	"_drop": 4,
	"_take_drop": 4,
	"_build": 1,
	"_demolish": 1,
	"_reparent": 1,
	"_travel": 3,
	"_pause": 1,
	"_die": 1,
	"_save_now": 1,
	"_save_slot": 1,
	"_load_slot": 1,
	"_reopen": 1,
}

var steps_taken := 0

var _test: TestCase
var _random := RandomNumberGenerator.new()
var _coin := Kit.item("coin")
var _level: Node
var _level_name := ""
var _player: NsBackpack
## The coins of each key when it was last seen, now and in the slot.
var _known := {}
var _known_in_slot := {}


func _init(test: TestCase, random_seed: int) -> void:
	_test = test
	_random.seed = random_seed


## Opens the game as the last process left it. Unless it is new, that is audited.
func start() -> void:
	_test.check(NsSaveGame.open(GAME))
	var is_new := NsSaveGame.get_keys().is_empty()
	_add_player()
	if is_new:
		_known = {"player": 0}
		for level_name: String in LEVELS:
			for part: String in START:
				_known[level_name.path_join(part)] = START[part]
		_save_slot()
	else:
		await audit()
	await _enter(LEVELS[0], false)


## Takes that many steps, of which some share a frame.
func play(steps: int) -> void:
	var weights := PackedFloat32Array(STEPS.values())
	for _step in steps:
		var step: String = STEPS.keys()[_random.rand_weighted(weights)]
		await call(step)
		_note_counts()
		_check_sum(step)
		steps_taken += 1
		await _test.frames(_pick([0, 0, 1, 2]))


## Visits every level, and checks the sum of what is really there.
func audit() -> void:
	for level_name: String in LEVELS:
		await _enter(level_name, false)
	_check_sum("the audit")


## Frees what is not under this node.
func stop() -> void:
	get_tree().paused = false
	_level.free()
	NsSaveGame.close()


func _transfer() -> void:
	var source: NsInventory = _pick(_holders() + _drops()).inventory
	var target: NsInventory = _pick(_backpacks()).inventory
	if source != target:
		_move_some(source, target)


func _hand_over() -> void:
	var source: NsBackpack = _pick(_backpacks())
	if source.remove_item(_coin, 2):
		_pick(_backpacks()).add_item(_coin, 2)


func _mint() -> void:
	var backpack: NsBackpack = _pick(_backpacks())
	if _pick([true, false]):
		_book(3 - backpack.add_item(_coin, 3))
	elif backpack.remove_item(_coin, 1):
		_book(-1)


func _drop() -> void:
	var source: NsInventory = _pick(_backpacks()).inventory
	for item in source.get_items().slice(0, 1):
		var place := Vector2(_random.randi() % 5000, 200)
		_level.get_node("Ground").drop_item(source, item.id, _some_of(item), place)


func _take_drop() -> void:
	if _drops():
		var drop: Node = _pick(_drops())
		_player.add_item(_coin, Kit.count(drop))
		drop.call(_pick(["free", "queue_free"]))


func _build() -> void:
	var key := "built/%s/%d" % [_level_name, _random.randi()]
	_test.check_eq(_add_built(key).inventory.set_own_data({"key": key}), OK)


func _demolish() -> void:
	for chest: NsBackpack in _built().slice(0, 1):
		for item in chest.inventory.get_items():
			chest.inventory.transfer(item.id, _player.inventory)
		_test.check(NsSaveGame.erase_key(_key_of(chest)))
		_known.erase(_key_of(chest))
		chest.call(_pick(["free", "queue_free"]))


func _reparent() -> void:
	_player.reparent(_level if _player.get_parent() == self else self)


func _travel() -> void:
	var way: String = _pick(["free", "queue_free", "change_scene"])
	if way != "change_scene":
		get_tree().current_scene = null
		_level.call(way)
		await _test.frames(_pick([0, 1]))
	await _enter(_pick(LEVELS), way == "change_scene")


func _pause() -> void:
	get_tree().paused = not get_tree().paused


## What a corpse holds is in no save, so it is off the books until it is looted or lives again.
func _die() -> void:
	_player.get_node("Agent").alive = false
	_book(-Kit.count(_player))
	await _test.frames(_pick([0, 1, 3]))
	_book(_move_some(_player.inventory, _level.get_node("Chest").inventory))
	await _test.frames(_pick([0, 1]))
	if _pick([true, false]):
		_player.get_node("Agent").alive = true
		_book(Kit.count(_player))
	else:
		_player.call(_pick(["free", "queue_free"]))
		_add_player()
		_test.check_eq(Kit.count(_player), 0, "the next body")


func _save_now() -> void:
	_test.check(_pick(_holders()).get_node("Save").save_now())


func _save_slot() -> void:
	_test.check(NsSaveGame.save_slot(SLOT))
	_known_in_slot = _known.duplicate()


func _load_slot() -> void:
	_test.check(NsSaveGame.load_slot(SLOT))
	_known = _known_in_slot.duplicate()
	for chest: Node in _built():
		chest.free()
	await _settle()
	if _known_in_slot.is_empty():
		# An earlier process wrote the slot.
		await audit()


func _reopen() -> void:
	NsSaveGame.close()
	await _test.frames(_pick([0, 1]))
	_test.check(NsSaveGame.open(GAME))
	await _settle()


func _enter(level_name: String, by_scene_change: bool) -> void:
	var level := Node2D.new()
	var parts := {
		"Chest": Kit.make_chest(level_name.path_join("Chest"), START.Chest),
		"Pile": Kit.make_placed_coins(level_name.path_join("Pile"), START.Pile),
		"Ground": Kit.make_ground(level_name.path_join("Ground")),
	}
	for part: String in parts:
		parts[part].name = part
		level.add_child(_with_any_delay(parts[part]))
	if by_scene_change:
		get_tree().change_scene_to_packed(Kit.pack(level))
	else:
		get_tree().unload_current_scene()
		get_tree().root.add_child(level)
		get_tree().current_scene = level
	await _test.frames(3)
	_level = get_tree().current_scene
	_level_name = level_name
	if not is_instance_valid(_player):
		_add_player()
	await _settle()


## Makes the level's built chests, and checks that all that is loaded is as it was left.
func _settle() -> void:
	var present := _built().map(_key_of)
	for key in NsSaveGame.get_keys("built/%s/" % _level_name):
		if key not in present:
			_add_built(key)
	await _test.frames(2)
	for chest: NsBackpack in _built():
		_test.check_eq(chest.inventory.get_own_data(), {"key": _key_of(chest)})
	for holder: Node in _savers():
		var key := _key_of(holder)
		if key in _known:
			_test.check_eq(Kit.count(holder), _known[key], "%s at step %d" % [key, steps_taken])
	_note_counts()


func _note_counts() -> void:
	for holder: Node in _savers():
		_known[_key_of(holder)] = Kit.count(holder)


func _check_sum(moment: String) -> void:
	var expected: int = LEVELS.size() * (START.Chest + START.Pile)
	expected += NsSaveGame.get_data().get("minted", 0)
	var sum: int = _known.values().reduce(func(total, count): return total + count)
	_test.check_eq(sum, expected, "all coins after %s at step %d" % [moment, steps_taken])


func _book(coins: int) -> void:
	_test.check(NsSaveGame.set_data({"minted": NsSaveGame.get_data().get("minted", 0) + coins}))


func _move_some(source: NsInventory, target: NsInventory) -> int:
	var before := source.count(_coin)
	for item in source.get_items().slice(0, 1):
		source.transfer_quantity(item.id, _some_of(item), target)
	return before - source.count(_coin)


func _add_player() -> void:
	_player = _with_any_delay(Kit.make_body("player"))
	_player.start_items = []
	add_child(_player)


func _add_built(key: String) -> NsBackpack:
	var chest := _with_any_delay(Kit.make_chest(key))
	chest.add_to_group("built")
	_level.add_child(chest)
	return chest


func _with_any_delay(holder: Node) -> Node:
	holder.get_node("Save").delay = _pick([0.0, 0.03, 10.0])
	return holder


func _built() -> Array:
	return get_tree().get_nodes_in_group("built").filter(
		func(chest): return not chest.is_queued_for_deletion()
	)


func _backpacks() -> Array:
	return [_player, _level.get_node("Chest")] + _built()


func _holders() -> Array:
	return _backpacks() + [_level.get_node("Pile")]


func _savers() -> Array:
	return _holders() + [_level.get_node("Ground")]


func _drops() -> Array:
	return Array(_level.get_node("Ground").get_world_items())


func _key_of(holder: Node) -> String:
	return holder.get_node("Save").key


func _some_of(item: NsItem) -> int:
	return _random.randi_range(1, item.quantity)


func _pick(choices: Array) -> Variant:
	return choices[_random.randi() % choices.size()]
