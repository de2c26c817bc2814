@tool
extends "../live_panel.gd"
## A recipe's pattern as a crafting grid. Drop an item on a cell, or click one to choose.

const NsCatalogFiles := preload("../catalog_files.gd")
const NsDroppedEntries := preload("dropped_entries.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsEdits := preload("../edits.gd")

const SYMBOLS := "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789#@"
const LEAST_SIDE := 3
## The most that a pattern may have.
const MOST_SIDE := 16
const CELL := 44.0
const WIDTH := 240.0

var _recipe: NsRecipe
var _grid := GridContainer.new()


func _init(recipe: NsRecipe) -> void:
	_recipe = recipe
	_recipe.changed.connect(queue_refresh)
	_grid.size_flags_horizontal = SIZE_SHRINK_CENTER
	for gap: StringName in [&"h_separation", &"v_separation"]:
		_grid.add_theme_constant_override(gap, 2)
	add_child(_grid)


func _refresh() -> void:
	# There is always a spare row and column to grow into.
	var extent := Vector2i(0, _recipe.pattern.size())
	for row in _recipe.pattern:
		extent.x = maxi(extent.x, row.length())
	extent = (extent + Vector2i.ONE).clampi(LEAST_SIDE, MOST_SIDE)
	if extent.x != _grid.columns or extent.x * extent.y != _grid.get_child_count():
		_make_cells(extent)
	for button: MenuButton in _grid.get_children():
		var cell: Vector2i = button.get_meta(&"cell")
		var symbol := _get_symbol(cell)
		var ingredient := _find_ingredient(symbol)
		button.icon = _get_icon(ingredient)
		button.text = "" if button.icon else symbol
		button.tooltip_text = (
			_describe(ingredient) if ingredient else "Drop an item here, or click."
		)


func _make_cells(extent: Vector2i) -> void:
	NsEditorWidgets.clear(_grid)
	_grid.columns = extent.x
	for y in extent.y:
		for x in extent.x:
			var cell := Vector2i(x, y)
			var button := MenuButton.new()
			button.set_meta(&"cell", cell)
			button.flat = false
			button.theme_type_variation = &"Button"
			button.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
			button.texture_filter = TEXTURE_FILTER_LINEAR_WITH_MIPMAPS
			button.expand_icon = true
			button.clip_text = true
			button.icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
			var side := NsEditorWidgets.scaled(minf(CELL, WIDTH / extent.x))
			button.custom_minimum_size = Vector2(side, side)
			button.about_to_popup.connect(_fill_menu.bind(button.get_popup()))
			button.get_popup().id_pressed.connect(_choose.bind(cell))
			button.set_drag_forwarding(Callable(), _can_drop, _drop.bind(cell))
			_grid.add_child(button)


func _get_symbol(cell: Vector2i) -> String:
	var row := _recipe.pattern[cell.y] if cell.y < _recipe.pattern.size() else ""
	return row[cell.x].strip_edges() if cell.x < row.length() else ""


func _find_ingredient(symbol: String) -> NsIngredient:
	for ingredient in _recipe.ingredients:
		if symbol and ingredient != null and ingredient.symbol == symbol:
			return ingredient
	return null


func _get_item(ingredient: NsIngredient) -> ItemDefinition:
	var filter := ingredient.filter if ingredient != null else null
	return filter.definitions[0] if filter != null and filter.definitions.size() == 1 else null


func _get_icon(ingredient: NsIngredient) -> Texture2D:
	return _get_item(ingredient).icon if _get_item(ingredient) != null else null


func _describe(ingredient: NsIngredient) -> String:
	var words := PackedStringArray()
	if ingredient.filter != null:
		for item in ingredient.filter.definitions:
			words.append(NsCatalogFiles.name_of(item) if item != null else "Nothing")
		for tag: StringName in ingredient.filter.any_tags + ingredient.filter.all_tags:
			words.append("Any %s" % tag)
	return "%d × %s" % [ingredient.quantity, ", ".join(words) if words else "Any item"]


func _fill_menu(menu: PopupMenu) -> void:
	menu.clear()
	for index in _recipe.ingredients.size():
		var ingredient := _recipe.ingredients[index]
		if ingredient != null:
			menu.add_icon_item(_get_icon(ingredient), _describe(ingredient), index)
			menu.set_item_icon_max_width(-1, int(NsEditorWidgets.scaled(16)))
	menu.add_icon_item(NsEditorWidgets.icon(&"Clear"), "Empty", _recipe.ingredients.size())


func _choose(index: int, cell: Vector2i) -> void:
	_place(_recipe.ingredients[index] if index < _recipe.ingredients.size() else null, cell)


func _can_drop(_at_position: Vector2, data: Variant) -> bool:
	return NsDroppedEntries.read_drag(data, "NsIngredient").size() == 1


func _drop(_at_position: Vector2, data: Variant, cell: Vector2i) -> void:
	var source := NsDroppedEntries.read_drag(data, "NsIngredient")[0]
	for ingredient in _recipe.ingredients:
		if ingredient != null and (ingredient.filter == source or _get_item(ingredient) == source):
			_place(ingredient, cell)
			return
	_place(NsDroppedEntries.make("NsIngredient", source) as NsIngredient, cell)


# Null empties the cell.
func _place(ingredient: NsIngredient, cell: Vector2i) -> void:
	var changes: Array[Array] = []
	var ingredients := _recipe.ingredients.duplicate()
	var symbol := " "
	if ingredient != null:
		symbol = ingredient.symbol
		if symbol.strip_edges().length() != 1 or _find_ingredient(symbol) not in [null, ingredient]:
			symbol = _find_free_symbol(ingredient)
			changes.append([ingredient, &"symbol", symbol])
		if ingredient not in ingredients:
			ingredients.append(ingredient)
	var pattern := _write(symbol, cell)
	# A recipe cannot be used with an ingredient that its pattern lacks.
	var replaced := _find_ingredient(_get_symbol(cell))
	if replaced != null and not pattern.is_empty() and replaced.symbol not in "".join(pattern):
		ingredients.erase(replaced)
	if pattern != _recipe.pattern:
		changes.append([_recipe, &"ingredients", ingredients])
		changes.append([_recipe, &"pattern", pattern])
		NsEdits.set_properties("Edit Pattern", _recipe, changes)


func _write(symbol: String, cell: Vector2i) -> PackedStringArray:
	var rows := _recipe.pattern.duplicate()
	rows.resize(maxi(rows.size(), cell.y + 1))
	var row := rows[cell.y].rpad(cell.x + 1)
	rows[cell.y] = (row.left(cell.x) + symbol + row.substr(cell.x + 1)).rstrip(" ")
	while not rows.is_empty() and rows[-1].strip_edges().is_empty():
		rows.resize(rows.size() - 1)
	return rows


func _find_free_symbol(ingredient: NsIngredient) -> String:
	var item := _get_item(ingredient)
	var initial := NsCatalogFiles.name_of(item).left(1).to_upper().strip_edges() if item else ""
	for symbol in initial + SYMBOLS:
		if _find_ingredient(symbol) == null:
			return symbol
	return "?"
