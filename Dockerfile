FROM python:3.12-slim AS build
# "[cuda]" adds the CUDA libraries.
ARG EXTRAS=""
COPY . /src
RUN python -m venv /opt/tapwise && /opt/tapwise/bin/pip install --no-cache-dir --constraint /src/constraints.txt "/src${EXTRAS}"

FROM python:3.12-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends adb curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --home-dir /data tapwise \
    && install --directory --owner tapwise --mode 700 /data
COPY --from=build /opt/tapwise /opt/tapwise
# The home folder is in the volume, so that a phone has to trust adb's key only once.
ENV PATH=/opt/tapwise/bin:$PATH \
    HOME=/data \
    TAPWISE_DATA=/data/journal \
    TAPWISE_HOST=0.0.0.0 \
    TAPWISE_PORT=8000 \
    ORT_DISABLE_TELEMETRY=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:$TAPWISE_PORT/health" || exit 1
CMD ["tapwise", "serve"]
