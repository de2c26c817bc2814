extends HBoxContainer
## A save slot, which holds both levels, every farmer's bag and the clock.

@onready var _folder := "user://homestead/" + name


func _ready() -> void:
	($Title as Label).text = name
	($Load as Button).disabled = not NsBackpackSave.has_slot(_folder)


func _on_save_pressed() -> void:
	if NsSaveGame.save_slot(_folder):
		($Title as Label).text = tr("%s, saved at %s") % [name, Time.get_time_string_from_system()]
		($Load as Button).disabled = false


func _on_load_pressed() -> void:
	if NsSaveGame.load_slot(_folder):
		get_tree().call_group(&"ns_level", &"restore_chests")
