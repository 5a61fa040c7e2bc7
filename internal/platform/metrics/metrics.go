// Package metrics counts what an operator watches, for Prometheus.
package metrics

import (
	"context"
	"math"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Registry holds what this process counts. Every label takes its values from the schema or the code.
var Registry = prometheus.NewRegistry()

func counter(name, help string, labels ...string) *prometheus.CounterVec {
	return promauto.With(Registry).NewCounterVec(prometheus.CounterOpts{Namespace: "pethome", Name: name, Help: help}, labels)
}

func gauge(name, help string) prometheus.Gauge {
	return promauto.With(Registry).NewGauge(prometheus.GaugeOpts{Namespace: "pethome", Name: name, Help: help})
}

// The metrics.
var (
	Operations = counter("operations_total", "Operations by their first root field, and by ok, kept (answered from the response cache), gone (the client hung up) or an error code.", "field", "outcome")
	Durations  = promauto.With(Registry).NewHistogramVec(prometheus.HistogramOpts{
		Namespace: "pethome", Name: "operation_seconds", Help: "How long operations took to execute.", Buckets: prometheus.ExponentialBuckets(0.001, 4, 8),
	}, []string{"type"})
	cacheReads    = counter("cache_reads_total", "Cache keys by where they were found.", "from")
	CacheLocal    = cacheReads.WithLabelValues("process")
	CacheShared   = cacheReads.WithLabelValues("redis")
	CacheMisses   = cacheReads.WithLabelValues("database")
	Limited       = counter("limited_total", "Requests that a limit turned away.", "limit")
	Jobs          = counter("jobs_total", "Runs of jobs.", "kind", "outcome")
	Payments      = counter("payments_total", "Payments that were started, paid or found stray, and notifications that were refused.", "method", "event")
	Sockets       = gauge("sockets", "Open WebSockets.")
	Subscriptions = gauge("subscriptions", "Running subscriptions.")
)

// Reading is a gauge that is read when it is scraped.
type Reading struct {
	Name, Help string
	Read       func(context.Context) (float64, error)
}

const readTimeout = 2 * time.Second

// Handler serves the metrics, Go's and the process's own, and these readings. One that fails is NaN.
func Handler(readings ...Reading) http.Handler {
	own := prometheus.NewRegistry()
	own.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	for _, r := range readings {
		own.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Namespace: "pethome", Name: r.Name, Help: r.Help}, func() float64 {
			ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
			defer cancel()
			value, err := r.Read(ctx)
			if err != nil {
				return math.NaN()
			}
			return value
		}))
	}
	return promhttp.HandlerFor(prometheus.Gatherers{Registry, own}, promhttp.HandlerOpts{})
}
