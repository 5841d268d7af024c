FROM debian:bookworm-slim

# The sandbox, the private Redis of `callbreak serve`, and the toolchains of the languages.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        bubblewrap ca-certificates libseccomp2 python3 python3-numpy python3-venv redis-server \
        cargo default-jdk-headless g++ gcc golang-go libc6-dev mono-mcs node-typescript nodejs \
        ruby rustc \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN python3 -m venv /opt/callbreak \
    && /opt/callbreak/bin/pip install --no-cache-dir --constraint /src/requirements.lock /src \
    && useradd --create-home callbreak \
    && install -d -o callbreak -m 700 /data

USER callbreak
ENV PATH="/opt/callbreak/bin:$PATH" CALLBREAK_DATA=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["callbreak"]
CMD ["web", "--host", "0.0.0.0"]
