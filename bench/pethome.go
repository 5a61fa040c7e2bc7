package main

import (
	"context"
	"errors"
	"log"
	"path/filepath"
	"strconv"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/redis/go-redis/v9"

	"github.com/pet-home/pethome/bench/dataset"
	"github.com/pet-home/pethome/worker"
)

// petHome is the real binary on one set-up, which is its host's name.
type petHome struct {
	*bench
	host *host
	site site
	// data is only a sample away from the shop site.
	data         *dataset.Set
	db           *database
	installation string
	// prepared names the steps that once has done.
	prepared map[string]error

	adminID, adminToken, storeID, pictureID, serviceID string
	tokens, userIDs, productIDs, variantIDs            []string
}

func (b *bench) buildPetHome(ctx context.Context) (err error) {
	if b.binary != "" || len(b.setups) == 0 {
		b.binary, err = filepath.Abs(b.binary)
		return err
	}
	log.Print("building pethome")
	b.binary = filepath.Join(b.dir, "pethome")
	return finish(command(ctx, "", nil, "go", "build", "-o", b.binary, "github.com/pet-home/pethome"))
}

func (b *bench) newPetHome(h *host, at site) shop {
	p := &petHome{bench: b, host: h, site: at, data: b.data, prepared: map[string]error{}}
	if at != shopSite {
		p.data = &dataset.Set{Products: b.data.Products[:pageSize]}
	}
	return p
}

// install makes an empty installation with one admin.
func (p *petHome) install(ctx context.Context) (err error) {
	dataDir := filepath.Join(p.host.dir, "data")
	p.host.env = append(p.host.env,
		"PETHOME_ADDR="+p.host.address,
		"PETHOME_DATA_DIR="+dataDir,
		"PETHOME_ADMIN_PASSWORD="+dataset.Password,
		"PETHOME_RATE_LIMIT_FACTOR=1000000",
		"PETHOME_DEMO="+strconv.FormatBool(p.site == demoSite),
	)
	if p.host.debugAddress, err = freeAddress(ctx); err != nil {
		return err
	}
	if p.host.name == embedded {
		p.db, err = openEmbedded(dataDir)
	} else if p.db, err = createDatabase(ctx, p.databaseURL); err == nil {
		// The worker has no address of its own from which to tell where the demo's gateways are.
		p.host.env = append(p.host.env, "PETHOME_PUBLIC_URL=http://"+p.host.address,
			"PETHOME_DATABASE_URL="+p.db.url, "PETHOME_REDIS_URL="+p.redisURL, "PETHOME_AMQP_URL="+p.amqpURL)
	}
	if err != nil {
		return err
	}
	if err := p.host.run(ctx, p.binary, "admin", adminNickname); err != nil || p.host.name == embedded {
		return err
	}
	return p.db.value(ctx, "SELECT name FROM installations", &p.installation)
}

func (p *petHome) launch(ctx context.Context, _ bool) error {
	if err := p.host.start(ctx, p.binary, "serve", "--debug-addr", p.host.debugAddress); err != nil || p.host.name == embedded {
		return err
	}
	return p.host.start(ctx, p.binary, "worker")
}

// restart is for readings of memory, which earlier workloads would otherwise be part of.
func (p *petHome) restart(ctx context.Context) error {
	p.host.stop()
	return p.host.serve(ctx, p, false)
}

// once does a step that several workloads need, for whichever comes first.
func (p *petHome) once(name string, step func() error) error {
	if _, done := p.prepared[name]; !done {
		p.prepared[name] = step()
	}
	return p.prepared[name]
}

// signIn has nothing to do: the sessions opened by seed outlive a restart.
func (p *petHome) signIn(context.Context) error { return nil }

func (p *petHome) audit(ctx context.Context) error {
	if p.site == largeSite {
		return nil
	}
	log.Printf("%s: checking the books", p.host.name)
	return p.host.run(ctx, p.binary, "check")
}

func (p *petHome) discard(ctx context.Context) error {
	if p.installation == "" {
		return p.db.drop()
	}
	return errors.Join(p.deleteQueues(), p.deleteKeys(ctx), p.db.drop())
}

func (p *petHome) deleteQueues() (err error) {
	broker, err := amqp.Dial(p.amqpURL)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, broker.Close()) }()
	channel, err := broker.Channel()
	if err != nil {
		return err
	}
	for _, queue := range worker.QueueNames(p.installation) {
		if _, err := channel.QueueDelete(queue, false, false, false); err != nil {
			return err
		}
	}
	return nil
}

func (p *petHome) deleteKeys(ctx context.Context) (err error) {
	server, err := redis.ParseURL(p.redisURL)
	if err != nil {
		return err
	}
	client := redis.NewClient(server)
	defer func() { err = errors.Join(err, client.Close()) }()
	for cursor := uint64(0); ; {
		var keys []string
		keys, cursor, err = client.Scan(ctx, cursor, "pethome:"+p.installation+":*", 5000).Result()
		if len(keys) > 0 {
			err = client.Unlink(ctx, keys...).Err()
		}
		if err != nil || cursor == 0 {
			return err
		}
	}
}
