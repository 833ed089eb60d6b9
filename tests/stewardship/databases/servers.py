"""The company's databases: a real PostgreSQL, MariaDB and SQLite, which the tests start themselves."""

import csv
import getpass
import io
import os
import shutil
import subprocess
import tempfile
from uuid import uuid4

import sqlalchemy

from tests.services import Missing, eventually, free_port, listens

PASSWORD = "s3cr3t-Pa55"
_DRIVERS = {"postgresql": "postgresql+psycopg", "mariadb": "mysql+pymysql", "sqlite": "sqlite"}


class MariaDb:
    def __init__(self):
        self._program = shutil.which("mariadbd", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
        if not (self._program and shutil.which("mariadb-install-db")):
            raise Missing("MariaDB is not installed")
        self._port = free_port()
        self.url = f"mariadb://root@127.0.0.1:{self._port}/mysql"

    def __enter__(self):
        self._folder = tempfile.mkdtemp()
        common = ["--no-defaults", f"--datadir={self._folder}/data", f"--user={getpass.getuser()}"]
        common += ["--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0", "--skip-name-resolve"]
        setup = ["mariadb-install-db", *common, "--skip-test-db", "--auth-root-authentication-method=normal"]
        subprocess.run(setup, check=True, capture_output=True)
        place = ["--bind-address=127.0.0.1", f"--port={self._port}", f"--socket={self._folder}/socket"]
        self._process = subprocess.Popen([self._program, *common, *place], stderr=subprocess.DEVNULL)
        eventually(lambda: listens(self._port) or self._process.poll() is not None)
        assert self._process.poll() is None, "MariaDB did not start"
        return self

    def __exit__(self, *raised):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)


class Database:
    """An empty database. `url` is that of an ordinary account that owns it, and `root_url` the administrator's."""

    def __init__(self, url, root_url):
        self.url, self.root_url, self.kind = url, root_url, url.partition(":")[0]
        self.engine = engine_of(url)

    def run(self, *statements):
        with self.engine.begin() as session:
            for statement in statements:
                session.exec_driver_sql(statement, execution_options={"no_parameters": True})

    def rows(self, table):
        with self.engine.connect() as session:
            return [dict(row) for row in session.exec_driver_sql(f"SELECT * FROM {table}").mappings()]

    def tables(self):
        return sorted(sqlalchemy.inspect(self.engine).get_table_names())

    def as_csv(self, query):
        """The rows as the database's own client exports them."""
        url = sqlalchemy.make_url(self.root_url)
        if self.kind == "mariadb":
            client = ["mariadb", "--no-defaults", f"-h{url.host}", f"-P{url.port}", "-uroot", url.database]
            lines = _output([*client, "--default-character-set=utf8mb4", "--batch", "-e", query]).split("\n")[:-1]
            header, *rows = (
                ["" if cell == "NULL" else cell.replace(r"\n", "\n") for cell in line.split("\t")] for line in lines
            )
            return [dict(zip(header, row, strict=True)) for row in rows]
        command = ["sqlite3", "-csv", "-header", url.database, query]
        if self.kind == "postgresql":
            command = ["psql", "-X", self.root_url, "-c", f"COPY ({query}) TO STDOUT CSV HEADER"]
        return list(csv.DictReader(io.StringIO(_output(command))))


def engine_of(url):
    url = sqlalchemy.make_url(url)
    return sqlalchemy.create_engine(url.set(drivername=_DRIVERS[url.drivername]), poolclass=sqlalchemy.NullPool)


def new_database(server):
    name, url = f"erp_{uuid4().hex[:8]}", sqlalchemy.make_url(server.url)
    statements = [f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}'", f"CREATE DATABASE {name} OWNER {name}"]
    if url.drivername == "mariadb":
        account = f"{name}@'127.0.0.1' IDENTIFIED BY '{PASSWORD}'"
        statements = [f"CREATE DATABASE {name} CHARACTER SET utf8mb4", f"GRANT ALL ON {name}.* TO {account}"]
    with engine_of(server.url).connect().execution_options(isolation_level="AUTOCOMMIT") as session:
        for statement in statements:
            session.exec_driver_sql(statement)
    own = url.set(username=name, password=PASSWORD, database=name)
    return Database(own.render_as_string(hide_password=False), str(url.set(database=name)))


def _output(command):
    environment = os.environ | {"PGCLIENTENCODING": "UTF8"}
    return subprocess.run(command, check=True, capture_output=True, env=environment).stdout.decode()
