extends TestCase
## The base of tests that save in one process. Each test has a save folder of its own.

const Kit := preload("save_kit.gd")

var coin := Kit.item("coin")
var gem := Kit.item("gem")
var folder := "user://saves_%d" % Time.get_ticks_usec()


func before_each() -> void:
	ProjectSettings.set_setting("ns_backpack/save_folder", folder)


func after_each() -> void:
	get_tree().paused = false
	NsSaveGame.close()


## Adds a chest with the child Save.
func add_chest(key: String, start_coins := 0) -> NsBackpack:
	return add(Kit.make_chest(key, start_coins))


## Adds an empty chest that has [code]autosave[/code] off.
func add_manual_chest(key: String) -> NsBackpack:
	var chest := Kit.make_chest(key)
	chest.get_node("Save").autosave = false
	return add(chest)


## Moves a backpack's first stack, and returns whether all of it went.
func hand_over(from: NsBackpack, to: Node) -> bool:
	return from.inventory.transfer(from.get_slot(0).id, to.inventory) == 0


## Adds a body that starts with one coin.
func add_body(key: String, save := NsBackpackSave.new()) -> NsBackpack:
	return add(Kit.make_body(key, save))
