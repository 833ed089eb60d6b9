"""A pooler, Redis over TLS, IPv6 and an awkward path, each with the real thing."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener, urlopen

import psycopg
import pytest

from tests.processes.caller import loaded_campaign
from tests.processes.server import installed
from tests.services import PATIENCE, eventually, free_port, lacking, listens
from tests.shared import ROOT
from tests.stewardship.examples import RULES, SUPPLIERS

_POOLER = """
[databases]
* = host={server.hostname} port={server.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = trust
auth_file = {users}
pool_mode = transaction
default_pool_size = 4
min_pool_size = 4
server_round_robin = 1
"""


@contextmanager
def running(command, port):
    with subprocess.Popen(map(str, command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: listens(port) or process.poll() is not None)
            assert process.poll() is None
            yield
        finally:
            process.kill()


@contextmanager
def pooler(url, folder):
    """PgBouncer in front of a database. It gives each transaction the next of its connections."""
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        lacking("PgBouncer is not installed")
    server, port = urlsplit(url), free_port()
    (folder / "users").write_text(f'"{server.username}" "{server.password or ""}"\n')
    (folder / "pooler.ini").write_text(_POOLER.format(server=server, port=port, users=folder / "users"))
    # It refuses to run as root.
    with running([program, *["--user=nobody"] * (os.geteuid() == 0), folder / "pooler.ini"], port):
        yield f"postgresql://{server.username}@127.0.0.1:{port}{server.path}"


@pytest.mark.services(once=True)
def test_it_starts_loads_matches_and_exports_behind_a_transaction_pooler(installation, tmp_path):
    if not (direct := installation.environment.get("DATABASE_URL")):
        pytest.skip("It needs --services")
    with pooler(direct, tmp_path) as pooled:
        installation.environment["DATABASE_URL"] = pooled
        installation.serve("--no-workers")
        with psycopg.connect(direct) as database:
            ours = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
            assert not database.execute(f"SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND {ours}").fetchall()
        installation.start("worker")
        admin = loaded_campaign(installation, SUPPLIERS, RULES)["admin"]
        admin.run()
        assert admin.groups() == ["1+2"]
        address = f"{installation.url}/api/campaigns/1/exports/crosswalk.csv"
        with urlopen(Request(address, headers={"Authorization": f"Bearer {admin.token}"}), timeout=PATIENCE) as export:
            assert len(export.read().splitlines()) == len(SUPPLIERS.strip().splitlines())
        backup = [*installation.command, "backup", tmp_path / "backup"]
        refused = subprocess.run(backup, env=installation.environment, capture_output=True, text=True)
        assert refused.returncode == 1 and "cannot work through a pooler" in refused.stderr
        assert "Traceback" not in installation.log
        installation.stop()


_CONNECT = """
from stewardship.jobs.broker import app
try:
    app.connection_for_write().ensure_connection(max_retries=0).default_channel.client.ping()
    print("connected")
except Exception as error:
    print(error)
"""


def test_redis_over_tls_must_show_a_trusted_certificate_for_its_name(tmp_path):
    if not (shutil.which("redis-server") and shutil.which("openssl")):
        lacking("Redis or OpenSSL is not installed")
    key, certificate, port = tmp_path / "key", tmp_path / "certificate", free_port()
    make = ["openssl", "req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    make += ["-subj", "/CN=tests", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(make, check=True, capture_output=True)

    def outcome(address):
        environment = os.environ | {"REDIS_URL": address}
        return subprocess.check_output([sys.executable, "-c", _CONNECT], env=environment, cwd=ROOT, text=True)

    tls = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
    with running(["redis-server", "--bind", "127.0.0.1", "--port", 0, "--save", "", *tls], port):
        assert "certificate verify failed" in outcome(f"rediss://127.0.0.1:{port}/0")
        assert "Hostname mismatch" in outcome(f"rediss://localhost:{port}/0?ssl_ca_certs={certificate}")
        assert outcome(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}") == "connected\n"


def test_it_works_in_a_folder_whose_path_has_the_signs_of_a_url(tmp_path):
    (folder := tmp_path / "a%41 b;c?d=e#f[*]").mkdir()
    with installed(folder) as installation:
        installation.serve("--no-workers")
        installation.start("worker")
        admin = loaded_campaign(installation, SUPPLIERS, RULES)["admin"]
        assert list(tmp_path.iterdir()) == [folder] and (folder / "home/broker.sqlite3").exists()
        admin.run()
        assert admin.groups() == ["1+2"]
        installation.run("backup", folder / "backup")
        installation.stop()
        shutil.rmtree(folder / "home")
    with installed(folder) as restored:
        restored.run("restore", folder / "backup")
        assert restored.run("token", "admin").startswith("stw_")


def test_it_listens_on_an_ipv6_address(installation):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("This system has no IPv6")
    server = installation.start("serve", "--host", "::1", "--port", str(installation.port), "--no-workers")
    eventually(lambda: "Ctrl-C" in installation.log or server.poll() is not None)
    assert f"Open http://[::1]:{installation.port}/ " in installation.log
    with build_opener(ProxyHandler({})).open(f"http://[::1]:{installation.port}/sign-in/", timeout=PATIENCE) as page:
        assert page.status == 200
