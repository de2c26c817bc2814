@tool
extends Object
## An import's outcome in one sentence. It uses no editor class.


## Such as "Created 3 files and updated 1."
static func of(report: NsImportReport) -> String:
	if not report.ok:
		return "Nothing was imported."
	if report.paths.is_empty():
		return "Every item is up to date, so no file changed."
	var noun := "file" if report.created == 1 else "files"
	return "Created %d %s and updated %d." % [report.created, noun, report.updated]
