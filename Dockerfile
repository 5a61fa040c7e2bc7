# The first two stages run on the builder's own processor, and Go cross-compiles.
FROM --platform=$BUILDPLATFORM node:24-alpine AS web
WORKDIR /web
COPY web/libraries.json web/fetch-libraries.mjs ./
RUN node fetch-libraries.mjs
WORKDIR /web/app
COPY web/app/package.json web/app/package-lock.json web/app/.npmrc ./
RUN npm ci
COPY web/app.csp ../
COPY web/app ./
RUN npm run build

FROM --platform=$BUILDPLATFORM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
COPY --from=web /web/playground/lib web/playground/lib
COPY --from=web /web/dist/app web/dist/app
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags="-s -w" -o /pethome .

# Alpine brings the root certificates, and wget for health checks.
FROM alpine:3.22
RUN adduser -D -H -u 10001 pethome && mkdir /data && chown pethome:pethome /data
COPY --from=build /pethome /usr/local/bin/pethome
USER 10001:10001
ENV PETHOME_ADDR=0.0.0.0:8080 PETHOME_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["pethome"]
CMD ["serve"]
