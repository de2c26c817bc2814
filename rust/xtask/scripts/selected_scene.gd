extends Node
## The one selected scene of an export. It tells what the game lacks, and what it should not have.

const ADDON := "res://addons/ns_backpack/"


func _ready() -> void:
	var bag := NsBackpack.new()
	add_child(bag)
	var hotbar := NsHotbar.new()
	add_child(hotbar)
	var gem := NsCatalog.find(&"gem")
	var recipe := NsCatalog.find_recipe(&"jewel")
	var needed := {
		"an item": bag.add_item(gem, 3) == 0,
		"its icon": gem.icon.get_width() == 8,
		"a fragment's base class": NsCatalog.find(&"ore").fragments[0].get(&"grade") == 9,
		"a recipe's result": recipe.results[0].definition != null,
		"a loot table": load("res://more/chest.tres") is NsLootTable,
		"a theme": load(ADDON + "ui/pixel_theme.tres") is Theme,
		"the classes": ProjectSettings.get_global_class_list().all(_can_load),
	}
	var unwanted := {
		"an excluded item": NsCatalog.find(&"secret") != null,
		"that item's scene": ResourceLoader.exists("res://outside/secret.tscn"),
		"an autoload": ProjectSettings.get_property_list().any(_is_autoload),
	}
	await get_tree().process_frame
	var lacking := needed.keys().filter(func(key: String) -> bool: return not needed[key])
	var surplus := unwanted.keys().filter(func(key: String) -> bool: return unwanted[key])
	print("LACKS %s, SHOULD LACK %s" % [lacking, surplus])
	get_tree().quit()


func _can_load(type: Dictionary) -> bool:
	var script: Script = load(str(type.path))
	return script.can_instantiate()


func _is_autoload(setting: Dictionary) -> bool:
	return str(setting.name).begins_with("autoload/")
