extends Object
## Runs SQL on the throwaway PostgreSQL that xtask has named in the environment.

const STATEMENT_FILE := "user://statement.sql"


## The address of a new, empty database. Its password is in the environment too.
static func new_database() -> String:
	var cluster := OS.get_environment("NS_BACKPACK_TEST_DATABASE")
	var database := "test_" + Crypto.new().generate_random_bytes(8).hex_encode()
	run(cluster, "CREATE DATABASE " + database)
	return cluster.trim_suffix("postgres") + database


## Returns a line for each row, with [code]|[/code] between the columns, or logs an error.
## The options of [param address] are ignored.
static func run(address: String, statement: String) -> String:
	var arguments := ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only"]
	arguments += ["--set", "ON_ERROR_STOP=on", address.get_slice("?", 0)]
	return run_with("psql", statement, arguments)


## Gives [param statement] to another of PostgreSQL's programs, and returns what that prints.
static func run_with(program: String, statement: String, arguments: Array) -> String:
	# In a file, because OS.execute() passes its arguments through a shell.
	var file := FileAccess.open(STATEMENT_FILE, FileAccess.WRITE)
	file.store_string(statement)
	file.close()
	var psql := OS.get_environment("NS_BACKPACK_TEST_PSQL")
	var path := psql.get_base_dir().path_join(psql.get_file().replace("psql", program))
	var output := []
	var status := OS.execute(
		path, ["--file", ProjectSettings.globalize_path(STATEMENT_FILE)] + arguments, output, true
	)
	var text := "".join(output).replace("\r\n", "\n").trim_suffix("\n")
	if status != 0:
		push_error("%s ended with %d: %s" % [program, status, text])
	return text
