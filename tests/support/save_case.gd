extends TestCase
## The base of tests that save in one process. Each test has a save folder of its own.

const Kit := preload("save_kit.gd")

var coin := Kit.item("coin")
var gem := Kit.item("gem")
var folder := "user://saves_%d" % Time.get_ticks_usec()


func before_each() -> void:
	ProjectSettings.set_setting("ns_backpack/save_folder", folder)


## Adds a body that starts with one coin.
func add_body(key: String, save := NsBackpackSave.new()) -> NsBackpack:
	return add(Kit.make_body(key, save))
