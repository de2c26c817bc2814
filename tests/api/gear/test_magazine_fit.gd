extends TestCase

const Soldier := preload("res://support/soldier.gd")

var soldier: Soldier
var rifle: int
var events: SignalRecorder


func before_each() -> void:
	soldier = add(Soldier.new())
	rifle = soldier.wear("rifle", &"hands")
	events = record(soldier.fit.started).also(soldier.fit.finished)


func test_a_reload_plays_once_with_the_ik_off() -> void:
	soldier.stow("magazine", 0)
	soldier.agent.request_reload(soldier.inventory, rifle)
	check_eq(String(soldier.animations.current_animation), "fit_magazine")
	check_eq((await soldier.agent.request_finished)[1], OK)
	check_false(soldier.ik.active)

	soldier.finish_animation()
	await check_ends([[], [true]])


func test_dragging_a_magazine_into_the_gun_plays_but_a_sight_does_not() -> void:
	await move_to_rifle(soldier.stow("sight", 0), &"sight")
	check_eq(events.count, 0)
	await move_to_rifle(soldier.stow("magazine", 1), &"magazine")
	check_eq(events.names, ["started"])


func test_with_any_part_a_sight_plays_the_usual_animation() -> void:
	soldier.fit.any_part = true
	await move_to_rifle(soldier.stow("sight", 0), &"sight")
	check_eq(String(soldier.animations.current_animation), "fit_magazine")
	check_eq([soldier.fit.get_slot(), events.names], [&"sight", ["started"]])


func test_a_slot_plays_its_own_animation_to_the_end() -> void:
	soldier.fit.slot_animations[&"sight"] = &"wave"
	await move_to_rifle(soldier.stow("sight", 0), &"sight")
	await frames(2)
	check_eq(String(soldier.animations.current_animation), "wave")
	check_false(soldier.ik.active)
	soldier.finish_animation()
	await check_ends([[], [true]])


func test_a_fit_by_game_code_is_nobodys_and_does_not_play() -> void:
	soldier.stow("magazine", 0)
	check_eq(soldier.inventory.reload(rifle), OK)
	check_eq(events.count, 0)


func test_a_refusal_stops_it() -> void:
	soldier.agent.request_reload(soldier.inventory, rifle)
	await check_ends([[], [false]])
	check_false(soldier.animations.is_playing())


func test_a_restart_begins_again_and_still_brings_the_ik_back() -> void:
	soldier.fit.play()
	soldier.animations.advance(0.0)
	soldier.animations.advance(0.6)
	soldier.fit.play()
	check_near(soldier.animations.current_animation_position, 0.0)
	await frames(2)
	check_false(soldier.ik.active)

	soldier.finish_animation()
	await check_ends([[], [], [true]])


func test_another_animation_ends_it_and_plays_on() -> void:
	soldier.fit.play()
	soldier.animations.play(&"wave")
	await check_ends([[], [false]])
	check_eq(String(soldier.animations.current_animation), "wave")


func test_stopping_or_freeing_the_player_ends_it() -> void:
	for interrupt: Callable in [soldier.animations.stop, soldier.animations.queue_free]:
		events.clear()
		soldier.fit.play()
		interrupt.call()
		await check_ends([[], [false]])


func test_freeing_the_node_brings_the_ik_back() -> void:
	soldier.fit.play()
	soldier.fit.free()
	check(soldier.ik.active)


func test_ik_that_was_off_stays_off_and_freed_ik_is_passed_over() -> void:
	var doomed := SkeletonModifier3D.new()
	soldier.fit.hand_ik.append(doomed)
	soldier.ik.active = false
	soldier.fit.play()
	doomed.free()
	soldier.fit.stop()
	check_false(soldier.ik.active)


func test_without_a_player_it_lasts_until_the_game_stops_it() -> void:
	soldier.fit.animation_player = null
	soldier.fit.play()
	await frames(3)
	check_false(soldier.ik.active)
	soldier.fit.stop()
	await check_ends([[], [false]])


func test_a_missing_animation_is_an_error_that_leaves_the_ik_on() -> void:
	expect_error('has no animation "reload"')
	soldier.fit.animation = &"reload"
	soldier.fit.play()
	await check_ends([])


func move_to_rifle(id: int, slot: StringName) -> void:
	soldier.agent.request_move(
		soldier.inventory, id, soldier.inventory, NsLocation.in_slot(rifle, slot)
	)
	check_eq((await soldier.agent.request_finished)[1], OK)


func check_ends(calls: Array) -> void:
	await until(func() -> bool: return not soldier.fit.is_playing())
	check(soldier.ik.active, "the IK")
	check_eq(events.calls, calls)
