extends RefCounted
## What an [NsItemMenu] holds. The menu writes it and the dialog reads it.

const NsMenuEntries := preload("menu_entries.gd")

const KEY := &"_ns_entries"

var texts: Dictionary[StringName, String] = {}
var actions: Dictionary[StringName, Callable] = {}


static func of(menu: NsItemMenu) -> NsMenuEntries:
	if not menu.has_meta(KEY):
		menu.set_meta(KEY, NsMenuEntries.new())
	return menu.get_meta(KEY)
