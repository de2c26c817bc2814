extends NsBackpack
## A player's saved backpack, with an agent that goes along with any trade.

const Kit := preload("../../support/save_kit.gd")
## Few enough that some are full, and their mail has to wait.
const SLOTS := 8

var save: NsBackpackSave
var agent := NsBackpackAgent.new()
var trade := NsTrade.new()
var has_lost_key := false


func _init(number: int) -> void:
	Kit.register_items()
	slot_count = SLOTS
	replicated = false
	save = Kit.make_save(key_of(number))
	add_child(save)
	agent.backpacks = [self]
	agent.reach = 0.0
	agent.add_child(trade)
	add_child(agent)


static func key_of(number: int) -> String:
	return "player/%d" % number


## Any of its items, at any depth, or null.
func pick_item() -> NsItem:
	var items := inventory.get_items()
	return items.pick_random() if items else null


## Takes the next step of a trade. There is one in each frame, so a hand-over can come between any.
func haggle() -> void:
	if not trade.is_trading():
		for inviter in trade.get_inviters():
			trade.request_invite(inviter)
	elif trade.get_obstacle() != OK or randf() < 0.05:
		trade.request_cancel()
	elif trade.get_own_offer().get_items().is_empty():
		var item := pick_item()
		if item:
			trade.request_offer(inventory, item.id, randi_range(1, item.quantity))
	elif not trade.has_accepted() and not trade.get_partner_offer().get_items().is_empty():
		trade.request_accept()
