extends "res://support/input_case.gd"
## The base of the tests of how a view draws.

const StateItems := preload("res://support/ui_state_items.gd")

const PROBE := """extends Control
var item: NsItem
var location: NsLocation
var price: String
var lines: Array[String]
var worn: Array[NsItem]
var calls := 0
func set_item(value: NsItem) -> void:
	assert(is_node_ready())
	item = value
	calls += 1
"""


func before_each() -> void:
	await super()
	StateItems.register_all()


## A scene of a game's own, which keeps what it is given. It would take the mouse if it were let.
func make_scene(source := PROBE) -> PackedScene:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	var root := ColorRect.new()
	root.set_script(script)
	root.size = Vector2(90, 30)
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


func find_scenes(under: Node = get_tree().root) -> Array:
	return find_shown(ColorRect, under).filter(func(node): return node.has_method(&"set_item"))


func add_list(slots: int) -> NsInventory:
	var backpack := NsBackpack.new()
	backpack.slot_count = slots
	return add(backpack).inventory


func define_with_icon(pixels: int) -> ItemDefinition:
	var definition := ItemDefinition.new()
	definition.max_stack = 99
	definition.icon = PlaceholderTexture2D.new()
	definition.icon.size = Vector2(pixels, pixels)
	return definition


func get_tile(view: NsInventoryView, id: int) -> RefCounted:
	return view._item_layer.get_tile(id)


func count_built(view: NsInventoryView) -> int:
	return view._item_layer.field._tiles.size()


func hover(view: NsInventoryView, id: int) -> void:
	await player.move_to(view.get_global_transform() * view.get_item_rect(id).get_center())
	Overlay.of(self).popups._tooltip_timer.start(0.01)
	await until(func(): return Overlay.of(self).popups._tooltip != null)


## What the tooltip says to the right of [param caption], or null.
func read_figure(caption: String) -> Variant:
	var texts := read_screen()
	var index := texts.rfind(caption)
	return texts[index + 1] if index >= 0 else null
