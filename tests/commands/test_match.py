import os
import re
from contextlib import suppress

import polars as pl
import pytest

import matching
from tests.commands.terminal import documented, launch, manage, rows, start, write_examples
from tests.matching.learning.invented import answer, households


def test_the_documented_runs_keep_ids_obey_labels_and_leave_only_their_results(tmp_path):
    write_examples(tmp_path)
    before = {path.name for path in tmp_path.iterdir()}
    outcomes = [launch(tmp_path, line) for line in documented("match")]
    assert [status for status, _, _ in outcomes] == [0] * len(outcomes), outcomes
    assert outcomes[1][1].startswith("Records: 7. Entities: 5.")
    assert outcomes[1][2] == ""
    first, second = (
        {row["source_key"]: row["entity_id"] for row in rows(tmp_path / run / "crosswalk.csv")}
        for run in ("first", "second")
    )
    assert "Duplicates in each source" in (tmp_path / "first/report.html").read_text(encoding="utf-8")
    assert first["5"] != first["6"]
    assert second["5"] == second["6"] in (first["5"], first["6"])
    assert {path.name for path in tmp_path.iterdir()} - before == {"proposed", "first", "second", "audit"}


def test_files_are_linked_with_the_options_given(tmp_path):
    (tmp_path / "erp.csv").write_text("Suppliers\n\nref;name\ne1;Norcross\ne2;Kiln\n")
    (tmp_path / "crm.csv").write_text("ref,name\nc1,Norcros\n")
    (tmp_path / "r.yaml").write_text(
        "{fields: [{name: name}], rules: [{name: r, compare: [{field: name, method: levenshtein}]}]}"
    )
    _, _, errors = manage(
        tmp_path, "match erp.csv crm.csv --rules r.yaml --link --id-column ref --threshold 0.8 --no-report --out o"
    )
    assert "Warning: erp.csv, line 3: this is taken as the header" in errors
    pairs = [list(row.values())[:6] for row in rows(tmp_path / "o/pairs.csv")]
    assert pairs == [["crm", "c1", "erp", "e1", "0.875", "merge"]]
    assert not (tmp_path / "o/report.html").exists()


def test_bad_input_gives_one_message_and_writes_nothing(tmp_path):
    write_examples(tmp_path)
    with (tmp_path / "suppliers.csv").open("a") as file:
        file.write("1,erp,,Again,,,,\n")
    status, _, errors = manage(tmp_path, "match suppliers.csv --rules suppliers.yaml --out out")
    assert (status, len(errors.splitlines())) == (1, 1)
    assert "suppliers.csv, line 9: the key '1' is already on line 2" in errors
    assert not (tmp_path / "out").exists()


def test_a_terminal_shows_the_steps_and_their_progress(tmp_path):
    write_examples(tmp_path)
    screen, terminal = pytest.importorskip("pty").openpty()
    shown = b""
    with start(tmp_path, "match suppliers.csv --rules suppliers.yaml --out out", stderr=terminal) as process:
        os.close(terminal)
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert process.returncode == 0
    assert all(word in shown for word in (b"standardise", b"score", b"write", b"100%"))


def test_questions_are_answered_and_only_refit_rewrites_the_rules(tmp_path):
    people = households(200)
    people.drop("entity").write_csv(tmp_path / "people.csv")
    assert manage(tmp_path, "match people.csv --id-column id --ask 7 --out o")[0] == 0
    answer(people, pl.read_csv(tmp_path / "o/questions.csv", infer_schema=False)).write_csv(tmp_path / "labels.csv")
    line = "match people.csv --rules o/rules.yaml --labels labels.csv --out o"
    assert "rules.yaml would be overwritten" in manage(tmp_path, line)[2]
    assert manage(tmp_path, f"{line} --refit")[0] == 0
    assert matching.read_rules(tmp_path / "o/rules.yaml").learned_rule.model.labels == 7


def test_it_says_when_answers_would_help_and_how_to_give_them(tmp_path):
    people = households(200, typos=0.3, blanks=0.3)
    people.drop("entity").write_csv(tmp_path / "worn.csv")
    households(30, typos=0, blanks=0).drop("entity").write_csv(tmp_path / "clean.csv")
    advice = manage(tmp_path, "match worn.csv --id-column id --out o")[1]
    assert all(words in advice for words in ("Twenty answers", "--ask 5"))
    review = pl.read_csv(tmp_path / "o/review.csv", infer_schema=False)
    answer(people, review.head(20)).write_csv(tmp_path / "labels.csv")
    for line in ("worn.csv --labels labels.csv", "clean.csv"):
        status, said, _ = manage(tmp_path, f"match {line} --id-column id --out o")
        assert (status, "Twenty answers" in said) == (0, False)


@pytest.mark.parametrize("rules", ["", "--rules first/rules.yaml"])
def test_following_its_advice_round_after_round_teaches_the_rule_until_it_has_had_enough(tmp_path, rules):
    people = households(50, typos=0.3, blanks=0.3)
    people.drop("entity").write_csv(tmp_path / "worn.csv")
    manage(tmp_path, "match worn.csv --id-column id --out first")
    line, answers = f"match worn.csv --id-column id --out o {rules}", []
    for turn in range(4):
        # The second round is long enough to be the last.
        status, said, complaint = manage(tmp_path, line + " --ask 300" * (turn == 2))
        assert status == 0, complaint
        if "Fill in" in said:
            answers.append(answer(people, pl.read_csv(tmp_path / "o/questions.csv", infer_schema=False)))
            pl.concat(answers).write_csv(tmp_path / "answers.csv")
        line += "".join(re.findall(r" --.*", said))
    assert "That is enough" in said
    assert matching.read_rules(tmp_path / "o/rules.yaml").learned_rule.model.labels == pl.concat(answers).height
