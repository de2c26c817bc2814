class_name Farmer
extends CharacterBody2D
## A player's body. Its own peer moves it, and asks for work on the cell that it aims at.

var seat := 0
var level: FarmLevel
var aim := Vector2.DOWN
## What the hotbar has selected. It is only drawn: a request names its item.
var held_id := &"":
	set(id):
		held_id = id
		($Look/Held as Sprite2D).texture = NsCatalog.find(id).icon if NsCatalog.find(id) else null

@onready var hands: FarmerHands = $Hands


func _ready() -> void:
	position.x += seat * FarmLevel.CELL
	($Look/Body as Sprite2D).region_rect.position.y = seat * 20
	($Aim as Sprite2D).visible = is_multiplayer_authority()
	if multiplayer.is_server():
		hands.peer_id = get_multiplayer_authority()
		($Bag/Save as NsBackpackSave).key = "farmer/%s" % name


func _physics_process(_delta: float) -> void:
	($Legs as AnimationPlayer).play(&"walk" if velocity else &"stand")
	if is_multiplayer_authority():
		move_and_slide()
		($Aim as Sprite2D).global_position = FarmLevel.to_place(_get_cell())
		($Look as Node2D).scale.x = -1.0 if aim.x < 0.0 else 1.0


## Asks for work with [param item], or for null, with bare hands.
func work(item: NsItem) -> void:
	hands.request_action(&"work", hands.bag, item.id if item else 0, {"cell": _get_cell()})
	($Arm as AnimationPlayer).play(&"swing")


func _get_cell() -> Vector2i:
	return Vector2i((position + aim.limit_length(24.0)) / FarmLevel.CELL)


func _on_item_touched(item: NsWorldItem2D) -> void:
	if hands.is_local():
		item.interact(hands)
