from tests.commands.terminal import documented, launch, manage, write_examples


def test_the_documented_join_runs(tmp_path):
    write_examples(tmp_path)
    _, output, _ = launch(tmp_path, documented("join")[0])
    assert output == "3 rows in unique.csv, 8 rows in multi.csv, 0 rows in unmatched.csv\n"
    assert not (tmp_path / "home").exists()


def test_all_three_files_have_a_header_and_unreadable_values_are_pointed_out(tmp_path):
    (tmp_path / "a.csv").write_text("day,sum\n03/04/2020,5\nsoon,5\n")
    (tmp_path / "b.csv").write_text("paid,total\n2020-04-05,5\n2020-04-05,6\n")
    options = "--fuzzy day=paid --method date_distance --threshold 2 --exact sum=total --date-order dmy --prefix b_"
    _, _, errors = manage(tmp_path, f"join a.csv b.csv {options} --score-column days --out out")
    assert "a.csv, line 3: 'soon' in the column 'day' cannot be read as a date" in errors
    assert {path.stem: path.read_text() for path in (tmp_path / "out").iterdir()} == {
        "unique": "day,sum,b_paid,b_total,days\n03/04/2020,5,2020-04-05,5,2\n",
        "multi": "day,sum,b_paid,b_total,days\n",
        "unmatched": "day,sum\nsoon,5\n",
    }


def test_methods_that_do_not_fit_the_columns_are_refused(tmp_path):
    status, _, errors = manage(tmp_path, "join a.csv b.csv --fuzzy x --method qgram --method soundex --out out")
    assert (status, errors) == (1, "CommandError: Give one --method for each --fuzzy, or one for them all.\n")
