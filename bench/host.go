package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/pet-home/pethome/bench/load"
)

// host runs one server's processes, with a directory and a loopback port of their own.
type host struct {
	name, dir, address string
	env                []string
	running            []*process
	// debugAddress is Pet Home's private one, and workload is the one under way.
	debugAddress, workload string
	// confirmed counts the orders whose reply said that they were paid.
	confirmed atomic.Int64
}

type process struct {
	cmd    *exec.Cmd
	stop   context.CancelFunc
	exited chan struct{}
}

func freeAddress(ctx context.Context) (string, error) {
	probe, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return probe.Addr().String(), probe.Close()
}

func newHost(ctx context.Context, parent, name string) (*host, error) {
	address, err := freeAddress(ctx)
	if err != nil {
		return nil, err
	}
	h := &host{name: name, dir: filepath.Join(parent, name), address: address}
	// The caller's own settings would point the embedded set-up at a real database.
	h.env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PETHOME_") })
	return h, os.MkdirAll(h.dir, 0o750)
}

func command(ctx context.Context, dir string, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...) //nolint:gosec // The benchmark chooses what it runs.
	cmd.Dir, cmd.Env = dir, env
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// finish runs a command to its end, and shows its output only if it fails.
func finish(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}

func (h *host) run(ctx context.Context, program string, args ...string) error {
	return finish(command(ctx, h.dir, h.env, program, args...))
}

// start leaves a process running until stop.
func (h *host) start(ctx context.Context, program string, args ...string) error {
	output, err := os.OpenFile(filepath.Join(h.dir, "output.log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = output.Close() }()
	ctx, stop := context.WithCancel(ctx)
	p := &process{command(ctx, h.dir, h.env, program, args...), stop, make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = output, output
	if err := p.cmd.Start(); err != nil {
		stop()
		return err
	}
	go func() {
		_ = p.cmd.Wait() // alive reports an early end.
		close(p.exited)
	}()
	h.running = append(h.running, p)
	return nil
}

func (h *host) stop() {
	for _, p := range slices.Backward(h.running) {
		p.stop()
		<-p.exited
	}
	h.running = nil
}

func (h *host) alive() error {
	for _, p := range h.running {
		select {
		case <-p.exited:
			return fmt.Errorf("%s ended early: %s", p.cmd, p.cmd.ProcessState)
		default:
		}
	}
	return nil
}

// serve launches a seeded shop, and returns once it has served a product.
func (h *host) serve(ctx context.Context, s shop, lean bool) error {
	if err := s.launch(ctx, lean); err != nil {
		return err
	}
	return h.await(ctx, s.endpoint(), s.detail(0))
}

// await repeats a query until it is answered.
func (h *host) await(ctx context.Context, e load.Endpoint, q load.Query) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var last error
	for ctx.Err() == nil {
		if err := h.alive(); err != nil {
			return err
		}
		_, err := e.Call(ctx, q, nil)
		if err == nil {
			return nil
		}
		if ctx.Err() == nil {
			last = err
		}
		time.Sleep(2 * time.Millisecond)
	}
	return fmt.Errorf("no first reply: %w: %w", ctx.Err(), last)
}

// residentMB sums these processes and their children.
func residentMB(ctx context.Context, processes []*process) (float64, error) {
	table, err := exec.CommandContext(ctx, "ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "rss=").Output()
	if err != nil {
		return 0, fmt.Errorf("ps: %w", err)
	}
	total := 0
	for line := range strings.Lines(string(table)) {
		var id, parent, kilobytes int
		if _, err := fmt.Sscan(line, &id, &parent, &kilobytes); err != nil {
			return 0, fmt.Errorf("ps: %w", err)
		}
		if slices.ContainsFunc(processes, func(p *process) bool { return p.cmd.Process.Pid == id || p.cmd.Process.Pid == parent }) {
			total += kilobytes
		}
	}
	return float64(total) / 1024, nil
}
