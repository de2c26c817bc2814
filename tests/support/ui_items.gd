extends RefCounted
## The items of the UI tests. They are registered once in each process.


static func find(id: StringName) -> ItemDefinition:
	if not NsCatalog.find(&"ui_coin"):
		_register_all()
	return NsCatalog.find("ui_" + id)


static func _register_all() -> void:
	var coin := _define("coin", Vector2i(1, 1), {max_stack = 20, weight = 0.5})
	coin.description = "[b]Shiny[/b]"
	coin.pickup_sound = _make_sound()
	coin.drop_sound = _make_sound()
	_define("apple", Vector2i(1, 1)).tags = [&"usable"]
	_define("plank", Vector2i(3, 1))
	_define("anvil", Vector2i(2, 2), {weight = 50.0})
	_define("hook", Vector2i(2, 2)).fragments[0].cells.assign(
		[Vector2i(0, 0), Vector2i(0, 1), Vector2i(1, 1)]
	)
	for hat in ["helmet", "cap"]:
		_attach(_define(hat, Vector2i(2, 2)), NsEquipmentFragment.new(), {slots = [&"head"]})
	var pack := _define("pack", Vector2i(2, 2))
	_attach(pack, NsEquipmentFragment.new(), {slots = [&"back"]})
	_attach(pack, NsContainerFragment.new(), {grids = [Vector2i(3, 2), Vector2i(1, 2)]})
	var rifle := _define("rifle", Vector2i(4, 1))
	_attach(rifle, NsEquipmentFragment.new(), {slots = [&"weapon"]})
	_attach(rifle, NsFirearmFragment.new(), {caliber = &"long"})
	_attach(_define("magazine", Vector2i(1, 2)), NsMagazineFragment.new(), {caliber = &"long"})
	var slow := {caliber = &"long", load_seconds = 60.0}
	_attach(_define("slow_magazine", Vector2i(1, 1)), NsMagazineFragment.new(), slow)
	for caliber in [&"long", &"short"]:
		var ammo := _define(caliber + "_round", Vector2i(1, 1), {max_stack = 60})
		_attach(ammo, NsAmmoFragment.new(), {caliber = caliber})


static func _define(id: String, size: Vector2i, properties := {}) -> ItemDefinition:
	var definition := ItemDefinition.new()
	definition.id = "ui_" + id
	definition.display_name = id.capitalize()
	for property in properties:
		definition.set(property, properties[property])
	_attach(definition, NsGridShapeFragment.new(), {size = size})
	NsCatalog.register(definition)
	return definition


static func _attach(definition: ItemDefinition, fragment: ItemFragment, properties: Dictionary):
	for property in properties:
		if properties[property] is Array:
			fragment.get(property).assign(properties[property])
		else:
			fragment.set(property, properties[property])
	var fragments := definition.fragments
	fragments.append(fragment)
	definition.fragments = fragments


static func _make_sound() -> AudioStream:
	var sound := AudioStreamWAV.new()
	sound.data = PackedByteArray([0, 0, 0, 0])
	return sound
