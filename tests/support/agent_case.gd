extends "arena_case.gd"
## The level of arena.gd, for tests of prediction, timed requests and searching.

const Items := preload("items.gd")
const BAG := ^"Ann/Bag"
const AGENT := ^"Ann/Agent"
## A time that no test waits for.
const AGES := 600.0

## A predicted inventory stays the same object only while it is held.
var _copies := {}


func load_level(flat := false) -> void:
	super(flat)
	if Arena.item(&"slow_clip"):
		return
	var slow := {caliber = &"9mm", capacity = 8, load_seconds = 0.02, unload_seconds = 0.03}
	Arena.define(&"slow_clip", 1, [Items.fill(NsMagazineFragment.new(), slow)])
	var stiff := {caliber = &"9mm", capacity = 8, load_seconds = AGES}
	Arena.define(&"stiff_clip", 1, [Items.fill(NsMagazineFragment.new(), stiff)])
	var worn := {slots = [&"back"], equip_seconds = 0.05}
	Arena.define(&"vest", 1, [Items.fill(NsEquipmentFragment.new(), worn)])


func seen(path: NodePath, player_name := "Ann") -> NsInventory:
	var copy: NsInventory = node(player_name + "/Agent").get_predicted(inventory(path))
	_copies[[path, player_name]] = copy
	return copy


func cell(x: int, y: int, parent_id := 0) -> NsLocation:
	return NsLocation.on_grid(parent_id, 0, Vector2i(x, y))


## A sorted line for each item, without ids, such as "4 nail at 0,1".
func lines_of(source: NsInventory) -> Array:
	var lines := []
	for held in source.get_items():
		var at := held.location
		var line := "?" if held.is_unknown() else "%d %s" % [held.quantity, held.definition.id]
		line += " on " + at.slot if at.slot else " at %d,%d" % [at.position.x, at.position.y]
		if at.parent_id != 0:
			line += " in " + source.get_item(at.parent_id).definition.id
		if source.get_round_count(held.id) > 0:
			line += " with %d" % source.get_round_count(held.id)
		lines.append(line)
	lines.sort()
	return lines


func real_lines(path: NodePath) -> Array:
	return lines_of(inventory(path))


func seen_lines(path: NodePath, player_name := "Ann") -> Array:
	return lines_of(seen(path, player_name))


func answers(numbers: Array) -> Array:
	var results := []
	for number: int in numbers:
		results.append(await answer(number))
	return results


func lay_out_for_chain() -> void:
	put(BAG, &"nail", 10, [0, 0, 0])
	put(BAG, &"gem", 1, [0, 1, 0])
	put(BAG, &"sack", 1, [0, 3, 3])
	put(CHEST, &"bullet", 12, [0, 0, 0])
	put(CHEST, &"clip", 1, [0, 1, 0])
	put(CHEST, &"gun", 1, [0, 2, 0])
	put(CHEST, &"plank", 1, [0, 0, 1])
	node(AGENT).open(inventory(CHEST))


## Makes 20 requests, each about what the last ones left: in one frame, or else one by one on the
## real inventories. Gives their answers, and what Ann saw right after the last call.
func play_chain(at_once: bool) -> Dictionary:
	var agent: NsBackpackAgent = node(AGENT)
	var bag := seen(BAG) if at_once else inventory(BAG)
	var chest := seen(CHEST) if at_once else inventory(CHEST)
	var sack := bag.get_item_at(cell(3, 3)).id
	var gun := chest.get_item_at(cell(2, 0)).id
	# From where, to where, and how many; -1 is a swap.
	var steps := [
		[bag, cell(0, 0), bag, cell(0, 1), 4],
		[bag, cell(0, 1), bag, cell(0, 2), 0],
		[bag, cell(0, 2), chest, cell(3, 3), 1],
		[chest, cell(3, 3), bag, cell(1, 2), 0],
		[bag, cell(1, 0), bag, cell(1, 2), -1],
		[bag, cell(1, 0), bag, cell(0, 2), 0],
		[chest, cell(1, 0), bag, cell(2, 0), 0],
		[chest, cell(0, 0), bag, cell(2, 1), 10],
		[bag, cell(2, 1), bag, cell(2, 0), 0],
		[chest, cell(2, 0), bag, cell(3, 0), 0],
		[bag, cell(2, 0), bag, NsLocation.in_slot(gun, &"magazine"), 0],
		[bag, cell(2, 1), chest, cell(0, 0), 0],
		[bag, cell(0, 2), bag, cell(0, 0, sack), 0],
		[bag, cell(3, 3), chest, cell(3, 2), 0],
		[chest, cell(0, 0, sack), bag, cell(2, 2), 2],
		[chest, cell(0, 1), bag, cell(0, 3), 0],
		[bag, cell(1, 2), bag, cell(1, 0), 0],
		[bag, cell(2, 2), bag, cell(1, 2), 0],
		[bag, cell(0, 0), bag, cell(1, 2), 0],
		[bag, cell(1, 2), bag, cell(0, 0), 0],
	]
	var numbers := []
	for step: Array in steps:
		var id: int = step[0].get_item_at(step[1]).id
		if step[4] > 0:
			numbers.append(agent.request_split(step[0], id, step[4], step[2], step[3]))
		elif step[4] < 0:
			numbers.append(
				agent.request_swap(step[0], id, step[2], step[2].get_item_at(step[3]).id)
			)
		else:
			numbers.append(agent.request_move(step[0], id, step[2], step[3]))
		if not at_once:
			await answer(numbers[-1])
	var shown := [lines_of(bag), lines_of(chest)]
	return {shown = shown, answers = await answers(numbers)}


## What play_chain() must give.
func chain_result() -> Dictionary:
	var bag := [
		"1 clip on magazine in gun with 8",
		"1 gem at 1,0",
		"1 gun at 3,0 with 8",
		"1 plank at 0,3",
		"8 nail at 0,0",
	]
	var chest := ["1 sack at 3,2", "2 nail at 0,0 in sack", "4 bullet at 0,0"]
	return {shown = [bag, chest], answers = range(20).map(func(_i): return OK)}
