package pause

import "sync"

// Turn is a mutex that may be held over a wait for the network. Virtual time goes on
// while someone waits for one, as it does not for a sync.Mutex. The zero value is free.
type Turn struct {
	once  sync.Once
	taken chan struct{}
}

// Lock waits for the turn.
func (t *Turn) Lock() {
	t.once.Do(func() { t.taken = make(chan struct{}, 1) })
	t.taken <- struct{}{}
}

// Unlock ends it.
func (t *Turn) Unlock() { <-t.taken }
