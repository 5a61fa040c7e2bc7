package account

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/input"
)

func FuzzToken_ProvesItselfOnlyUnchanged(f *testing.F) {
	ref := sessionRef{1 << 60, 7}
	issued, refreshToken := ref.tokens("secret", nil)
	for _, seed := range []string{issued, issued + "\n", issued[1:], refreshToken, ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, token string) {
		claimed, ok := parseToken(token)
		require.Equal(t, token == issued, ok && claimed == ref && matches(token, digest(issued)))
		if ok {
			reissued, _ := claimed.tokens(token, nil)
			again, _ := parseToken(reissued)
			require.Equal(t, claimed, again)
		}
	})
}

func FuzzPhone_HasOneSpelling(f *testing.F) {
	for _, seed := range []string{"138 0013 8000", "＋86 (138) 0013-8000", "+442079460000", "+86010", "\u200b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		number, err := parsePhone(typed)
		if err != nil {
			require.True(t, apperr.Is(err, apperr.InvalidInput))
			return
		}
		require.Regexp(t, `^\+[1-9][0-9]{7,14}$`, number)
		again, err := parsePhone(number)
		require.NoError(t, err)
		require.Equal(t, number, again)
	})
}

func FuzzNickname_NeverMatchesAClosedAccount(f *testing.F) {
	f.Add(unmatchable(1 << 60))
	f.Add("Ｍimi\uFE0F")
	f.Fuzz(func(t *testing.T, nickname string) {
		require.NotRegexp(t, `[\x{FE00}-\x{FE0F}]`, input.Fold(nickname))
	})
}
