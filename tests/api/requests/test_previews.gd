extends "res://support/arena_case.gd"
## What a UI asks before it acts.

const BAG := ^"Ann/Bag"

var _agent: NsBackpackAgent
var _bag: NsInventory


func before_each() -> void:
	load_level()
	_agent = node(^"Ann/Agent")
	_bag = inventory(BAG)


func test_a_preview_names_what_would_receive_the_item() -> void:
	var stack := put(BAG, &"nail", 7, [0, 0, 0])
	var nails := put(BAG, &"nail", 5, [0, 1, 0])
	var clip := put(BAG, &"clip", 1, [0, 2, 0])
	var bullets := put(BAG, &"bullet", 20, [0, 3, 0])
	for row: Array in [
		[nails, [0, 0, 0], [NsMovePreview.LANDING_JOIN, 3, [0, 0, 0], stack]],
		[bullets, [0, 2, 0], [NsMovePreview.LANDING_LOAD, 8, [0, 2, 0], clip]],
		[nails, [0, 1, 1], [NsMovePreview.LANDING_PLACE, 5, [0, 1, 1], 0]],
		[nails, [0, 1, 0], [NsMovePreview.LANDING_STAY, 0, [0, 1, 0], 0]],
		[nails, [0, 2, 0], [NsMovePreview.LANDING_NONE, 0, null, 0]],
	]:
		check_eq(_read(_bag.preview_move(row[0], _bag, _inflate(row[1]))), row[2])
		check_eq(_read(_agent.preview_move(_bag, row[0], _bag, _inflate(row[1]))), row[2])


func test_a_stow_joins_a_stack_that_takes_it_all_or_else_takes_a_free_place() -> void:
	var sack := put(BAG, &"sack")
	put(BAG, &"nail", 1, [0, 3, 3])
	var inner := put(BAG, &"nail", 7, [sack, 0, 0])
	var nails := put(BAG, &"nail", 5, [0, 2, 2])
	var whole := _bag.preview_stow(nails, _bag, sack)
	check_eq(_read(whole), [NsMovePreview.LANDING_PLACE, 5, [sack, 1, 0], 0])
	var part := _agent.preview_stow(_bag, nails, _bag, sack, 3)
	check_eq(_read(part), [NsMovePreview.LANDING_JOIN, 3, [sack, 0, 0], inner])
	check_eq(_bag.move(nails, _bag, whole.location), OK)


func test_a_refused_stow_says_why() -> void:
	var sack := put(BAG, &"sack")
	var gem := put(BAG, &"gem")
	check_eq(_bag.preview_stow(sack, _bag, sack).result, NsRefusal.CYCLE)
	check_eq(_bag.preview_stow(sack, _bag, gem).result, NsRefusal.NO_ROOM)
	check_eq(_bag.preview_stow(-1, _bag, sack).result, NsRefusal.NOT_FOUND)
	check_eq(_bag.preview_stow(gem, null, 0).result, NsRefusal.INVALID)
	node(SHELF).max_weight = 2.0
	check_eq(
		_bag.preview_stow(put(BAG, &"nail", 5), inventory(SHELF), 0).result, NsRefusal.TOO_HEAVY
	)
	check_eq(_agent.preview_stow(_bag, gem, inventory(SHELF), 0).result, NsRefusal.NO_ACCESS)
	_agent.open(inventory(SHELF))
	node(SHELF).is_guarded = true
	check_eq(_agent.preview_stow(_bag, gem, inventory(SHELF), 0).result, NsRefusal.NOT_ALLOWED)
	check_eq(_bag.preview_stow(gem, inventory(SHELF), 0).result, OK, "game code is not vetoed")


func test_a_menu_can_ask_what_would_be_vetoed() -> void:
	var gem := put(CHEST, &"gem")
	check_eq(_agent.check_request(&"transfer", inventory(CHEST), gem), NsRefusal.NO_ACCESS)
	_agent.open(inventory(CHEST))
	check_eq(_agent.check_request(&"transfer", inventory(CHEST), gem), OK)
	node(CHEST).is_guarded = true
	check_eq(_agent.check_request(&"sort", inventory(CHEST)), NsRefusal.NOT_ALLOWED)
	check_eq([node(CHEST).asked, _agent.actions], [[&"transfer", &"sort"], []])


func test_dropping_needs_a_spawner() -> void:
	check(_agent.can_drop())
	node(^"Spawner").free()
	check_false(_agent.can_drop())


func _read(preview: NsMovePreview) -> Array:
	return [preview.landing, preview.quantity, _flatten(preview.location), preview.receiver_id]
