from tests.commands.terminal import manage, rows

RULES = "fields: [{name: name}]\nrules: [{name: same, compare: [{field: name}]}]\ncolumns: {key: id}"
OLD, NEW = "DE89370400440532013000", "GB82WEST12345698765432"
AGAIN = "match erp.csv --rules rules.yaml --out out --previous out/crosswalk.csv"


def test_a_changed_account_waits_in_changes_csv_until_it_is_accepted(tmp_path):
    (tmp_path / "rules.yaml").write_text(RULES)
    (tmp_path / "erp.csv").write_text(f"id,name,iban\n1,Norcross,{OLD}\n")
    assert manage(tmp_path, "match erp.csv --rules rules.yaml --out out")[0] == 0
    (tmp_path / "erp.csv").write_text(f"id,name,iban\n1,Norcross,{NEW}\n")
    for _ in range(2):
        assert "held back: 1." in manage(tmp_path, AGAIN)[2]
        assert rows(tmp_path / "out/golden.csv")[0]["iban"] == OLD
    changes = tmp_path / "out/changes.csv"
    changes.write_text(changes.read_text().replace(f"{NEW},,", f"{NEW},yes,"))
    assert "held back" not in manage(tmp_path, f"{AGAIN} --accept out/changes.csv")[2]
    assert (rows(tmp_path / "out/golden.csv")[0]["iban"], rows(changes)) == (NEW, [])

    (tmp_path / "erp.csv").write_text(f"id,name,iban\n1,Norcross,{OLD}\n")
    manage(tmp_path, f"{AGAIN} --accept-all")
    assert rows(tmp_path / "out/golden.csv")[0]["iban"] == OLD
    (tmp_path / "out/golden.csv").unlink()
    assert "would pass unseen" in manage(tmp_path, AGAIN)[2]
