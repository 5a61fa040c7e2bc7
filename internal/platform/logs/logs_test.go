package logs_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/pet-home/pethome/internal/platform/logs"
)

func TestNew_WritesOneLineOfECSWithExactIDs(t *testing.T) {
	var written strings.Builder

	logs.New(&written).WarnContext(logs.WithRequestID(t.Context(), "abc"), "job failed", "job", int64(1<<60+1), "error", errors.New("two\nlines"))

	line := written.String()
	require.Equal(t, 1, strings.Count(line, "\n"))
	at := gjson.Parse(line).Map()["@timestamp"].String()
	_, err := time.Parse(time.RFC3339, at)
	require.NoError(t, err)
	assert.JSONEq(t, `{"@timestamp": "`+at+`", "log.level": "WARN", "message": "job failed", "service.name": "pethome",
		"job": "1152921504606846977", "error.message": "two\nlines", "http.request.id": "abc"}`, line)
}

func FuzzNewRequestID_IsAlwaysFitForAHeaderAndAColumn(f *testing.F) {
	for _, seed := range []string{"", "Root=1-5759e988", "a\n", strings.Repeat("a", 65)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, given string) {
		id := logs.NewRequestID(given)
		require.Regexp(t, `^[!-~]{1,64}$`, id)
		require.Equal(t, id, logs.NewRequestID(id))
	})
}
