extends NetworkTestCase
## A client that inherits the server's world items when it goes offline.

const Kit := preload("../support/save_kit.gd")


## Its `_set` runs when the addon freezes it or lets it go.
class CuriousItem:
	extends NsWorldItem2D

	var neighbours := -1

	func _set(property: StringName, _value: Variant) -> bool:
		if property == &"freeze" and is_inside_tree():
			neighbours = get_parent().get_world_items().size()
		return false


func test_a_former_client_saves_what_it_takes_from_an_inherited_drop() -> void:
	var client := await _start_former_client()

	check_eq(await client.run("take_four_and_save"), [4, 6])


func test_an_items_script_may_ask_the_spawner_as_it_is_let_go() -> void:
	var client := await _start_former_client()

	check_eq(await client.run("count_neighbours"), 1)


func load_level() -> void:
	Kit.register_items()
	var save := NsBackpackSave.new()
	save.name = "Save"
	save.key = "ground"
	var spawner := NsWorldItemSpawner.new()
	spawner.name = "Spawner"
	spawner.add_child(save)
	add(spawner)


func spawn_coins() -> void:
	$Spawner.spawn_item(Kit.item("coin"), 10, Vector2.ONE)


func count_coins_on_ground() -> int:
	var items: Array = $Spawner.get_world_items()
	return items[0].inventory.count(Kit.item("coin")) if items else 0


func go_offline() -> void:
	$Spawner.get_world_items()[0].set_script(CuriousItem)
	leave()
	await $Spawner/Save.loaded


func count_neighbours() -> int:
	return $Spawner.get_world_items()[0].neighbours


func take_four_and_save() -> Array:
	var body: NsBackpack = add(Kit.make_body("a"))
	body.remove_item(Kit.item("coin"))
	check($Spawner/Save.save_now())
	var pile: NsWorldItem2D = $Spawner.get_world_items()[0]
	pile.inventory.transfer_quantity(pile.get_item().id, 4, body.inventory)
	check(body.get_node("Save").save_now())
	return [Kit.count_stored("a", "coin"), Kit.count_stored("ground", "coin")]


func _start_former_client() -> TestPeer:
	var server := await start_peer("server")
	var port: int = await server.run("host")
	await server.run("load_level")
	await server.run("spawn_coins")
	var client := await start_client(port)
	await client.run("load_level")
	await client.until("count_coins_on_ground", [], 10)
	await client.run("go_offline")
	return client
