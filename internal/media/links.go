package media

import (
	"context"
	"crypto/hmac"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/pet-home/pethome/ent/schema/stored"
)

// A private link lasts one to two of these. It stays the same within one, so browsers can reuse the picture.
const linkPeriod = 5 * time.Minute

// URL links to the picture.
func (s *Service) URL(ctx context.Context, image *stored.Image) string {
	return s.link(ctx, image.File)
}

// ThumbnailURL links to the picture's thumbnail.
func (s *Service) ThumbnailURL(ctx context.Context, image *stored.Image) string {
	return s.link(ctx, thumbnailPrefix+image.File)
}

func (s *Service) link(ctx context.Context, name string) string {
	if !strings.Contains(name, privateMark) {
		return s.baseURL + name
	}
	expires := s.Clock.Now(ctx).Truncate(linkPeriod).Add(2 * linkPeriod).Unix()
	return fmt.Sprintf("%s%s?expires=%d&signature=%s", s.baseURL, name, expires, s.signature(name, expires))
}

func (s *Service) signature(name string, expires int64) string {
	return base64.RawURLEncoding.EncodeToString(s.DB.Sign("picture %s %d", name, expires))
}

var pictureName = regexp.MustCompile(`^[a-z0-9-]+\.(jpg|png)$`)

// IsFileName reports whether an upload could have this name.
func IsFileName(name string) bool { return pictureName.MatchString(name) }

// ServeHTTP serves the pictures under Path, and never a listing.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, Path)
	if !IsFileName(name) {
		http.NotFound(w, r)
		return
	}
	caching := "public, max-age=31536000, immutable"
	if strings.Contains(name, privateMark) {
		expires, _ := strconv.ParseInt(r.FormValue("expires"), 10, 64)
		left := expires - s.Clock.Now(r.Context()).Unix()
		if left <= 0 || !hmac.Equal([]byte(r.FormValue("signature")), []byte(s.signature(name, expires))) {
			http.Error(w, "This link is wrong or has expired.", http.StatusForbidden)
			return
		}
		caching = fmt.Sprint("private, max-age=", left)
	}
	file, err := s.Files.Open(r.Context(), name)
	if errors.Is(err, fs.ErrNotExist) {
		http.NotFound(w, r)
		return
	} else if err != nil {
		s.Log.WarnContext(r.Context(), "cannot read a picture", "error", err)
		http.Error(w, "Pictures cannot be read just now.", http.StatusServiceUnavailable)
		return
	}
	defer file.Close()
	w.Header().Set("Cache-Control", caching)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeContent(w, r, name, time.Time{}, file)
}
