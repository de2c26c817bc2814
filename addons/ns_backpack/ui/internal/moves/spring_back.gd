extends Control
## The picture of an item that springs back to its place, and then frees itself.

const NsThemeLookup := preload("../style/theme_lookup.gd")
const NsTile := preload("../drawing/tile.gd")
const NsViewportSpace := preload("../viewport_space.gd")

const SECONDS := 0.22

var _tile: NsTile
var _home: Vector2


func _init(view: NsInventoryView, tile: NsTile, start: Vector2) -> void:
	_tile = tile
	set_meta(NsViewportSpace.PASSING, true)
	mouse_filter = MOUSE_FILTER_IGNORE
	layout_direction = LAYOUT_DIRECTION_LTR
	texture_filter = NsThemeLookup.get_filter(view)
	scale = NsViewportSpace.get_scale(view)
	# A tile draws itself at its place in the view.
	_home = NsViewportSpace.get_rect(view).position
	position = start - tile.rect.position * scale


func _ready() -> void:
	var tween := create_tween().set_ignore_time_scale()
	tween.set_trans(Tween.TRANS_BACK).set_ease(Tween.EASE_OUT)
	tween.tween_property(self, ^"position", _home, SECONDS)
	tween.tween_callback(queue_free)


func _draw() -> void:
	_tile.draw(self)
