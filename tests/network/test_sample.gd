extends NetworkTestCase


func test_a_client_sees_the_servers_slots() -> void:
	var port := host()
	add_backpack().reset_slots(3)
	var client := await start_client(port)
	await client.run("load_level")
	await client.until("count_slots", [], 3)


func add_backpack() -> NsBackpack:
	var backpack := NsBackpack.new()
	backpack.name = "Backpack"
	return add(backpack)


func load_level() -> void:
	add_backpack()


func count_slots() -> int:
	return $Backpack.get_slot_count()
