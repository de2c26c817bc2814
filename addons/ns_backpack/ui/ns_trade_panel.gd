@icon("../icons/ns_trade_panel.svg")
class_name NsTradePanel
extends NsInventoryPanel
## A trade between two players: invitations, both offers, Accept and Cancel.
##
## The agent needs an [NsTrade]. The player offers an item by dropping it on the panel, or from its
## menu in any view of the same agent, and withdraws it from its menu in the offer.

# gdlint: disable=load-constant-name
const _Invitations := preload("internal/panels/invitations.gd")
const _OfferTarget := preload("internal/panels/panel_drop_target.gd")
const _PanelWidgets := preload("internal/panels/panel_widgets.gd")
const _TextFormat := preload("internal/style/text_format.gd")
const _Widgets := preload("internal/style/widgets.gd")
# gdlint: enable=load-constant-name

## No signal tells when players come near each other.
const _LOOK_AROUND_SECONDS := 0.5

## The agents of this group are listed with an Invite button while they are near, and the panel then
## always applies. If it is empty, your game calls [method NsTrade.request_invite] itself.
@export var player_group := &"":
	set(value):
		player_group = value
		queue_refresh()

## For so many seconds after the offers have changed, Accept cannot be pressed. It keeps a player
## from accepting a change that came just before the click.
@export_range(0.0, 5.0, 0.1, "suffix:s") var accept_delay := 1.0

## Takes an [NsBackpackAgent] and gives its player's name, which is shown as it is. By default that
## is the [code]display_name[/code] of the agent's body, or else the name of that node.
var name_of: Callable:
	set(value):
		name_of = value
		queue_refresh()

var _invitations := _Invitations.new()
var _table: BoxContainer
var _own_view := make_view()
var _partner_view := make_view()
var _own_state: Label
var _partner_state: Label
var _note: Label
var _accept: Button
var _cancel: Button
var _offer_target := _OfferTarget.new(_check_offer, _describe_offer)
var _delay := Timer.new()
var _look_around := Timer.new()
var _followed: NsTrade
var _seen_revision := 0
var _has_cancelled := false


func _init() -> void:
	super()
	var rows := _Widgets.add_box(self, true)
	rows.add_child(_invitations)
	_invitations.requested.connect(track)
	_table = _Widgets.add_box(rows, true)
	_partner_state = _add_side(_partner_view)
	_own_state = _add_side(_own_view)
	_note = _PanelWidgets.add_paragraph(_table, "")
	var buttons := _Widgets.add_box(_table, false)
	_accept = _PanelWidgets.add_button(buttons, "", _request_accept, &"NsMainButton")
	_accept.size_flags_horizontal = SIZE_EXPAND_FILL
	_cancel = _PanelWidgets.add_button(buttons, "", _request_cancel)
	add_child(_offer_target)
	_offer_target.item_dropped.connect(_offer)
	for timer: Timer in [_delay, _look_around]:
		timer.one_shot = true
		timer.ignore_time_scale = true
		timer.timeout.connect(queue_refresh)
		add_child(timer)


## It applies during an invitation or a trade, and always if there is a [member player_group].
func applies() -> bool:
	var trade := get_trade()
	if not super() or not trade:
		return false
	var is_invited := trade.get_invitee() != null or not trade.get_inviters().is_empty()
	return trade.is_trading() or is_invited or not player_group.is_empty()


## See [method NsInventoryPanel.get_title].
func get_title() -> String:
	return tr("Trade")


## See [method NsInventoryPanel.get_watched_signals].
func get_watched_signals() -> Array[Signal]:
	var signals := super()
	var trade := get_trade()
	_follow(trade)
	if agent:
		signals.append(agent.child_order_changed)
	if trade:
		signals.append_array([trade.changed, trade.began, trade.invited, trade.ended])
	return signals


## See [method NsInventoryPanel.refresh].
func refresh() -> void:
	var trade := get_trade()
	_invitations.visible = not trade.is_trading()
	_table.visible = trade.is_trading()
	if trade.is_trading():
		_show_table(trade)
		return
	_invitations.show_players(trade, _find_nearby(trade), get_player_name)
	if player_group:
		_look_around.start(_LOOK_AROUND_SECONDS)


## Adds Offer to the menus of the player's items, and Withdraw to those that are offered.
func extend_menu(menu: NsItemMenu) -> void:
	var trade := get_trade()
	var item := menu.item
	var is_own := item.inventory in agent.get_inventories()
	if not trade.is_trading() or not (is_own or item.inventory == trade.get_own_offer()):
		return
	var offered := trade.get_own_offer().get_item(item.id)
	if is_own and (not offered or offered.quantity < item.quantity):
		menu.add_entry(&"offer", tr("Offer"), _offer.bind(item, item.quantity))
	if offered and offered.location.parent_id == 0:
		menu.add_entry(&"withdraw", tr("Withdraw"), _withdraw.bind(item.id))


## The agent's [NsTrade], or null.
func get_trade() -> NsTrade:
	return NsTrade.of(agent) if agent else null


## What the panel calls the player of [param other]. See [member name_of].
func get_player_name(other: NsBackpackAgent) -> String:
	if not other:
		return ""
	if name_of.is_valid():
		return str(name_of.call(other))
	var body := other.body if other.body else other.get_parent()
	var given := _TextFormat.get_display_name(body)
	if given:
		return given
	# Games often name a player's node after its peer.
	if not body or body.name.is_valid_int() or not _TextFormat.get_node_name(body, ""):
		return tr("Player {0}").format([other.peer_id])
	return body.name


func _add_side(view: NsInventoryView) -> Label:
	var heading := _Widgets.add_box(_table, false)
	_Widgets.add_title(heading, "", &"NsText")
	_table.add_child(view)
	return _Widgets.add_label(heading, "", &"NsModifier")


func _follow(trade: NsTrade) -> void:
	if is_instance_valid(_followed):
		_followed.ended.disconnect(_on_ended)
	_followed = trade
	if trade:
		trade.ended.connect(_on_ended)


func _find_nearby(trade: NsTrade) -> Array[NsBackpackAgent]:
	var nearby: Array[NsBackpackAgent] = []
	for node in get_tree().get_nodes_in_group(player_group):
		var other := node as NsBackpackAgent
		if other and other != agent and trade.check_invite(other) == OK:
			nearby.append(other)
	return nearby


func _show_table(trade: NsTrade) -> void:
	var heading := tr("{0} offers").format([get_player_name(trade.get_partner())])
	_show_side(_partner_view, trade.get_partner_offer(), _partner_state, heading)
	_show_side(_own_view, trade.get_own_offer(), _own_state, tr("You offer"))
	_partner_state.text = tr("Accepted") if trade.has_partner_accepted() else ""
	_own_state.text = tr("Accepted") if trade.has_accepted() else ""
	var obstacle := trade.get_obstacle()
	_note.text = NsRefusal.describe(obstacle) if obstacle else tr("Drop an item here to offer it")
	_note.theme_type_variation = &"NsLacking" if obstacle else &"NsCaption"
	if trade.get_revision() != _seen_revision and accept_delay > 0.0:
		_delay.start(accept_delay)
	_seen_revision = trade.get_revision()
	_accept.disabled = trade.has_accepted() or not _delay.is_stopped()
	_accept.text = tr("Accept")
	_cancel.text = tr("Cancel")


## Only the rows that are in use, so that no offered item is ever out of sight for want of room.
func _show_side(view: NsInventoryView, offer: NsInventory, state: Label, heading: String) -> void:
	(state.get_parent().get_child(0) as Label).text = heading
	view.inventory = offer
	var used := 1
	for item in offer.get_children(0):
		used = maxi(used, offer.get_slot_index(item.id) + 1)
	var columns := maxi(view.columns, 1)
	view.slot_count = ceili(float(used) / columns) * columns


func _check_offer(item: NsItem, _quantity: int) -> int:
	if (
		not applies()
		or not get_trade().is_trading()
		or item.inventory not in agent.get_inventories()
	):
		return NsRefusal.NOT_ALLOWED
	return agent.check_request(&"trade", item.inventory, item.id)


func _describe_offer(_item: NsItem, _quantity: int) -> String:
	return tr("Offer")


## More of a stack adds to what is offered of it.
func _offer(item: NsItem, quantity: int) -> void:
	if applies():
		var offered := get_trade().get_own_offer().get_item(item.id)
		var total := mini(quantity + (offered.quantity if offered else 0), item.quantity)
		track(get_trade().request_offer(item.inventory, item.id, total))


func _withdraw(id: int) -> void:
	if applies():
		track(get_trade().request_withdraw(id))


func _request_accept() -> void:
	if applies():
		track(get_trade().request_accept(_seen_revision))


func _request_cancel() -> void:
	if applies():
		_has_cancelled = true
		track(get_trade().request_cancel())


func _on_ended(result: int) -> void:
	if result != OK and not _has_cancelled and is_visible_in_tree():
		refuse(result)
	_has_cancelled = false
	_seen_revision = 0
