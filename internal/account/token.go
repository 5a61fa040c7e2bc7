package account

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
)

// sessionRef says which session a token claims to be from. Only the stored hash proves it.
type sessionRef struct{ userID, sessionID int64 }

const tokenBytes = 8 + 8 + sha256.Size

// tokens derives a session's pair from a secret and a salt. A repeated refresh can so be given the
// same pair again, although neither token is stored.
func (r sessionRef) tokens(secret string, salt []byte) (token, refreshToken string) {
	derive := func(purpose string) string {
		mac := hmac.New(sha256.New, salt)
		mac.Write([]byte(purpose + secret))
		ref := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(r.userID)), uint64(r.sessionID))
		return base64.RawURLEncoding.EncodeToString(mac.Sum(ref))
	}
	return derive("token "), derive("refresh ")
}

func parseToken(token string) (sessionRef, bool) {
	raw, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || len(raw) != tokenBytes {
		return sessionRef{}, false
	}
	return sessionRef{int64(binary.BigEndian.Uint64(raw)), int64(binary.BigEndian.Uint64(raw[8:]))}, true
}

func digest(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

func matches(secret string, storedDigest []byte) bool {
	return hmac.Equal(digest(secret), storedDigest)
}
