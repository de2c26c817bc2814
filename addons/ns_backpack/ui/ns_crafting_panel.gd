@icon("../icons/ns_crafting_panel.svg")
class_name NsCraftingPanel
extends NsInventoryPanel
## A crafting menu: by hand, on a grid, or at a station.
##
## Set [member NsInventoryPanel.agent], and it lists the catalog's recipes. At an
## [NsCraftingStation] it also shows the input, fuel and output, the progress and the orders.

## What the panel is for.
enum NsMode {
	## The station that the agent has open, and otherwise crafting by hand.
	AUTO,
	## Only crafting by hand.
	HAND,
	## Only a station. With none, the panel does not apply.
	STATION,
}

# gdlint: disable=load-constant-name
const _Chooser := preload("internal/panels/chooser.gd")
const _CraftProgress := preload("internal/panels/craft_progress.gd")
const _ListRow := preload("internal/panels/list_row.gd")
const _PanelWidgets := preload("internal/panels/panel_widgets.gd")
const _RecipeText := preload("internal/panels/recipe_text.gd")
const _StationWork := preload("internal/panels/station_work.gd")
const _Widgets := preload("internal/style/widgets.gd")
# gdlint: enable=load-constant-name

## Whether it crafts by hand, at a station, or both.
@export var mode := NsMode.AUTO:
	set(value):
		mode = value
		queue_refresh()

## The station to show, which the agent must own or have open. By default it is the one that the
## agent has opened last.
@export var station: NsCraftingStation:
	set(value):
		station = value
		queue_refresh()

## A backpack on which the player lays ingredients out. It is shown, with what they would make,
## while the panel crafts by hand.
@export var grid: Node:
	set(value):
		grid = value
		queue_refresh()

## If [code]false[/code], there is no list of recipes, and players must find them on the grid.
@export var show_recipes := true:
	set(value):
		show_recipes = value
		queue_refresh()

## If [code]true[/code], ingredients also come from [method NsBackpackAgent.get_nearby_chests].
@export var use_nearby_chests := false:
	set(value):
		use_nearby_chests = value
		queue_refresh()

## Takes an [NsRecipe] and returns whether to list it, as for categories of your own. Recipes that
## the agent's [code]_can_craft()[/code] refuses are never listed.
var recipe_filter: Callable:
	set(value):
		recipe_filter = value
		queue_refresh()

var _view := make_view()
var _work := _StationWork.new()
var _grid_button: Button
var _chooser := _Chooser.new()
var _progress := _CraftProgress.new()
var _chests: Array[NsInventory] = []


func _init() -> void:
	super()
	var rows := _Widgets.add_box(self, true)
	rows.add_child(_view)
	rows.add_child(_work)
	_grid_button = _PanelWidgets.add_button(rows, "", _craft_on_grid)
	_grid_button.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	rows.add_child(_chooser)
	rows.add_child(_progress)
	_work.cancel_pressed.connect(_cancel_order)
	_chooser.list.row_of = _make_row
	_chooser.count_most = _count_most
	_chooser.changed.connect(queue_refresh)
	_chooser.confirmed.connect(_craft)


## See [method NsInventoryPanel.applies].
func applies() -> bool:
	return super() and (mode != NsMode.STATION or get_shown_station() != null)


## See [method NsInventoryPanel.get_title].
func get_title() -> String:
	return tr("Crafting")


## See [method NsInventoryPanel.get_watched_signals].
func get_watched_signals() -> Array[Signal]:
	var signals := super()
	if get_shown_station():
		signals.append(get_shown_station().changed)
	if _get_grid():
		signals.append(_get_grid().changed)
	for chest in _chests:
		signals.append(chest.changed)
	return signals


## See [method NsInventoryPanel.refresh].
func refresh() -> void:
	var at := get_shown_station()
	_chests = _find_chests()
	_view.inventory = at.inventory if at else _get_grid()
	_view.visible = _view.inventory != null
	_work.show_station(at)
	_show_grid_result(null if at else _get_grid())
	_chooser.visible = show_recipes
	_chooser.show_entries(get_recipes() if show_recipes else [], _RecipeText.name_recipe)
	if get_selected_recipe():
		_show_details(get_selected_recipe())


## The station that it shows now, or null.
func get_shown_station() -> NsCraftingStation:
	if mode == NsMode.HAND or not agent:
		return null
	if is_instance_valid(station):
		return station if station.inventory else null
	return NsCraftingStation.of(agent.get_loot()) if agent.get_loot() else null


## The recipes that it lists while nothing is searched for.
func get_recipes() -> Array[NsRecipe]:
	var at := get_shown_station()
	var recipes: Array[NsRecipe] = []
	if agent:
		recipes.assign((at.get_recipes() if at else NsCatalog.get_recipes(&"")).filter(_is_listed))
	return recipes


## The recipe whose ingredients are shown, or null.
func get_selected_recipe() -> NsRecipe:
	return _chooser.get_chosen() as NsRecipe


## Selects a listed recipe, and scrolls to it.
func select_recipe(recipe: NsRecipe) -> void:
	if applies():
		refresh()
	_chooser.choose(recipe)


func _get_grid() -> NsInventory:
	return NsInventory.of(grid) if is_instance_valid(grid) else null


func _find_chests() -> Array[NsInventory]:
	var chests: Array[NsInventory] = []
	if use_nearby_chests:
		chests = agent.get_nearby_chests()
	return chests


func _is_listed(recipe: NsRecipe) -> bool:
	# One that makes nothing is a fuel.
	if recipe.results.is_empty() and not _RecipeText.name_outcome([], recipe.ingredients):
		return false
	if recipe_filter.is_valid() and not recipe_filter.call(recipe):
		return false
	# Only a script can forbid a recipe, so a plain agent need not be asked about each.
	return (
		not agent.get_script()
		or _is_automatic(recipe)
		or _check(recipe, 1) != NsRefusal.NOT_ALLOWED
	)


func _is_order(recipe: NsRecipe) -> bool:
	return get_shown_station() != null and recipe.duration > 0.0


func _is_automatic(recipe: NsRecipe) -> bool:
	return _is_order(recipe) and get_shown_station().automatic


func _check(recipe: NsRecipe, times: int) -> int:
	if _is_order(recipe):
		return agent.check_order(get_shown_station(), recipe, times, _chests)
	return agent.check_craft(recipe, times, _chests)


func _count_most() -> int:
	return agent.count_craftable(get_selected_recipe(), _chests) if applies() else 0


func _make_row(index: int) -> _ListRow:
	var recipe: NsRecipe = _chooser.entries[index]
	var possible := agent.count_craftable(recipe, _chests) if agent else 0
	var row := _ListRow.new()
	row.icon = _RecipeText.find_icon(recipe.results, recipe.ingredients)
	row.texts = [_RecipeText.name_recipe(recipe), str(possible) if possible > 0 else ""]
	row.is_dimmed = possible == 0 and not _is_automatic(recipe)
	return row


func _show_details(recipe: NsRecipe) -> void:
	var sources := agent.get_inventories().duplicate()
	sources.append_array(_chests)
	if _is_automatic(recipe):
		sources.append(get_shown_station().inventory)
	_chooser.show_note(_RecipeText.describe(recipe.results))
	_chooser.add_ingredients(recipe.ingredients, recipe.pattern, sources)
	if recipe.duration > 0.0:
		_chooser.add_line(tr("Time"), _RecipeText.format_time(recipe.duration * _chooser.times))
	if _is_automatic(recipe):
		_chooser.show_action("", OK)
	else:
		_chooser.show_action(tr("Craft"), _check(recipe, _chooser.times))


func _show_grid_result(laid_out: NsInventory) -> void:
	_grid_button.visible = laid_out != null
	var recipe := NsCatalog.match_recipe(laid_out) if laid_out else null
	_grid_button.disabled = recipe == null
	_grid_button.text = tr("No recipe")
	_grid_button.theme_type_variation = &"NsSmallButton"
	if recipe:
		_grid_button.text = tr("Craft {0}").format([_RecipeText.name_recipe(recipe)])
		if agent.check_craft_on_grid(laid_out) == OK:
			_grid_button.theme_type_variation = &"NsMainButton"


func _craft() -> void:
	var recipe := get_selected_recipe()
	if not applies() or not recipe:
		return
	_chests = _find_chests()
	if _is_order(recipe):
		track(agent.request_order(get_shown_station(), recipe, _chooser.times, _chests))
	else:
		_follow(agent.request_craft(recipe, _chooser.times, _chests), recipe)


func _craft_on_grid() -> void:
	var recipe := NsCatalog.match_recipe(_get_grid()) if applies() and _get_grid() else null
	if recipe:
		_follow(agent.request_craft_on_grid(_get_grid()), recipe)


func _follow(request: int, recipe: NsRecipe) -> void:
	track(request)
	_progress.follow(agent, request, _RecipeText.name_recipe(recipe), recipe.duration > 0.0)


func _cancel_order(order_id: int) -> void:
	if get_shown_station():
		track(agent.request_cancel_order(get_shown_station(), order_id))
