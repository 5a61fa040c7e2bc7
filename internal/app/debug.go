package app

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/ent/refund"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/metrics"
)

// servePrivate has a listener of its own, since metrics and profiles are for the operator alone.
func (a *App) servePrivate() error {
	if a.options.DebugAddr == "" {
		return nil
	}
	listener, err := net.Listen("tcp", a.options.DebugAddr)
	if err != nil {
		return fmt.Errorf("PETHOME_DEBUG_ADDR: %w", err)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/debug/pprof/", pprof.Index)
	routes.HandleFunc("/debug/pprof/profile", pprof.Profile)
	routes.Handle("GET /metrics", metrics.Handler(a.readings()...))
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
	a.stops = append(a.stops, server.Close)
	return nil
}

func (a *App) readings() []metrics.Reading {
	count := func(query func(context.Context) (int, error)) func(context.Context) (float64, error) {
		return func(ctx context.Context) (float64, error) {
			found, err := query(ctx)
			return float64(found), err
		}
	}
	is := func(holds func(context.Context) bool) func(context.Context) (float64, error) {
		return func(ctx context.Context) (float64, error) { return map[bool]float64{true: 1}[holds(ctx)], nil }
	}
	return []metrics.Reading{
		{Name: "job_lag_seconds", Help: "How long the oldest job that is due has waited.", Read: func(ctx context.Context) (float64, error) {
			oldest, err := db.OrNil(a.DB.Job.Query().Where(db.Flag(job.FieldParked, false)).Order(job.ByRunAt()).First(ctx))
			if oldest == nil {
				return 0, err
			}
			return max(-a.Jobs.Wait(ctx, oldest), 0).Seconds(), nil
		}},
		{Name: "jobs_parked", Help: "Jobs that wait for an admin.", Read: count(func(ctx context.Context) (int, error) {
			return a.DB.Job.Query().Where(db.Flag(job.FieldParked, true)).Count(ctx)
		})},
		{Name: "refunds_stuck", Help: "Refunds that wait for an admin.", Read: count(func(ctx context.Context) (int, error) {
			return a.DB.Refund.Query().Where(refund.StatusEQ(refund.StatusStuck)).Count(ctx)
		})},
		{Name: "database_up", Help: "Whether the database answers.", Read: is(func(ctx context.Context) bool { return a.DB.Ping(ctx) == nil })},
		{Name: "redis_up", Help: "Whether Redis answers, or is not used.", Read: is(func(context.Context) bool { return a.options.RedisURL == "" || a.Bus.Connected() })},
	}
}
