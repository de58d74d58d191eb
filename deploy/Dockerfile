# Build from the top of the checkout: docker build -f deploy/Dockerfile -t labelwire:0.1.0 .
# The image holds the models and no Postgres, so it needs LABELWIRE_POSTGRES and LABELWIRE_KAFKA.

FROM golang:1.26.0-trixie AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN make build VERSION=$VERSION

# ONNX Runtime comes through npm. Naming any Postgres keeps setup from fetching one.
FROM node:24.11.0-trixie-slim AS models
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates
COPY --from=build /src/bin/labelwire /usr/local/bin/
RUN labelwire setup --via npm --cache /opt/labelwire --postgres unused
RUN chmod -R a+rX /opt/labelwire

FROM debian:13.1-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl libstdc++6 && rm -rf /var/lib/apt/lists/*
COPY --from=models /opt/labelwire /opt/labelwire
COPY --from=build /src/bin/labelwire /usr/local/bin/
# The data folder holds only the socket by which a command in the container reaches its server.
ENV LABELWIRE_CACHE=/opt/labelwire LABELWIRE_DATA=/tmp/labelwire LABELWIRE_LISTEN=:8080
USER 10001:10001
EXPOSE 8080
ENTRYPOINT ["labelwire"]
CMD ["up"]
