"""moto's S3 server on a free loopback port, which a test can make fail."""

import os
from contextlib import contextmanager
from threading import Thread
from unittest.mock import patch

from moto.moto_server.werkzeug_app import create_backend_app
from werkzeug.serving import make_server
from werkzeug.wrappers import Response


class S3Server:
    def __init__(self):
        self._moto, self._fault = create_backend_app("s3"), None
        self._server = make_server("127.0.0.1", 0, self._answer, threaded=True)

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *raised):
        self._server.shutdown()

    def in_use(self):
        """Leave boto3 no other address or credentials to find, and have it try each request once."""
        others = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
        ours = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self._server.port}",
            "AWS_ACCESS_KEY_ID": "made-up",
            "AWS_SECRET_ACCESS_KEY": "made-up",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_MAX_ATTEMPTS": "1",
            "no_proxy": "127.0.0.1",
        }
        return patch.dict(os.environ, others | ours, clear=True)

    @contextmanager
    def failing(self, status=503, code="SlowDown", methods=("GET", "HEAD", "PUT", "DELETE")):
        """With no status, it hangs up without an answer."""
        self._fault = status, code, methods
        try:
            yield
        finally:
            self._fault = None

    def _answer(self, environ, start_response):
        status, code, methods = self._fault or (None, None, ())
        if environ["REQUEST_METHOD"] not in methods:
            return self._moto(environ, start_response)
        if status is None:
            environ["werkzeug.socket"].shutdown(2)
            raise ConnectionResetError
        refusal = f"<Error><Code>{code}</Code><Message>of the account 4711</Message></Error>"
        return Response(refusal, status)(environ, start_response)
