extends SceneTree
## What 5,000 chests that change at once do to a player's save, to frames, and to the next start.

const Measure := preload("parts/measure.gd")
const Stash := preload("stash.gd")
const CHESTS := 5_000
const DELAY := 1.0
const GAME := "user://bench_game"
const LOG := "batch.pending"

var _coin: ItemDefinition
var _chests: Array[NsBackpack] = []
var _player: NsBackpack
var _saved_chests := 0
var _frame_start := 0
var _longest_frame := 0


## Calls back in each frame, before or after the node that drives saving.
class Probe:
	extends Node

	var on_process: Callable

	func _init(priority: int, callback: Callable) -> void:
		process_priority = priority
		on_process = callback

	func _process(_delta: float) -> void:
		on_process.call()


func _initialize() -> void:
	await process_frame
	Engine.max_fps = 60
	_coin = Stash.define(&"coin", Vector2i.ONE, 100)
	var arguments := OS.get_cmdline_user_args()
	if arguments:
		await _crash_in_a_batch(arguments[0])
		return
	var folder := "%s/%d" % [GAME, OS.get_process_id()]
	await _time_autosaves(folder + "/autosaves")
	await _time_starts(folder + "/starts")
	quit()


func _time_autosaves(folder: String) -> void:
	_open(folder)
	_player = _add_backpack("player")
	var agent := NsBackpackAgent.new()
	agent.backpacks = [_player]
	_player.add_child(agent)
	var save: NsBackpackSave = _player.get_child(0)
	root.add_child(Probe.new(-1, func() -> void: _frame_start = Time.get_ticks_usec()))
	root.add_child(Probe.new(1, _end_frame))
	await Measure.wait(0.5)
	_longest_frame = 0

	for lag: float in [0.0, DELAY + 0.1]:
		_change_chests()
		await Measure.wait(lag)
		_player.add_item(_coin)
		var start := Time.get_ticks_usec()
		await save.saved
		var moment := "%.1f s later" % lag if lag else "in the same frame"
		var what := "a player's save behind 5,000 dirty chests, changed %s" % moment
		Measure.report(what, _milliseconds_since(start), "ms", (DELAY + 1.0) * 1000.0)
		await _wait_for_chests(folder)
	Measure.report("the longest frame of autosaving meanwhile", _longest_frame / 1000.0, "ms", 4)

	Measure.report("a player's save_now()", _time_save_now(), "ms")
	_change_chests()
	await Measure.wait(DELAY + 0.1)
	Measure.report("a player's save_now() behind 5,000 dirty chests", _time_save_now(), "ms")
	await _wait_for_chests(folder)
	_player.free()
	_close()


func _time_starts(folder: String) -> void:
	var script: String = get_script().resource_path
	var project := ProjectSettings.globalize_path("res://")
	var arguments := ["--headless", "--path", project, "--script", script, "--", folder]
	OS.execute(OS.get_executable_path(), arguments, [], true)
	Measure.require(_has_log(folder), "the crash has left a log")
	var times: Array[float] = []
	for _run in 2:
		var start := Time.get_ticks_usec()
		_open(folder)
		times.append(_milliseconds_since(start))
		var is_whole := _chests.all(func(it: NsBackpack) -> bool: return it.count_item(_coin) == 1)
		Measure.require(is_whole, "every chest has its coin")
		_close()
	Measure.report("the start of 5,000 chests", times[1], "ms")
	Measure.report("the same after a crash (%.0f ms)" % times[0], times[0] / times[1], "×", 5)


func _crash_in_a_batch(folder: String) -> void:
	Engine.max_fps = 0
	_open(folder)
	# As one transaction they are one batch, which is the longest log that they can leave.
	var change_all := func() -> bool:
		_change_chests()
		return true
	NsInventory.transaction(change_all)
	await Measure.until(_has_log.bind(folder), "a log is written")
	OS.kill(OS.get_process_id())


func _open(folder: String) -> void:
	Measure.require(NsSaveGame.open(folder), "the game opens")
	for index in CHESTS:
		var chest := _add_backpack("chest/%d" % index)
		chest.get_child(0).saved.connect(func() -> void: _saved_chests += 1)
		_chests.append(chest)


func _close() -> void:
	NsSaveGame.close()
	while _chests:
		_chests.pop_back().free()


func _add_backpack(key: String) -> NsBackpack:
	var backpack := NsBackpack.new()
	var save := NsBackpackSave.new()
	save.key = key
	save.delay = DELAY
	backpack.add_child(save)
	root.add_child(backpack)
	return backpack


func _change_chests() -> void:
	_saved_chests = 0
	for chest in _chests:
		chest.add_item(_coin)


func _wait_for_chests(folder: String) -> void:
	var is_done := func() -> bool: return _saved_chests == CHESTS and not _has_log(folder)
	await Measure.until(is_done, "every chest is saved")


func _has_log(folder: String) -> bool:
	return FileAccess.file_exists(folder.path_join(LOG))


func _time_save_now() -> float:
	_player.add_item(_coin)
	var start := Time.get_ticks_usec()
	Measure.require(_player.get_child(0).save_now(), "the player is saved")
	return _milliseconds_since(start)


func _end_frame() -> void:
	_longest_frame = maxi(_longest_frame, Time.get_ticks_usec() - _frame_start)


func _milliseconds_since(start: int) -> float:
	return (Time.get_ticks_usec() - start) / 1000.0
