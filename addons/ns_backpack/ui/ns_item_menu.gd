class_name NsItemMenu
extends RefCounted
## The entries of a context menu that is about to open.
##
## A game edits them in a handler of [signal NsInventoryView.menu_opening] or
## [signal NsInventoryScreen.menu_opening]. The built-in ids are [code]use[/code],
## [code]open[/code], [code]equip[/code], [code]unequip[/code], [code]transfer[/code],
## [code]split[/code], [code]reload[/code], [code]unload[/code], [code]fold[/code],
## [code]unfold[/code], [code]drop[/code], [code]pin[/code], [code]unpin[/code] and
## [code]cancel[/code].

# gdlint: disable=load-constant-name
const _MenuEntries := preload("internal/popups/menu_entries.gd")
# gdlint: enable=load-constant-name

## The item that the menu is for.
var item: NsItem

var _entries := _MenuEntries.of(self)


## Appends an entry, or replaces the one that has this [param id].
## [param text] is shown as it is. [param action] is called with no arguments.
func add_entry(id: StringName, text: String, action: Callable) -> void:
	_entries.texts[id] = text
	_entries.actions[id] = action


## Removes the entry [param id], if there is one.
func remove_entry(id: StringName) -> void:
	_entries.texts.erase(id)
	_entries.actions.erase(id)


## Removes all entries. A menu with none does not open.
func clear_entries() -> void:
	_entries.texts.clear()
	_entries.actions.clear()


## The ids of the entries, from the top.
func get_entry_ids() -> Array[StringName]:
	var ids: Array[StringName] = []
	ids.assign(_entries.texts.keys())
	return ids
