FROM python:3.11-slim-trixie
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 STEWARDSHIP_HOME=/data
WORKDIR /source

# For `backup` and `restore`. This Debian release has version 17, as compose.yaml does.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client && rm -rf /var/lib/apt/lists/*

# The versions that the tests run with, in a layer that outlasts a change to the code.
COPY requirements.txt .
RUN sed '/^# Tests/,$d' requirements.txt > pinned.txt && pip install -r pinned.txt
COPY . .
RUN pip install '.[s3]'

RUN useradd --uid 10001 --user-group --create-home stewardship && install -d -o stewardship -m 700 /data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["stewardship", "serve", "--host", "0.0.0.0"]
