extends SceneTree
## Copies a saved game from a folder into a database, or back. The exit code is 1 if that fails.
## [codeblock lang=text]
## godot --headless --script res://addons/ns_backpack/editor/copy_saves.gd -- FROM TO
## [/codeblock]


func _initialize() -> void:
	var stores := OS.get_cmdline_user_args()
	if stores.size() != 2:
		printerr("After --, name two stores: the one to copy from, and the one to copy to.")
		quit(1)
		return
	var count := NsSaveGame.copy(stores[0], stores[1])
	if count >= 0:
		print("Saves copied: %d" % count)
	quit(0 if count >= 0 else 1)
