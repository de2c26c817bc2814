extends SceneTree
## Compiles the scripts that are named on the command line, so that their errors are logged.


func _initialize() -> void:
	for path: String in OS.get_cmdline_user_args():
		load(path)
	quit()
