import io

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from stewardship.campaigns.models import Campaign
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import text


@pytest.fixture
def command(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "erp.csv").write_text(SUPPLIERS)
    (tmp_path / "night.csv").write_text("id;name;street;city;phone;note\n8;Vance Medical;1 High St;Bath;01225 496777;")
    (tmp_path / "cut.csv").write_text(SUPPLIERS[:90])

    def command(line):
        call_command(*line.split(), stdout=(out := io.StringIO()))
        return out.getvalue()

    return command


@pytest.mark.services
def test_a_night_is_loaded_and_matched_with_no_worker(scene, command):
    assert "erp: 7 new, 0 changed" in command("load Suppliers erp.csv --key id")
    scene.use()
    assert "7 records, 6 entities, 2 pairs for review. It matched every record" in command("run Suppliers")
    assert "1 new, 0 changed, 0 unchanged, 0 removed. It has 8" in command(
        "load Suppliers night.csv --source erp --delta"
    )
    assert "only what had changed: 1 new" in command(f"run {scene.campaign.pk}")
    assert scene.groups() == ["1+2", "7+8"]
    assert "A full run was asked for" in command("run Suppliers --full")
    assert "by a command" in text(scene.owner.get(scene.url("sources")))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("load Nobody erp.csv", r"No campaign is called 'Nobody'. There are: \d+ \(Suppliers\)"),
        ("load Suppliers absent.csv --source erp", "absent.csv: No such file"),
        ("load Suppliers night.csv --delta", "No source 'night' has been loaded .there are: erp"),
        ("load Suppliers erp.csv --key name", "known by the column id"),
        ("load Suppliers erp.csv --max-removed -1", "from 0 to 100"),
        ("load Suppliers cut.csv --source erp", "would remove 5 of the 7 records"),
    ],
)
def test_a_fault_gives_one_message_and_changes_nothing(scene, command, line, message):
    first = scene.load()
    with pytest.raises(CommandError, match=message):
        command(line)
    assert scene.campaign.sources.get().current_load() == first


def test_a_later_export_under_another_name_makes_no_second_source_unless_one_is_named(scene, command, tmp_path):
    scene.use()
    command("load Suppliers erp.csv --key id")
    (tmp_path / "erp_monday.csv").write_text(SUPPLIERS)
    with pytest.raises(CommandError, match="has 7 of the records of erp"):
        command("load Suppliers erp_monday.csv --key id")
    assert "copy: 7 new" in command("load Suppliers erp_monday.csv --key id --source copy")
    assert "5 removed" in command("load Suppliers cut.csv --source erp --force")


def test_a_run_that_cannot_be_made_says_why(scene, command):
    with pytest.raises(CommandError, match="There are no records"):
        command("run Suppliers")
    Campaign.objects.update(archived_at=timezone.now())
    with pytest.raises(CommandError, match="archived"):
        command("run Suppliers")
    Campaign.objects.create(name="Suppliers")
    with pytest.raises(CommandError, match="Several campaigns"):
        command("run Suppliers")
