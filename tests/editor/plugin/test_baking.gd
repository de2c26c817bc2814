@tool
extends "../editor_test_case.gd"
## The Icon Studio panel, and baking from it and from the command line.

const BakeCommand := preload("res://addons/ns_backpack/editor/baking/bake_command.gd")
const Catalogue := preload("../catalogue.gd")

var panel: Control
var baker: Node


func before_each() -> void:
	panel = find("studio_panel")
	baker = find("baker")


func test_baking_writes_imports_and_assigns_an_icon_with_undo() -> void:
	var item := await open(save(Models.item(Models.box(), Vector2i(2, 1)), "brick"))

	await bake("Bake", panel)
	check_eq(item.icon.resource_path, "res://items/icon_brick.png")
	check_eq(item.icon.get_size(), Vector2(256, 128))
	check(item.icon.get_image().has_mipmaps())
	check_eq(on_disk(item).icon, item.icon)
	check_eq(Image.new().load_png_from_buffer(bytes_of(item)), OK, "a sound PNG")

	await undo()
	check_eq([item.icon, on_disk(item).icon], [null, null])
	await redo()
	check_eq(on_disk(item).icon.resource_path, "res://items/icon_brick.png")


func test_a_preset_bakes_its_item_with_the_parts_and_later_bakes_keep_them() -> void:
	var socket := Marker3D.new()
	socket.name = "muzzle"
	socket.position.x = 1.0
	var rifle := Catalogue.rifle()
	rifle.world_scene = Models.scene([Models.instance(Models.box()), socket])
	rifle.icon_pose = NsIconPose.new()
	var part := Catalogue.part("muzzle")
	part.world_mesh = Models.box(Vector3.ONE, Color.BLUE)
	var preset := Catalogue.preset(save(rifle, "rifle"))
	preset.contents = [Catalogue.preset(save(part, "suppressor"))]
	preset.contents[0].slot = &"muzzle"
	await inspect(save(preset, "quiet_rifle"))
	# The runner has switched the editor's viewport off, and with it those inside it.
	for is_active in [false, true]:
		RenderingServer.viewport_set_active(get_tree().root.get_viewport_rid(), is_active)

	await bake("Bake Assembled Icon", EditorInterface.get_inspector())
	check(Models.find_color(rifle.icon.get_image(), Color.BLUE).x > 0.6, "the part is in front")
	var assembled := bytes_of(rifle)
	await bake("Bake All", panel)
	check_eq(bytes_of(rifle), assembled)
	check(on_disk(rifle).has_meta(&"icon_preset"))


func test_dragging_and_scrolling_pose_the_live_preview_with_undo() -> void:
	var item := await open(save(Models.item(Models.box()), "cube"))
	var view: Control = find("pose_view")
	var middle := view.size / 2.0
	var picture: ViewportTexture = find_all("icon_viewport", view)[0].get_texture()

	await drag(view, [middle, middle + Vector2(20, 0), middle + Vector2(40, 0)])
	var first := item.icon_pose.rotation
	await drag(view, [middle, middle + Vector2(0, 30)])
	var turn := Basis.from_euler(item.icon_pose.rotation) * Basis.from_euler(first).inverse()
	check(turn.is_equal_approx(Basis(Vector3.RIGHT, 0.3)), "about the view's own axis")
	await scroll_up(view)
	check_near(item.icon_pose.zoom, 1.05)
	await drag(view, [middle, middle + Vector2(50, 0)], true)
	RenderingServer.force_draw(false)
	check(Models.find_color(picture.get_image(), Color.RED).x > 0.6, "the preview follows")

	for step in 3:
		await undo()
	check_eq([item.icon_pose.rotation, item.icon_pose.zoom], [first, 1.0])
	await undo()
	check_eq(item.icon_pose, null)


func test_a_pose_is_saved_as_a_file_and_a_picture_is_exported() -> void:
	var item := await open(save(Models.item(Models.box()), "die"))
	await press("Flip", panel)
	await press("Save Pose", panel)
	await press("Save", find_shown("EditorFileDialog", panel)[0])
	check_eq(item.icon_pose.resource_path, "res://items/pose_die.tres")
	check(on_disk(item.icon_pose).flip_horizontal)

	await press("Export PNG", panel)
	await press("Save", find_shown("EditorFileDialog", panel)[0])
	await until(func(): return "Exported" in read(panel))
	var image := Image.new()
	image.load_png_from_buffer(FileAccess.get_file_as_bytes("res://items/die.png"))
	check_eq(image.get_pixel(64, 64), Color.RED)
	check_eq(item.icon, null)


func test_one_action_rebakes_every_item_of_a_pose_and_no_other() -> void:
	var pose: NsIconPose = save(NsIconPose.new(), "shared_pose")
	var items := []
	for id in ["first", "second", "apart"]:
		var item := Models.item(Models.box())
		item.icon_pose = NsIconPose.new() if id == "apart" else pose
		items.append(save(item, id))
	await open(items[0])
	await bake("Bake All", panel)
	var widths := func():
		return items.map(func(it): return it.icon.get_image().get_used_rect().size.x)
	var whole: int = widths.call()[0]
	for item in items:
		item.icon_pose.zoom = 0.5

	await bake("Re-bake Pose (2)", panel)
	check_eq(widths.call().map(func(width): return width < whole * 0.6), [true, true, false])
	await undo()
	check_eq(widths.call(), [whole, whole, whole])

	await inspect(pose)
	await bake("Re-bake Items", EditorInterface.get_inspector())
	check_has(read(panel), "Baked 2 icons.")


func test_hand_made_icons_and_items_with_no_mesh_are_reported_and_skipped() -> void:
	save(Models.item(null), "ghost")
	var drawn := Models.item(Models.box())
	drawn.icon = GradientTexture2D.new()
	save(drawn, "drawn")
	var retouched := await open(save(Models.item(Models.box()), "retouched"))
	await bake("Bake", panel)
	var painting := Image.create_empty(8, 8, false, Image.FORMAT_RGBA8)
	painting.save_png(retouched.icon.resource_path)
	save(Models.item(Models.box()), "namesake")
	painting.save_png("res://items/icon_namesake.png")

	await bake("Bake All", panel)
	check_has(read(panel), "Baked 0 icons, skipped 4.")
	check_has(read(panel), "ghost: it has no mesh")
	check_has(read(panel), "icon_namesake.png is hand-made")
	check(drawn.icon is GradientTexture2D)
	check_eq(bytes_of(retouched), painting.save_png_to_buffer())

	await press("Bake", panel)
	await bake("Replace", find_shown("ConfirmationDialog", panel)[0])
	check_ne(bytes_of(retouched), painting.save_png_to_buffer())
	await undo()
	check_eq(bytes_of(retouched), painting.save_png_to_buffer())


func test_a_bake_shows_progress_and_changes_nothing_if_cancelled() -> void:
	for index in 20:
		save(Models.item(Models.box()), "many_%d" % index)
	await open(NsCatalog.find(&"many_0"))
	var reports := record(baker.finished)

	await press("Bake All", panel)
	var bar: ProgressBar = find_shown("ProgressBar", panel)[0]
	check(bar.value > 0 and bar.max_value == 20)
	await press("Cancel", panel)

	await until(func(): return reports.count == 1)
	check_has(read(panel), "Cancelled")
	check_eq(DirAccess.get_files_at(ITEMS).size(), 20)


func test_the_command_line_bakes_the_named_items_in_a_reopened_project() -> void:
	set_timeout(240)
	var named := save(Models.item(Models.box()), "named")
	save(Models.item(Models.box()), "unnamed")
	var window := ["--editor", "--audio-driver", "Dummy", "--disable-render-loop"]

	var result := run_godot(window + ["--", "--bake-icons", "named"])

	check_eq(result.code, 0, result.log)
	check_has(result.log, "Baked 1 icon.")
	check_has(FileAccess.get_file_as_string(named.resource_path), "res://items/icon_named.png")
	check_false(FileAccess.file_exists("res://items/icon_unnamed.png"))


func test_the_command_refuses_an_unknown_id_and_replaces_hand_made_icons_if_told() -> void:
	var item := Models.item(Models.box())
	item.icon = GradientTexture2D.new()
	save(item, "sketched")
	var command: Node = own(BakeCommand.new(baker))

	var report = await command._bake(["--bake-icons", "--replace-hand-made", "sketched", "typo"])
	check_eq(Array(report.errors), ['No item has the id "typo".'])
	check(item.icon is GradientTexture2D)
	await command._bake(["--bake-icons", "--replace-hand-made"])
	check_eq(item.icon.resource_path, "res://items/icon_sketched.png")


func test_with_no_display_the_command_line_says_so_and_ends() -> void:
	set_timeout(240)
	save(Models.item(Models.box()), "unseen")
	var result := run_godot(["--editor", "--headless", "--", "--bake-icons"])
	check_eq(result.code, 1)
	check_has(result.log, "needs a display")


func open(item: ItemDefinition) -> ItemDefinition:
	await inspect(item)
	await press("Open in Icon Studio", EditorInterface.get_inspector())
	await until(find("pose_view").has_model)
	return item


func bake(button: String, under: Node) -> void:
	var reports := record(baker.finished)
	await press(button, under)
	await until(func(): return reports.count == 1, "the bake's end", 40.0)
	await frames(2)


func bytes_of(item: ItemDefinition) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(item.icon.resource_path)
