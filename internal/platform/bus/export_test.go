package bus

import "time"

// LoseEvent acts as if an event could not be sent this long ago.
func (b *Bus) LoseEvent(ago time.Duration) { b.unsent.Store(new(time.Now().Add(-ago))) }
