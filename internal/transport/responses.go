package transport

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/maypok86/otter/v2"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/cache"
	"github.com/pet-home/pethome/internal/platform/reads"
)

const (
	responseBytes    = 64 << 20
	responseLifetime = time.Minute
)

// responses keeps whole answers to queries, each for as long as the cache keys that it was built
// from stay unchanged. Nobody lists those keys: the request's log has them.
type responses struct {
	kept cache.Bounded[responseKey, *response]
}

type responseKey struct {
	request  [sha256.Size]byte
	method   string
	language apperr.Language
	// These are set for an answer that consulted the caller.
	private              bool
	sessionID, accessSeq int64
}

func (k responseKey) privateTo(caller *authz.Caller) responseKey {
	if k.private = true; caller != nil {
		k.sessionID, k.accessSeq = caller.SessionID, caller.AccessSeq
	}
	return k
}

type response struct {
	body     []byte
	private  bool
	keepable bool
	versions []reads.Version
	until    time.Time
	deadline reads.Deadline
	// cost and reuses are set on one that is kept.
	cost   int
	reuses interface{ Inc() }
	etag   atomic.Pointer[string]
}

func newResponse(result *graphql.Response, log *reads.Log) *response {
	r := &response{body: encode(result), private: log.Private(), deadline: log.Deadline()}
	r.versions, r.until, r.keepable = log.Keepable()
	r.keepable = r.keepable && len(result.Errors) == 0
	return r
}

// tag is made from the body alone, so every server gives the same.
func (r *response) tag() string {
	if r.etag.Load() == nil {
		sum := sha256.Sum256(r.body)
		r.etag.Store(new(`"` + base64.RawURLEncoding.EncodeToString(sum[:16]) + `"`))
	}
	return *r.etag.Load()
}

func (r *response) current() bool {
	changed := func(v reads.Version) bool { return !v.Current() }
	return (r.until.IsZero() || time.Now().Before(r.until)) && !r.deadline.Passed() && !slices.ContainsFunc(r.versions, changed)
}

func newResponses() *responses {
	return &responses{otter.Must(&otter.Options[responseKey, *response]{
		MaximumWeight:    responseBytes,
		Weigher:          func(_ responseKey, r *response) uint32 { return uint32(256 + len(r.body) + 24*cap(r.versions)) },
		ExpiryCalculator: otter.ExpiryWriting[responseKey, *response](responseLifetime),
	})}
}

func (rs *responses) get(key responseKey, caller *authz.Caller) *response {
	if shared := rs.current(key); shared != nil {
		return shared
	}
	return rs.current(key.privateTo(caller))
}

func (rs *responses) current(key responseKey) *response {
	r, ok := rs.kept.GetIfPresent(key)
	if !ok || !r.current() {
		return nil
	}
	return r
}

func (rs *responses) keep(key responseKey, caller *authz.Caller, r *response) {
	if r.private {
		key = key.privateTo(caller)
	}
	rs.kept.Set(key, r)
}
