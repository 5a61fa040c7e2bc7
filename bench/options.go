package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/bench/load"
)

const embedded, production = "embedded", "production"

type options struct {
	workloads                 []workload
	setups                    []string
	plan, peerPlan            load.Plan
	peer                      bool
	peerProcesses             int
	size                      float64
	soak                      time.Duration
	scratch, binary, profiles string

	databaseURL, redisURL, amqpURL string
}

func parseOptions() (o options, err error) {
	names := flag.String("workloads", everything, "workloads and groups to measure, with commas")
	setups := flag.String("setups", production+","+embedded, "how to run Pet Home")
	flag.IntVar(&o.plan.Connections, "connections", 32, "concurrent clients")
	flag.DurationVar(&o.plan.Warmup, "warmup", time.Second, "untimed load before each workload")
	flag.DurationVar(&o.plan.Duration, "duration", 2*time.Second, "timed load for each workload")
	flag.Float64Var(&o.size, "size", 1, "scales the large data sets down, such as 0.1 for a tenth")
	flag.DurationVar(&o.soak, "soak", 20*time.Minute, "how long the soak workload lasts")
	flag.StringVar(&o.profiles, "profile", "", "a `directory` for CPU profiles of the server during each workload")
	flag.BoolVar(&o.peer, "peer", true, "measure Vendure too")
	flag.DurationVar(&o.peerPlan.Warmup, "peer-warmup", 10*time.Second, "-warmup for Vendure, whose code is compiled as it runs")
	flag.DurationVar(&o.peerPlan.Duration, "peer-duration", 8*time.Second, "-duration for Vendure, whose checkouts take a second each")
	flag.IntVar(&o.peerProcesses, "peer-processes", 2, "Vendure's API processes under load")
	flag.StringVar(&o.binary, "binary", "", "a pethome binary to measure, instead of building one")
	cache, _ := os.UserCacheDir() // Without one, the default is under the temporary directory.
	flag.StringVar(&o.scratch, "scratch", filepath.Join(cmp.Or(cache, os.TempDir()), "pethome-bench"), "directory for Vendure's installation, data and logs")
	service := func(url *string, name, variable, fallback string) {
		// The variable stays out of the flag's default, or -help would print its password.
		*url = cmp.Or(os.Getenv(variable), fallback)
		flag.Func(name, fmt.Sprintf("the server's `URL` (default $%s, or %s)", variable, fallback), func(value string) error {
			*url = value
			return nil
		})
	}
	service(&o.databaseURL, "database-url", "PETHOME_DATABASE_URL", "mysql://root@127.0.0.1:3306")
	service(&o.redisURL, "redis-url", "PETHOME_REDIS_URL", "redis://127.0.0.1:6379")
	service(&o.amqpURL, "amqp-url", "PETHOME_AMQP_URL", "amqp://guest:guest@127.0.0.1:5672/")
	flag.Parse()

	switch {
	case flag.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q; see -help", flag.Arg(0))
	case o.plan.Connections < 1 || o.plan.Connections > dataset.Customers:
		return o, fmt.Errorf("-connections must be from 1 to %d, since each needs a customer", dataset.Customers)
	case o.peerProcesses < 1 || o.plan.Duration <= 0 || o.peerPlan.Duration <= 0 || o.soak <= 0:
		return o, errors.New("-peer-processes and the durations must be above zero")
	case o.size < 0.001 || o.size > 1:
		return o, errors.New("-size must be from 0.001 to 1")
	}
	o.peerPlan.Connections = o.plan.Connections
	if o.workloads, err = chooseWorkloads(*names); err != nil {
		return o, err
	}
	if o.setups, err = choose(*setups, production, embedded); err != nil {
		return o, err
	}
	if o.scratch, err = filepath.Abs(o.scratch); err != nil {
		return o, err
	}
	return o, os.MkdirAll(o.scratch, 0o750)
}

// scaled is a full size under -size, in whole hundreds.
func (o options) scaled(full int) int { return 100 * max(int(float64(full)*o.size)/100, 1) }

// chooseWorkloads adds those that the chosen ones are compared with.
func chooseWorkloads(list string) ([]workload, error) {
	known := []string{everything}
	for _, g := range groups {
		known = append(known, g.name)
		for _, w := range g.workloads {
			known = append(known, w.name)
		}
	}
	names, err := choose(list, known...)
	var chosen []workload
	for _, g := range groups {
		for _, w := range g.workloads {
			if slices.Contains(names, w.name) || !w.onlyByName && (slices.Contains(names, g.name) || slices.Contains(names, everything)) {
				chosen = append(chosen, w)
			}
		}
	}
	chosen = append(chosen, baselines(chosen, sameSetup)...)
	return workloadsWhere(func(w workload) bool {
		return slices.ContainsFunc(chosen, func(c workload) bool { return c.name == w.name })
	}), err
}

// choose reads a list with commas, and returns it in the order of known.
func choose(list string, known ...string) ([]string, error) {
	chosen := strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
	for _, name := range chosen {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%q is not one of %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(known), func(name string) bool { return !slices.Contains(chosen, name) }), nil
}
