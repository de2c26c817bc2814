extends "res://support/backpack_case.gd"

var ball := NsCatalog.find(&"ball_round")
var tracer := NsCatalog.find(&"tracer_round")
var magazine := NsCatalog.find(&"carbine_magazine")

@onready var body: NsInventory = row(5).inventory
@onready var crate: NsInventory = grid().inventory
@onready var gun := put(body, NsCatalog.find(&"carbine"), at(0))
@onready var well := NsLocation.in_slot(gun, &"magazine")


func test_rounds_load_until_the_magazine_is_full_and_take_no_cell() -> void:
	var clip := _loaded(at(1), 0)
	var rounds := put(crate, ball, at(0), 25)
	check_eq(crate.preview_move(rounds, body, at(1)).landing, NsMovePreview.LANDING_LOAD)
	check_eq(crate.move(rounds, body, at(1)), OK)
	check_eq([body.get_round_count(clip), body.get_round_capacity(clip)], [10, 10])
	check_eq([crate.count(ball), body.count(ball), body.get_children(clip)], [15, 0, []])
	check_near(body.get_item(clip).weight, 0.35)
	check_stays(crate, rounds, body, at(1), NsRefusal.NO_ROOM)
	check_eq(body.count(magazine), 0, "a recipe cannot spend a loaded magazine")


func test_the_wrong_caliber_is_refused() -> void:
	var other := {"caliber": &"9mm"}
	var bullet := Items.make("bullet", 9, 0.0, [Items.fill(NsAmmoFragment.new(), other)])
	var clip := Items.make("clip", 1, 0.0, [Items.fill(NsMagazineFragment.new(), other)])
	_loaded(at(1), 0)
	var bullets := put(crate, bullet, at(0))
	for location in [at(0), at(1)]:
		check_stays(crate, bullets, body, location, NsRefusal.WRONG_CALIBER)
	check_stays(body, put(body, clip, at(2)), body, well, NsRefusal.WRONG_CALIBER)
	check_stays(crate, put(crate, key, at(1)), body, well, NsRefusal.NOT_ALLOWED)
	put(body, bullet, at(2))
	check_idle([body], body.reload.bind(gun), NsRefusal.NO_AMMO)


func test_mixed_rounds_fire_last_in_first_out() -> void:
	var clip := _loaded(well, 2)
	check_eq(body.add_at(tracer, 1, at(0)), clip, "a gun passes rounds to its magazine")
	check_eq([body.get_rounds(gun), body.get_chambered(gun)], [[tracer, ball, ball], null])
	check_eq(body.consume_round(gun), tracer)
	check_eq(body.get_chambered(gun), ball)
	check_eq([body.get_round_count(gun), body.get_round_count(clip)], [2, 1])
	check_eq([body.consume_round(gun), body.consume_round(gun)], [ball, ball])
	check_idle([body], body.consume_round.bind(gun), null)


func test_a_gun_without_a_magazine_holds_one_round() -> void:
	body.move(put(body, ball, at(1), 3), body, at(0))
	check_eq([body.count(ball), body.get_chambered(gun), body.get_magazine(gun)], [2, ball, null])
	check_eq([body.consume_round(gun), body.consume_round(gun)], [ball, null])


func test_a_reload_fits_the_fullest_and_the_old_one_takes_its_place() -> void:
	var old := _loaded(well, 1)
	_loaded(at(1), 3)
	var fullest := _loaded(at(2), 8)
	body.add(key, 2)
	var fitted := record(body.part_fitted)
	check_eq(body.reload(gun), OK)
	check_eq([body.get_magazine(gun).id, body.get_round_count(gun)], [fullest, 8])
	check_eq([body.get_chambered(gun), body.get_round_count(old)], [ball, 1])
	check_at(body, old, at(2))
	check_eq([fitted.count, fitted.calls[0][2]], [1, null])
	check_eq(ids(fitted.calls[0].slice(0, 2)), [gun, fullest])


func test_a_reload_with_no_room_for_the_old_magazine_is_refused() -> void:
	var drum: ItemDefinition = magazine.duplicate()
	drum.fragments = [Items.shape(Vector2i(2, 2)), magazine.find_fragment(NsMagazineFragment)]
	put(body, drum, well)
	var pouch := put(body, Items.bag(Vector2i(1, 2)), at(1))
	_loaded(at(0, 0, pouch), 5)
	body.add(key, 3)
	check_idle([body], body.reload.bind(gun), NsRefusal.NO_ROOM)
	body.consume(key, 1)
	check_eq([body.reload(gun), body.backpack.count_item(drum)], [OK, 1])


func test_a_reload_takes_no_empty_magazine_and_none_from_another_gun() -> void:
	_loaded(at(1), 0)
	_loaded(NsLocation.in_slot(put(body, NsCatalog.find(&"carbine"), at(2)), &"magazine"), 5)
	check_idle([body], body.reload.bind(gun), NsRefusal.NO_AMMO)


func test_unloading_is_all_or_nothing_and_leaves_the_magazine_fitted() -> void:
	var clip := _loaded(well, 4)
	put(body, tracer, at(0), 2)
	body.consume_round(gun)
	body.add(key, 3)
	check_idle([body], body.unload.bind(gun), NsRefusal.NO_ROOM)
	body.consume(key, 1)
	check_eq([body.unload(gun), body.count(ball), body.count(tracer)], [OK, 4, 1])
	check_eq([body.get_round_count(gun), body.get_magazine(gun).id], [0, clip])
	check_idle([body], body.unload.bind(clip), NsRefusal.NO_AMMO)


func test_a_refused_magazine_keeps_its_rounds_and_data() -> void:
	var clip := _loaded(at(1), 7)
	body.set_data(clip, {"tape": Color.RED})
	crate.backpack.max_weight = 0.3
	check_idle([body, crate], body.transfer.bind(clip, crate), 1)


func test_gun_calls_refuse_other_items() -> void:
	var id := put(body, key, at(1))
	for method in [body.reload, body.unload]:
		check_idle([body], method.bind(id), NsRefusal.INVALID)
		check_idle([body], method.bind(1 << 50), NsRefusal.NOT_FOUND)
	check_eq([body.consume_round(id), body.get_round_count(id), body.get_rounds(id)], [null, 0, []])


func _loaded(location: NsLocation, rounds: int) -> int:
	var id := put(body, magazine, location)
	if rounds > 0:
		put(body, ball, location, rounds)
	return id
