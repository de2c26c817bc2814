extends "res://support/soldier_peers.gd"


func test_a_late_joiner_sees_anothers_gear_and_its_changes() -> void:
	var port := host()
	load_level()
	var rifle := soldier.wear("rifle", &"sling", soldier.wear("pack", &"back"))
	var magazine := soldier.wear("magazine", &"magazine", rifle)

	var watcher := await start_watcher(port)
	await watcher.until("find_socket", [magazine], "back/*/sling/*/magazine")

	soldier.inventory.move(rifle, soldier.inventory, NsLocation.in_slot(0, &"hands"))
	await watcher.until("find_socket", [magazine], "hands/*/magazine")

	soldier.inventory.move(rifle, soldier.inventory, NsLocation.on_grid(0, 0, Vector2i.ZERO))
	await watcher.until("find_socket", [rifle], "")
	check_eq(await watcher.run("find_socket", [magazine]), "")
