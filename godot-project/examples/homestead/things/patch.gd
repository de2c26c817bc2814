class_name FarmPatch
extends StaticBody2D
## A tree, a rock or a plot. What grows on it is a perishable item that turns into the harvest, so
## the addon times, sends and saves it.

## The stat of a tool that says how many one stroke gathers. If empty, bare hands will do.
@export var tool_stat := &""
## Starts the next harvest. Its ingredients, such as seeds, come from the farmer.
@export var sowing: NsRecipe
## What the sprite's frames show, after the first, which is bare.
@export var stages: Array[ItemDefinition] = []

@onready var _crop := NsInventory.of($Crop)


func _enter_tree() -> void:
	($Crop/Save as NsBackpackSave).key = "%s/%s" % [owner.name, name]


func work(hands: FarmerHands, tool: NsItem) -> int:
	var crop := _crop.get_slot_item(0)
	if not crop:
		return sowing.craft([hands.bag], _crop)
	if &"growing" in crop.definition.tags:
		return FarmerHands.UNRIPE
	var power := roundi(tool.get_stat(tool_stat)) if tool else 0
	if hands.energy <= 0 or tool_stat and power <= 0:
		return FarmerHands.TIRED if hands.energy <= 0 else FarmerHands.NEEDS_TOOL
	var wanted := mini(power, crop.quantity) if tool_stat else crop.quantity
	if _crop.transfer_quantity(crop.id, wanted, hands.bag) == wanted:
		return NsRefusal.NO_ROOM
	hands.energy -= 1
	if tool_stat:
		hands.bag.wear(tool.id, 1.0)
	if not _crop.get_slot_item(0):
		sowing.craft([hands.bag], _crop)
	return OK


func _on_crop_changed() -> void:
	var crop := NsInventory.of($Crop).get_slot_item(0)
	($Sprite as Sprite2D).frame = stages.find(crop.definition) + 1 if crop else 0
	($Shake as AnimationPlayer).play(&"shake")
