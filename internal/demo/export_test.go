package demo

import "testing"

// UseWholeYear gives the test's demos their full past.
func UseWholeYear(t *testing.T) {
	t.Helper()
	before := size
	size.weeks = full.weeks
	t.Cleanup(func() { size = before })
}
