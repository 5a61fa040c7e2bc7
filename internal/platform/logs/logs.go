// Package logs writes the log, and ties its lines to the request that caused them.
package logs

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"math/rand/v2"
	"regexp"
	"strconv"
)

// A viewer that reads JSON numbers as floats would round an id past this, so those are logged as text.
const maxExact = 1 << 53

// New logs JSON lines under the names of the Elastic Common Schema, which Logstash and Filebeat take as they are.
func New(to io.Writer) *slog.Logger {
	names := map[string]string{slog.TimeKey: "@timestamp", slog.LevelKey: "log.level", slog.MessageKey: "message", "error": "error.message"}
	rename := func(_ []string, attr slog.Attr) slog.Attr {
		attr.Key = cmp.Or(names[attr.Key], attr.Key)
		if attr.Value.Kind() == slog.KindInt64 && attr.Value.Int64() > maxExact {
			attr.Value = slog.StringValue(attr.Value.String())
		}
		return attr
	}
	return slog.New(WithRequestIDs(slog.NewJSONHandler(to, &slog.HandlerOptions{ReplaceAttr: rename}))).With("service.name", "pethome")
}

// WithRequestIDs adds the request's id to whatever is logged under its context.
func WithRequestIDs(inner slog.Handler) slog.Handler { return handler{inner} }

type handler struct{ slog.Handler }

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	if id := RequestID(ctx); id != "" {
		record.AddAttrs(slog.String("http.request.id", id))
	}
	return h.Handler.Handle(ctx, record)
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(attrs)}
}
func (h handler) WithGroup(name string) slog.Handler { return handler{h.Handler.WithGroup(name)} }

type requestKey struct{}

// WithRequestID names the request behind everything under ctx.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestKey{}, id)
}

// RequestID is empty for work that no request caused.
func RequestID(ctx context.Context) string {
	id, _ := ctx.Value(requestKey{}).(string)
	return id
}

var wellFormed = regexp.MustCompile(`^[\w.:=-]{1,64}$`)

// NewRequestID keeps the id that a proxy or a client gave, if it looks like one.
func NewRequestID(given string) string {
	if given != "" && wellFormed.MatchString(given) {
		return given
	}
	return strconv.FormatUint(rand.Uint64(), 36)
}
