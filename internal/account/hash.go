package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/pet-home/pethome/internal/platform/apperr"
)

const (
	minPassword, maxPassword = 8, 256
	maxHashWait              = 10 * time.Second
	costFormat               = "m=%d,t=%d,p=%d"
)

// cost is written into each hash, so that raising it leaves stored passwords working.
type cost struct {
	kibibytes, passes uint32
	lanes             uint8
}

var currentCost = cost{19 * 1024, 2, 1}

// hashPassword checks a new password, and returns its argon2id hash in the PHC string format.
func (s *Service) hashPassword(ctx context.Context, field, password string) (string, error) {
	if length := utf8.RuneCountInString(password); length < minPassword || length > maxPassword {
		return "", apperr.Invalid(field, "A password is %d to %d characters long.", "密码长度须为 %d 至 %d 个字符。", minPassword, maxPassword)
	}
	return s.hash(ctx, password, randomBytes(16), currentCost)
}

func (s *Service) passwordMatches(ctx context.Context, password, stored string) (bool, error) {
	parts := strings.Split(stored, "$")
	if len(parts) != 6 {
		return false, errors.New("a stored password hash is damaged")
	}
	var c cost
	_, costErr := fmt.Sscanf(parts[3], costFormat, &c.kibibytes, &c.passes, &c.lanes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
	if err := errors.Join(costErr, saltErr); err != nil {
		return false, err
	}
	hashed, err := s.hash(ctx, password, salt, c)
	return subtle.ConstantTimeCompare([]byte(hashed), []byte(stored)) == 1, err
}

func (s *Service) hash(ctx context.Context, password string, salt []byte, c cost) (string, error) {
	select {
	case s.hashing <- struct{}{}:
		defer func() { <-s.hashing }()
	case <-time.After(maxHashWait):
		return "", apperr.Later(maxHashWait, "Too many people are signing in.", "登录的人太多，")
	case <-ctx.Done():
		return "", ctx.Err()
	}
	// Keyboards differ in how they encode the same characters.
	key := argon2.IDKey(norm.NFKC.Bytes([]byte(password)), salt, c.passes, c.kibibytes, c.lanes, 32)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s", argon2.Version, c.kibibytes, c.passes, c.lanes, encode(salt), encode(key)), nil
}

func randomBytes(count int) []byte {
	random := make([]byte, count)
	_, _ = rand.Read(random) // it never fails
	return random
}
