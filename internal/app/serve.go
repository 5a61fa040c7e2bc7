package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/pet-home/pethome/ent/job"
	"github.com/pet-home/pethome/graph"
	"github.com/pet-home/pethome/internal/demo"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/payment"
	"github.com/pet-home/pethome/internal/payment/sandbox"
	"github.com/pet-home/pethome/internal/spreadsheet"
	"github.com/pet-home/pethome/internal/takeout"
	"github.com/pet-home/pethome/internal/transport"
	"github.com/pet-home/pethome/web"
	"github.com/pet-home/pethome/worker"
)

const (
	drainTimeout = 25 * time.Second
	readyTimeout = 2 * time.Second
)

// StartServer returns once the API is being served.
func StartServer(ctx context.Context, options Options) (*App, error) {
	return start(ctx, options, (*App).serve)
}

// URL is the base of links to this server.
func (a *App) URL() string { return a.options.PublicURL }

// Address is where this server listens, as an HTTP URL.
func (a *App) Address() string { return a.address }

func (a *App) serve(ctx context.Context) error {
	o := &a.options
	if o.Demo && !o.local() && o.DemoPassword == demo.Password {
		return errors.New("other machines could reach this demo, and its password is public; set PETHOME_DEMO_PASSWORD to one of your own")
	}
	listener, err := o.listen()
	if err != nil {
		return err
	}
	a.address = "http://" + listener.Addr().String()
	a.stops = append(a.stops, func() error {
		_ = listener.Close() // the HTTP server has already, if it started
		return nil
	})
	if err := a.join(ctx); err != nil {
		return err
	}
	watchAccess, err := a.Accounts.WatchAccess(ctx)
	if err != nil {
		return err
	}
	a.run(watchAccess, a.Accounts.SaveUses, a.Limits.Run)
	a.runStreams()
	if err := a.runServerJobs(); err != nil {
		return err
	}
	if o.Demo {
		if err := a.demoShop().Open(ctx, o.DemoPassword); err != nil {
			return fmt.Errorf("set up the demo: %w", err)
		}
	}
	return a.serveHTTP(listener)
}

func (a *App) serveHTTP(listener *net.TCPListener) error {
	schema, err := graph.NewSchema(a.Services)
	if err != nil {
		return err
	}
	api := transport.New(schema, a.Accounts, a.Limits, append([]string{originOf(a.URL())}, a.options.AllowedOrigins...), a.Log)
	api.Proxies = a.options.TrustedProxies
	playground := web.Playground()
	routes := http.NewServeMux()
	routes.Handle("/graphql", api)
	routes.Handle("GET "+media.Path, a.Media)
	routes.Handle("GET "+spreadsheet.Path, transport.Identified(a.Sheets))
	routes.Handle("GET "+takeout.Path, transport.Identified(a.Takeout))
	routes.Handle("POST "+payment.NotifyPath, transport.Identified(a.Payments))
	if a.Sandbox != nil {
		routes.Handle(sandbox.Path, a.Sandbox)
	}
	routes.Handle("GET /playground", playground)
	routes.Handle("GET /playground/", playground)
	routes.Handle("/", web.App(originOf(a.URL())))
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	var stopping atomic.Bool
	routes.Handle("GET /readyz", a.readiness(&stopping))

	server := &http.Server{
		Handler: routes, MaxHeaderBytes: 64 << 10, ErrorLog: slog.NewLogLogger(a.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 2 * time.Minute, WriteTimeout: 3 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	go func() {
		if err := transport.Serve(server, listener); !errors.Is(err, http.ErrServerClosed) {
			a.Log.Error("stopped accepting connections", "error", err)
		}
	}()
	a.stops = append(a.stops, func() error {
		// Shutdown drops a request that is still on its way, so a load balancer must turn away first.
		stopping.Store(true)
		time.Sleep(a.options.DrainDelay)
		ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
		defer cancel()
		defer api.Drain()
		return server.Shutdown(ctx)
	})
	return nil
}

// readiness asks only the database, since the shop goes on without Redis and RabbitMQ.
func (a *App) readiness(stopping *atomic.Bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
		defer cancel()
		switch {
		case stopping.Load():
			http.Error(w, "the server is stopping", http.StatusServiceUnavailable)
		case a.DB.Ping(ctx) != nil:
			http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		default:
			_, _ = io.WriteString(w, "ok\n")
		}
	}
}

// runServerJobs runs every job here, or with a broker only the database's own that it has left well overdue.
func (a *App) runServerJobs() error {
	if a.options.ManualJobs {
		return nil
	}
	a.run(a.Jobs.KeepUp)
	var overdue time.Duration
	if a.options.AMQPURL != "" {
		overdue = worker.WellOverdue
		if _, err := a.runBroker(); err != nil {
			return err
		}
	}
	if !a.options.BrokerOnly {
		a.run(func(ctx context.Context) { worker.Poll(ctx, a.Jobs, overdue, a.Log, job.Not(a.Jobs.Outside())) })
	}
	if a.options.AMQPURL == "" {
		a.run(func(ctx context.Context) { worker.Poll(ctx, a.Jobs, 0, a.Log, a.Jobs.Outside()) })
	}
	return nil
}

func (a *App) runBroker() (*worker.Broker, error) {
	broker, err := worker.NewBroker(a.options.AMQPURL, a.DB.Home.Name, a.Jobs, a.Log)
	if err == nil {
		a.run(broker.Publish)
	}
	return broker, err
}

// StartWorker returns once jobs are being taken from RabbitMQ.
func StartWorker(ctx context.Context, options Options) (*App, error) {
	return start(ctx, options, (*App).work)
}

func (a *App) work(ctx context.Context) error {
	if a.options.AMQPURL == "" || a.options.RedisURL == "" {
		return errors.New("a worker needs PETHOME_AMQP_URL for its jobs, and PETHOME_REDIS_URL to tell the servers what it changed; " +
			"without those, the server runs the jobs itself")
	}
	if err := a.join(ctx); err != nil {
		return err
	}
	broker, err := a.runBroker()
	if err != nil {
		return err
	}
	a.run(broker.Consume)
	if !a.options.BrokerOnly {
		a.run(func(ctx context.Context) { broker.Sweep(ctx, a.DB) })
	}
	return nil
}
