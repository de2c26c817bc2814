extends Node
## The game of the catalogue's benchmark. It prints its costs between two marks.

const Measure := preload("measure.gd")
const MARK := "@@"


func _ready() -> void:
	var bytes := Measure.resident_bytes()
	var costs := {"find": _time(_find.bind(&"item_7000", true))}
	costs.bytes = Measure.resident_bytes() - bytes
	costs.another = _time(_find.bind(&"item_300", true))
	costs.unknown = _time(_find.bind(&"nothing", false))
	var is_loaded := func(it: int) -> bool: return ResourceLoader.has_cached(_path(it))
	costs.loaded = range(10_000).filter(is_loaded).size() - 1
	costs.rescan = _time(NsCatalog.rescan)
	print(MARK, JSON.stringify(costs), MARK)
	get_tree().quit()


func _find(id: StringName, exists: bool) -> void:
	var item := NsCatalog.find(id)
	Measure.require(item.icon.get_width() == 128 if exists else item == null, "it finds %s" % id)


func _path(number: int) -> String:
	return "res://items/%d.tres" % number


func _time(action: Callable) -> float:
	var start := Time.get_ticks_usec()
	action.call()
	return (Time.get_ticks_usec() - start) / 1000.0
