def test_a_comment_covers_its_own_line_or_the_next(found):
    lua = """
        function Event_5_Request(p)
            a = 1 -- check: ignore handler-global
            b = 1
            -- check: ignore handler-global, unknown-global because the game says so
            c = nothing
            d = 1 -- check: ignore unknown-global
        end
    """
    assert found(lua) == [("handler-global", 3), ("handler-global", 6)]


def test_a_whole_file_and_no_other(check):
    lua = "function Event_5_Request(p) a = 1 end\n-- check: ignore-file handler-global"
    [problem] = check(lua, {"lua/events/a.lua": "function Event_6_Request(p) a = 1 end"})
    assert problem.file == "lua/events/a.lua"


def test_rows_of_csv_and_toml(found):
    files = {
        "data/quests_more.csv": "id,name\n# check: ignore no-giver,\n2,Bears\n3,Boars\n",
        "data/more.toml": '[[quests]] # check: ignore no-giver\nid = 4\nname = "Bats"\n',
    }
    assert found(files=files) == [("no-giver", 4)]


def test_what_stops_the_engine_cannot_be_silenced(found):
    lua = "print(nothing) -- check: ignore unknown-global, load-error"
    assert found(lua, ignore=["load-error"]) == [("load-error", 1)]


def test_a_comment_with_no_code_silences_nothing(found):
    assert found("function F() a = 1 end -- check: ignore") == [("unknown-code", 1), ("handler-global", 1)]
