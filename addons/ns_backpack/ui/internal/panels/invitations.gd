extends BoxContainer
## Who has invited the player to trade, whom the player has invited, and who could be invited.

## A button has made this request.
signal requested(request: int)

const NsPanelWidgets := preload("panel_widgets.gd")
const NsWidgets := preload("../style/widgets.gd")

# What is shown, so that the buttons are made anew only when that changes.
var _shown := []


func _init() -> void:
	vertical = true
	theme_type_variation = &"NsBox"


func show_players(trade: NsTrade, nearby: Array[NsBackpackAgent], name_of: Callable) -> void:
	var inviters := trade.get_inviters()
	var invitee := trade.get_invitee()
	var wanted := [trade, inviters, invitee, nearby, TranslationServer.get_locale()]
	if wanted == _shown:
		return
	_shown = wanted
	var focused := get_viewport().gui_get_focus_owner()
	var had_focus := focused != null and is_ancestor_of(focused)
	NsWidgets.clear(self)
	for inviter in inviters:
		var text := tr("{0} wants to trade").format([name_of.call(inviter)])
		_add_row(text, tr("Accept"), _invite.bind(weakref(trade), weakref(inviter)))
	if invitee:
		var text := tr("Waiting for {0}").format([name_of.call(invitee)])
		_add_row(text, tr("Cancel"), _cancel.bind(weakref(trade)))
	elif not inviters.is_empty():
		NsPanelWidgets.add_button(self, tr("Decline"), _cancel.bind(weakref(trade)))
	for other in nearby:
		if other != invitee and other not in inviters:
			var text: String = name_of.call(other)
			_add_row(text, tr("Invite"), _invite.bind(weakref(trade), weakref(other)))
	if get_child_count() == 0:
		NsWidgets.add_title(self, tr("Nobody is near"), &"NsCaption")
	elif had_focus:
		NsPanelWidgets.find_focusable(self).grab_focus()


func _add_row(text: String, verb: String, action: Callable) -> void:
	var row := NsWidgets.add_box(self, false)
	NsWidgets.add_title(row, text, &"NsText")
	NsPanelWidgets.add_button(row, verb, action)


func _invite(own: WeakRef, player: WeakRef) -> void:
	var trade: NsTrade = own.get_ref()
	var other: NsBackpackAgent = player.get_ref()
	if trade and other:
		requested.emit(trade.request_invite(other))


func _cancel(own: WeakRef) -> void:
	var trade: NsTrade = own.get_ref()
	if trade:
		requested.emit(trade.request_cancel())
