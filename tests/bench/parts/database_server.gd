extends Node
## A game server at 60 frames a second, whose players are saved in the database.

const Measure := preload("measure.gd")
const Stash := preload("../stash.gd")
const STACKS := 10

var _coin := Stash.define(&"coin", Vector2i.ONE, 1_000_000)
var _gem := Stash.define(&"gem", Vector2i.ONE, 1)


func open(address: String) -> void:
	Engine.max_fps = 60
	Measure.require(NsSaveGame.open(address), "the database opens")


## Adds a backpack, whose first child is its save. A new one gets coins and nine unique items.
func add_player(key: String) -> NsBackpack:
	var backpack := NsBackpack.new()
	backpack.slot_count = STACKS
	var save := NsBackpackSave.new()
	save.key = key
	save.loaded.connect(_stock.bind(backpack))
	save.handed_over.connect(backpack.queue_free)
	backpack.add_child(save)
	add_child(backpack)
	return backpack


## Loads a key and leaves a change unsaved. Returns the microseconds until it had loaded.
func take(key: String) -> int:
	var start := Time.get_ticks_usec()
	var backpack := add_player(key)
	await backpack.get_child(0).loaded
	var time := Time.get_ticks_usec() - start
	Measure.require(backpack.add_item(_coin) == 0, "the backpack can be changed")
	return time


func pay(from: NsBackpack, to: NsBackpack) -> void:
	var coins := from.inventory.get_slot_item(0).id
	Measure.require(from.inventory.transfer_quantity(coins, 1, to.inventory) == 0, "a coin moves")


func _stock(report: NsLoadReport, backpack: NsBackpack) -> void:
	if report.is_new:
		backpack.add_item(_coin, 500_000)
		backpack.add_item(_gem, STACKS - 1)
