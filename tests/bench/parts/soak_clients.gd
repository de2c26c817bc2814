extends SceneTree
## The soak's clients. Its arguments: the port, and the seconds after which it gives up.

const Level := preload("soak_level.gd")
const Measure := preload("measure.gd")
const Player := preload("soak_player.gd")
const Station := preload("station.gd")

var players: Array[Player] = []


func _initialize() -> void:
	Engine.max_fps = 60
	var arguments := OS.get_cmdline_user_args()
	create_timer(float(arguments[1])).timeout.connect(
		Measure.require.bind(false, "the soak ends in time")
	)
	await process_frame
	Level.define_game()
	for index in Level.PLAYERS:
		var station := Station.new(self, "Client%d" % index)
		station.multiplayer.server_disconnected.connect(quit)
		station.multiplayer.connection_failed.connect(quit.bind(1))
		station.join(int(arguments[0]))
		await station.multiplayer.connected_to_server
		players.append(Player.new(Level.new(station), index))
	for player in players:
		player.play()
