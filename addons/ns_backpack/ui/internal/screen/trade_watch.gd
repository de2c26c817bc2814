extends RefCounted
## Opens a screen when its player's trade begins. An invitation is only announced, since another
## player must not be able to cover the game.

const NsOverlay := preload("../overlay.gd")
const NsSideColumn := preload("side_column.gd")

var _screen: NsInventoryScreen
var _side: NsSideColumn
var _agent: NsBackpackAgent
var _trade: NsTrade


func _init(screen: NsInventoryScreen, side: NsSideColumn) -> void:
	_screen = screen
	_side = side


func follow(agent: NsBackpackAgent) -> void:
	if is_instance_valid(_agent):
		_agent.ready.disconnect(_find_trade)
		_agent.child_order_changed.disconnect(_find_trade)
	_agent = agent
	if agent:
		agent.ready.connect(_find_trade, CONNECT_DEFERRED)
		agent.child_order_changed.connect(_find_trade, CONNECT_DEFERRED)
	_find_trade()


func cancel() -> void:
	if _is_shown() and _trade.is_trading() and _trade.is_inside_tree():
		_trade.request_cancel()


func _is_shown() -> bool:
	if not is_instance_valid(_trade) or not _screen.agent or not _screen.agent.is_local():
		return false
	return _screen.parts & NsInventoryScreen.PART_TRADE and _screen.is_inside_tree()


func _find_trade() -> void:
	if is_instance_valid(_trade):
		_trade.invited.disconnect(_on_invited)
		_trade.began.disconnect(_on_began)
	_trade = NsTrade.of(_agent) if is_instance_valid(_agent) else null
	if _trade:
		_trade.invited.connect(_on_invited)
		_trade.began.connect(_on_began)


func _on_invited(by: NsBackpackAgent) -> void:
	if _is_shown() and not _trade.is_trading():
		var inviter := _screen.get_trade_panel().get_player_name(by)
		var text := tr("{0} wants to trade").format([inviter])
		NsOverlay.of(_screen).popups.show_toast(_side, text, &"NsNotice")
		_side.update()


func _on_began() -> void:
	if _is_shown():
		_screen.show_panel(_screen.get_trade_panel())
