// Package app reads the settings, wires the packages together and runs the commands.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/pet-home/pethome/ent/installation"
	"github.com/pet-home/pethome/graph"
	"github.com/pet-home/pethome/internal/payment/sandbox"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/bus"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/clock"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/idempotency"
	"github.com/pet-home/pethome/internal/platform/jobs"
	"github.com/pet-home/pethome/internal/platform/limit"
)

const redisStartWait = 3 * time.Second

// Options are the settings, and what only a test changes.
type Options struct {
	Settings
	Log   *slog.Logger
	Clock clock.Clock
	// OnRead sees each statement that runs outside a transaction.
	OnRead func(ctx context.Context, statement string)
	// SandboxOnly opens the demo's gateways, and nothing else of it.
	SandboxOnly bool
	// ManualJobs leaves jobs to whoever calls Jobs.RunOverdue.
	ManualJobs bool
	// BrokerOnly turns off the sweep and the server's fallback, so that only a message runs a job.
	BrokerOnly bool
}

func (o *Options) database() db.Options {
	return db.Options{URL: o.DatabaseURL, DataDir: o.DataDir, Clock: o.Clock, OnRead: o.OnRead}
}

// App is one process's services, and the loops that run beside them.
type App struct {
	graph.Services
	// Sandbox stands in for the gateways in the demo, and is nil elsewhere.
	Sandbox *sandbox.Sandbox

	options Options
	address string
	stops   []func() error
}

// open connects to everything and wires the services. Close it even when it fails.
func (a *App) open(ctx context.Context) error {
	o := a.options
	database, err := db.Open(ctx, o.database())
	if err != nil {
		return err
	}
	a.stops = append(a.stops, database.Close)
	shared, err := a.connectRedis()
	if err != nil {
		return err
	}
	prefix := "pethome:" + database.Home.Name + ":"
	zone, _ := clock.Zone(o.TimeZone)
	events := bus.New(shared, prefix, o.Log)
	a.Platform = &platform.Platform{
		DB: database, Bus: events, Cache: cache.New(shared, prefix, events), Jobs: jobs.New(database, o.Clock, o.Log),
		Limits: limit.New(o.RateLimitFactor, o.Clock, shared, prefix, events.Connected), Clock: o.Clock, Log: o.Log, Zone: zone,
	}

	a.Jobs.Every("prune idempotency keys", jobs.PruneInterval, func(ctx context.Context) error {
		return idempotency.Prune(ctx, database, o.Clock.Now(ctx))
	})
	return a.wireServices()
}

// join makes this process one of the installation's servers or workers.
func (a *App) join(ctx context.Context) error {
	if err := a.open(ctx); err != nil {
		return err
	}
	if err := a.claimMode(ctx); err != nil {
		return err
	}
	if err := a.DB.Join(ctx, a.options.RedisURL != ""); err != nil {
		return err
	}
	if err := a.servePrivate(); err != nil {
		return err
	}
	a.run(a.DB.KeepLease, a.DB.Watch(a.Log), a.Bus.Backstop(a.DB), a.Bus.Run, a.Cache.Run)
	if a.options.RedisURL != "" {
		select {
		case <-a.Bus.Joined():
			a.Cache.Recover(ctx)
		case <-time.After(redisStartWait):
			a.Log.WarnContext(ctx, "Redis does not answer; reading from the database until it does")
		}
	}
	return nil
}

// claimMode keeps sample accounts out of a real shop, and a real shop out of the demo.
func (a *App) claimMode(ctx context.Context) error {
	return a.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		if err := tx.Installation.Update().Where(installation.DemoIsNil()).SetDemo(a.options.Demo).Exec(ctx); err != nil {
			return err
		}
		home, err := tx.Installation.Query().Only(ctx)
		switch {
		case err != nil || *home.Demo == a.options.Demo:
			return err
		case *home.Demo:
			return fmt.Errorf("this database holds the demo; add --demo, or %s", useAnother)
		}
		return fmt.Errorf("this database holds a real shop; leave out --demo, or %s", useAnother)
	})
}

const useAnother = "set PETHOME_DATA_DIR or PETHOME_DATABASE_URL to another"

// run starts loops that last until Close.
func (a *App) run(loops ...func(context.Context)) {
	for _, loop := range loops {
		ctx, cancel := context.WithCancel(context.Background())
		var running sync.WaitGroup
		running.Go(func() { loop(ctx) })
		a.stops = append(a.stops, func() error {
			cancel()
			running.Wait()
			return nil
		})
	}
}

// Close stops everything in the reverse of the order it started in, letting work in progress finish.
func (a *App) Close() (err error) {
	for _, stop := range slices.Backward(a.stops) {
		err = errors.Join(err, stop())
	}
	a.stops = nil
	return err
}

// start runs setUp on a new App, and leaves nothing open if that fails.
func start(ctx context.Context, options Options, setUp func(*App, context.Context) error) (*App, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	a := &App{options: options}
	if err := setUp(a, ctx); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}
