import pytest

import matching
from matching.survivorship import meaning_of
from tests.matching.documents import blocks
from tests.matching.examples import frame, run, tables


def safe(records, fields="{same: text}", survivorship="", **settings):
    """Records with the same `same` are merged, under rules that say nothing else of survivorship."""
    written = f"{{safeguards: true, fill_gaps: true, {survivorship}}}"
    return run(records, f"{{fields: {fields}, compare: [{{field: same}}], survivorship: {written}}}", **settings)


@pytest.mark.parametrize(
    ("meaning", "headers"),
    [
        ("opt_out", "HasOptedOutOfEmail donotphone DO_NOT_CALL Werbesperre keine_Werbung no_marketing unsubscribed_at"),
        ("opt_out", "ne_pas_contacter newsletter_blocked afgemeld NoConsent désinscrit отказ_от_рассылки"),
        ("consent", "accepts_marketing Newsletter sms_opt_in Einwilligung consentimiento allow_email zgoda_marketing"),
        ("block", "is_deleted Zahlungssperre Löschvormerkung on_hold bloqueado inactive not_active geblokkeerd"),
        ("active", "IsActive aktiv activo unblocked not_deleted"),
        (None, "vip email phone_no email_verified newsletter_cancelled household notes blockchain marketing_budget"),
    ],
)
def test_a_header_says_what_a_yes_means_or_nothing(meaning, headers):
    assert {header: meaning_of(header) for header in headers.split()} == dict.fromkeys(headers.split(), meaning)


@pytest.mark.parametrize(
    ("header", "retired", "in_use"),
    [
        ("Gesperrt", "X", ""),
        ("bloqueado", "S", "N"),
        ("is_active", "0", "1"),
        ("actif", "", "x"),
        ("deleted_at", "2021-05-06", ""),
        ("c7", "Supprimé", "Actif"),
        ("Статус", "заблокирован", "активен"),
        ("status", "I", "A"),
    ],
)
def test_a_record_that_is_out_of_use_survives_only_if_all_are(header, retired, in_use):
    records = f"id,same,{header} / 1,a,{retired} / 2,a,{in_use} / 3,b,{in_use} / 4,b,{retired}"
    records += f" / 5,c,{retired} / 6,c,{retired}"
    assert safe(records).golden["survivor_key", header].rows() == [("2", in_use), ("3", in_use), ("5", retired)]


@pytest.mark.parametrize(
    ("header", "out", "still_in"),
    [
        ("do_not_email", "TRUE", "FALSE"),
        ("Werbesperre", "X", ""),
        ("nieuwsbrief", "nee", "ja"),
        ("consentement", "", "oui"),
        ("c7", "unsubscribed", "subscribed"),
        ("unsubscribed_on", "2022-02-03", ""),
    ],
)
def test_an_opt_out_in_any_record_holds(header, out, still_in):
    records = (
        f"id,same,{header} / 1,a,{still_in} / 2,a,{out} / 3,b,{out} / 4,b,{still_in} / 5,c,{still_in} / 6,c,{still_in}"
    )
    assert safe(records).golden[header].to_list() == [out, out, still_in]


OPPOSED = {
    "crm": "id,same,EmailOptOut / 1,a,no / 2,b,yes / 3,c,no",
    "shop": "id,same,newsletter / 4,a,no / 5,b,yes / 6,c,yes",
}


def test_an_opt_out_holds_in_the_column_of_every_source_whichever_way_it_points():
    assert safe(OPPOSED).golden["EmailOptOut", "newsletter"].rows() == [("yes", "no"), ("yes", "no"), ("no", "")]


def test_an_opt_out_holds_where_opposed_columns_were_given_one_name():
    paired = [{"name": "shop", "rename": {"newsletter": "EmailOptOut"}}]
    assert safe(OPPOSED, sources=paired).golden["EmailOptOut"].to_list() == ["yes", "yes", "no"]


def test_a_paired_opt_out_is_written_the_way_that_its_shared_name_points():
    sources = {"a": "id,same,newsletter / 1,a,no", "b": "id,same,opt_out / 2,a,no"}
    paired = [{"name": "a", "rename": {"newsletter": "opt_out"}}]
    assert safe(sources, sources=paired).golden["opt_out"].to_list() == ["yes"]


@pytest.mark.parametrize("headers", [("newsletter", "opt_out"), ("active", "blocked")])
def test_a_proposal_does_not_pair_flags_that_point_opposite_ways(headers):
    rows = "1,Ravensworth Engineering,yes / 2,Corvane Tooling,no / 3,Wexcombe Dairies,yes / 4,Penhallow Marine,no"
    sources = tables({name: f"id,company,{header} / {rows}" for name, header in zip("ab", headers, strict=True)})
    assert set(headers) <= set(matching.match(sources, id_column="id").golden.columns)


@pytest.mark.parametrize("first", [["a"], ["a", "b"]])
def test_an_entity_that_every_source_has_blocked_stays_blocked_in_each(first):
    sources = {
        "a": "id,same,gesperrt / 1,k,X / 2,l,X / 3,m, / 4,n,X",
        "b": "id,same,on_hold / 5,k,Yes / 6,l,No / 7,m,Yes",
    }
    result = matching.match(tables(sources), safe({name: sources[name] for name in first}).rules)
    rows = result.golden.sort("same")["gesperrt", "on_hold"].rows()
    assert rows == [("X", "Yes"), ("", "No"), ("", ""), ("X", "")]


def test_an_account_without_an_iban_survives_whole_too():
    records = "id,same,bank_code,bank_account,holder / 1,a,37040044,532013000, / 2,a,60161301,319268190,Ann Roe"
    assert safe(records).golden["bank_account", "holder"].rows() == [("532013000", "")]


def test_an_opt_out_of_calls_is_none_of_mail():
    sources = {"a": "id,same,email_opt_out / 1,a,no", "b": "id,same,do_not_call / 2,a,yes"}
    assert safe(sources).golden["email_opt_out", "do_not_call"].rows() == [("no", "yes")]


def test_a_flag_of_unknown_meaning_is_asked_about_once_and_only_if_records_disagree():
    result = safe("id,same,kz1,kz2 / 1,a,N,Y / 2,a,Y,Y / 3,b,Y,N / 4,b,N,N")
    assert result.golden["kz1", "kz2"].rows() == [("N", "Y"), ("Y", "N")]
    (asked,) = [warning for warning in result.summary["warnings"] if "holds: ask" in warning]
    assert "2 entities disagree on the flag 'kz1'" in asked


def test_what_match_says_to_write_decides_the_flag():
    records = "id,same,kz / 1,a,N / 2,a,Y"
    written = matching.dump_rules(safe(records).rules).replace("holds: ask", "holds: any")
    assert matching.match(tables(records), matching.parse_rules(written)).golden["kz"].to_list() == ["Y"]


PEOPLE = """
id,same,Vorname,Nachname,Straße,Zusatz,PLZ,Wohnort,Telefon,E-Mail,Kunde seit
1,a,Anna,Meier,Hauptstraße 5,Wohnung 3,10115,Berlin,030 1234567,alt@example.org,14.03.2011
2,a,Anne,Schulz,Lindenweg 8,,,Bonn,0228 7654321,,20.06.2021
3,a,Anna,,Lindenweg 8,,53111,Bonn,,mitte@example.org,25.01.2009
"""


def test_a_name_and_the_newest_address_survive_whole():
    record = safe(PEOPLE).golden.row(0)[3:]
    assert record[0] == "3"
    assert record[3:11] == ("Anna", "Meier", "Lindenweg 8", "", "53111", "Bonn", "0228 7654321", "alt@example.org")


def test_billing_and_shipping_are_two_addresses():
    records = """
    id,same,billing_street,billing_city,shipping_street,shipping_city,billing_zip,shipping_zip
    1,a,1 Quay Street,Leeds,,,,
    2,a,2 Mill Lane,York,3 Dock Road,Hull,YO1 7HH,HU1 2AB
    """
    assert safe(records).golden.row(0)[6:] == ("1 Quay Street", "Leeds", "3 Dock Road", "Hull", "", "HU1 2AB")


def test_an_account_comes_with_its_holder_and_never_from_a_blocked_record():
    records = """
    id,same,iban,titulaire,bloqué
    1,a,,Acme,non
    2,a,FR1420041010050500013M02606,Factor SA,non
    3,b,,,non
    4,b,DE89370400440532013000,Autre,oui
    5,c,GB29NWBK60161331926819,,non
    6,c,DE89370400440532013000,Autre,non
    """
    assert safe(records).golden["iban", "titulaire"].rows() == [
        ("FR1420041010050500013M02606", "Factor SA"),
        ("", ""),
        ("GB29NWBK60161331926819", ""),
    ]


def test_a_date_of_entry_is_known_by_its_values_where_its_header_says_nothing():
    records = "id,same,firm,d1 / 1,a,Acme Ltd,20200114 / 2,a,Acme Ltd,20100114"
    assert safe(records, "{firm: company_name, same: text}").golden["survivor_key"].to_list() == ["2"]


def test_dates_that_can_be_read_two_ways_are_not_relied_on():
    assert safe("id,same,created / 1,a,03/04/2020 / 2,a,04/03/2020").rules.survivorship.dates == []


def test_a_written_rule_stays_and_a_checked_column_gets_no_rule():
    records = "id,same,email,blocked / 1,a,longer@example.org,X / 2,a,a@example.org,"
    result = safe(records, survivorship="values: [{columns: email, strategies: longest}], checked: blocked")
    assert result.golden["survivor_key", "email"].rows() == [("1", "longer@example.org")]


def test_a_later_sources_opt_out_joins_the_rule_that_there_is():
    first = safe({"crm": OPPOSED["crm"]}).rules
    assert matching.match(tables(OPPOSED), first).golden["EmailOptOut"].to_list() == ["yes", "yes", "no"]


def test_rules_without_safeguards_keep_their_meaning_and_get_a_warning():
    result = run("id,same,opt_out / 1,a,no / 2,a,yes", "compare: [{field: same}]")
    assert result.golden["opt_out"].to_list() == ["no"]
    assert "Set 'safeguards: true'" in str(result.summary["warnings"])


def test_the_manuals_example_gets_the_rules_and_the_golden_record_that_it_says():
    records = frame(blocks("golden-records.md", "csv")[0])
    fields = "fields: [{name: name, type: person_name}, {name: email, type: email}]"
    start = f"columns: {{key: id}}\n{fields}\nrules: [{{name: r, compare: [{{field: email}}]}}]\n"
    result = matching.match(records, matching.parse_rules(start + "survivorship: {safeguards: true, fill_gaps: true}"))
    first, *_ = written = [matching.parse_rules(start + block) for block in blocks("golden-records.md", "yaml")]
    assert result.rules.survivorship == first.survivorship
    assert len(written) == 4
    expected = ("2", "Ann Roe", "12 Quay Street", "", "LS1 4AB", "ann@example.org", "", "yes", "2014-03-20")
    assert result.golden[records.columns].rows() == [expected]
