package cache

// Bounded is what is used of an otter cache. Fields have this type rather than otter's own, because the compiler
// builds all of otter again in every package that can reach such a field, which takes seconds each time.
type Bounded[K comparable, V any] interface {
	GetIfPresent(K) (V, bool)
	Set(K, V) (V, bool)
	InvalidateAll()
	StopAllGoroutines() bool
}
