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
	"slices"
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

	b := &bench{options: opts, data: dataset.New(opts.scale), figures: figures{}}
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
func (b *bench) measureAll(ctx context.Context) error {
	if err := b.buildPetHome(ctx); err != nil {
		return err
	}
	if slices.ContainsFunc(b.workloads, func(w workload) bool { return w.likeStatic }) {
		if err := b.measureStatic(ctx); err != nil {
			return fmt.Errorf("%s: %w", staticName, err)
		}
	}
	for _, setup := range b.setups {
		if err := b.measure(ctx, setup, b.newPetHome, b.workloads, b.plan); err != nil {
			return fmt.Errorf("%s: %w", setup, err)
		}
	}
	if b.peer {
		if err := b.measure(ctx, peerName, b.newVendure, peerWorkloads(b.workloads), b.peerPlan); err != nil {
			return fmt.Errorf("%s: %w", peerName, err)
		}
	}
	return nil
}
