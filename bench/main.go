// Command bench loads the Pet Home binary, Vendure and a static reply with one driver, and prints
// a Markdown table that compares them. README.md describes the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/pet-home/pethome/bench/dataset"
)

func main() {
	log.SetFlags(log.Ltime)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if len(os.Args) == 3 && os.Args[1] == staticCommand {
		return serveStatic(os.Args[2])
	}
	opts, err := parseOptions()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	b := &bench{options: opts, data: dataset.New(), figures: figures{}}
	if b.dir, err = os.MkdirTemp(opts.scratch, "run-"); err != nil {
		return err
	}
	err = b.measureAll(ctx)
	b.report(os.Stdout)
	if err = errors.Join(err, errors.Join(b.failures...)); err != nil {
		return fmt.Errorf("%w\nthe logs are in %s", err, b.dir)
	}
	return os.RemoveAll(b.dir)
}

// measureAll takes the servers one at a time, so that none is running while another is timed.
// What others are compared with comes first, so that each ratio can be printed as soon as it is known.
func (b *bench) measureAll(ctx context.Context) error {
	if err := b.buildPetHome(ctx); err != nil {
		return err
	}
	if wantsStatic(b.workloads) {
		b.fail(staticName, b.measureStatic(ctx))
	}
	if b.peer {
		b.fail(peerName, b.measure(ctx, peerName, shopSite, b.newVendure, baselines(b.workloads, peerName), b.peerPlan))
	}
	for _, at := range sites {
		for _, setup := range b.setups {
			if ctx.Err() == nil && (at != crowdSite || setup == production) {
				b.fail(setup, b.measure(ctx, setup, at, b.newPetHome, at.among(b.workloads), b.plan))
			}
		}
	}
	return ctx.Err()
}
