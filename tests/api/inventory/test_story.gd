extends "res://support/backpack_case.gd"
## An extraction shooter's loadout, from the files in [code]res://items[/code] and exports alone.


func test_a_body_gears_up_loads_fires_reloads_and_sorts() -> void:
	var exports := {
		"equipment_slots": [&"head", &"neck", &"rig", &"pack", &"weapon"],
		"extra_grids": [Vector2i.ONE, Vector2i.ONE],
		"max_weight": 30.0,
		"start_items": [],
	}
	for id in [&"visor", &"dog_tags", &"webbing", &"rucksack", &"carbine"]:
		exports.start_items.append(Items.start(_item(id)))
	var body: NsInventory = row(0, "", exports).inventory
	var worn := {}
	for slot in body.get_slot_names(0):
		worn[slot] = body.get_item_at(NsLocation.in_slot(0, slot)).id
	check_eq(
		[body.get_grid_sizes(worn.rig).size(), body.get_slot_names(worn.pack)], [3, [&"sling"]]
	)
	check_stays(body, worn.neck, body, at(0, 0, worn.pack), NsRefusal.LOCKED)

	put(body, _item(&"carbine"), NsLocation.in_slot(worn.pack, &"sling"))
	var pouch := put(body, _item(&"belt_pouch"), at(3, 3, worn.pack))
	var tin := put(body, _item(&"ammo_tin"), at(2, 2, worn.pack))
	put(body, _item(&"turnip"), at(0, 0, pouch), 8)
	check_eq(body.check_add(_item(&"turnip"), 1, at(1, 0, pouch)), NsRefusal.TOO_HEAVY)
	check_eq(body.check_add(_item(&"turnip"), 1, at(0, 0, tin)), NsRefusal.NOT_ALLOWED)
	check_eq(body.add(_item(&"millstone")), 1, "it is too heavy")

	var ball := _item(&"ball_round")
	body.add(ball, 25)
	var rounds := body.get_children(tin)[0].id
	var magazines := []
	for index in 2:
		var place := NsLocation.on_grid(worn.rig, index, Vector2i.ZERO)
		magazines.append(put(body, _item(&"carbine_magazine"), place))
		check_eq(body.move(rounds, body, place), OK)
	check_eq(body.move(magazines[0], body, NsLocation.in_slot(worn.weapon, &"magazine")), OK)
	for _shot in 10:
		check_eq(body.consume_round(worn.weapon), ball)
	check_eq([body.consume_round(worn.weapon), body.reload(worn.weapon)], [null, OK])
	check_eq(body.get_item(magazines[0]).location.parent_id, worn.rig)
	check_eq([body.unload(worn.weapon), body.get_item(rounds).quantity], [OK, 15])

	check_eq(body.sort(worn.pack, NsInventory.SORT_BY_NAME), OK)
	check_at(body, tin, at(0, 0, worn.pack))
	check_at(body, pouch, at(1, 0, worn.pack))
	check_near(body.get_weight(), 13.65)
	var corpse: NsInventory = grid().inventory
	check_eq([body.transfer(worn.pack, corpse), corpse.count(ball)], [0, 15])
	check_near(body.get_weight() + corpse.get_weight(), 13.65)


func _item(id: StringName) -> ItemDefinition:
	return NsCatalog.find(id)
