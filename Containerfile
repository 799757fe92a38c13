FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
# curl is for the health check.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/hedgerow hedgerow \
    && install -d -o hedgerow -g hedgerow /etc/hedgerow /etc/hedgerow/sites /var/lib/hedgerow
COPY --from=build /src/target/release/hedgerow /usr/local/bin/

USER 10001
ENV HEDGEROW_SITES=/etc/hedgerow/sites \
    HEDGEROW_DB=/var/lib/hedgerow/hedgerow.db \
    HEDGEROW_LISTEN=0.0.0.0:8750
VOLUME ["/etc/hedgerow", "/var/lib/hedgerow"]
EXPOSE 8750
HEALTHCHECK --start-period=60s \
    CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8750/healthz"]
ENTRYPOINT ["hedgerow"]
CMD ["run"]
