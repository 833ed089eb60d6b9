"""A webhook's receiver and a mail server, on free loopback ports."""

from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from aiosmtpd.controller import Controller
from standardwebhooks import Webhook

from tests.services import PATIENCE, free_port


class Receiver(ThreadingHTTPServer):
    """It answers with `status` once `is_awake` is set, and always points to /elsewhere."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.status, self.is_awake = f"http://127.0.0.1:{self.server_port}/hook?token=s3cret", 204, Event()
        self.requests = []
        self.is_awake.set()

    def verified(self, secret):
        return [Webhook(secret).verify(body, headers) for _, headers, body in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, {name.lower(): text for name, text in self.headers.items()}, body))
        self.server.is_awake.wait(PATIENCE)
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    do_GET = do_POST

    def log_message(self, *_):
        pass


@contextmanager
def receiving():
    with Receiver() as receiver:
        Thread(target=receiver.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield receiver
        finally:
            receiver.is_awake.set()
            receiver.shutdown()


class Inbox:
    def __init__(self):
        self.port, self.mails, self.reply = free_port(), [], "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.reply.startswith("250"):
            self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.reply

    def to(self, name):
        return [mail for mail in self.mails if mail["To"] == f"{name}@example.com"]


@contextmanager
def mail_server():
    inbox = Inbox()
    server = Controller(inbox, "127.0.0.1", inbox.port, server_hostname="localhost", ready_timeout=PATIENCE)
    server.start()
    try:
        yield inbox
    finally:
        server.stop()
