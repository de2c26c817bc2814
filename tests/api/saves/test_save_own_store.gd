extends "res://support/save_case.gd"
## Stores that are written in GDScript, and mail.

const Manual := preload("res://support/manual.gd")


## Answers after a few frames, as a service would.
class Cloud:
	extends NsSaveStore

	var saves := {}
	var is_down := false
	var on_commit := func(): pass

	func _load(id: String, task: NsSaveTask) -> void:
		await _wait()
		task.result = saves.get(id, {}).get("text")
		task.finish()

	func _commit(written: Array[Dictionary], task: NsSaveTask) -> void:
		on_commit.call()
		await _wait()
		if is_down:
			task.fail("the cloud is down")
			return
		for save in written:
			saves[save.id] = save
		task.finish()

	func _list(task: NsSaveTask) -> void:
		await _wait()
		task.result = {}
		for save in saves.values().filter(func(it): return it.text != null):
			task.result[save.id] = save.key
		task.finish()

	func _wait() -> void:
		for _frame in 2:
			await Engine.get_main_loop().process_frame


class Forgetful:
	extends Cloud

	func _commit(written: Array[Dictionary], task: NsSaveTask) -> void:
		super(written.slice(0, 1), task)


class Mute:
	extends NsSaveStore


func after_each() -> void:
	super()
	await NsSaveGame.flush().finished
	await frames(4)


func test_stores_that_answer_at_once_and_later_pass_the_test_of_all_stores() -> void:
	for store: NsSaveStore in [Manual.make("own-store", "extends NsSaveStore"), Cloud.new()]:
		var task := store.check()
		check(await task.finished, task.error)


func test_a_store_that_falls_short_is_told_where() -> void:
	for case: Array in [[Forgetful.new(), "each text of a commit"], [Mute.new(), "a call failed"]]:
		var task: NsSaveTask = case[0].check()
		check_false(await task.finished)
		check_has(task.error, case[1])


func test_a_game_comes_back_from_a_store_that_answers_later() -> void:
	var cloud := Cloud.new()
	var chest := add_chest("chest/1", 3)
	NsSaveGame.open_store(cloud)
	await _until_loaded(chest)
	chest.add_item(coin)
	NsSaveGame.set_data({"day": 2})
	NsClock.advance(1000)
	chest.free()
	NsSaveGame.close()
	check(await NsSaveGame.flush().finished)

	var opened := NsSaveGame.open_store(cloud)
	chest = add_chest("chest/1")
	check(await opened.finished)

	check_eq([Array(NsSaveGame.get_keys()), NsSaveGame.get_data()], [["chest/1"], {"day": 2}])
	check(NsClock.get_time() >= 1000)
	await until(func(): return Kit.count(chest) == 4)


func test_a_store_that_answers_at_once_can_be_waited_for_and_has_slots() -> void:
	var store: NsSaveStore = Manual.make("own-store", "extends NsSaveStore")
	NsSaveGame.open_store(store)
	var chest := add_chest("a", 3)
	await _until_loaded(chest)
	check(chest.get_node("Save").save_now())
	check_has(FileAccess.get_file_as_string(store.PATH), "quantity: 3")
	chest.free()
	check(NsSaveGame.save_slot(folder))
	check(NsSaveGame.erase_key("a"))
	check_eq(NsSaveGame.get_keys().size(), 0)

	check(NsSaveGame.load_slot(folder))

	chest = add_chest("a")
	await until(func(): return Kit.count(chest) == 3)


func test_a_failed_commit_is_told_and_tried_again() -> void:
	var cloud := Cloud.new()
	NsSaveGame.open_store(cloud)
	var chest := add_chest("a", 3)
	await _until_loaded(chest)
	var failures := record(chest.get_node("Save").failed)
	cloud.is_down = true

	var task: NsSaveTask = chest.get_node("Save").flush()
	check_false(await task.finished)
	cloud.is_down = false

	check_eq([task.error, failures.calls[0][0]], ["the cloud is down", "the cloud is down"])
	await until(func(): return cloud.saves.values().any(func(it): return it.key == "a"))


func test_a_store_may_use_the_game_from_its_hooks() -> void:
	var cloud := Cloud.new()
	NsSaveGame.open_store(cloud)
	var chests := [add_chest("a", 3), add_chest("b", 1)]
	await _until_loaded(chests[1])
	cloud.on_commit = func():
		if chests.size() == 2:
			chests[0].add_item(gem)
			chests.pop_back().free()
			NsSaveGame.get_keys()
			NsSaveGame.close()

	NsSaveGame.flush()

	await until(func(): return cloud.saves.values().any(func(it): return "save_gem" in it.text))
	cloud.on_commit = Callable(cloud, "get_class")


func test_only_a_store_can_end_a_task() -> void:
	expect_error("only a store can end a task")
	var task := NsSaveGame.open_store(null)
	task.finish()

	check_false(await task.finished)
	check_eq(task.error, "the store is null")


func test_mail_is_undone_by_a_transaction_and_waits_for_a_level_to_load() -> void:
	check(NsSaveGame.open(folder))
	var body := add_chest("ada", 5)
	await frames(2)
	var coins := body.inventory.get_items()[0]
	body.inventory.transaction(func(): return NsSaveGame.send("far", coins) != OK)
	check_eq(NsSaveGame.send("far", null), NsRefusal.INVALID)
	check_eq(NsSaveGame.send("far", coins, 2), OK)
	check(NsSaveGame.open(folder))

	var chest := add_chest("far")
	var arrived: NsItem = await chest.get_node("Save").mail_received

	check_eq([arrived.definition, arrived.quantity], [coin, 2])
	check_eq([Kit.count(body), Kit.count(chest)], [3, 2])


func _until_loaded(chest: NsBackpack) -> void:
	var loads := record(chest.get_node("Save").loaded)
	await until(func(): return loads.count > 0)
