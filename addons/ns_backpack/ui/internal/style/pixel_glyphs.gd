@tool
extends RefCounted
## The letters of [NsPixelFont], and the bitmap font that is made from them.

const SIZE := 8
const ASCENT := 7
const DESCENT := 2
## The rows above a capital, which accents use.
const HEADROOM := 2
## Each dot is a block of texels, so that it stays sharp under a linear filter at any scale.
const DOT := 8
const BOX := Vector2i(7, 11)
const COLUMNS := 16

## The rows of each letter, from the top of a capital down.
const GLYPHS: Dictionary[String, String] = {
	" ": "..",
	"!": "# # # . #",
	'"': "#.# #.#",
	"#": ".#.#. ##### .#.#. ##### .#.#.",
	"$": ".### #.#. .##. .#.# ###. .#..",
	"%": "#...# ...#. ..#.. .#... #...#",
	"&": ".#.. #.#. .#.. #.## .##.",
	"'": "# #",
	"(": ".# #. #. #. .#",
	")": "#. .# .# .# #.",
	"*": "#.# .#. #.#",
	"+": "... .#. ### .#.",
	",": ".. .. .. .. .# #.",
	"-": "... ... ###",
	".": ". . . . #",
	"/": "..# ..# .#. #.. #..",
	"0": "### #.# #.# #.# ###",
	"1": ".#. ##. .#. .#. ###",
	"2": "### ..# ### #.. ###",
	"3": "### ..# .## ..# ###",
	"4": "#.# #.# ### ..# ..#",
	"5": "### #.. ### ..# ###",
	"6": "### #.. ### #.# ###",
	"7": "### ..# ..# .#. .#.",
	"8": "### #.# ### #.# ###",
	"9": "### #.# ### ..# ###",
	":": ". # . . #",
	";": ".. .# .. .. .# #.",
	"<": "..# .#. #.. .#. ..#",
	"=": "... ### ... ###",
	">": "#.. .#. ..# .#. #..",
	"?": "###. ...# .##. .... .#..",
	"@": ".###. #...# #.### #.#.# .#.#.",
	"A": ".##. #..# #### #..# #..#",
	"B": "###. #..# ###. #..# ###.",
	"C": ".## #.. #.. #.. .##",
	"D": "###. #..# #..# #..# ###.",
	"E": "### #.. ### #.. ###",
	"F": "### #.. ### #.. #..",
	"G": ".### #... #.## #..# .###",
	"H": "#..# #..# #### #..# #..#",
	"I": "### .#. .#. .#. ###",
	"J": "..## ...# ...# #..# .##.",
	"K": "#..# #.#. ##.. #.#. #..#",
	"L": "#.. #.. #.. #.. ###",
	"M": "#...# ##.## #.#.# #...# #...#",
	"N": "#..# ##.# #.## #..# #..#",
	"O": ".##. #..# #..# #..# .##.",
	"P": "###. #..# #..# ###. #...",
	"Q": ".##. #..# #..# #..# .##. ...#",
	"R": "###. #..# #..# ###. #..#",
	"S": ".### #... .##. ...# ###.",
	"T": "### .#. .#. .#. .#.",
	"U": "#..# #..# #..# #..# .##.",
	"V": "#...# #...# .#.#. .#.#. ..#..",
	"W": "#...# #.#.# #.#.# #.#.# .#.#.",
	"X": "#..# #..# .##. #..# #..#",
	"Y": "#..# #..# .### ...# .##.",
	"Z": "### ..# .#. #.. ###",
	"[": "## #. #. #. ##",
	"\\": "#.. #.. .#. ..# ..#",
	"]": "## .# .# .# ##",
	"^": ".#. #.#",
	"_": ".... .... .... .... ####",
	"`": "#. .#",
	"a": ".... .### #..# #..# .###",
	"b": "#... ###. #..# #..# ###.",
	"c": "... .## #.. #.. .##",
	"d": "...# .### #..# #..# .###",
	"e": ".... .##. #### #... .###",
	"f": ".## .#. ### .#. .#.",
	"g": ".... .### #..# #..# .### ...# .##.",
	"h": "#... ###. #..# #..# #..#",
	"i": "# . # # #",
	"j": ".# .. .# .# .# .# #.",
	"k": "#.. #.# ##. #.# #.#",
	"l": "# # # # #",
	"m": "..... ####. #.#.# #.#.# #.#.#",
	"n": ".... ###. #..# #..# #..#",
	"o": ".... .##. #..# #..# .##.",
	"p": ".... ###. #..# #..# ###. #... #...",
	"q": ".... .### #..# #..# .### ...# ...#",
	"r": "... #.# ##. #.. #..",
	"s": ".... .### ##.. ..## ###.",
	"t": ".#. ### .#. .#. ..#",
	"u": ".... #..# #..# #..# .###",
	"v": "... #.# #.# #.# .#.",
	"w": "..... #.#.# #.#.# #.#.# .#.#.",
	"x": "... #.# .#. .#. #.#",
	"y": ".... #..# #..# #..# .### ...# .##.",
	"z": ".... #### ..#. .#.. ####",
	"{": ".## .#. #.. .#. .##",
	"|": "# # # # # #",
	"}": "##. .#. ..# .#. ##.",
	"~": ".... .#.# #.#.",
	"·": ". . #",
	"×": "... #.# .#. #.#",
	"…": "..... ..... ..... ..... #.#.#",
	"ß": ".##. #..# #.#. #..# #.#. #...",
	"ç": "... .## #.. #.. .## .#. #..",
	"Ç": ".## #.. #.. #.. .## .#. #..",
	"ı": "... .#. .#. .#. .#.",
	"¡": "# . # # #",
	"¿": "..#. .... .##. #... .###",
	"€": ".### #... ###. #... .###",
}
## Each accent, and pairs of a letter that has it and the plain one.
const ACCENTS: Dictionary[String, String] = {
	"..#": "áaéeíıóoúuýyÁAÉEÍIÓOÚUÝY",
	"#..": "àaèeìıòoùuÀAÈEÌIÒOÙU",
	".#.": "âaêeîıôoûuåaÂAÊEÎIÔOÛUÅA",
	"#.#": "äaëeïıöoüuÿyÄAËEÏIÖOÜU",
	"###": "ãañnõoÃAÑNÕO",
}

# Weak, so that it goes with its last user and not after the text server.
static var _made: WeakRef = weakref(null)


static func get_font() -> FontFile:
	var font: FontFile = _made.get_ref()
	if not font:
		font = _make_font()
		_made = weakref(font)
	return font


static func _make_font() -> FontFile:
	var font := FontFile.new()
	font.fixed_size = SIZE * DOT
	font.fixed_size_scale_mode = TextServer.FIXED_SIZE_SCALE_ENABLED
	font.subpixel_positioning = TextServer.SUBPIXEL_POSITIONING_DISABLED
	font.set_cache_ascent(0, font.fixed_size, ASCENT * DOT)
	font.set_cache_descent(0, font.fixed_size, DESCENT * DOT)
	var letters := _list_letters()
	var sheet := BOX * Vector2i(COLUMNS, ceili(float(letters.size()) / COLUMNS))
	var image := Image.create_empty(sheet.x, sheet.y, false, Image.FORMAT_LA8)
	image.fill(Color.TRANSPARENT)
	var index := 0
	for letter in letters:
		var corner := BOX * Vector2i(index % COLUMNS, floori(float(index) / COLUMNS)) + Vector2i.ONE
		_add_letter(font, image, corner, letter.unicode_at(0), letters[letter])
		index += 1
	image.resize(sheet.x * DOT, sheet.y * DOT, Image.INTERPOLATE_NEAREST)
	font.set_texture_image(0, Vector2i(font.fixed_size, 0), 0, image)
	return font


## The rows of every letter, with its headroom.
static func _list_letters() -> Dictionary[String, PackedStringArray]:
	var letters: Dictionary[String, PackedStringArray] = {}
	for letter in GLYPHS:
		letters[letter] = (" ".repeat(HEADROOM) + GLYPHS[letter]).split(" ")
	for accent in ACCENTS:
		var pairs := ACCENTS[accent]
		for index in range(0, pairs.length(), 2):
			var rows := letters[pairs[index + 1]].duplicate()
			rows[0 if "#" in rows[HEADROOM] else 1] = accent
			letters[pairs[index]] = rows
	return letters


static func _add_letter(
	font: FontFile, image: Image, corner: Vector2i, code: int, rows: PackedStringArray
) -> void:
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] == "#":
				image.set_pixelv(corner + Vector2i(x, y), Color.WHITE)
	var size := Vector2i(font.fixed_size, 0)
	var box := Vector2(rows[-1].length(), rows.size()) * DOT
	font.set_glyph_advance(0, font.fixed_size, code, Vector2(box.x + DOT, 0.0))
	font.set_glyph_offset(0, size, code, Vector2(0.0, -ASCENT * DOT))
	font.set_glyph_size(0, size, code, box)
	font.set_glyph_uv_rect(0, size, code, Rect2(corner * DOT, box))
	font.set_glyph_texture_idx(0, size, code, 0)
