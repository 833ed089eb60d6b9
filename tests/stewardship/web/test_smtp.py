import pytest

from stewardship.web.smtp import MailServer, mail_server

SENDER = "Stewardship <stewardship@example.com>"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("", MailServer()),
        ("smtp://mail.example.com", MailServer("smtp", "mail.example.com", 587)),
        ("smtps://a%40b:p%2Fq@mail.example.com", MailServer("smtps", "mail.example.com", 465, "a@b", "p/q")),
        ("smtp+plain://localhost:2525/", MailServer("smtp+plain", "localhost", 2525)),
    ],
)
def test_an_address_names_the_server(url, expected):
    assert mail_server(url, SENDER) == expected


@pytest.mark.parametrize("url", ["mail.example.com", "http://a:hunter2@b", "smtp://a:hunter2/x@b", "smtp://a:hunter2@"])
def test_a_faulty_address_is_refused_without_its_password(url):
    with pytest.raises(SystemExit, match="must be like") as refusal:
        mail_server(url, SENDER)
    assert "hunter2" not in str(refusal.value)


def test_a_server_needs_a_sender():
    with pytest.raises(SystemExit, match="STEWARDSHIP_MAIL_FROM"):
        mail_server("smtp://mail.example.com", "")
