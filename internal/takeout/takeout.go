// Package takeout gives a person all that is kept about them.
package takeout

import (
	"context"
	"crypto/hmac"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/pet-home/pethome/internal/account"
	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/limit"
)

// Path is where the files are served.
const Path = "/takeout/"

const (
	linkLifetime = 10 * time.Minute
	// A link names its person, their session and its end, and then signs those.
	claimFormat = "%d-%d-%d"
	// Some tables are scanned for a person's rows, so few reads run at once, and a download is dear.
	maxReads     = 2
	downloadCost = 100_000
)

var (
	errNoFile  = apperr.Missing("file", "文件")
	errExpired = apperr.New(apperr.InvalidState, "This link has expired. Export again.", "链接已过期，请重新导出。")
)

// Service gives people their data.
type Service struct {
	*platform.Platform
	accounts *account.Service
	media    *media.Service
	baseURL  string
	reading  *semaphore.Weighted
}

// New makes the service. Links start with publicURL.
func New(p *platform.Platform, accounts *account.Service, pictures *media.Service, publicURL string) *Service {
	return &Service{p, accounts, pictures, publicURL + Path, semaphore.NewWeighted(maxReads)}
}

// Link leads to one person's data.
type Link struct {
	URL       string
	ExpiresAt time.Time
}

// Link gives the caller a link that needs no token, and that stops working when their session does.
func (s *Service) Link(ctx context.Context) (*Link, error) {
	caller, expires := authz.From(ctx), s.Clock.Now(ctx).Add(linkLifetime).Truncate(time.Second)
	claim := fmt.Sprintf(claimFormat, caller.UserID, caller.SessionID, expires.Unix())
	return &Link{s.baseURL + claim + "?signature=" + s.signature(claim), expires}, nil
}

func (s *Service) signature(claim string) string {
	return base64.RawURLEncoding.EncodeToString(s.DB.Sign("takeout %s", claim))
}

// ServeHTTP sends the file as it is read. A failure breaks the connection, so that half is not taken for the whole.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx := apperr.WithLanguage(r.Context(), apperr.Negotiate(r.Header.Get("Accept-Language")))
	w.Header().Set("Cache-Control", "private, no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	userID, err := s.admit(ctx, r)
	if err != nil {
		s.refuse(ctx, w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="pethome-data.json"`)
	if r.Method == http.MethodHead {
		return
	}
	if err := s.write(ctx, w, userID); err != nil {
		s.logFault(ctx, err)
		panic(http.ErrAbortHandler)
	}
}

func (s *Service) admit(ctx context.Context, r *http.Request) (userID int64, err error) {
	claim := strings.TrimPrefix(r.URL.Path, Path)
	if !hmac.Equal([]byte(r.URL.Query().Get("signature")), []byte(s.signature(claim))) {
		return 0, errNoFile
	}
	var sessionID, expires int64
	if _, err := fmt.Sscanf(claim, claimFormat, &userID, &sessionID, &expires); err != nil {
		return 0, err
	}
	if s.Clock.Reached(ctx, time.Unix(expires, 0)) {
		return 0, errExpired
	}
	if _, err := s.accounts.Resume(ctx, &authz.Caller{UserID: userID, SessionID: sessionID}); err != nil || r.Method == http.MethodHead {
		return userID, err
	}
	return userID, s.Limits.Spend(ctx, limit.Client{UserID: userID}, downloadCost)
}

var statuses = map[apperr.Code]int{
	apperr.NotFound: http.StatusNotFound, apperr.InvalidState: http.StatusGone,
	apperr.Unauthenticated: http.StatusForbidden, apperr.RateLimited: http.StatusTooManyRequests,
	apperr.Internal: http.StatusInternalServerError,
}

func (s *Service) refuse(ctx context.Context, w http.ResponseWriter, err error) {
	refusal := apperr.Of(err)
	if refusal == nil {
		s.logFault(ctx, err)
		refusal = apperr.New(apperr.Internal, "The file cannot be made now. Try again.", "暂时无法生成文件，请重试。")
	} else if refusal.RetryAfter > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(int(refusal.RetryAfter.Seconds())))
	}
	http.Error(w, refusal.Message(ctx), statuses[refusal.Code])
}

func (s *Service) logFault(ctx context.Context, err error) {
	if ctx.Err() == nil && !errors.Is(err, errReaderGone) {
		s.Log.ErrorContext(ctx, "cannot send a person their data", "error", err)
	}
}
