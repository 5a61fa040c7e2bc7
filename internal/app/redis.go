package app

import (
	"context"
	"errors"
	"net"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

// Whatever Redis cannot answer at once, the database can.
const redisTimeout = 500 * time.Millisecond

// A parser's own message would repeat the password.
var errRedisURL = errors.New("the Redis URL must look like redis://:pass@host:6379/0, with special characters percent-encoded, " +
	"and then ?addr=host:port&addr=host:port for further servers")

// The bus reports an outage once; the client would report each failed call.
var quietRedis = sync.OnceFunc(logging.Disable)

func (a *App) connectRedis() (client redis.UniversalClient, err error) {
	if a.options.RedisURL == "" {
		return nil, nil
	}
	first, others, err := parseRedisURL(a.options.RedisURL)
	if err != nil {
		return nil, err
	}
	quietRedis()
	switch layout, all := a.options.RedisLayout, slices.Concat(others, []string{first.Addr}); {
	case layout == "ring":
		client = newRing(first, all)
	case layout == "cluster" && first.DB != 0:
		return nil, errors.New("a Redis Cluster has only database 0")
	case layout == "cluster":
		client = redis.NewClusterClient(&redis.ClusterOptions{Addrs: all, NewClient: nodesLike(first), ReadTimeout: redisTimeout})
	case len(others) > 0:
		return nil, errors.New("the Redis URL names several servers; set PETHOME_REDIS_LAYOUT to cluster or ring")
	default:
		client = redis.NewClient(first)
	}
	a.stops = append(a.stops, client.Close)
	return client, nil
}

func parseRedisURL(text string) (first *redis.Options, others []string, err error) {
	address, err := url.Parse(text)
	if err != nil {
		return nil, nil, errRedisURL
	}
	query := address.Query()
	others = query["addr"]
	for _, other := range others {
		if _, _, err := net.SplitHostPort(other); err != nil {
			return nil, nil, errRedisURL
		}
	}
	query.Del("addr")
	address.RawQuery = query.Encode()
	if first, err = redis.ParseURL(address.String()); err != nil {
		return nil, nil, errRedisURL
	}
	first.DialTimeout, first.ReadTimeout, first.PoolTimeout = redisTimeout, redisTimeout, redisTimeout
	first.MaxRetries, first.DialerRetries = -1, 1
	return first, others, nil
}

// nodesLike gives every server the password, TLS and time-outs of the first.
func nodesLike(first *redis.Options) func(*redis.Options) *redis.Client {
	return func(node *redis.Options) *redis.Client {
		options := *first
		if options.Addr = node.Addr; first.TLSConfig != nil {
			options.TLSConfig = first.TLSConfig.Clone()
			options.TLSConfig.ServerName, _, _ = net.SplitHostPort(node.Addr)
		}
		return redis.NewClient(&options)
	}
}

// newRing never moves the keys of a server that is away. Processes could disagree about which are,
// and one would then read a key in one place while another deleted it elsewhere.
func newRing(first *redis.Options, addresses []string) *redis.Ring {
	shards := map[string]string{}
	for _, address := range addresses {
		shards[address] = address
	}
	return redis.NewRing(&redis.RingOptions{
		Addrs: shards, NewClient: nodesLike(first), MaxRetries: -1,
		HeartbeatFn: func(context.Context, *redis.Client) bool { return true },
	})
}
