# From the repository's root: docker build -f docker/Dockerfile -t gridwend .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
# The packages come first, so that a change to the code does not install them again.
COPY scripts/lib/packages.txt scripts/lib/setup.sh scripts/lib/
RUN ["bash", "-ec", "source scripts/lib/setup.sh; install_groups tools client programs deb"]
COPY . .
RUN scripts/package

FROM ${BASE}
COPY --from=build /src/build/gridwend_*.deb /tmp/gridwend.deb
RUN useradd --uid 10001 --user-group --home-dir /var/lib/gridwend gridwend \
 && install -d -o gridwend -g gridwend /var/lib/gridwend \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/gridwend.deb \
 && apt-get clean \
 && rm -rf /tmp/gridwend.deb /var/lib/apt/lists/*

USER 10001:10001
WORKDIR /var/lib/gridwend
VOLUME /var/lib/gridwend
# On these addresses the server starts only with TLS and tokens, or with --insecure.
ENV GRIDWEND_LISTEN=0.0.0.0:50051 \
    GRIDWEND_HEALTH_LISTEN=0.0.0.0:50052 \
    GRIDWEND_HTTP=0.0.0.0:8080
EXPOSE 50051 50052 8080
# The health port is plain, so the check must not inherit the server's TLS and token settings.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["env", "-i", "/usr/bin/gridwend", "--server", "127.0.0.1:50052", "health"]
ENTRYPOINT ["gridwend-server"]
