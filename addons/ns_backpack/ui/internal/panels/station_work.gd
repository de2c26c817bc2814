extends BoxContainer
## What a station is making, how far that is, its fuel and its orders.

signal cancel_pressed(order_id: int)

const NsPanelWidgets := preload("panel_widgets.gd")
const NsRecipeText := preload("recipe_text.gd")
const NsWidgets := preload("../style/widgets.gd")

var _station: NsCraftingStation
var _state: Label
var _progress: ProgressBar
var _fuel_caption: Label
var _fuel: ProgressBar
var _orders: BoxContainer
# By the id of the order. They are kept, so that a result takes neither a press nor the focus away.
var _rows: Dictionary[int, BoxContainer] = {}


func _init() -> void:
	vertical = true
	theme_type_variation = &"NsList"
	_state = _add_caption()
	_progress = NsPanelWidgets.add_bar(_state.get_parent())
	_fuel_caption = _add_caption()
	_fuel = NsPanelWidgets.add_bar(_fuel_caption.get_parent(), &"NsFuelBar")
	_orders = NsWidgets.add_box(self, true, &"NsList")


func _process(_delta: float) -> void:
	if not is_instance_valid(_station) or not is_visible_in_tree():
		set_process(false)
		return
	_progress.value = _station.get_progress()
	_fuel.value = _station.get_fuel_share()


func show_station(station: NsCraftingStation) -> void:
	_station = station
	visible = station != null
	set_process(visible)
	if not station:
		return
	var recipe := station.get_recipe()
	_state.text = NsRecipeText.name_recipe(recipe) if recipe else tr("Idle")
	if recipe and not station.is_working():
		_state.text = tr("Stopped: {0}").format([_state.text])
	_fuel_caption.text = tr("Fuel")
	_fuel.get_parent_control().visible = station.fuel_grid >= 0
	_process(0.0)
	_show_orders(station.get_orders())


func _add_caption() -> Label:
	return NsWidgets.add_title(NsWidgets.add_box(self, false), "", &"NsCaption")


func _show_orders(orders: Array[Dictionary]) -> void:
	var finished := _rows.duplicate()
	for order in orders:
		var id: int = order["id"]
		var recipe: NsRecipe = order["recipe"]
		finished.erase(id)
		if id not in _rows:
			_rows[id] = NsWidgets.add_box(_orders, false)
			NsWidgets.add_title(_rows[id], "", &"NsText")
			NsPanelWidgets.add_button(_rows[id], "", cancel_pressed.emit.bind(id))
		var made := NsRecipeText.name_recipe(recipe) if recipe else ""
		(_rows[id].get_child(0) as Label).text = tr("{0} ({1} left)").format([made, order["times"]])
		(_rows[id].get_child(1) as Button).text = tr("Cancel")
	for id: int in finished:
		_rows[id].queue_free()
		_rows.erase(id)
