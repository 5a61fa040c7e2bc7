package clock_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pet-home/pethome/internal/platform/clock"
)

func TestZone_NamesTheLocalDay(t *testing.T) {
	t.Parallel()
	evening := time.Date(2027, 3, 10, 16, 0, 0, 0, time.UTC)
	for name, day := range map[string]clock.Date{"Asia/Shanghai": "2027-03-11", "UTC": "2027-03-10"} {
		zone, known := clock.Zone(name)
		assert.True(t, known, name)
		assert.Equal(t, day, clock.DateIn(evening, zone))
	}
}

func TestZone_RefusesNamesThatDifferBetweenHosts(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"", "Local", "Mars/Olympus"} {
		_, known := clock.Zone(name)
		assert.False(t, known, name)
	}
}
