extends BoxContainer
## A list of recipes or offers with a search box, the terms of the chosen one, and an amount.

## The search text, the selection or the amount changed.
signal changed
signal confirmed

const NsPanelWidgets := preload("panel_widgets.gd")
const NsRecipeText := preload("recipe_text.gd")
const NsRowList := preload("row_list.gd")
const NsTextFormat := preload("../style/text_format.gd")
const NsWidgets := preload("../style/widgets.gd")

## A shorter list needs no search box.
const SEARCHED_FROM := 9
const MOST_TIMES := 999

var list := NsRowList.new()
## What the list shows.
var entries: Array[Resource] = []
var times := 1
## Gives how many of the chosen entry can be had.
var count_most: Callable

var _search: LineEdit
var _details: BoxContainer
var _actions: BoxContainer
var _figure: Label
var _note: Label
var _most: Button
var _confirm: Button


func _init() -> void:
	vertical = true
	theme_type_variation = &"NsBox"
	size_flags_vertical = SIZE_EXPAND_FILL
	_search = NsPanelWidgets.add_search_box(self, changed.emit)
	list.selection_changed.connect(_set_times.bind(1))
	list.activated.connect(_confirm_if_offered.unbind(1))
	add_child(list)
	_details = NsWidgets.add_box(self, true, &"NsList")
	_actions = NsWidgets.add_box(self, false)
	NsPanelWidgets.add_button(_actions, "-", func() -> void: _set_times(times - 1))
	_figure = NsWidgets.add_label(_actions, "")
	NsPanelWidgets.add_button(_actions, "+", func() -> void: _set_times(times + 1))
	_most = NsPanelWidgets.add_button(_actions, "", _choose_most)
	_confirm = NsPanelWidgets.add_button(_actions, "", confirmed.emit)
	_confirm.size_flags_horizontal = SIZE_EXPAND_FILL
	_note = NsPanelWidgets.add_paragraph(self, "")


## Lists those whose names match the search. The chosen one stays chosen.
func show_entries(all: Array, name_of: Callable) -> void:
	var chosen := get_chosen()
	_search.visible = all.size() >= SEARCHED_FROM
	var wanted := _search.text.strip_edges() if _search.visible else ""
	var matches := func(entry: Resource) -> bool:
		return NsTextFormat.has_words(str(name_of.call(entry)), wanted)
	entries.assign(all.filter(matches) if wanted else all)
	if chosen not in entries:
		times = 1
	list.empty_text = tr("Nothing found") if wanted else tr("Nothing here")
	list.show_rows(entries.size(), maxi(entries.find(chosen), 0) if entries else -1)
	NsWidgets.clear(_details)
	show_note("")
	_actions.visible = _actions.visible and not entries.is_empty()


## Null if the list is empty.
func get_chosen() -> Resource:
	return entries[list.selected] if list.selected >= 0 else null


## Selects [param entry] and scrolls to it, if it is listed.
func choose(entry: Resource) -> void:
	if entry in entries:
		list.select(entries.find(entry))


## Each with how many [param sources] have, and how many are needed.
func add_ingredients(
	ingredients: Array[NsIngredient], pattern: PackedStringArray, sources: Array[NsInventory]
) -> void:
	for ingredient in ingredients:
		if not ingredient or not ingredient.filter:
			continue
		var held := 0
		for source in sources:
			held += source.count_where(ingredient.filter)
		var is_spent := ingredient.consumed and ingredient.repair <= 0.0
		var needed := NsRecipeText.count_needed(ingredient, pattern) * (times if is_spent else 1)
		add_line(
			NsRecipeText.name_ingredient(ingredient), "%d / %d" % [held, needed], held < needed
		)


func add_line(caption: String, value: String, is_lacking := false) -> Label:
	var row := NsWidgets.add_box(_details, false)
	NsWidgets.add_title(row, caption, &"NsCaption")
	return NsWidgets.add_label(row, value, &"NsLacking" if is_lacking else &"NsText")


## It comes last, so that it pushes nothing out of a small screen.
func show_note(text: String) -> void:
	_note.text = text
	_note.visible = not text.is_empty()


## With no [param verb] there is nothing to press. A button that would be refused can still be
## pressed, so that the player learns why.
func show_action(verb: String, result: int) -> void:
	_actions.visible = not verb.is_empty()
	_figure.text = str(times)
	_most.text = tr("Max")
	_confirm.text = verb
	_confirm.theme_type_variation = &"NsMainButton" if result == OK else &"NsSmallButton"


func _set_times(value: int) -> void:
	times = clampi(value, 1, MOST_TIMES)
	changed.emit()


func _choose_most() -> void:
	var most: int = count_most.call()
	_set_times(most)


## The key that has opened a shop may be pressed once too often, and must not buy its first offer.
func _confirm_if_offered() -> void:
	if _actions.visible and list.is_unasked:
		_confirm.grab_focus()
	elif _actions.visible:
		confirmed.emit()
