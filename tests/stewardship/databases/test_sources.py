import tracemalloc

import pytest
from django.core.management import CommandError

from stewardship.databases import changes
from stewardship.databases.extracts import start_loads
from stewardship.sources.models import RecordVersion
from tests.stewardship.api.caller import Caller
from tests.stewardship.scene import text, work

only_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)
COMMON = {
    "BIGINT": "9007199254740993",
    "DECIMAL(12, 2)": "1200.50",
    "DOUBLE PRECISION": "0.1",
    "FLOAT": "12",
    "REAL": "1e20",
    "BOOLEAN": "TRUE",
    "DATE": "'1985-03-07'",
    "TIME": "'08:30:00'",
    "TIMESTAMP NULL": "'2020-01-01 00:00:00'",
    "CHAR(6)": "'007'",
    "VARCHAR(40)": "' Müller; \"北京\" 😀 100%'",
    "TEXT": "'=1+1,\nTotal'",
}
OWN = {
    "postgresql": {
        "TIMESTAMPTZ": "'2020-06-01 12:00:00.25+02'",
        "DATE NULL": "'infinity'",
        "NUMERIC": "0.00000001",
        "INTERVAL": "'1 mon 2 days'",
        "UUID": "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'",
        "JSONB": """'{"a": [1, 2.50]}'""",
        "TEXT[]": "'{a,\"b c\"}'",
        "BYTEA": r"'\x00ff'",
        "MONEY": "12.5",
        "INET": "'192.0.2.1'",
    },
    "mariadb": {
        "DATETIME(3)": "'2020-06-01 12:00:00.25'",
        "DATE NULL": "'0000-00-00'",
        "TIME NULL": "'-30:00:00'",
        "INT(6) ZEROFILL": "42",
        "YEAR": "1999",
        "ENUM('a', 'b')": "'b'",
        "SET('a', 'b')": "'a,b'",
        "JSON": """'{"a": 2.50}'""",
        "VARBINARY(9)": "'abc'",
        "UUID": "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'",
    },
    "sqlite": {"INTEGER": "'n/a'", "BLOB": "x'616263'", "REAL NULL": "1.0 / 3", "DOUBLE": "-0.00001"},
}


def stored(source="erp"):
    versions = RecordVersion.objects.filter(record__source__name=source, until=None)
    return [one.values for one in versions.order_by("record__key")]


@pytest.fixture
def load(scene, erp, command):
    scene.use()

    def load(*more):
        return command("load", "--from", erp.url, "--table", "suppliers", "--source", "erp", "--key", "id", *more)

    return load


def test_every_type_gives_the_text_of_the_databases_own_export(scene, database, command):
    scene.use("fields: [{name: id}]\nrules: [{name: same, compare: [{field: id}]}]")
    kinds = COMMON | OWN[database.kind]
    database.run(
        f"CREATE TABLE kinds (id INTEGER, {', '.join(f'c{at} {kind}' for at, kind in enumerate(kinds))})",
        f"INSERT INTO kinds VALUES (1, {', '.join(kinds.values())})",
        "INSERT INTO kinds (id) VALUES (2)",
    )
    assert "kinds: 2 new" in command("load", "--from", database.url, "--table", "kinds", "--key", "id")
    assert stored("kinds") == database.as_csv("SELECT * FROM kinds ORDER BY id")
    assert stored("kinds")[0]["c0"] == "9007199254740993"


def test_a_query_may_hold_what_drivers_take_for_parameters(scene, erp, command):
    scene.use()
    query = """-- Not in York; it's closed.
        WITH open_ones AS (SELECT * FROM suppliers WHERE city NOT LIKE 'Y%')
        SELECT id, name, street, city, phone, ':a %s ? (;' AS "odd: 100%" FROM open_ones ORDER BY name; -- done"""
    assert "5 new" in command("load", "--from", erp.url, "--query", query, "--source", "erp", "--key", "id")
    assert {row["odd: 100%"] for row in stored()} == {":a %s ? (;"}


def test_no_query_changes_the_database(scene, erp, command, tmp_path):
    refused = [
        "DELETE FROM suppliers",
        "SELECT * FROM suppliers; DELETE FROM suppliers",
        "SELECT 1 AS id) one; COMMIT; DELETE FROM suppliers; SELECT * FROM (SELECT 1",
        # The backslash ends the quoted text at another place for the server than for a simple reader.
        r"SELECT E'\'' AS id) one; COMMIT; DELETE FROM suppliers; SELECT * FROM (SELECT 1 --'",
        "WITH gone AS (DELETE FROM suppliers RETURNING *) SELECT * FROM gone",
        "SELECT * INTO copied FROM suppliers",
        f"SELECT * FROM suppliers INTO OUTFILE '{tmp_path}/out'",
        f"ATTACH '{tmp_path}/out' AS other",
        f"SELECT 1 AS id, pg_read_file('{tmp_path}/out')",
        "SELECT 1 AS id, emptied() AS done",
    ]
    body = {
        "postgresql": "LANGUAGE sql AS 'DELETE FROM suppliers; SELECT 1'",
        "mariadb": "BEGIN DELETE FROM suppliers; RETURN 1; END",
    }
    if erp.kind in body:
        erp.run(f"CREATE FUNCTION emptied() RETURNS INTEGER {body[erp.kind]}")
    for query in refused:
        with pytest.raises(CommandError, match=r"query|database answered") as raised:
            command("load", "--from", erp.url, "--query", query, "--source", "erp", "--key", "id")
    assert erp.kind == "sqlite" or "read only" in str(raised.value).lower().replace("-", " ")
    assert (len(erp.rows("suppliers")), erp.tables(), (tmp_path / "out").exists()) == (7, ["suppliers"], False)
    assert not scene.campaign.loads.exists()


def test_a_delta_misses_no_late_commit_no_shared_stamp_and_no_deletion(scene, erp, load):
    assert "7 new" in load("--changed-at", "changed_at")
    assert "0 new, 0 changed, 1 unchanged, 0 removed" in load("--changed-at", "changed_at")
    erp.run(
        # Under the last stamp that was seen: a second change to its row, and another row.
        "UPDATE suppliers SET city = 'Wells' WHERE id = 7",
        "INSERT INTO suppliers (id, name, changed_at) VALUES (8, 'Same Second', '2020-07-01 08:00:00')",
        # Stamped long before the last load, and committed after it.
        "INSERT INTO suppliers (id, name, changed_at) VALUES (9, 'Late', '2019-01-01 08:00:00')",
        "UPDATE suppliers SET city = 'Ely', changed_at = '2020-02-02 08:00:00' WHERE id = 2",
        "INSERT INTO suppliers (id, name) VALUES (0, 'Never Stamped')",
        "DELETE FROM suppliers WHERE id = 4",
    )
    assert "3 new, 2 changed, 0 unchanged, 1 removed" in load("--changed-at", "changed_at")
    assert scene.campaign.loads.latest("pk").kind == "delta"
    assert stored() == erp.as_csv("SELECT * FROM suppliers ORDER BY id")

    erp.run("UPDATE suppliers SET city = 'Rye' WHERE id IN (0, 1)")
    assert "1 changed" in load("--changed-at", "changed_at")
    assert "1 changed, 8 unchanged" in load("--changed-at", "changed_at", "--whole")


def test_a_delta_finds_text_keys_of_a_query_by_a_counter(scene, erp, command):
    scene.use()
    erp.run("DELETE FROM suppliers WHERE id = 4")
    erp.run("ALTER TABLE suppliers ADD version INTEGER", "UPDATE suppliers SET version = 5 * id")
    query = "SELECT name AS id, name, street, city, phone, version FROM suppliers WHERE name NOT LIKE '%:x'"
    load = ("load", "--from", erp.url, "--query", query, "--source", "erp", "--key", "id", "--changed-at", "version")
    command(*load)
    erp.run(
        "INSERT INTO suppliers (id, name, version) VALUES (8, 'TILNEY ''S', 1), (9, 'Tilney ''s', 2)",
        "UPDATE suppliers SET city = 'Wells' WHERE id = 7",
    )
    assert "2 new, 1 changed, 0 unchanged" in command(*load)


@only_sqlite
def test_rows_are_read_whole_after_a_file_a_new_column_or_many_changes(scene, erp, load, monkeypatch):
    load("--changed-at", "changed_at")
    scene.change("id,name,street,city,phone,note,changed_at\n1,Typed,,,,,2020-01-01 08:00:00")
    assert "1 changed, 6 unchanged" in load("--changed-at", "changed_at")
    erp.run("ALTER TABLE suppliers ADD country TEXT DEFAULT 'GB'")
    assert "7 changed" in load("--changed-at", "changed_at")
    monkeypatch.setattr(changes, "MOST_CHANGES", 1)
    erp.run("UPDATE suppliers SET changed_at = '2021-01-01' WHERE id < 3")
    assert "2 changed, 5 unchanged" in load("--changed-at", "changed_at")


@only_sqlite
def test_a_delta_of_nothing_changes_nothing(erp, load):
    load("--changed-at", "changed_at")
    erp.run("DELETE FROM suppliers WHERE id = 7")
    assert "0 unchanged, 1 removed" in load("--changed-at", "changed_at")
    erp.run("DELETE FROM suppliers")
    assert "0 new, 0 changed, 0 unchanged, 0 removed. It has 6" in load("--delta")


@only_sqlite
@pytest.mark.parametrize("how", [(), ("--changed-at", "changed_at")])
def test_mass_removal_is_refused_as_for_a_file(erp, load, how):
    load(*how)
    erp.run("DELETE FROM suppliers WHERE id > 2")
    with pytest.raises(CommandError, match="would remove 5 of the 7 records"):
        load(*how)
    assert len(stored()) == 7
    assert "5 removed" in load(*how, "--force")
    erp.run("DELETE FROM suppliers WHERE id = 2")
    with pytest.raises(CommandError, match="over the limit of 10%"):
        load(*how, "--max-removed", "10")


@only_sqlite
@pytest.mark.services
def test_another_systems_rows_under_the_same_keys_are_refused_though_a_delta_was_asked_for(erp, load):
    load("--changed-at", "changed_at")
    erp.run(
        "UPDATE suppliers SET name = 'Other' || id, street = '', city = '', phone = '', note = '', changed_at = '2021'"
    )
    with pytest.raises(CommandError, match="would overwrite 7 of the 7"):
        load("--changed-at", "changed_at")


@only_sqlite
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--table", "absent"), "no such table: absent"),
        (("--table", "suppliers", "--changed-at", "changed"), "no column for when a row changed"),
        (("--table", "suppliers", "--query", "SELECT 1"), "either a table or a query"),
        (("--query", "SELECT * FROM suppliers WHERE id > 99"), "no rows"),
        (("--query", "SELECT 1 AS id, name, street, city, phone FROM suppliers"), "row 2"),
        (("erp.csv", "--table", "suppliers"), "either a FILE"),
    ],
)
def test_a_fault_gives_one_message_and_stores_nothing(erp, command, arguments, message):
    with pytest.raises(CommandError, match=message):
        command("load", "--from", erp.url, "--source", "erp", "--key", "id", *arguments)
    assert not stored()


def test_memory_does_not_grow_with_the_rows(database, tmp_path, monkeypatch):
    from stewardship.databases import reading
    from stewardship.databases.addresses import parse_address

    monkeypatch.setattr(reading, "ROWS_AT_ONCE", 100)
    database.run(
        "CREATE TABLE digits (n INTEGER, filler TEXT)",
        "INSERT INTO digits VALUES " + ", ".join(f"({n}, '{'x' * 2_000}')" for n in range(100)),
    )
    query = "SELECT 100 * one.n + other.n AS id, one.filler FROM digits one, digits other"
    with reading.rows_of(parse_address(database.url), "", query, lambda: None) as rows:
        tracemalloc.start()
        count = 0
        for frame in rows.frames(rows.select()):
            count += frame.height
            if database.kind == "postgresql" and count == 100:
                # The driver's own buffer is not Python's, but the server says that it still has the rest.
                assert rows.session.exec_driver_sql("SELECT count(*) FROM pg_cursors WHERE name <> ''").scalar() == "1"
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert count == 10_000
    assert peak < 20_000_000 / 5


@pytest.mark.services
@only_sqlite
def test_an_owner_previews_a_table_and_it_is_then_read_each_night(scene, erp, connect):
    scene.use()
    connect(erp.url)
    sent = {"connection": scene.campaign.grants.get().connection_id, "changed_column": "changed_at"}

    def previewed(response):
        assert "Reading the rows" in text(scene.owner.get(response.url))
        work()
        return scene.previewed(scene.owner.get(response.url).url)

    mistyped = scene.owner.post(scene.url("databases"), sent | {"table": "supliers"})
    work()
    assert "no such table: supliers" in text(scene.owner.get(mistyped.url))
    address = previewed(scene.owner.post(scene.url("databases"), sent | {"table": "suppliers"}))
    assert "Norcross Ltd" in text(scene.owner.get(address))
    assert start_loads(scene.campaign) == []
    scene.owner.post(address, {"name": "erp", "key": "id"})
    work()

    erp.run("DELETE FROM suppliers WHERE id > 2")
    (night,) = start_loads(scene.campaign)
    work()
    assert "would remove 5 of the 7" in text(scene.owner.get(scene.url("databases")))
    address = previewed(scene.owner.post(scene.url("read-again", night.source_id)))
    assert "Remove 5 records" in text(scene.owner.get(address))
    scene.owner.post(address, {"accept-removal-5": "on"})
    work()
    assert len(stored()) == 2

    scene.owner.post(scene.url("disconnect-source", night.source_id))
    assert start_loads(scene.campaign) == []


@only_sqlite
@pytest.mark.parametrize(("most", "second_night"), [(20, "failed"), (90, "done")])
def test_reading_a_source_by_hand_changes_nothing_about_its_nights(scene, erp, connect, command, most, second_night):
    scene.use()
    connect(erp.url)
    command(
        "load", "--from", "erp", "--table", "suppliers", "--key", "id", "--changed-at", "changed_at",
        "--max-removed", most,
    )  # fmt: skip
    erp.run("DELETE FROM suppliers WHERE id = 7")
    waiting = scene.owner.post(scene.url("read-again", scene.campaign.sources.get().pk))
    work()
    scene.owner.post(scene.previewed(scene.owner.get(waiting.url).url))
    work()
    assert (len(stored("suppliers")), scene.campaign.loads.latest("pk").kind) == (6, "delta")

    outcomes = []
    for kept in (6, 4 if most == 20 else 2):
        erp.run(f"DELETE FROM suppliers WHERE id > {kept}")
        (night,) = start_loads(scene.campaign)
        work()
        night.job.refresh_from_db()
        outcomes.append(night.job.state)
    assert outcomes == ["done", second_night]


@pytest.mark.services
@only_sqlite
def test_the_api_loads_before_a_run_and_a_failed_query_replaces_nothing(scene, erp, connect):
    scene.use()
    connect(erp.url)
    api, sent = Caller(scene.owner.user, scene.campaign), {"connection": "erp", "source": "erp", "key": "id"}
    api.post("databases/sources", 202, table="suppliers", **sent)
    failed = api.post("databases/sources", 202, query="SELECT nothing_such FROM suppliers", **sent)
    assert "no such column" in api.get(f"loads/{failed['id']}")["error"]
    assert [one["table"] for one in api.get("databases")["sources"]] == ["suppliers"]

    erp.run("DELETE FROM suppliers WHERE id = 7")
    api.client.post(api.url("databases/loads"))
    assert scene.run().summary["records"] == 6

    connect(erp.url, campaigns=[])
    (refused,) = api.post("databases/loads", 202)["items"]
    assert "no longer granted" in api.get(f"loads/{refused['id']}")["error"]
    assert "has been granted: none" in api.post("databases/sources", 422, table="suppliers", **sent)["detail"]
