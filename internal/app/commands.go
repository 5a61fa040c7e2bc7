package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/pet-home/pethome/internal/demo"
	"github.com/pet-home/pethome/internal/platform/logs"
	"github.com/pet-home/pethome/internal/report"
)

// CommandLine is the program's flags and commands.
type CommandLine struct {
	Settings

	Serve   serveCommand   `cmd:"" default:"withargs" help:"Serve the API. This is the default."`
	Worker  workerCommand  `cmd:"" help:"Run jobs from RabbitMQ."`
	Migrate migrateCommand `cmd:"" help:"Bring the database up to date, as every command does at its start."`
	Admin   adminCommand   `cmd:"" help:"Create an admin, or reset the password of an existing account."`
	Check   checkCommand   `cmd:"" help:"Recompute balances, totals and stock, and name each mismatch."`
	Backup  backupCommand  `cmd:"" help:"Copy the records and uploads into one file, while serving."`
	Restore restoreCommand `cmd:"" help:"Load a backup into an empty installation."`
	Release releaseCommand `cmd:"" help:"Compare a restored copy with the payment gateways, and let it make outside calls."`
	Version versionCommand `cmd:"" help:"Print the version."`
}

// invocation is what a command runs with. Its context ends when the process is told to stop.
type invocation struct {
	ctx     context.Context
	options Options
	stdin   io.Reader
	stdout  io.Writer
}

func (in invocation) print(format string, args ...any) {
	_, _ = fmt.Fprintf(in.stdout, format+"\n", args...)
}

// Main runs one command line.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	var line CommandLine
	parser := kong.Must(&line, kong.Name("pethome"), kong.Description("Pet Home runs pet stores."),
		kong.DefaultEnvars("PETHOME"), kong.Writers(stdout, stderr))
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w; see pethome --help", err)
	}
	options := Options{Settings: line.Settings, Log: logs.New(stderr), Clock: time.Now}
	return command.Run(invocation{ctx, options, stdin, stdout})
}

type serveCommand struct{}

func (serveCommand) Run(in invocation) error {
	a, err := StartServer(in.ctx, in.options)
	if err != nil {
		return err
	}
	in.print("Pet Home is running.\n  Shop        %[1]s/\n  Playground  %[1]s/playground\n  GraphQL     %[1]s/graphql", a.URL())
	if a.options.Demo {
		password := "the one in PETHOME_DEMO_PASSWORD"
		if a.options.DemoPassword == demo.Password {
			password = demo.Password
		}
		in.print("  Accounts    %s\n  Password    %s", strings.Join(demo.Accounts, ", "), password)
	}
	<-in.ctx.Done()
	return a.Close()
}

type workerCommand struct{}

func (workerCommand) Run(in invocation) error {
	a, err := StartWorker(in.ctx, in.options)
	if err != nil {
		return err
	}
	in.print("The Pet Home worker is running.")
	<-in.ctx.Done()
	return a.Close()
}

// beside runs a short command, which needs no turn among the servers.
func (in invocation) beside(command func(*App) error) error {
	a, err := start(in.ctx, in.options, (*App).open)
	if err != nil {
		return err
	}
	a.run(a.Cache.Run)
	return errors.Join(command(a), a.Close())
}

type migrateCommand struct{}

func (migrateCommand) Run(in invocation) error {
	return in.beside(func(*App) error {
		in.print("The database is up to date.")
		return nil
	})
}

type checkCommand struct{}

func (checkCommand) Run(in invocation) error {
	// Books that were created a moment ago would balance, and hide a mistyped folder.
	return in.besideExisting(func(a *App) error {
		findings, err := report.Check(in.ctx, a.DB)
		for _, finding := range findings {
			in.print("%s", finding)
		}
		if err == nil && len(findings) > 0 {
			err = fmt.Errorf("mismatches found: %d", len(findings))
		}
		if err == nil {
			in.print("The books balance.")
		}
		return err
	})
}

// version is set by the linker in a release. Any other build has that of its module or its commit.
var version string

type versionCommand struct{}

func (versionCommand) Run(in invocation) error {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return errors.New("this binary carries no version")
	}
	in.print("pethome %s %s", cmp.Or(version, build.Main.Version), build.GoVersion)
	return nil
}
