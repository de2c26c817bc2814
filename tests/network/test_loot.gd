extends NetworkTestCase
## Only the server rolls a crate.

const Loot := preload("../api/economy/loot_kit.gd")


func test_a_client_gets_the_servers_roll_and_makes_none_of_its_own() -> void:
	var port := host()
	load_level()
	var client := await start_client(port)

	check_eq(await client.run("load_level"), 0, "before the server's state has come")

	check_eq(look().size(), 3)
	await client.until("look", [], look())
	check_eq(await client.run("try_to_add_loot"), 3)
	check_eq(await client.run("look"), look())


func load_level() -> int:
	var crate := NsBackpack.new()
	crate.name = "Crate"
	crate.loot_table = Loot.unrepeatable()
	return add(crate).inventory.get_items().size()


func look() -> Array:
	return Loot.contents($Crate.inventory)


## Returns how many presets came back.
func try_to_add_loot() -> int:
	expect_warning("only the server can change")
	return $Crate.inventory.add_loot(Loot.unrepeatable()).size()
