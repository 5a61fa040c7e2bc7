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
	workloads            []workload
	setups               []string
	plan, peerPlan       load.Plan
	peer                 bool
	peerProcesses, scale int
	scratch, binary      string

	databaseURL, redisURL, amqpURL string
}

func parseOptions() (o options, err error) {
	var known []string
	for _, w := range workloads {
		known = append(known, w.name)
	}
	names := flag.String("workloads", strings.Join(known, ","), "what to measure")
	setups := flag.String("setups", embedded+","+production, "how to run Pet Home")
	flag.IntVar(&o.plan.Connections, "connections", 32, "concurrent clients")
	flag.DurationVar(&o.plan.Warmup, "warmup", 2*time.Second, "untimed load before each workload")
	flag.DurationVar(&o.plan.Duration, "duration", 3*time.Second, "timed load for each workload")
	flag.IntVar(&o.scale, "scale", 1, "multiplies products and orders; above 1, names are Chinese and Vendure is left out")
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
	case o.scale < 1 || o.peerProcesses < 1 || o.plan.Duration <= 0 || o.peerPlan.Duration <= 0:
		return o, errors.New("-scale, -peer-processes and the durations must be above zero")
	}
	o.peerPlan.Connections = o.plan.Connections
	o.peer = o.peer && o.scale == 1
	chosen, err := choose(*names, known...)
	if err != nil {
		return o, err
	}
	o.workloads = slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool { return !slices.Contains(chosen, w.name) })
	if o.setups, err = choose(*setups, embedded, production); err != nil {
		return o, err
	}
	if o.scratch, err = filepath.Abs(o.scratch); err != nil {
		return o, err
	}
	return o, os.MkdirAll(o.scratch, 0o750)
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
