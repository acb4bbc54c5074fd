# docker build -t axwright .                          with the headless shell
# docker build -t axwright --build-arg CJK=true .     and Chinese, Japanese and Korean fonts
# docker build -t axwright --target browserless .     for --cdp-endpoint
#
# make test-image reads the stages from "base" on, and runs what they describe.

FROM --platform=$BUILDPLATFORM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG COMMIT
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -buildvcs=false -o /out/axwright \
    -ldflags "-s -w -X github.com/axwright/axwright/internal/buildinfo.commit=$COMMIT" ./cmd/axwright

FROM debian:bookworm-slim AS gather-base
COPY deploy/image/gather.sh /
RUN sh /gather.sh install base && sh /gather.sh base /rootfs

FROM gather-base AS gather-browser
ARG CJK=false
RUN sh /gather.sh install browser && sh /gather.sh browser /rootfs-browser

FROM scratch AS base
COPY --from=gather-base /rootfs /
ENV PATH=/usr/bin HOME=/tmp LANG=C.UTF-8 AXWRIGHT_HOST=0.0.0.0 AXWRIGHT_PORT=8931
USER 65532:65532
WORKDIR /tmp
EXPOSE 8931
HEALTHCHECK --interval=15s --timeout=10s --start-period=30s CMD ["/usr/bin/axwright", "health"]
ENTRYPOINT ["/usr/bin/axwright"]

FROM base AS browserless
COPY --from=build /out/axwright /usr/bin/axwright

FROM base AS full
COPY --from=gather-browser /rootfs-browser /
COPY --from=build /out/axwright /usr/bin/axwright
# The default seccomp profile of container engines forbids the namespaces that
# Chrome's sandbox is made of. docs/deploy.md says how to turn it on.
ENV AXWRIGHT_NO_SANDBOX=true
