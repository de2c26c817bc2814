extends NsBackpackAgent
## What the server does when a character asks to fire, draw or use. By then the addon has checked
## that the sender is this agent's peer, that it lives, and that it may reach the item.

@onready var _character: Character = get_parent()


func _handle_action(action: StringName, item: NsItem, args: Dictionary) -> int:
	if item == null:
		return NsRefusal.INVALID
	match action:
		&"fire":
			return _fire(item, args.get("at"))
		&"draw":
			return _draw_gun(item)
		&"use":
			return _use(item)
	return NsRefusal.INVALID


func _fire(gun: NsItem, at: Variant) -> int:
	var held := _character.get_gun()
	if held == null or held.id != gun.id or at is not Vector3:
		return NsRefusal.INVALID
	var target: Vector3 = at
	if not target.is_finite():
		return NsRefusal.INVALID
	var spent := gun.inventory.consume_round(gun.id)
	if spent == null:
		return NsRefusal.NO_AMMO
	var eye := _character.get_eye()
	var hit := _character.trace(eye, eye.direction_to(target), gun.get_stat(&"range"))
	if hit.get("collider") is Character:
		var victim: Character = hit.collider
		var damage := (spent.find_fragment(DamageFragment) as DamageFragment).damage
		victim.hurt(roundi(damage * gun.get_stat(&"power") / 100.0), _character)
	if gun.get_max_durability() > 0.0:
		gun.inventory.wear(gun.id, 1.0)
	_character.show_shot.rpc(hit.position)
	return OK


func _draw_gun(gun: NsItem) -> int:
	if gun.location.slot not in Character.GUN_SLOTS:
		return NsRefusal.INVALID
	_character.drawn_slot = gun.location.slot
	return OK


func _use(item: NsItem) -> int:
	var healing := item.definition.find_fragment(HealingFragment) as HealingFragment
	if healing == null or _character.health == Character.MAX_HEALTH:
		return NsRefusal.INVALID
	var result := item.inventory.remove_quantity(item.id, 1)
	if result == OK:
		_character.health = mini(_character.health + healing.health, Character.MAX_HEALTH)
	return result
