extends RefCounted
## Hands the settings of a screen or a panel down to its views, but never over what a game has set
## on a view itself.

const GIVEN := &"_ns_given"
## The settings that screens, panels and views share, with their defaults.
const SHARED: Dictionary[StringName, Variant] = {
	&"tile_scene": null,
	&"keep_stock_tile": false,
	&"empty_slot_scene": null,
	&"tooltip_scene": null,
	&"lower_is_better": [],
	&"carry_mode": NsInventoryView.CARRY_DRAG,
	&"device": -1,
	&"usable_tags": [&"usable"],
	&"audio_bus": &"Master",
}
## The defaults of those that are first given after the game has been told of a view.
const LATE: Dictionary[StringName, Variant] = {&"search_text": ""}


static func hand_down(giver: Control, receiver: Control) -> void:
	for setting in SHARED:
		give(receiver, setting, giver.get(setting))


static func give(receiver: Control, setting: StringName, value: Variant) -> void:
	var given: Dictionary = receiver.get_meta(GIVEN, {})
	var present: Variant = receiver.get(setting)
	if present != given.get(setting, SHARED.get(setting, LATE.get(setting, present))):
		return
	given[setting] = value
	receiver.set_meta(GIVEN, given)
	if not is_same(present, value):
		receiver.set(setting, value)
